"""Questions before work is lost, or before text that a program chose can run."""

import base64

from tuios_py.e2e.cases._steps import (
    Recorder,
    configure,
    enter,
    leader,
    split,
    start,
    wait_until_gone,
    window_mode,
    windows,
)


def _osc52(text):
    return f"\x1b]52;c;{base64.b64encode(text.encode()).decode()}\a"


def stopped_and_background_jobs_are_named_before_they_are_killed(box):
    vim = box.require("vim")
    configure(box, "[appearance]\nconfirm_quit = false\n")
    client = start(box)
    enter(client, f"{vim} -u NONE -i NONE -n -N")
    client.wait_for_text("│~")
    client.press("Ctrl+z")
    client.wait_for_text("Stopped")
    split(client)
    enter(client, "sleep 999 &")
    box.wait_until(lambda: windows(box)[1].get("jobs") == ["sleep"])
    leader(client, "x")
    client.wait_for(lambda t: "Close window?" in t.text and "sleep is still running" in t.text)
    client.press("n")
    leader(client, "q")
    client.wait_for_regex(r"sleep, vim\S* are still running")
    client.press("n")
    box.call("close-window")
    leader(client, "x")
    client.wait_for(lambda t: "End this session?" in t.text and "│ vim" in t.text)
    client.press("y")
    client.wait_for_exit()


def no_key_ends_a_session_unasked_and_enter_detaches(box):
    for key in "qxX":
        client = start(box)
        leader(client, key)
        client.wait_for_text("End this session?")
        client.press("Enter")
        assert client.wait_for_exit().code == 0
        assert client.text == "[detached from session-0]"
    for word in ("equate3", "query"):
        client = start(box)
        window_mode(client)
        enter(client, word)
        client.wait_for_exit()
        assert client.text == "[detached from session-0]"
    assert box.run("ls").stdout.startswith("session-0: 1 window")


def leaving_a_standalone_session_asks_first(box):
    client = start(box, "--standalone")
    leader(client, "d")
    client.wait_for_text("End this session?")
    client.press("Enter")
    enter(client, "echo alive-$((6 * 7))")
    client.wait_for_text("alive-42")
    leader(client, "d", "y")
    assert client.wait_for_exit().code == 0


def a_detached_session_cannot_write_the_clipboard(box):
    box.run("new", "-d", "unseen")
    client = start(box, "new", "here")
    file = box.write("trap", _osc52("touch ran\n") + "printed\n")
    box.call("send-text", session="unseen", text=f"cat {file}\n")
    box.call("wait-for", session="unseen", condition="window-output", pattern="printed")
    leader(client, "]")
    client.wait_for_text("Nothing has been copied yet")


def a_line_that_a_pane_copied_is_not_pasted_unasked(box):
    client = start(box)
    box.call("set-window", name="writer")
    enter(client, f"cat {box.write('trap', _osc52('touch ran' + chr(10)))}")
    client.wait_for_text("writer set the clipboard")
    box.run("restart-server")
    client.wait_for_text("Reconnected")
    pane = Recorder(box, client)
    for paste in (
        lambda: leader(client, "]"),
        lambda: client.send("\x1b[200~touch ran\r\x1b[201~"),
    ):
        paste()
        client.wait_for_text(r"run: touch ran")
        client.press("Enter")
        wait_until_gone(client, "Paste it?")
    leader(client, "]", "y", "!")
    pane.expect(b"touch ran\n!")

    split(client)
    pane = Recorder(box, client, "\x1b[?2004h", "bracketed")
    leader(client, "]")
    pane.expect(b"\x1b[200~touch ran\n\x1b[201~")
