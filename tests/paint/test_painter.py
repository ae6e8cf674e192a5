import tracemalloc

import pytest

from tuios_py.paint import ColorDepth, Painter, ansi_line, highlighted, make_style, write_text
from tuios_py.vt import Row, Terminal
from tuios_py.vt.packing import unpack
from tuios_py.vt.style import BOLD, INVERSE, PALETTE, RGB

COLS, ROWS = 40, 24


def row_of(text, cols=COLS):
    pane = Terminal(cols, 2)
    pane.feed(b"\x1b[?2027h" + text.encode())
    return unpack(pane.frame().rows[0], cols)


def put(painter, y, text):
    painter.put_row(0, y, row_of(text), 0, COLS)


def put_text(painter, x, text, width):
    row = Row(width)
    write_text(row, 0, width, text, 0)
    painter.put_row(x, 0, row, 0, width)


def painter_after(*lines, depth=ColorDepth.TRUECOLOR):
    """A painter whose host shows these lines, with its cursor at the top left."""
    painter = Painter(COLS, ROWS, depth)
    for y, line in enumerate(lines):
        put(painter, y, line)
    painter.set_cursor(0, 0, True, 0)
    painter.flush()
    painter.set_cursor(0, 0, True, 0)
    return painter


def shown(painter):
    host = Terminal(COLS, ROWS)
    host.feed(b"\x1b[?7l\x1b[?2027h" + painter.flush())
    return [ansi_line(unpack(row, COLS)) for row in host.frame().rows]


# The line before, the line after, and what the host gets, with the cursor's way back.
UPDATES = {
    "nothing": ("abc", "abc", ""),
    "one cell": ("abcdefgh", "abcdefXh", "\x1b[6CX\r"),
    "a short gap is written again": ("abcd", "XbcY", "XbcY\r"),
    "a long gap is skipped": ("abcdefgh", "XbcdefgY", "X\x1b[6CY\r"),
    "erase to the edge": ("abcdefgh", "a", "a\x1b[K\r"),
    "erase within": ("x" * 20 + "|", " " * 20 + "|", "\x1b[20X"),
    "spaces where shorter": ("ab|", "  |", "  \r"),
    "colours keep their kind": (
        "",
        "\x1b[31mA\x1b[39mB\x1b[38;2;1;2;3mC\x1b[4:3mD",
        "\x1b[31mA\x1b[mB\x1b[38;2;1;2;3mC\x1b[4m\x1b[4:3mD\r",
    ),
    "codes that a host may lack stand alone": (
        "",
        "\x1b[1;4:3;58:5:9;31mA\x1b[59;4:2;32mB",
        "\x1b[1;4;31m\x1b[4:3m\x1b[58:5:9mA\x1b[32m\x1b[4:2m\x1b[59mB\r",
    ),
    "only what changes": ("", "\x1b[1;3;31mA\x1b[23mB", "\x1b[1;3;31mA\x1b[23mB\r"),
    "afresh where shorter": ("", "\x1b[1;3;4mA\x1b[0;7mB", "\x1b[1;3;4mA\x1b[0;7mB\r"),
    "a link is closed": ("", "\x1b]8;id=1;a:b\aA", "\x1b]8;id=1;a:b\x1b\\A\x1b]8;;\x1b\\\r"),
    "an erase takes a wide character whole": ("a界", "e\u0301bc", "\x1b[3Xe\u0301\x1b[2Gbc\r"),
    "old characters are trusted": ("", "界é가│", "界é가│\r"),
    "a doubtful one is not": ("", "⚠\ufe0fa", "\x1b[2X⚠\ufe0f\x1b[3Ga\r"),
}


@pytest.mark.parametrize("name", UPDATES)
def test_update(name):
    before, after, data = UPDATES[name]
    painter = painter_after(before)
    put(painter, 0, after)
    assert painter.flush().decode() == data


def test_a_typed_character_costs_itself():
    painter = painter_after()
    put(painter, 0, "a")
    painter.set_cursor(1, 0, True, 0)
    assert painter.flush() == b"a"


@pytest.mark.parametrize("distance", [1, -1, 5, -5])
def test_rows_that_moved_are_scrolled(distance):
    text = [f"│{chr(65 + n) * 10:{COLS - 2}}│" for n in range(40)]
    painter = painter_after("title", *text[10:32], "dock")
    for y, line in enumerate(text[10 + distance : 32 + distance], 1):
        put(painter, y, line)
    assert len(painter.flush()) < 20 + 30 * abs(distance)


@pytest.mark.parametrize(
    ("depth", "expected"),
    [
        (ColorDepth.INDEXED, "\x1b[4;31;48;5;200mA\x1b[38;5;196;48;5;234mB\x1b[m"),
        (ColorDepth.BASIC, "\x1b[4;31;45mA\x1b[1;40mB\x1b[m"),
        (ColorDepth.NONE, "\x1b[7;4mA\x1b[27mB\x1b[m"),
    ],
)
def test_colours_are_reduced_only_as_needed(depth, expected):
    painter = Painter(COLS, ROWS, depth)
    put(painter, 0, "\x1b[4:3;31;48;5;200;58;2;0;0;255mA\x1b[38;2;250;0;0;48;2;30;30;30mB")
    assert shown(painter)[0] == expected


