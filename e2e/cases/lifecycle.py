"""Sessions, clients and processes: how they start, share and end."""

import json
import os
import signal

import psutil
from tuios_py.e2e.cases._steps import (
    assert_restored,
    capture,
    enter,
    leader,
    split,
    start,
    wait_for_cursor,
    windows,
)


def sessions_are_made_listed_and_killed(box):
    assert box.run("ls", "--json", code=3).stdout == "[]\n"
    box.run("new", "-d", "build")
    client = start(box, "attach", "-c", "日本 [b]", size=(100, 30))
    assert "日本 [b]" in client.line(29)
    listed = json.loads(box.run("ls", "--json").stdout)
    assert [(s["name"], s["attached"], s["width"], s["height"]) for s in listed] == [
        ("build", False, 80, 24),
        ("日本 [b]", True, 100, 30),
    ]
    assert "build" in start(box).line(23)
    assert "session-0" in start(box).line(23)

    box.run("kill-session", "日本 [b]")
    assert client.wait_for_exit().code == 1
    assert client.text == "[session 日本 [b] was killed]"
    assert_restored(client)
    shells = [window["pid"] for window in windows(box, session="build")]
    box.run("kill-server")
    box.run("ls", code=3)
    assert not any(map(psutil.pid_exists, shells))


def output_is_read_while_nobody_watches(box):
    box.run("new", "-d")
    box.call("send-text", text="seq 200000; echo done-$?\n")
    box.wait_until(lambda: "done-0" in capture(box))
    box.client("attach").wait_for_text("│200000")


def the_client_used_last_sets_the_size(box):
    small = start(box, size=(60, 20))
    large = start(box, "attach", size=(100, 30))
    enter(large, "clear; stty size")
    for client in (small, large):
        client.wait_for_text("│27 98")
    assert "TERMINAL" in small.line(19)
    enter(small, "clear; stty size")
    large.wait_for(lambda t: "│17 58" in t.text and t.line(0).endswith("╮") and not t.line(25))
    assert large.cell(59, 0).text == "╮"


def typing_works_beside_a_flood(box):
    client = start(box)
    enter(client, "yes flood")
    client.wait_for_text("│flood")
    leader(client, "|")
    enter(client, "echo calm-$((6 * 7))")
    client.wait_for_text("calm-42")
    client.press("Alt+Left", "Ctrl+c")
    wait_for_cursor(client, 3, 21)


def a_stalled_client_holds_nobody_up(box):
    stalled, lively = start(box), start(box, "attach")
    with stalled.paused():
        before = len(stalled.output)
        enter(lively, "timeout 1 sh -c 'base64 </dev/urandom'; clear; echo end-$((6 * 7))")
        lively.wait_for_text("end-42")
        assert "end-42" in capture(box)
    stalled.wait_for(lambda t: t.lines == lively.lines)
    # What the kernel had buffered, and then a screen or two: not every frame that it missed.
    assert len(stalled.output) - before < 32 * 1024


def the_terminal_is_restored_however_the_client_ends(box):
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        client = start(box)
        client.signal(number)
        assert client.wait_for_exit().code == 128 + number
        assert_restored(client)
    client = start(box)
    enter(client, r"printf '\033[>31u\033[?1003h\033[6 q\033=\033[?25l'; cat")
    client.wait_for(lambda t: t.kitty_flags == 31 and t.mode(1003))
    os.kill(box.daemon_pid, signal.SIGTERM)
    assert client.wait_for_exit().code == 1
    assert "daemon" in client.text
    assert_restored(client)


def closing_the_terminal_is_a_detach(box):
    client = start(box)
    enter(client, "echo kept-$((6 * 7))")
    client.wait_for_text("kept-42")
    client.hang_up()
    client.wait_for_exit()
    box.client().wait_for_text("kept-42")


def a_session_refuses_to_show_itself(box):
    box.run("new", "-d", "inner")
    client = start(box, "new", "outer", size=(160, 30))
    enter(client, "tuios attach outer")
    client.wait_for_text("inside session 'outer', which cannot show itself")
    enter(client, "clear; tuios attach --nest inner")
    client.wait_for(lambda t: t.text.count("TERMINAL") == 2 and "││$ " in t.text)
    enter(client, "env -u TUIOS_PANE_ID tuios attach outer")
    client.wait_for_text("││tuios: This terminal is inside session 'outer'")


def old_panes_reach_the_agent_of_a_new_login(box):
    for name in ("first", "second"):
        box.write(name, f"{name}-agent\n")
        client = start(box, env={"SSH_AUTH_SOCK": str(box.cwd / name)})
        enter(client, "clear; cat $SSH_AUTH_SOCK")
        client.wait_for_text(f"{name}-agent")
        leader(client, "d")
        client.wait_for_exit()


def a_standalone_session_ends_with_its_client(box):
    client = start(box, "--standalone")
    split(client)
    enter(client, "tuios ls")
    client.wait_for_text("session-0: 2 windows")
    box.run("ls", code=3)
    client.signal(signal.SIGKILL)
    box.wait_until(lambda: not box.processes(), "every process to end")


def bad_input_gets_one_line_and_a_next_step(box):
    def complaint(*args, **options):
        client = box.client(*args, size=(200, 5), **options)
        assert client.wait_for_exit().code == 1
        assert_restored(client)
        (line,) = client.text.splitlines()
        return line

    assert "tuios new -d" in box.run(code=1).stderr
    assert "Point SHELL" in complaint(env={"SHELL": "/no/such/shell"})
    broken = box.write("broken", "#!/bin/sh\necho 'rc: syntax error'; exit 2\n")
    broken.chmod(0o755)
    assert complaint(env={"SHELL": str(broken)}).endswith("status 2: rc: syntax error")
    assert complaint("attach") == "tuios: There are no sessions. Try: tuios new"
    box.run("new", "-d", "work")
    assert "Did you mean 'work'? Try: tuios new wrok" in complaint("attach", "wrok")
    assert "already exists. Try: tuios attach work" in complaint("new", "work")
    assert "cannot name a session" in complaint("new", "a/b")
    assert "Did you mean: tuios attach" in complaint("atach")
    assert "See: tuios new --help" in complaint("new", "--nonsense")
    assert box.run("ls").stdout.startswith("work: 1 window,")
