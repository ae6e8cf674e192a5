"""Selecting, copy mode, hints, prompts, and the search of every pane."""

import base64
import json
import re
import shlex

from tuios_py.e2e.cases._steps import (
    Recorder,
    configure,
    emit,
    enter,
    leader,
    split,
    start,
    wait_for_cursor,
    wait_until_gone,
    window_mode,
)

FAMILY = "👨‍👩‍👧"
# A wide character meets the last of a pane's 78 columns, and so moves to the next row whole.
WRAPPING = "x" * 77 + f"界 é {FAMILY} end"
MARKING = r"PS1='\[\e]133;A\a\]$ \[\e]133;B\a\]'; PS0='\e]133;C\a'"


def _start(box, config="", command="none"):
    """No case may touch the clipboard of whoever runs it."""
    configure(box, f"{config}\n[clipboard]\ncommand = {json.dumps(command)}\n")
    return start(box)


def _copies(client):
    written = re.findall(rb"\x1b]52;c;([^\x1b]*)\x1b\\", client.output)
    return [base64.b64decode(each).decode() for each in written]


def _wait_for_copy(client, text):
    client.wait_for(lambda t: _copies(t)[-1:] == [text])


def _colored(client, y):
    """The text of those cells in a row of the pane that have a background."""
    return "".join(cell.text for cell in client.row(y)[1:-1] if cell.style.bg is not None)


def _wait_for_mode(client, name):
    client.wait_for(lambda t: t.line(23).split()[:1] == [name])