@pytest.mark.parametrize(
    ("asked", "sent"),
    [
        ("92", "1;32"),
        ("1;30;46", "30;46"),
        ("1;30", "1;30"),
        ("38;5;235;48;5;233", "37;40"),
        ("34;104", "30;44"),
        ("34;44", "34;44"),
    ],
)
def test_text_stays_legible_in_eight_colours(asked, sent):
    painter = Painter(COLS, ROWS, ColorDepth.BASIC)
    put(painter, 0, f"\x1b[{asked}mA")
    assert shown(painter)[0] == f"\x1b[{sent}mA\x1b[m"


def test_an_older_host_is_not_trusted_to_erase_in_colour():
    painter = painter_after(depth=ColorDepth.INDEXED)
    put(painter, 0, "\x1b[44m\x1b[K")
    assert painter.flush() == b"\x1b[44m" + b" " * COLS + b"\r"


def test_a_theme_comes_and_goes():
    painter = painter_after("a\x1b[31mb\x1b[38;5;16mc")
    painter.set_theme(0x010101, 0x020202, [0x030303] * 16)
    lines = shown(painter)
    assert lines[0].startswith("\x1b[38;2;1;1;1;48;2;2;2;2ma\x1b[38;2;3;3;3mb\x1b[38;5;16mc")
    assert lines[-1] == f"\x1b[48;2;2;2;2m{' ' * COLS}\x1b[m"
    painter.set_theme(0x010101, 0x020202, [0x030303] * 16)
    assert painter.flush() == b""
    painter.clear_theme()
    assert shown(painter)[:2] == ["a\x1b[31mb\x1b[38;5;16mc\x1b[m", ""]


@pytest.mark.parametrize(
    ("x", "text", "expected"),
    [
        (1, "ab", "#ab  #"),
        (1, "abcdef", "#abcd#"),
        (1, "abc界", "#abc #"),
        (-1, "界ab", " ab###"),
        (1, "\x1b[\n\udcff", "#\ufffd[\ufffd\ufffd#"),
        (1, "\u0301e\u0301🇩🇪", "#e\u0301🇩🇪 #"),
    ],
)
def test_text_fills_exactly_its_width(x, text, expected):
    painter = Painter(COLS, ROWS, ColorDepth.TRUECOLOR)
    put(painter, 0, "######")
    put_text(painter, x, text, 4)
    assert shown(painter)[0] == expected


def test_a_covered_half_is_a_blank_until_it_is_uncovered():
    painter = Painter(COLS, ROWS, ColorDepth.TRUECOLOR)
    row = row_of("界界界")
    painter.put_row(0, 0, row, 0, 6)
    put_text(painter, 1, "ab", 2)
    assert shown(painter)[0] == " ab 界"
    painter.put_row(1, 0, row, 1, 3)
    painter.invalidate()
    assert shown(painter)[0] == "界界界"


def test_the_cursor_is_sent_when_it_changes():
    painter = painter_after()
    painter.set_cursor(4, 2, True, 6)
    assert painter.flush() == b"\x1b[3;5H\x1b[6 q"
    painter.set_cursor(COLS, 2, True, 6)
    assert painter.flush() == b"\x1b[?25l"
    painter.set_cursor(4, 2, True, 6)
    assert painter.flush() == b"\x1b[?25h"


@pytest.mark.parametrize("synchronized", [False, True])
def test_a_large_update_is_drawn_out_of_sight(synchronized):
    painter = painter_after()
    painter.synchronized = synchronized
    for y in range(ROWS):
        put(painter, y, "x" * COLS)
    data = painter.flush()
    assert data.startswith(b"\x1b[?2026h" * synchronized + b"\x1b[?25l")
    assert data.endswith(b"\x1b[H\x1b[?25h" + b"\x1b[?2026l" * synchronized)


@pytest.mark.parametrize("size", [0, 1])
def test_the_host_shrinks_to_nothing_and_back(size):
    painter = painter_after("界a")
    painter.resize(size, size)
    put(painter, 0, "界a")
    assert "界" not in painter.flush().decode()
    painter.resize(COLS, ROWS)
    put(painter, 0, "界a")
    assert shown(painter)[0] == "界a"


def test_endless_links_are_not_kept():
    kept = "\x1b]8;;a:kept\x1b\\e\u0301\x1b]8;;\x1b\\"
    painter = painter_after("\x1b]8;;a:gone\aA", kept)
    tracemalloc.start()
    for n in range(2000):
        put(painter, 0, f"\x1b]8;;a:{n:02000}\aA")
    size, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert size < 2 << 20
    assert b"kept" not in painter.flush()
    painter.invalidate()
    assert shown(painter)[1] == kept


def test_a_line_ends_reset_and_trimmed():
    assert ansi_line(row_of("a\x1b[2Cb  ")) == "a  b"
    line = ansi_line(row_of("\x1b[1;41m\x1b]8;;a:b\a界 "))
    assert line == "\x1b]8;;a:b\x1b\\\x1b[1;41m界 \x1b]8;;\x1b\\\x1b[m"


def test_a_highlight_flips_or_recolours_whole_characters():
    row = row_of("界\x1b[7mb\x1b[m界c")
    assert ansi_line(highlighted(row, 1, 4, INVERSE)) == "\x1b[7m界\x1b[mb\x1b[7m界\x1b[mc"
    marked = highlighted(row, 2, 3, make_style(PALETTE | 1, RGB | 2, BOLD))
    assert ansi_line(marked) == "界\x1b[1;31;48;2;0;0;2mb\x1b[m界c"
    assert ansi_line(row) == "界\x1b[7mb\x1b[m界c"
