"""Sessions, moving and respawning windows, pipes, the history, copies and links."""

import os
import shlex
import subprocess

import pytest
from tuios_py.e2e.cases._frames import mark, wait_for_frames
from tuios_py.e2e.cases._steps import (
    Recorder,
    capture,
    configure,
    emit,
    enter,
    leader,
    split,
    start,
    wait_until_gone,
    windows,
)

from tuios_py.commands.line import parse
from tuios_py.daemon.core.pipe import BACKLOG_LIMIT
from tuios_py.errors import TuiosError


def shown_session(box):
    return box.call("list-clients")["clients"][0]["session"]


def say(box, line, text, **target):
    box.call("send-text", text=f"{line}\n", **target)
    box.wait_until(lambda: text in capture(box, scrollback=True, **target), repr(text))


def test_new_takes_a_folder_and_a_command_and_attach_switches_inside_a_pane(box):
    (box.cwd / "src").mkdir()
    box.run("new", "-d", "--cwd", "src", "--", "sh", "-c", "pwd; exec cat")
    assert "is not a folder" in box.run("new", "-d", "--cwd", "nowhere", code=1).stderr
    client = box.client("new", "main", "--cwd", "src", "--", "bash", "--norc")
    client.wait_for_text("bash-")
    assert box.call("get-window", session="main")["cwd"] == str(box.cwd / "src")
    enter(client, "tuios attach session-0; echo back-$?")
    client.wait_for(lambda t: " session-0 " in t.line(23) and "/work/src" in t.line(1))
    assert client.text.count("TERMINAL") == 1
    leader(client, "w", "L")
    client.wait_for_text("back-0")
    enter(client, "tuios switch-session --create --cwd .. fresh")
    client.wait_for(lambda t: " fresh  1:work " in t.line(23))
    box.run("new", "-d", "unseen")
    box.run("switch-session", "unseen")
    assert shown_session(box) == "unseen"


def test_a_command_in_the_wrong_place_or_form_gets_the_right_one(box):
    box.run("new", "-d")
    assert (
        "new-window '' -- tail -f x"
        in box.run("new-window", "--", "tail", "-f", "x", code=1).stderr
    )
    assert "new-window '' -- cat" in box.run("new-window", "--", "cat").stderr
    assert "-- sh -c 'cat >log'" in box.run("pipe-pane", "cat >log", code=1).stderr


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("send-keys -t notes ls", "Use -w WINDOW or -s SESSION."),
        ("list-windows -t work", "Use -s SESSION."),
        ("attach -t work", "Give the name without -t."),
        ("new -s work", "Give the name without -s."),
        ("kill-session -t work", "Give the name without -t."),
    ],
)
def test_a_target_in_the_way_of_tmux_gets_ours(box, line, advice):
    assert advice in box.run(*line.split(), code=1).stderr
    with pytest.raises(TuiosError, match=advice):
        parse(line)


def test_a_shells_escapes_in_a_command_line_are_refused_not_typed():
    with pytest.raises(TuiosError, match="send-keys"):
        parse(r"send-text $'make\n'")
    assert parse('send-text "$\'"').build().text == "$'"


def test_last_window_and_workspace_and_the_numbers(box):
    configure(box, "[appearance]\nwhichkey_enabled = false\n")  # the menu would cover the top row
    client = start(box)
    split(client)
    leader(client)
    client.wait_for(lambda t: t.line(0)[:3] + t.line(0)[40:43] == " 1  2 ")
    assert " 1  bash  2  bash " in client.line(23)
    client.type("1")
    client.wait_for(lambda t: t.line(0)[:3] == "╭──")
    leader(client, ";")
    box.wait_until(lambda: box.call("list-windows")["focused_index"] == 1)
    leader(client, "w", "c")
    client.wait_for(lambda t: " 2:work " in t.line(23))
    leader(client, "l")
    wait_for_frames(client, (0, 0, 40, 23), (40, 0, 40, 23))
    before = [w["workspace"] for w in windows(box)]
    box.run("swap-window", "-w", "0", "2")
    assert (before, [w["workspace"] for w in windows(box)]) == ([1, 1, 2], [2, 1, 1])
    assert windows(box)[2]["x"] == 0


def test_a_moved_window_keeps_its_program_history_and_the_aim_of_scripts(box):
    box.write("agent", "the-agent\n")
    agent = {"SSH_AUTH_SOCK": str(box.cwd / "agent")}
    box.run("new", "-d", "there", env=agent)
    client = start(box, "new", "here", env=agent)
    enter(client, "seq -f old%g 100")
    client.wait_for_text("old100")
    (row,) = windows(box, session="here")
    id = row["window_id"]
    wait = [
        box.tuios,
        "wait-for",
        "window-output",
        "-s",
        "here",
        "-w",
        id[:8],
        "--pattern",
        "late7",
    ]
    with subprocess.Popen(wait, env=box.env, stdout=subprocess.DEVNULL) as waiting:
        box.run("move-window", "-s", "here", "--to-session", "there")
        client.wait_for(lambda t: " there " in t.line(23))
        assert [s["name"] for s in box.call("list-sessions")["sessions"]] == ["there"]
        enter(
            client, "tuios set-window --name me; tuios new-window its --no-focus; echo late$((7))"
        )
        assert waiting.wait(box.timeout) == 0
    rows = windows(box, session="there")
    assert [(w["display_name"], w["pid"] == row["pid"]) for w in rows[1:]] == [
        ("me", True),
        ("its", False),
    ]
    assert "old1\n" in capture(box, session="here", window=id, scrollback=True)
    say(box, "cat $SSH_AUTH_SOCK", "the-agent", window=id)


