"""Every screen gives the same account of the same output."""

import pytest

from tuios_py.harness import Cell, Style
from tuios_py.harness.emulators import EMULATORS, create_emulator

FAMILY = "👨\u200d👩\u200d👧"
SCREENS = {
    "blank rows keep their place": ("\x1b[2;2Ha", ["", " a", ""]),
    "wrap": ("abcdefg", ["abcdef", "g", ""]),
    "a wide character wraps whole": ("abcde界", ["abcde", "界", ""]),
    "half of a wide character is overwritten": ("界界\x1b[2Gx", [" x界", "", ""]),
    "clusters": (f"e\u0301{FAMILY}\x1b[5Gx", [f"e\u0301{FAMILY} x", "", ""]),
    "a flag and an emoji selector": ("🇩🇪⚠\ufe0f\x1b[6Gx", ["🇩🇪⚠\ufe0f x", "", ""]),
    "alternate screen": ("a\x1b[?1049hb", [" b", "", ""]),
    "back from the alternate screen": ("a\x1b[?1049h\r\nb\x1b[?1049lc", ["ac", "", ""]),
    "scroll up in a region": ("a\r\nb\r\nc\x1b[2;3r\x1b[S", ["a", "c", ""]),
    "scroll down": ("a\r\nb\r\nc\x1b[2T", ["", "", "a"]),
    "a region ends with CSI r": ("a\x1b[1;2r\x1b[r\x1b[3Hb\n", ["", "b", ""]),
    "delete a line above an unwritten one": ("a\r\x1b[M", ["", "", ""]),
    "erase and repeat": ("ab\x1b[3b\r\x1b[2X", ["  bbb", "", ""]),
    "one saved cursor": ("a\x1b7\r\n\x1b8b\r\n\x1b8c", ["ac", "", ""]),
    "origin mode without margins": ("\x1b[?6ha\x1b[2db", ["a", " b", ""]),
    "line drawing": ("\x1b(0qx\x1b(Bq", ["─│q", "", ""]),
    "prefixed twins do nothing": ("a\x1b[>1u\x1b[<u\x1b[=5u\x1b[?4m\x1b[6 qb", ["ab", "", ""]),
    "strings are not text": ("\x1bP+q544e\x1b\\\x1b_Ga\x1b\\\x1b]777;x\x07a", ["a", "", ""]),
}
CELLS = {
    "\x1b[>4;2mx": Cell("x"),
    "\x1b[1;3;7;9;31;104mx": Cell(
        "x", style=Style(1, 12, bold=True, italic=True, reverse=True, strike=True)
    ),
    "\x1b[2;5;8;53mx": Cell("x", style=Style(faint=True, blink=True, conceal=True, overline=True)),
    "\x1b[38;5;200;48;2;1;2;3mx": Cell("x", style=Style(200, (1, 2, 3))),
    "\x1b[4:3;58:2::1:2:3mx": Cell("x", style=Style(underline=3, underline_color=(1, 2, 3))),
    "\x1b[4;44m\x1b[2J": Cell(style=Style(bg=4)),
    "\x1b]8;;https://example.org\x1b\\\x1b[mx": Cell("x", link="https://example.org"),
    FAMILY: Cell(FAMILY, 2),
}
ANSWERS = {
    "ab\x1b[6n": "\x1b[1;3R",
    "\x1b]11;?\x07": "\x1b]11;rgb:1010/1010/1010\x07",
    "\x1b[>5u\x1b[?u": "\x1b[?5u",
    "\x1b[?2026$p": "\x1b[?2026;2$y",
    "\x1b[c": "\x1b[?6",
}

pytestmark = pytest.mark.parametrize("name", EMULATORS)


@pytest.fixture
def emulator(name):
    return create_emulator(name, 6, 3)


@pytest.mark.parametrize("step", [1, 4096])
@pytest.mark.parametrize("case", SCREENS)
def test_text(emulator, case, step):
    output, lines = SCREENS[case]
    data = output.encode()
    for start in range(0, len(data), step):
        emulator.feed(data[start : start + step])
    assert emulator.lines() == lines
    assert [emulator.line(y) for y in range(3)] == lines
    assert ["".join(cell.text for cell in emulator.row(y)).rstrip() for y in range(3)] == lines


@pytest.mark.parametrize("output", CELLS)
def test_cells(emulator, output):
    emulator.feed(output.encode())
    assert emulator.row(0)[0] == CELLS[output]


@pytest.mark.parametrize("query", ANSWERS)
def test_answers(emulator, query):
    assert emulator.feed(query.encode()).decode().startswith(ANSWERS[query])


def test_state(emulator):
    assert (emulator.title(), emulator.mode(25), emulator.mode(9998)) == ("", True, False)
    emulator.feed(b"\x1b]2;hi\x07\x1b[?2004h\x1b[?25l\x1b[>3u\r\nabcdef")
    assert (emulator.title(), emulator.kitty_flags(), emulator.cursor()) == ("hi", 3, (5, 1))
    assert emulator.mode(2004)
    assert not emulator.mode(25)


def test_shrinking_keeps_the_cursor_row(emulator):
    emulator.feed(b"a\r\nb")
    emulator.resize(4, 2)
    assert emulator.lines() == ["a", "b"]
    emulator.resize(4, 1)
    assert emulator.lines() == ["b"]
