"""wait-for and run, over a raw socket."""

import json
import shlex
import sys

import pytest

from tuios_py.harness.polling import any_readable


def begin(wire, verb, **params):
    """Ask, and leave the reply to be read later."""
    wire.socket.sendall(json.dumps({"verb": verb, "params": params}).encode() + b"\n")


def start(wire, script, name="it"):
    return wire.call("new-window", name=name, command=["sh", "-c", script])["window_id"]


def outcome(wire, condition, **params):
    reply = wire.ask("wait-for", condition=condition, **params)
    return reply["error"]["code"] if "error" in reply else reply["result"]["matched"]


def test_output_matches_old_text_new_text_and_across_a_wrap(wire):
    start(wire, f"echo first; seq 40; echo {'x' * 37} wrapped; read a; echo last; cat")
    assert wire.call("wait-for", condition="window-output", window="it", pattern="x wrapped") == {
        "type": "wait_result",
        "condition": "window-output",
        "matched": True,
        "window": "it",
        "pattern": "x wrapped",
    }
    assert outcome(wire, "window-output", pattern=r"\Afirst\n1\n") is True
    assert (
        outcome(wire, "window-output", pattern="first", source="visible", timeout=30) == "timeout"
    )
    error = wire.ask("wait-for", condition="window-output", pattern="^40$", timeout=30)["error"]
    assert "(?m)" in error["hint"]["detail"]
    wire.call("send-text", text="\n")
    assert outcome(wire, "window-output", pattern="(?m)^last$") is True


def test_a_line_that_flies_out_of_the_history_is_not_missed(box, connect, wire):
    wire.call("set-option", key="scrollback_lines", value="4096")
    box.write("flood", "".join("\n" * 30_000 + f"<{number}>" for number in range(6)))
    start(wire, "read a; cat flood")
    waiters = [connect() for _ in range(6)]
    for number, waiter in enumerate(waiters):
        waiter.call("hello")
        begin(waiter, "wait-for", condition="window-output", window="it", pattern=f"<{number}>")
    wire.call("hello")
    wire.call("send-text", text="\n")
    assert all(waiter.read()["result"]["matched"] for waiter in waiters)


def test_a_wait_ends_with_its_window(connect, wire):
    start(wire, "read a; seq 50000; exit 2")
    waiter = connect()
    waiter.call("hello")
    # The text is searched in parts, and where one starts is not the start.
    begin(waiter, "wait-for", condition="window-output", window="it", pattern=r"\A\n?\d*\n?\d{5}")
    wire.call("hello")
    wire.call("send-text", text="\n")
    error = waiter.read()["error"]
    assert (error["code"], "status 2" in error["message"]) == ("window_not_found", True)


def test_a_slow_pattern_holds_up_nobody(connect, wire):
    noise = "import random; print(''.join(random.choices('ab', k=300_000)), 'end')"
    start(wire, f"{shlex.join([sys.executable, '-c', noise])}; cat")
    wire.call("wait-for", condition="window-output", pattern="end")
    assert outcome(wire, "window-output", pattern="((a|b)+)+c", timeout=200) == "timeout"
    waiter = connect()
    waiter.call("hello")
    # The slowest kind for RE2: it takes seconds to reach the end.
    begin(waiter, "wait-for", condition="window-output", pattern="a[ab]{999}c|end")
    for _ in range(10):
        wire.call("hello")
    assert not any_readable([waiter.socket.fileno()], 0)
    waiter.close()


def test_an_exit_is_seen_before_during_and_after(connect, wire):
    id = start(wire, "read a; kill -TERM $$")
    waiter = connect()
    assert outcome(waiter, "window-exit", window="it", timeout=20) == "timeout"
    begin(waiter, "wait-for", condition="window-exit", window="it")
    wire.call("send-text", text="\n")
    assert waiter.read()["result"]["exit_code"] == 143
    for name in ("it", id, id[:8]):
        assert wire.call("wait-for", condition="window-exit", window=name)["exit_code"] == 143
    assert outcome(wire, "window-exit", window="other") == "window_not_found"
    start(wire, "cat"), start(wire, "cat")
    assert outcome(wire, "window-exit", window="it") == "window_not_found"  # which of the two?


def test_idle_waits_for_the_output_to_stop(wire):
    start(wire, "exec yes")
    assert outcome(wire, "window-idle", idle=400, timeout=600) == "timeout"
    assert wire.call("wait-for", condition="window-idle", window="0", idle=20)["idle_ms"] == 20


def test_sessions_and_agents_are_waited_for(connect, wire):
    waiter = connect()
    begin(waiter, "wait-for", condition="session-exists", session="next")
    wire.call("new-session", session="other")
    assert not any_readable([waiter.socket.fileno()], 0)
    wire.call("new-session", session="next")
    assert waiter.read()["result"]["session"] == "next"

    id = wire.call("new-window", focus=False)["window_id"]
    begin(waiter, "wait-for", condition="agent-state", session="next", until="done, errored")
    wire.call("set-agent-state", session="main", state="done")
    wire.call("set-agent-state", session="next", window=id, state="working")
    wire.call("set-agent-state", session="next", window=id, state="errored")
    assert waiter.read()["result"].items() >= {"window": id, "state": "errored"}.items()
    assert outcome(wire, "agent-state", until="errored") is True
    assert outcome(wire, "agent-state", window="0", until="errored", timeout=20) == "timeout"


