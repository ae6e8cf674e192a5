"""`restart-server` loses nothing, whether it works or not."""

import json
import os

import psutil
import pytest
from tuios_py.e2e.cases._steps import configure, enter, leader, start

from tuios_py.commands.verbs.server import RestartServer
from tuios_py.errors import TuiosError
from tuios_py.protocol.launch import connect

HALVES = r"printf 'a\033[3'; read line; printf '1mred\033[m \347'; read line; printf '\225\214'"


def test_even_half_a_sequence_and_unread_input_go_over(box, world):
    configure(box, "[daemon]\nsave_history = false\n")
    world.type("seq 300")
    world.wait_for("300\n$")
    halves = world.open("sh", "-c", f"stty -echo; {HALVES}; cat")
    late = "stty raw -echo; echo ready; until [ -e go ]; do sleep 0.02; done; exec cat >got"
    deaf = world.open("sh", "-c", late)
    world.wait_for("ready", window=deaf)
    typed = "".join(f"{number} " for number in range(50_000))
    world.type(typed, window=deaf)

    for shown in ("a", "ared"):
        world.wait_for(shown, window=halves)
        pids, daemon, history = world.pids(), box.daemon_pid, world.text(window="0")
        assert "Handed 1 session over" in box.run("restart-server").stdout
        assert box.daemon_pid == box.call("hello")["pid"] != daemon
        world.wait_until_ended(daemon)
        assert (world.pids(), world.text(window="0")) == (pids, history)
        world.type("", window=halves)
    world.wait_for("ared 界", window=halves)
    assert "\x1b[31mred" in world.text(window=halves, styled=True).replace("[0;", "[")

    got = box.write("got", "")
    box.write("go", "")
    box.wait_until(lambda: got.stat().st_size > len(typed))
    assert got.read_text() == f"{typed}\n"