def _clicks(client, x, y, count):
    """In one write, so that a busy machine cannot space them out."""
    client.send(f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m" * count)


def the_mouse_selects_cells_words_and_lines(box):
    file = box.cwd / "clipboard"
    client = _start(box, command=f"cat >{shlex.quote(str(file))}")
    pane = Recorder(box, client, f"see ~/a-b/c.txt, then   \r\n{WRAPPING}\r\n")
    client.drag((18, 1), (1, 3))
    _wait_for_copy(client, "then\n" + "x" * 77 + "界")
    client.wait_for(lambda t: _colored(t, 3) == "界" and _colored(t, 1).rstrip() == "then")
    _clicks(client, 8, 1, 2)
    _wait_for_copy(client, "~/a-b/c.txt")
    client.wait_for(lambda t: [_colored(t, y) for y in (1, 2, 3)] == ["~/a-b/c.txt", "", ""])
    _clicks(client, 4, 3, 3)
    _wait_for_copy(client, WRAPPING)
    box.wait_until(lambda: file.exists() and file.read_text() == WRAPPING, "the local clipboard")
    leader(client, "]")
    pane.expect(WRAPPING.encode())
    client.wait_for(lambda t: not _colored(t, 2))


def a_drag_held_above_the_pane_scrolls_it(box):
    client = _start(box, "[appearance]\ncopy_on_select = false")
    emit(box, client, "\r\n".join(f"row {n}" for n in range(60)))
    client.wait_for(lambda t: t.line(21).startswith("│row 59 "))
    client.mouse("Press", "Left", 3, 21)
    client.mouse("Drag", "Left", 1, 0)
    client.wait_for(lambda t: _colored(t, 1).rstrip() == "row 0")
    client.mouse("Release", "Left", 1, 0)
    window_mode(client)
    assert _copies(client) == []
    client.press("c")
    _wait_for_copy(client, "".join(f"row {n}\n" for n in range(59)) + "row")


def shift_selects_over_a_program_that_wants_the_mouse(box):
    client = _start(box, command="exit 3")
    pane = Recorder(box, client, "\x1b[?1049h\x1b[?1002h\x1b[?1006h\x1b[Hsome text\r\n")
    client.mouse("Press", "Left", 1, 1, "Shift")
    client.mouse("Drag", "Left", 4, 1)
    client.mouse("Release", "Left", 4, 1)
    _wait_for_copy(client, "some")
    client.wait_for_text("exited with 3")
    client.click(6, 10)
    pane.expect(b"\x1b[<0;6;10M\x1b[<0;6;10m")


def a_local_tool_is_found_to_copy_and_paste(box):
    tool = box.write(
        "bin/xclip", '#!/bin/sh\nif [ "$3" = -out ]; then cat held; else cat >held; fi\n'
    )
    tool.chmod(0o700)
    # The last variable keeps pbcopy out of it.
    env = {"PATH": f"{tool.parent}:{box.env['PATH']}", "DISPLAY": "none", "SSH_CONNECTION": "none"}
    client = start(box, env=env)
    pane = Recorder(box, client, "\x1b[?2004hword\r\n")
    client.drag((1, 1), (4, 1))
    client.wait_for_text("Copied word")
    held = box.cwd / "held"
    box.wait_until(lambda: held.exists() and held.read_text() == "word", "the copy")
    box.write("held", "from elsewhere")
    client.send("\x1b[118;6u!")  # Ctrl+Shift+V
    pane.expect(b"\x1b[200~from elsewhere\x1b[201~!")


def copy_mode_moves_selects_and_leaves(box):
    client = _start(box)
    lines = [f"line {n} (of many)" for n in range(1, 101)]
    pane = Recorder(box, client, "".join(f"{each}\r\n" for each in [*lines, WRAPPING]))
    leader(client, "[")
    client.type("gg9j2w")
    _wait_for_mode(client, "COPY")
    wait_for_cursor(client, 9, 10)
    client.type("v%")
    _wait_for_mode(client, "VISUAL")
    client.wait_for(lambda t: _colored(t, 10) == "(of many)")
    client.type("y20GV2jy")
    _wait_for_copy(client, "\n".join(lines[19:22]))
    assert _copies(client)[0] == "(of many)"
    client.type("Gk0v$y")
    _wait_for_copy(client, WRAPPING)
    client.type("ggqtyped")
    pane.expect(b"typed")
    client.wait_for(lambda t: "line 100 " in t.text and "COPY" not in t.text)

    # From window mode, q goes back there, and even keys that are typed ahead know it.
    window_mode(client)
    client.send("\x02[kkqz")
    client.wait_for(lambda t: "ZOOM" in t.line(23) and "WINDOW" in t.line(23))
    client.send("\x02[kimore")
    pane.expect(b"more")


def copy_mode_searches_as_one_types(box):
    client = _start(box)
    filler = "".join(f"filler {n}\r\n" for n in range(50))
    emit(box, client, f"a Needle\r\n{filler}{'x' * 75}needle, NEEDLE\r\n{filler}[end]")
    client.wait_for_text("[end]")
    leader(client, "[")
    client.type("?needle")
    client.wait_for(lambda t: "?needle" in t.line(23) and _colored(t, 11) == "dleNEEDLE")
    assert _colored(client, 10) == "nee"
    assert client.cell(6, 11).style.bg != client.cell(1, 11).style.bg
    client.type("\r2n")
    client.wait_for(lambda t: _colored(t, 1) == "Needle")
    wait_for_cursor(client, 3, 1)
    client.press("Ctrl+l")
    client.wait_for(lambda t: not _colored(t, 1))
    client.type("/nothing\r")
    client.wait_for_text("Not found: nothing")


def the_view_stays_still_for_output_resizes_and_other_clients(box):
    client = _start(box)
    enter(client, "seq -f '%g wide enough to wrap when the pane is only half as wide' 200")
    client.wait_for_text("│200 wide")
    other = start(box, "attach")
    leader(client, "[")
    client.type("50Gv2e")
    client.wait_for(lambda t: _colored(t, t.cursor.y) == "49 wide")
    shown = client.lines[1:22]
    enter(other, "seq 5000 6000")
    other.wait_for_text("│6000 ")
    client.wait_for_regex(r"VISUAL \d{4}/\d{4}")
    assert [line[:70] for line in client.lines[1:22]] == [line[:70] for line in shown]
    client.resize(40, 40)
    client.type("e")
    client.wait_for(lambda t: t.line(0)[39:] == "╮" and t.line(1)[:9] == shown[0][:9])
    client.wait_for(lambda t: _colored(t, t.cursor.y) == "49 wide enough")


def prompts_are_jumped_to_and_outputs_copied(box):
    client = _start(box, "[appearance]\nshell_integration = false\n")
    leader(client, "{")
    client.wait_for_text("No prompt is marked")
    client.click(*client.find("No prompt is marked"))
    wait_until_gone(client, "No prompt is marked")
    for command, last in [(MARKING, "$"), ("seq 30", "30"), ("seq 101 130", "130"), ("seq 3", "3")]:
        enter(client, command)
        client.wait_for_regex(rf"│{re.escape(last)} .*\n(.*\n)?│\$ +│")
    leader(client, "y")
    _wait_for_copy(client, "1\n2\n3")
    for key, command in [("{", "seq 101 130"), ("{", "seq 30"), ("}", "seq 101 130")]:
        leader(client, key)
        client.wait_for(lambda t, command=command: t.line(1).startswith(f"│$ {command} "))
    leader(client, "y")
    _wait_for_copy(client, "\n".join(map(str, range(101, 131))))

    leader(client, "[")
    _wait_for_mode(client, "COPY")  # and not VISUAL, from what was just copied
    client.press("q")

    leader(client, "s")
    client.wait_for_regex(r"\$ seq 3 +3 rows.*\n.*\$ seq 101 130 +30 rows")
    client.press("Down")
    client.wait_for_regex(r"──.*\n.* 101 .*\n.* 102 ")
    client.press("Down", "Ctrl+y")
    _wait_for_copy(client, "\n".join(map(str, range(1, 31))))
    leader(client, "s")
    client.type("seq 30\r")
    client.wait_for(lambda t: t.line(1).startswith("│$ seq 30 ") and "COPY" in t.line(23))
    client.type("2]oy")
    _wait_for_copy(client, "1\n2\n3")


def one_key_copies_a_url_a_path_or_a_hash(box):
    client = _start(box)
    url = "https://example.org/a/very/long/way/round?q=(界)"
    emit(box, client, f"Read ({url}).\r\n\x1b]8;;https://example.org/x\aa link\x1b]8;;\a\r\n")
    client.wait_for_text("a link")
    split(client)
    pane = Recorder(box, client, "3f2a9c1d in src/main.py:12\r\n")
    leader(client, "f")
    _wait_for_mode(client, "HINTS")
    assert client.line(1)[41:67] == "sf2a9c1d in arc/main.py:12"
    assert client.line(1).startswith("│Read (fttps:") and client.line(3).startswith("│d link")
    client.press("f")
    _wait_for_copy(client, url)
    client.wait_for_text("3f2a9c1d in src/main.py:12")
    client.send("\x02fd")
    _wait_for_copy(client, "https://example.org/x")
    client.send("\x02fA!")
    pane.expect(b"src/main.py:12!")


def the_search_jumps_to_a_hit_in_another_session(box):
    box.run("new", "-d", "far")
    lines = (
        "seq -f 'row %g' 300; echo 'lost' 'Treasure [b]'; seq 300; printf '\\033[?1049hhidden%s' 1"
    )
    box.call("send-text", session="far", text=f"{lines}; exec cat\n")
    box.wait_until(lambda: box.call("search", pattern="hidden1")["hits"], "the output")
    configure(box, '[clipboard]\ncommand = "none"\n')
    client = start(box, "new", "near", size=(100, 24))
    leader(client, "/")
    client.type("lost treas")
    client.wait_for_regex(r"far › 1 › \w+.*\n.*lost Treasure \[b\] +30\d")
    assert "row 300" in client.text
    client.press("Ctrl+r")
    client.type("(")
    client.wait_for_text("bad regex")
    client.type("ure|on)\r")
    client.wait_for(lambda t: t.line(23).split()[:2] == ["COPY", "far"])
    client.wait_for(lambda t: _colored(t, t.cursor.y) == "lost Treasure" and t.cursor.x == 1)
    assert client.line(client.cursor.y - 1).startswith("│row 300 ")
    client.press("q")
    client.wait_for_text("hidden1")
