"""Modes, floating windows, the dock and workspaces."""

import psutil
from tuios_py.e2e.cases._frames import frames, mark, wait_for_frame, wait_for_frames
from tuios_py.e2e.cases._steps import (
    configure,
    emit,
    enter,
    leader,
    split,
    start,
    wait_for_cursor,
    wait_until_gone,
    window_mode,
    windows,
)

_WHOLE = (0, 0, 80, 23)


def _floating(box):
    """A client with one floating window, 40x12 at 10,5."""
    configure(box, "[startup]\ntiled = false\n")
    client = box.client()
    x, y, width, height = client.wait_for(lambda t: "│$ " in t.text and frames(t))[0]
    client.drag((x + width - 1, y + height - 1), (x + 39, y + 11))
    wait_for_frames(client, (x, y, 40, 12))
    client.drag((x + 5, y), (15, 5))
    wait_for_frames(client, (10, 5, 40, 12))
    return client


def window_mode_takes_the_keys(box):
    client = start(box)
    typing = client.cell(0, 5).style.fg
    window_mode(client)
    client.wait_for(
        lambda t: t.line(23).startswith("  WINDOW ") and t.cell(0, 5).style.fg != typing
    )
    client.press("n", "1")
    client.wait_for(lambda t: len(frames(t)) == 2)
    wait_for_cursor(client, 3, 1)
    client.press("2", "y", "Enter", "n")
    client.wait_for(lambda t: t.find("$ n") == (41, 1) and "TERMINAL" in t.line(23))
    client.press("Alt+Esc")
    client.wait_for_text("WINDOW")
    client.click(5, 5)
    client.wait_for_text("TERMINAL")


def floating_windows_move_and_resize(box):
    client = _floating(box)
    for held, to, left in (("Alt", 22, 12), ("Ctrl", 23, 15)):
        for action, x in (("Press", 20), ("Drag", to), ("Release", to)):
            client.mouse(action, "Left", x, 8, held)
        wait_for_frames(client, (left, 5, 40, 12))
    client.drag((17, 7), (12, 4), "Right")
    wait_for_frames(client, (10, 2, 45, 15))
    client.drag((10, 8), (20, 8))
    wait_for_frames(client, (20, 2, 35, 15))
    enter(client, "clear; stty size")
    client.wait_for_text("│13 33")


def the_focused_window_is_in_front(box):
    client = _floating(box)
    emit(box, client, "界" * 19 * 9)
    client.wait_for(lambda t: t.text.count("界") == 19 * 9)
    leader(client, "c")
    x, y, *_ = client.wait_for(lambda t: "│$ " in t.text and [f for f in frames(t) if f[0] != 10])[
        0
    ]
    client.drag((x + 3, y), (23, 8))
    client.wait_for(lambda t: t.line(9).startswith(" " * 10 + "│界界界界 │$ "))
    client.click(12, 7)
    client.wait_for(lambda t: t.text.count("界") == 19 * 9 and "$" not in t.text)


def snapping_by_key_and_by_drag(box):
    client = _floating(box)
    window_mode(client)
    for key, frame in [
        ("h", (0, 0, 40, 23)),
        ("l", (40, 0, 40, 23)),
        ("3", (0, 12, 40, 11)),
        ("f", _WHOLE),
        ("u", (10, 5, 40, 12)),
    ]:
        client.press(key)
        wait_for_frames(client, frame)
    client.mouse("Press", "Left", 15, 5)
    client.mouse("Drag", "Left", 79, 11)
    client.wait_for_text("Snap here")
    client.mouse("Release", "Left", 79, 11)
    wait_for_frames(client, (40, 0, 40, 23))
    client.press("t")
    client.wait_for(lambda t: frames(t) == [_WHOLE] and "bsp" in t.line(23))


def title_buttons_and_the_dock(box):
    client = start(box)
    split(client)
    mark(client, "kept")
    client.click(73, 0)
    client.wait_for(lambda t: frames(t) == [_WHOLE] and "kept" in t.text and "ZOOM" in t.line(23))
    client.click(73, 0)
    wait_for_frame(client, 40, 0, 40, 23)
    client.click(70, 0)
    client.wait_for(lambda t: frames(t) == [_WHOLE] and "kept" not in t.text)
    client.click(*client.wait_for(lambda t: t.find("1:bash")))
    client.wait_for(lambda t: t.find("kept") == (41, 1) and "1:bash" not in t.text)
    leader(client, "m", "m")
    wait_until_gone(client, "kept")
    leader(client, "m", "M")
    client.wait_for_text("kept")
    client.click(76, 0)
    client.wait_for(lambda t: frames(t) == [_WHOLE] and "Closed bash" in t.line(23))


