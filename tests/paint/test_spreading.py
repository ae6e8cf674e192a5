import pytest

from tuios_py.paint import ColorDepth, Painter
from tuios_py.vt import Terminal
from tuios_py.vt.packing import unpack

# Three cells where each code point is measured, and two in a pane.
LONG = "स्थि"
FAMILY = "👨\u200d👩\u200d👧"
COLS = 10


def on_host(text, cursor=0, splits=True, splits_flags=False):
    pane, host = Terminal(COLS, 1), Terminal(COLS + 5, 1)
    pane.feed(text.encode())
    painter = Painter(COLS + 5, 1, ColorDepth.TRUECOLOR)
    painter.spreads, painter.splits_clusters, painter.splits_flags = True, splits, splits_flags
    painter.put_row(0, 0, unpack(pane.frame().rows[0], COLS), 0, COLS)
    painter.set_cursor(cursor, 0, True, 0)
    host.feed(b"\x1b[?7l" + (b"\x1b[?2027l" if splits else b"") + painter.flush())
    return host


ROWS = {
    "text moves right": (f"{LONG}ab", f"{LONG}ab"),
    "as far as the next gap": (f"{LONG}a   b", f"{LONG}a  b"),
    "or left, if the row ends with it": (f"a    bcd{LONG}", f"a   bcd{LONG}"),
    "a line of a box stays": (f"{LONG}a  │b", f"{LONG}a │b"),
    "unless that would cost a letter": (f"{LONG}a│b", f"{LONG}a│b"),
    "a rule gets shorter": (f"╭{LONG}──────╮", f"╭{LONG}─────╮"),
    "letters come before spaces": (f"{LONG} abc def", f"{LONG} abcdef"),
    "what has no room is marked": (f"{LONG}abcdefgh", f"{LONG}abcdef…"),
    "each person of a family": (f"{FAMILY}.", "👨👩👧."),
    "what a selector narrowed": ("⌚\ufe0ea", "⌚\ufe0ea"),
}


@pytest.mark.parametrize("name", ROWS)
def test_row(name):
    text, shown = ROWS[name]
    assert on_host(text).lines() == [shown]


def test_a_cluster_from_without_mode_2027_gets_room_on_a_host_with_it():
    assert on_host("\x1b[?2027l❤\ufe0fab", splits=False).lines() == ["❤\ufe0fab"]


def test_the_cursor_stays_with_its_cell():
    assert [on_host(f"{LONG}ab   c", x).cursor_x for x in (0, 2, 4, 7)] == [0, 3, 5, 7]


def test_a_flag_is_split_only_where_it_takes_four_cells():
    assert on_host("🇯🇵a", splits_flags=True).lines() == ["🇯🇵a"]
    assert on_host("🇯🇵a", 2).cursor_x == 2


@pytest.mark.parametrize(("before", "cells", "setting"), [("", 9, 2), ("\x1b[?2027h", 4, 1)])
def test_a_pane_measures_as_its_host_unless_the_program_asks(before, cells, setting):
    pane = Terminal(COLS, 1)
    pane.set_host_splits_clusters(True)
    (reply,) = pane.feed(f"{before}{LONG}{FAMILY}\x1b[?2027$p".encode())
    assert (pane.lines(), pane.cursor_x) == ([LONG + FAMILY], cells)
    assert reply.payload == b"\x1b[?2027;%d$y" % setting
