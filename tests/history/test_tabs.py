import pytest

from tuios_py.history.text import Point, Span, Text
from tuios_py.vt import Terminal
from tuios_py.vt.saving import HistoryLog, restore, snapshot

COPIES = {
    "a tab": ("one\ttwo", "one\ttwo"),
    "tabs in a row, and at the end": ("\t\ta\t", "\t\ta\t"),
    "a tab of one cell": ("1234567\tb", "1234567\tb"),
    "spaces stay spaces": ("a       b", "a       b"),
    "over text it only moves": ("abcdef\r\tx", "abcdef  x"),
    "text in its middle": ("a\tb\x1b[5Gx", "a   x\tb"),
    "text at its end": ("a\tb\x1b[8Gx", "a      xb"),
    "erased": ("a\tb\r\x1b[K\x1b[9Gc", "        c"),
    "a mark does not join it": ("\x1b[?2027la\t\u0301b", "a\tb"),
    "on the alternate screen": ("\x1b[?1049ha\tb", "a       b"),
}


def copied(terminal):
    text = Text(terminal.state.screen)
    return text.between(Span(Point(text.first, 0), Point(text.last, terminal.cols)))


@pytest.mark.parametrize("name", COPIES)
def test_copy(name):
    output, copy = COPIES[name]
    terminal = Terminal(30, 2)
    terminal.feed(output.encode())
    assert copied(terminal) == copy
    assert "\t" not in terminal.lines()[0]


def test_a_tab_outlasts_scrolling_rewrapping_and_saving():
    terminal = Terminal(30, 2)
    terminal.feed(b"0123456789abcdef\tg\r\nh\ti\r\nj\r\nk\tl")
    terminal.resize(12, 2)
    terminal.resize(40, 2)
    history = HistoryLog(terminal).take().encode()
    assert copied(restore(snapshot(terminal), history)) == "0123456789abcdef\tg\nh\ti\nj\nk\tl"