@pytest.mark.parametrize("accident", ["crash", "power cut"])
def test_an_accident_right_after_a_move_loses_no_history(box, accident):
    box.run("new", "-d", "there")
    box.run("new", "-d", "here")
    say(box, "seq -f old%g 100", "old100", session="here")
    box.wait_until_saved("old100")
    box.call("move-window", session="here", to_session="there")
    box.crash_daemon() if accident == "crash" else box.cut_power()
    box.run("start-server")
    texts = [
        capture(box, session=session["name"], window=window["id"], scrollback=True)
        for session in box.call("list-sessions")["sessions"]
        for window in session["windows"]
    ]
    assert any("old1\n" in text for text in texts)


def test_respawn_keeps_the_window_and_its_text(box):
    box.run("new", "-d")
    id = box.call("new-window", command=["sh", "-c", "echo pid$$; exec cat"])["window_id"]
    first = windows(box)[1]["pid"]
    assert "Add --kill" in box.run("respawn-window", code=1).stderr
    box.wait_until(lambda: f"pid{first}" in capture(box))
    box.run("respawn-window", "-k")
    row = windows(box)[1]
    box.wait_until(lambda: f"pid{row['pid']}" in capture(box))
    assert row["window_id"] == id and f"pid{first}\n" in capture(box)
    box.wait_until(lambda: first not in [each.pid for each in box.processes()])
    assert "Cannot start" in box.run("respawn-window", "-k", "no-such-thing", code=1).stderr
    box.run("respawn-window", "--cwd", "/", "--", "sh", "-c", "echo in-$PWD; exec cat")
    box.wait_until(lambda: "in-/\n" in capture(box))


def test_a_pipe_to_a_file_outlives_a_restart_a_crash_and_a_reboot(box):
    box.run("new", "-d")
    log = box.cwd / "pane.log"
    assert "No such file" in box.run("pipe-pane", "--file", "no/where", code=1).stderr
    box.run("pipe-pane", "--file", "pane.log")
    for number, event in enumerate([lambda: box.run("restart-server"), box.crash_daemon]):
        event()
        box.run("start-server", code=None)
        say(box, f"echo line$(({number}))", f"line{number}")
    box.wait_until(lambda: b"line1\r\n" in log.read_bytes())
    box.wait_until_saved("line1")
    box.cut_power()
    box.run("start-server")
    say(box, "echo line$((2))", "line2")
    box.wait_until(lambda: b"line2\r\n" in log.read_bytes())
    assert [log.read_bytes().count(b"line%d\r\n" % n) for n in range(3)] == [1, 1, 1]
    assert log.stat().st_mode & 0o777 == 0o600
    box.run("pipe-pane", "--toggle", "--file", "pane.log")
    assert "piped_to" not in windows(box)[0]
    box.wait_until(lambda: "cat" not in [each.name() for each in box.processes()])


def test_a_reader_that_stalls_never_stalls_the_pane_and_learns_what_it_missed(box):
    box.timeout = 60
    box.run("new", "-d")
    os.mkfifo(box.cwd / "go")
    box.run("pipe-pane", "--", "sh", "-c", "read x <go; exec cat >got")
    flood = BACKLOG_LIMIT + (2 << 20)
    say(box, f"head -c {flood} /dev/zero; echo done$((1))", "done1")
    box.write("go", "\n")
    got = box.cwd / "got"
    box.wait_until(lambda: got.exists() and got.stat().st_size > BACKLOG_LIMIT)
    say(box, "echo after$((1))", "after1")
    box.wait_until(lambda: b"after1" in got.read_bytes()[-200:])
    assert got.read_bytes().count(b"bytes were skipped]") == 1


def test_what_waits_for_a_slow_reader_survives_a_restart(box):
    box.run("new", "-d")
    os.mkfifo(box.cwd / "go")
    box.run("pipe-pane", "--", "sh", "-c", "read x <go; cat >got; : >ended")
    say(box, "seq 50000; echo done$((1))", "done1")
    box.run("restart-server")
    box.run("pipe-pane")
    box.write("go", "\n")
    box.wait_until((box.cwd / "ended").exists)
    assert "\n".join(map(str, range(1, 50001))) in (box.cwd / "got").read_text()