def closing_asks_and_can_be_undone(box):
    client = start(box)
    split(client)
    enter(client, "sed s/^/still-/")
    client.wait_for(lambda t: " sed " in t.line(22))
    leader(client, "x")
    client.wait_for_text("sed is still running.")
    client.press("Enter")
    client.wait_for(lambda t: "running" not in t.text and len(frames(t)) == 2)
    leader(client, "x", "y")
    client.wait_for(lambda t: frames(t) == [_WHOLE] and "Ctrl+B u" in t.line(23))
    leader(client, "u")
    enter(client, "here")
    client.wait_for(lambda t: (t.find("still-here") or [0])[0] == 41)

    shell = psutil.Process(windows(box)[1]["pid"])
    leader(client, "x", "y")
    box.wait_until(lambda: not shell.is_running(), "the time for an undo to run out", timeout=30)
    leader(client, "u")
    client.wait_for_text("No window was closed in the last 10 seconds.")


def workspaces_keep_their_windows(box):
    client = start(box)
    # No shells: one that redraws its prompt out of sight would mark its workspace.
    emit(box, client, "one")
    client.wait_for_text("│one ")
    split(client)
    emit(box, client, "two")
    client.wait_for_text("│two ")
    client.send("\x1b#")  # Alt+Shift+3
    client.wait_for(lambda t: t.find("two") == (1, 1) and "one" not in t.text)
    leader(client, "w", "9")
    client.wait_for(lambda t: not frames(t) and "New window" in t.text)
    client.wait_for(lambda t: t.line(23).startswith(" TERMINAL  session-0  1:cat  3:cat  9 "))
    client.click(22, 23)
    client.wait_for(lambda t: t.find("one") == (1, 1) and frames(t) == [_WHOLE])


def hidden_panes_are_marked_and_can_notify(box):
    client = start(box)
    first = windows(box)[0]["window_id"]
    mark(client, "one")
    client.press("Alt+2")
    client.wait_for_text("New window")
    box.call("send-text", window=first, text="true\n")
    client.wait_for(lambda t: " 1:work• " in t.line(23))
    box.call("send-text", window=first, text="printf '\\a\\033]777;notify;Build;is done\\a'\n")
    client.wait_for(lambda t: " 1:work! " in t.line(23) and "Build: is done" in t.line(23))
    assert b"\x1b]9;tuios: Build: is done\x1b\\" in client.output
    leader(client, "j")
    client.wait_for_text("│one")
    # A prompt that came after the switch would mark the workspace again.
    client.wait_for_regex(r"│\$ +│")
    client.press("Alt+2")
    client.wait_for(lambda t: " 1:work  2 " in t.line(23))


def typing_into_several_panes(box):
    client = start(box)
    split(client)
    split(client, "-")
    leader(client, "A")
    client.wait_for_text("BROADCAST")
    enter(client, "echo all-$?")
    client.wait_for(lambda t: t.text.count("all-0") == 3)
    for action in ("Press", "Release"):
        client.mouse(action, "Left", 5, 10, "Ctrl", "Shift")
    enter(client, "echo some-$?")
    client.wait_for(lambda t: t.text.count("some-0") == 2 and t.text.count("»") == 2)
    assert client.find("some-0")[0] == 41


def a_right_click_opens_a_menu(box):
    client = start(box)
    client.click(20, 5, "Right")
    client.click(*client.wait_for(lambda t: t.find("Split top and bottom")))
    wait_for_frames(client, (0, 0, 80, 12), (0, 12, 80, 11))
    client.press("Alt+2")
    wait_for_frames(client)
    client.click(5, 2, "Right")
    client.click(*client.wait_for(lambda t: t.find("Tile or float")))
    client.wait_for(lambda t: "floating" in t.line(23))
    client.click(60, 23, "Right")
    client.wait_for_text("Choose a theme")
    client.press("Up", "Enter")
    assert client.wait_for_exit().code == 0


def sessions_are_switched_in_place(box):
    client = start(box, "new", "first")
    mark(client, "one")
    leader(client, "N")
    client.wait_for(lambda t: "session-0" in t.line(23) and "one" not in t.text)
    client.send("\x1bN")  # Alt+Shift+N
    client.wait_for(lambda t: "first" in t.line(23) and "│one" in t.text)
    leader(client, "X")
    client.wait_for_text("End this session?")
    client.press("y")
    client.wait_for_exit()
    assert box.run("ls").stdout.startswith("session-0:")


def the_keys_of_tmux_work_and_a_wrong_one_is_named(box):
    client = start(box)
    split(client, "%")
    split(client, '"')
    leader(client, "o")
    wait_for_cursor(client, 3, 1)
    leader(client, "&")
    wait_for_frames(client, (0, 0, 80, 12), (0, 12, 80, 11))
    leader(client, "w", "Z")
    client.wait_for_text("Ctrl+B w Z does nothing. Help: Ctrl+B ?")