def test_a_wait_that_cannot_pass_is_refused_at_once(wire):
    refused = [
        ({"condition": "window-output"}, "pattern"),
        ({"condition": "window-output", "pattern": "(?=a)"}, "pattern"),
        ({"condition": "window-output", "pattern": "(a{1000}){1000}"}, "pattern"),
        ({"condition": "agent-state", "until": "finished"}, "until"),
        ({"condition": "session-exists"}, "session"),
        ({"condition": "rain"}, "condition"),
        ({"condition": "window-idle", "timeout": -1}, "timeout"),
    ]
    for params, culprit in refused:
        error = wire.ask("wait-for", **params)["error"]
        assert (error["code"], error["hint"]["param"]) == ("invalid_params", culprit)


# As a theme does, it rewrites the prompt each time.
THEME = "set -u; [[ -v PROMPT_COMMAND ]] || PROMPT_COMMAND=('true;' 'PS1=\\$')\n"
STARTUP = {
    "bash": (".bashrc", THEME + 'eval "$(tuios shell-integration bash)"', "$?"),
    "zsh": (".zshrc", 'eval "$(tuios shell-integration zsh)"', "$?"),
    "fish": ("../config/fish/config.fish", "tuios shell-integration fish | source", "$status"),
}


@pytest.mark.parametrize("shell", STARTUP)
def test_command_end_gives_the_status_in_a_real_shell(box, wire, program, shell):
    file, line, status = STARTUP[shell]
    box.write(box.home / file, f"{line}\n{line}\n")
    (box.root / "data/fish/generated_completions").mkdir(parents=True)  # or it reads every manual
    wire.call("new-window", command=[program(shell)])

    def status_of(command):
        wire.call("send-text", text=f"{command}\n")
        return wire.call("wait-for", condition="command-end")["exit_code"]

    assert status_of("sh -c 'exit 7'") == 7  # typed before the shell is up
    assert status_of(f"\necho was {status}") == 0  # an empty line is no command
    assert "echo was" in str(wire.call("list-commands"))  # the prompts are marked too
    assert "was 7" in wire.call("capture-pane")["content"]
    wire.call("send-text", text="sh -c 'echo o''ver; exit 4'\nsh -c 'echo e''nd; exit 5'\n")
    wire.call("wait-for", condition="window-output", pattern=r"(?m)^end$")
    ends = [wire.call("wait-for", condition="command-end")["exit_code"] for _ in range(2)]
    assert ends == [4, 5]  # over before they were waited for
    assert outcome(wire, "command-end", timeout=50) == "timeout"


def test_command_end_says_when_the_shell_sets_no_marks(wire):
    wire.call("new-window", command=["sh"])
    error = wire.ask("wait-for", condition="command-end", timeout=20)["error"]
    assert "shell-integration" in error["hint"]["command"]


def test_run_gives_all_of_the_output_as_it_was_printed(wire):
    expected = "".join(f"{number}\n" for number in range(1, 30001)) + "界" * 100 + "\n\nend"
    script = rf"seq 30000; printf '\033[1m%s\n\nend' {'界' * 100}; exit 9"
    result = wire.call("run", command=["sh", "-c", script])
    assert (result["exit_code"], result["output"]) == (9, expected)
    assert wire.call("list-windows")["total"] == 1


def test_run_keeps_or_closes_its_window(box, connect, wire):
    def names():
        return [row["display_name"] for row in wire.call("list-windows")["windows"]]

    assert wire.call("run", command=["echo", "hi"], keep=True, name="kept")["output"] == "hi\n"
    assert wire.call("capture-pane", window="kept", lines=1)["content"] == "hi"
    assert wire.ask("send-text", window="kept", text="x")["error"]["code"] == "pty_not_found"
    assert wire.call("wait-for", condition="window-exit", window="kept")["exit_code"] == 0
    late = wire.call("run", command=["cat"], timeout=50)
    assert (late["exit_code"], late["timed_out"], names()) == (124, True, ["bash", "kept"])

    caller = connect()
    begin(caller, "run", command=["cat"], name="closed")
    box.wait_until(lambda: "closed" in names())
    assert wire.call("list-windows")["focused_index"] == 0
    wire.call("close-window", window="closed")
    assert caller.read()["result"]["exit_code"] == 129
    begin(caller, "run", command=["cat"], name="abandoned")
    box.wait_until(lambda: "abandoned" in names())
    caller.close()
    box.wait_until(lambda: names() == ["bash", "kept"])


def test_run_does_not_end_a_session_that_was_empty(box, wire, connect):
    box.write(box.root / "config/tuios/config.toml", "[startup]\nopen_default_window = false\n")
    origin = {"cwd": "", "environment": []}
    connect().call("attach", session="empty", how="new", origin=origin, viewport={})
    assert wire.call("run", session="empty", command=["/bin/echo", "hi"])["output"] == "hi\n"
    assert wire.call("session-info", session="empty")["window_count"] == 0