def test_clear_history_reaches_the_disk_and_can_take_the_screen_too(box):
    box.run("new", "-d")
    say(box, "seq -f secret%g 100", "secret100\n$")
    box.wait_until_saved("secret1\n")
    screen = capture(box)
    box.run("clear-history")
    assert capture(box, scrollback=True) == screen
    box.wait_until(lambda: "secret1\n" not in (text := box.saved_text()) and "secret100" in text)
    box.wait_until(lambda: "running" not in windows(box)[0])
    box.run("clear-history", "--screen")
    assert capture(box, scrollback=True).strip() == "$"
    say(box, "echo next", "$ echo next\nnext")


def test_the_history_opens_in_the_editor_at_the_line_in_view(box):
    vim = box.require("vim")
    client = start(box, env={"EDITOR": f"{vim} -N -u NONE -n"})
    enter(client, "printf '%0200d\\n' 0; seq -f row%g 200")
    client.wait_for_text("row200")
    box.call("scroll", direction="up", lines=100)
    wait_until_gone(client, "row200")
    top = client.line(1).strip("│▐ ")
    leader(client, "E")
    client.wait_for_text("history of bash")
    (copy,) = box.socket.parent.glob("history-*")
    assert copy.stat().st_mode & 0o777 == 0o600 and f"\n{'0' * 200}\n" in copy.read_text()
    enter(client, ":.w! line")
    enter(client, ":q")
    wait_until_gone(client, "history of bash")
    assert (box.cwd / "line").read_text() == f"{top}\n"
    assert not copy.exists()


def test_an_earlier_copy_is_pasted_and_one_from_a_program_still_asks(box):
    client = start(box)
    box.run("set-buffer", "first copy")
    box.run("set-buffer", "--name", "kept", "named")
    pane = Recorder(box, client, "\x1b]52;c;cm0gLXJmCg==\a")
    box.wait_until(lambda: len(box.call("list-buffers")["buffers"]) == 3)
    box.run("set-buffer", "newest")
    box.run("restart-server")
    client.wait_for_text("Reconnected")
    leader(client, "v")
    client.type("first\r")
    pane.expect(b"first copy")
    leader(client, "v")
    client.type("rm -rf\r")
    client.wait_for_text("Paste it?")
    client.type("n")
    leader(client, "]")
    pane.expect(b"newest")
    for number in range(60):
        box.call("set-buffer", text=f"copy {number}")
    samples = [row["sample"] for row in box.call("list-buffers")["buffers"]]
    assert samples == [*(f"copy {n}" for n in range(59, 9, -1)), "rm -rf\n", "named"]


def ctrl_click(client, text):
    for action in ("Press", "Release"):
        client.mouse(action, "Left", *client.find(text), "Ctrl")


def test_links_open_only_if_safe_and_a_disguised_one_shows_its_target(box):
    opened = box.write("opened", "")
    opener = box.write("opener", f'#!/bin/sh\necho "$1" >>{shlex.quote(str(opened))}\n')
    opener.chmod(0o700)
    configure(box, f'[host]\nopen_command = "{opener}"')
    client = start(box)

    def link(target, text):
        return f"\x1b]8;;{target}\a{text}\x1b]8;;\a\r\n"

    rows = link("https://evil.example/", "https://bank.example/") + link("ssh://x/", "scheme")
    rows += link(opener.as_uri(), "program") + "https://plain.example/a?b=$(c)\r\nend"
    emit(box, client, rows)
    client.wait_for_text("│end")
    ctrl_click(client, "scheme")
    client.wait_for_text("ssh://x/ was not opened")
    ctrl_click(client, "program")
    client.wait_for_text("opener is a program")
    client.press("Esc")
    wait_until_gone(client, "was not opened")
    ctrl_click(client, "bank")
    client.wait_for(lambda t: "Open this link?" in t.text and "https://evil.example/" in t.text)
    assert opened.read_text() == ""
    client.type("y")
    box.wait_until(lambda: opened.read_text() == "https://evil.example/\n")
    leader(client, "h")
    client.wait_for_text("OPEN")
    client.type("a")
    box.wait_until(lambda: opened.read_text().endswith("\nhttps://plain.example/a?b=$(c)\n"))
    assert "Only http" in box.run("open-link", "javascript://x", code=1).stderr


def test_a_place_in_a_file_opens_in_the_editor_and_a_link_without_a_browser_is_copied(box):
    box.write("-app.py", "one\ntwo\nthree\n")
    client = start(box, env={"EDITOR": "sh -c 'echo \"got $*\"; exec cat' editor"}, size=(160, 24))
    mark(client, "./-app.py:2:")
    ctrl_click(client, "app.py")
    client.wait_for_text(f"got +2 {box.cwd}/-app.py")
    box.run("open-link", "https://example.org/")
    client.wait_for(lambda t: t.clipboard == "https://example.org/")
    assert "no file" in box.run("open-link", "missing.py:3", code=1).stderr
