"""After any puts and flushes, a host shows what a plain list of cells says that it should."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tuios_py.harness.emulators import create_emulator
from tuios_py.paint import ColorDepth, Painter, write_text
from tuios_py.vt import Row, Terminal
from tuios_py.vt.packing import unpack

COLS, ROWS = 18, 7

PENS = [
    *(f"\x1b[{code}m" for code in ["", "1", "2", "22", "3", "4", "4:3", "21", "24", "5", "7", "8"]),
    *(f"\x1b[{code}m" for code in ["9", "53", "31", "97", "38;5;200", "38;2;1;2;3", "39", "44"]),
    *(f"\x1b[{code}m" for code in ["102", "48;2;0;0;0", "49", "58;5;1", "58;2;4;5;6", "59"]),
    *(f"\x1b]8;{link}\x1b\\" for link in [";", ";http://a/", "id=1;http://b/;c"]),
]
TEXT = ["a", "bc", " ", " " * 10, "defghijklm", "│", "界", "語界", "\x1b[K", "\x1b[3C"]
CLUSTERS = [
    "e\u0301",
    "⚠\ufe0f",
    "👨\u200d👩\u200d👧",
    "🇩🇪",
    "😀",
    "⌚\ufe0e",
    "1\ufe0f\u20e3",
    "\U0001fae8",
]
# Without mode 2027 a pane keeps these in cells of their own, which a host would join.
LONERS = ["🇩", "👩\u200d", "👧", "\u1100", "가", "क्", "ष"]


def make_row(parts, clustering=True):
    pane = Terminal(COLS + 40, 2)
    pane.feed(f"\x1b[?2027{'h' if clustering else 'l'}{''.join(parts)}".encode())
    return unpack(pane.frame().rows[0], COLS + 4)


def operations(rows, cols):
    put = st.tuples(
        st.just("put"),
        st.integers(-2, cols),
        st.integers(-1, ROWS),
        rows,
        st.integers(0, 4),
        st.integers(4, COLS + 8),
    )
    line = st.tuples(
        st.just("put"), st.just(0), st.integers(0, ROWS - 1), rows, st.just(0), st.just(cols)
    )
    shift = st.tuples(
        st.just("shift"), st.integers(0, 2), st.integers(ROWS - 2, ROWS), st.integers(-2, 2)
    )
    cursor = st.tuples(
        st.just("cursor"), st.integers(0, cols - 1), st.integers(0, ROWS - 1), st.booleans()
    )
    others = put | line | shift | cursor | st.just(("invalidate",))
    return st.tuples(
        st.lists(rows, min_size=ROWS, max_size=ROWS),
        st.lists(st.lists(others, min_size=1, max_size=3), max_size=6),
    )


def rows_of(alphabet, clustering=True):
    parts = st.lists(st.sampled_from(alphabet), min_size=1, max_size=10)
    return parts.map(lambda parts: make_row(parts, clustering))


class Model:
    """Remembers the row and column that each cell came from, and gives the painter the same."""

    def __init__(self, painter, rows, cols):
        self.painter = painter
        self.cols = cols
        self.cursor = (0, 0, False)
        self.sources = [[None] * cols for _ in range(ROWS)]
        for y, row in enumerate(rows):
            self.put(0, y, row, 0, cols)

    def put(self, x, y, row, start, end):
        end = min(end, start + self.cols - x) if self.cols < COLS else end
        self.painter.put_row(x, y, row, start, end)
        for at in range(max(x, 0), min(x + end - start, self.cols)):
            if 0 <= y < ROWS:
                self.sources[y][at] = (row, at - x + start)

    def shift(self, top, stop, distance):
        region = [list(line) for line in self.sources[top:stop]]
        for y, line in enumerate(region[distance:] + region[:distance], top):
            for x, (row, at) in enumerate(line):
                self.put(x, y, row, at, at + 1)

    def apply(self, name, *arguments):
        if name == "cursor":
            self.cursor = arguments
            self.painter.set_cursor(*arguments, 0)
        else:
            getattr(self.painter if name == "invalidate" else self, name)(*arguments)

    def line(self, y):
        cells = [cell_at(row, at) for row, at in self.sources[y]]
        line = []
        while len(line) < self.cols:
            x = len(line)
            cell, is_tail = cells[x]
            if cell.width == 2 and not is_tail and is_tail_of(cell, cells[x + 1 : x + 2]):
                line += [cell, None]
            elif cell.width == 2:
                line.append(cell._replace(text=" ", width=1, link=None, underline_color=0))
            elif x == COLS - 1 and cell.text == "⌚\ufe0e":
                line.append(cell._replace(text=" "))
            else:
                line.append(cell)
        return line


def cell_at(row, x):
    """The cell, or for a tail its head; and whether it was a tail."""
    if x >= row.cols:
        return spelled(unpack(b"", 1).cell(0)), False
    is_tail = row.cell(x).width == 0
    return spelled(row.cell(x - is_tail)), is_tail


def is_tail_of(head, following):
    return any(
        is_tail
        and all(
            getattr(cell, key) == getattr(head, key) for key in ("text", "link", "underline_color")
        )
        for cell, is_tail in following
    )


def spelled(cell):
    return cell._replace(text=cell.text or " ") if cell.width else None


def color(value):
    return (
        None
        if not value
        else value & 255
        if value >> 24 == 1
        else tuple((value & 0xFFFFFF).to_bytes(3))
    )


def as_harness_cell(cell):
    style = (
        color(cell.foreground),
        color(cell.background),
        cell.bold,
        cell.faint,
        cell.italic,
        cell.underline,
        color(cell.underline_color),
        cell.blink,
        cell.inverse,
        cell.invisible,
        cell.strikethrough,
        cell.overline,
    )
    return (cell.text, cell.width, style, cell.link and cell.link.uri)


def run(script, cols=COLS):
    """Yield the model and the bytes after each flush."""
    rows, frames = script
    painter = Painter(COLS, ROWS, ColorDepth.TRUECOLOR)
    model = Model(painter, rows, cols)
    border = Row(COLS)
    write_text(border, cols, COLS, "│#", 0)
    for y in range(ROWS):
        painter.put_row(cols, y, border, cols, COLS)
    for frame in [[], *frames]:
        for operation in frame:
            model.apply(*operation)
        yield model, painter.flush()
        assert painter.flush() == b""


def new_host(name):
    if name == "ghostty":
        pytest.importorskip("pyghostty")
    host = Terminal(COLS, ROWS) if name == "ours" else create_emulator(name, COLS, ROWS)
    host.feed(b"junk\x1b[41m\x1b[?7l\x1b[?2027h")
    return host


def check_both_hosts(script, cols):
    ours, ghostty = new_host("ours"), new_host("ghostty")
    for model, data in run(script, cols):
        ours.feed(data)
        ghostty.feed(data)
        frame = ours.frame()
        assert (frame.cursor_x, frame.cursor_y, frame.cursor_visible) == model.cursor
        assert (*ghostty.cursor(), ghostty.mode(25)) == model.cursor
        for y in range(ROWS):
            row, line = unpack(frame.rows[y], COLS), model.line(y)
            assert [spelled(row.cell(x)) for x in range(cols)] == line
            seen = [cell if cell.width else None for cell in ghostty.row(y)[:cols]]
            assert seen == [cell and as_harness_cell(cell) for cell in line]


@settings(deadline=None)
@given(operations(rows_of(PENS + 3 * TEXT + CLUSTERS), COLS))
def test_the_host_shows_every_cell(script):
    check_both_hosts(script, COLS)


def test_a_cluster_that_starts_wide_leaves_the_last_column_blank():
    row = make_row([" " * (COLS - 3), "⌚", "⌚\ufe0e"])
    check_both_hosts(([row] * ROWS, []), COLS)


@settings(deadline=None)
@given(operations(rows_of(["a", " ", *LONERS], clustering=False), COLS - 2))
def test_neighbours_do_not_fuse(script):
    check_both_hosts(script, COLS - 2)


@pytest.mark.parametrize("name", ["pyte", "ghostty"])
@settings(deadline=None)
@given(operations(rows_of(TEXT + CLUSTERS), COLS - 1))
def test_a_host_that_measures_clusters_otherwise_keeps_the_rest(name, script):
    host = new_host(name)
    host.feed(b"\x1b[?2027l")
    for model, data in run(script, COLS - 1):
        host.feed(data)
        for y in range(ROWS):
            seen = host.row(y)
            assert seen[-1].text == "│"
            for x, cell in enumerate(model.line(y)):
                if cell and cell.text in CLUSTERS:
                    covered = "".join(other.text for other in seen[x : x + cell.width])
                    assert set(covered) <= {" ", "é", *cell.text}
                elif cell:
                    assert seen[x].text == cell.text