FAULTS = {
    "cannot be imported": ("import no_such_module", "No module named 'no_such_module'"),
    "cannot read the panes": (
        "import tuios_py.daemon.persistence.adoption as adoption\n"
        "real = adoption.restore_with_images\n"
        "adoption.restore_with_images = lambda state, *rest: real(state[:-1], *rest)",
        "it is cut short",
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_old_daemon_goes_on_if_the_new_one(box, world, fault, monkeypatch):
    code, reason = FAULTS[fault]
    python = box.write(
        "python",
        f"#!{box.tuios.with_name('python')}\n{code}\nimport runpy, sys\ndel sys.argv[1:4]\n"
        "runpy.run_module('tuios_py.daemon', run_name='__main__')\n",
    )
    python.chmod(0o700)
    monkeypatch.setenv("XDG_RUNTIME_DIR", box.env["XDG_RUNTIME_DIR"])
    monkeypatch.delenv("TUIOS_RUNTIME_DIR", raising=False)
    pids, daemon = world.pids(), box.daemon_pid
    with connect() as client, pytest.raises(TuiosError, match=f"{reason}.*nothing was lost"):
        client.call(RestartServer(python=str(python)), 60)
    assert (world.pids(), box.call("hello")["pid"]) == (pids, daemon)
    world.say("alive")
    box.run("restart-server")
    assert world.pids() == pids


def test_a_standalone_session_restarts_and_leaves_nothing(box, world):
    box.run("kill-server")
    before = world.files()
    client = start(box, "--standalone")
    enter(client, "tuios restart-server")
    client.wait_for_text("Handed 1 session over")
    enter(client, "exit")
    assert client.wait_for_exit().code == 0
    box.wait_until(lambda: not box.processes())
    assert world.files() == before


def test_what_scripts_and_agents_have_set_goes_over(box, world):
    client = start(box)  # a detached session cannot write the clipboard
    world.type(r"printf '\033]52;c;eWFua2Vk\a'")
    client.wait_for(lambda terminal: terminal.clipboard == "yanked")
    leader(client, "d")
    client.wait_for_exit()
    fired = box.cwd / "fired"
    configure(box, f'[hooks]\nafter-new-window = "echo >>{fired}"\n')
    gone = world.open("sh", "-c", "exit 5")
    kept = box.call("run", command=["sh", "-c", "echo result; exit 3"], keep=True)["window_id"]
    box.call("set-agent-state", window="0", state="needs_input", message="Which?", harness="x")
    box.call("set-session-accent", accent="cyan")
    box.wait_until(lambda: fired.exists() and fired.read_text() == "\n\n")
    slow = world.open("sh", "-c", "read line; exit 4", focus=False)
    wait = ["tuios", "wait-for", "window-exit", "--json", "-w", slow]
    waiting = box.spawn(wait, size=(200, 24))
    box.wait_until(lambda: psutil.Process(waiting.pid).net_connections("unix"), "it to wait")
    before = world.describe(), box.call("get-agent-state", window="0")

    box.run("restart-server")
    assert (world.describe(), box.call("get-agent-state", window="0")) == before
    assert "result" in world.text(window=kept)
    for window, status in {gone: 5, kept: 3}.items():
        assert box.call("wait-for", condition="window-exit", window=window)["exit_code"] == status
    world.type("", window=slow)
    assert waiting.wait_for_exit().code == 0
    assert json.loads(waiting.text)["exit_code"] == 4
    client = start(box)
    box.call("focus-window", window="0")
    leader(client, "]")
    world.wait_for("$ yanked", window="0")
    assert fired.read_text() == "\n\n\n"


def test_a_client_follows_an_upgrade_that_changes_the_frames(box):
    installed = box.write("site/sitecustomize.py", "")
    path = os.pathsep.join(filter(None, [str(installed.parent), box.env.get("PYTHONPATH")]))
    box.env |= {"PYTHONPATH": path}
    box.run("new", "-d", "first")
    box.call("new-session", session="-x")
    box.run("kill-session", "first")
    client = start(box, "attach", "--border-style", "double", "--", "-x")
    installed.write_text("from tuios_py.protocol import attach\nattach.FRAME_FORMAT += 1\n")
    box.run("restart-server")
    box.run("send-text", "echo new-$((6 * 7))\n")
    client.wait_for_text("║new-42")


def test_run_gets_its_output_and_status_and_runs_only_once(box, world):
    script = "echo >>ran; echo before; until [ -e go ]; do sleep 0.02; done; echo after; exit 6"
    running = box.client("run", "--name", "job", "sh", "-c", script)
    box.wait_until_saved("before")
    pid = list(world.pids().values())[-1]
    box.run("restart-server")
    psutil.Process(running.pid).suspend()
    box.crash_daemon()
    box.write("go", "")
    world.wait_until_ended(pid)
    box.run("ls")
    psutil.Process(running.pid).resume()
    assert (running.wait_for_exit().code, running.text) == (6, "before\nafter")
    assert ((box.cwd / "ran").read_text(), len(world.pids())) == ("\n", 1)


def test_an_alert_that_is_due_is_raised_by_the_next_daemon_and_once(box, world):
    fired = box.write("fired", "")
    configure(box, f"[hooks]\nafter-agent-state = 'echo $TUIOS_AGENT_PREV_STATE >>{fired}'\n")
    settling = "notifications.agent.settle_seconds"
    box.call("set-agent-state", state="working")
    box.call("set-option", key=settling, value="60")
    box.call("set-agent-state", state="needs_input")
    box.call("set-option", key=settling, value="0")
    box.run("restart-server")
    box.wait_until(fired.read_text, "the alert")
    box.crash_daemon()
    box.run("set-agent-state", "done")
    box.wait_until(lambda: "needs_input" in fired.read_text(), "the next alert")
    assert fired.read_text() == "working\nneeds_input\n"


def test_the_status_of_a_command_that_nobody_waited_for_goes_over(box, world):
    world.type(r"printf '\033]133;C\a\033]133;D;6\a'; echo o''ver")
    world.wait_for("over")
    box.run("restart-server")
    assert box.call("wait-for", condition="command-end", timeout=5000)["exit_code"] == 6
