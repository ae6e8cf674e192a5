import json

import psutil
import pytest


def screen(wire, **params):
    return wire.call("capture-pane", **params)["content"]


def rows(wire, **params):
    return wire.call("list-windows", **params)["windows"]


def test_commands_without_a_client(box, wire):
    def run(command, *args):
        return wire.call("run-command", command=command, args=list(args))

    made = run("NewWindow", "sleeper", "sleep", "600")
    assert (made["type"], made["command"], made["routed"]) == ("command_result", "NewWindow", False)
    window = run("GetWindow", "sleeper")
    assert window["id"] == window["window_id"] == made["window_id"]
    assert psutil.Process(window["shell_pid"]).cmdline() == ["sleep", "600"]
    assert (window["has_foreground_process"], window["fullscreen"]) == (True, False)

    for command, field, value in [
        (["ToggleZoom"], "fullscreen", True),
        (["ToggleZoom"], "x", 40),
        (["Action", "swap_left"], "x", 0),
        (["RotateSplit"], "width", 80),
        (["SnapRight"], "x", 40),
        (["MinimizeWindow", "sleeper"], "minimized", True),
        (["RestoreWindow"], "minimized", False),
        (["TerminalMode"], "focused", True),
        (["MoveToWorkspace", "3"], "workspace", 3),
        (["FocusWindow", "sleeper"], "focused", True),
    ]:
        run(*command)
        assert run("GetWindow", "sleeper")[field] == value, command
    like_an_id = rows(wire)[0]["window_id"][:2]
    run("RenameWindow", like_an_id)
    assert run("GetWindow", like_an_id)["id"] == made["window_id"]
    run("SetBorderStyle", "double")
    assert wire.call("get-option", key="border_style")["value"] == "double"
    run("CloseWindow")
    assert run("ListWindows")["total"] == run("GetSessionInfo")["window_count"] == 1

    for command, args, code in [
        ("CommandPalette", [], "needs_client"),
        ("NewWindw", [], "invalid_params"),
        ("NextWindow", ["surplus"], "invalid_params"),
        ("RenameWindow", ["0", "a\x1bb"], "invalid_params"),
        ("Output", ["a\0b"], "invalid_params"),
        ("CloseWindow", ["nowhere"], "window_not_found"),
        ("LoadLayout", ["nothing"], "command_failed"),
    ]:
        assert wire.ask("run-command", command=command, args=args)["error"]["code"] == code


def test_the_bytes_that_a_tape_sends(box, wire):
    expected = "é$\r\x1bOA\x1bOA\x03\x7f\x1b[200~a\x1b[201~!"
    tape = rf"""
        Run "stty raw -echo; printf '\\033[?1h\\033[?2004h<%s>' up; exec cat >got"
        WaitUntilRegex "<up>" 15s
        Type@1ms "é$" Enter
        Up 2
        Ctrl+c
        Backspace
        Paste "a"
        Type "!"
        Output {box.cwd}/screen.txt
    """
    played = wire.call("play-tape", text=tape, name="keys.tape")
    assert played["warnings"] == []
    box.wait_until(lambda: (box.cwd / "got").read_bytes().endswith(b"!"))
    assert (box.cwd / "got").read_bytes().decode() == expected
    assert "<up>" in (box.cwd / "screen.txt").read_text()


def test_how_a_tape_ends(box, wire, connect):
    def failure(text):
        return wire.ask("play-tape", text=text)["error"]["message"]

    assert failure("Rename a\nFocus zz\nRename c").startswith("tape:2: No window")
    assert "requires 'no-such-tool'" in failure("Rename d\nRequire no-such-tool")
    assert rows(wire)[0]["custom_name"] == "a"

    other = connect()
    request = {"verb": "play-tape", "params": {"text": "Rename e\nSleep 1h"}}
    other.socket.sendall(json.dumps(request).encode() + b"\n")
    box.wait_until(lambda: rows(wire)[0]["custom_name"] == "e")
    assert "playing a tape already" in failure("Enter")
    wire.call("stop-tape")
    assert "was stopped" in other.read()["error"]["message"]

    wire.call("new-session", session="second")
    assert "session ended" in failure("CloseWindow\nSleep 1h")
    assert wire.call("play-tape", text="CloseWindow")["session"] == "main"


def test_a_tape_keeps_its_own_focus(box, wire):
    tape = "Split v\nRename ours\nWaitUntilRegex 'go' 15s\nRun 'echo typed-$TUIOS_PANE_ID'"
    wire.call("play-tape", text=tape, mode="background")
    box.wait_until(lambda: rows(wire)[-1].get("custom_name") == "ours")
    wire.call("focus-window", window="0")
    wire.call("send-text", window="ours", text=": go\n")
    box.wait_until(lambda: "typed-" in screen(wire, window="ours"))
    assert "typed-" not in screen(wire, window="0")


def test_the_reviewed_bytes_are_what_runs(box, wire):
    file = box.write(".tuios.tape", "Session shop\nWorkspace 2\nRun 'touch reviewed'\n")
    file.chmod(0o644)
    assert "error" in wire.ask("decide-project-tape", sha256="0" * 64, decision="once")
    review = wire.call("review-project-tape")
    file.write_text("Session shop\nRun 'touch swapped'\n")
    wire.call("decide-project-tape", sha256=review["sha256"], decision="trust")
    box.wait_until((box.cwd / "reviewed").exists)
    assert [row["workspace"] for row in rows(wire, session="shop")] == [2]

    review = wire.call("review-project-tape", session="main")
    assert (review["standing"], "only switches" in review["effect"]) == ("changed", True)
    wire.call("decide-project-tape", session="main", sha256=review["sha256"], decision="once")
    wire.call("play-tape", session="shop", text="Run 'touch last'")
    box.wait_until((box.cwd / "last").exists)
    assert not (box.cwd / "swapped").exists()


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ("WaitUntilRegex 'never' 10ms", "stdin:1: Nothing matched /never/ within 0.01 s."),
        ("NewWindow brief sleep 0.2\nWaitUntilRegex 'never' 1h", "stdin:2: Its window ended"),
        ("Pane 0 0 9 9 '' /gone\nArrange bsp", "stdin:2: There is no folder /gone."),
    ],
)
def test_a_step_that_fails_stops_the_tape(box, wire, steps, cause):
    assert cause in box.run("tape", "exec", "-", input=f"{steps}\nRename after", code=1).stderr
    assert "after" not in [row["display_name"] for row in rows(wire)]


def test_what_a_tape_left_undone_is_a_failure(box, wire):
    assert "Put Arrange" in box.run("tape", "exec", "-", input="Pane 0 0 9 9", code=1).stderr
    tape = "Output text\nSwitchWorkspace 2"
    assert "No window is left" in box.run("tape", "exec", "-", input=tape, code=1).stderr
    wire.call("select-workspace", workspace=1)
    reply = wire.ask("run-command", command="WaitUntilRegex", args=["never", "1"])
    assert reply["error"]["code"] == "timeout"


def test_a_tape_that_is_watched_stops_at_a_timeout_too(box):
    box.write("slow.tape", "WaitUntilRegex 'never' 10ms\nRename after")
    box.client("tape", "play", "slow.tape").wait_for_text("Nothing matched")
    assert box.call("list-windows")["windows"][0]["display_name"] != "after"
