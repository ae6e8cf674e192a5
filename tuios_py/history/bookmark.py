"""A place in the text that a resize, which numbers the rows anew, does not move."""

from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from tuios_py.history.text import Point, Text
from tuios_py.vt.cell import KIND, SPACER
from tuios_py.vt.row import WRAPPED

_EVERYTHING = 1 << 40


class Bookmark(NamedTuple):
    # Counted from the cursor's line, since rewrapping keeps the cursor in it.
    lines_below: int
    cells_in: int

    @classmethod
    def at(cls, text: Text, point: Point) -> "Bookmark":
        row, x = text.clamp(point)
        home = text.cursor.row
        stop = max(row, home)
        ends = sum(1 for _ in takewhile(lambda end: end < stop, _ends(text, min(row, home), 1)))
        before = sum(_used(text, each) for each in range(_line_start(text, row), row))
        return cls(ends if row > home else -ends, before + x)

    def find(self, text: Text) -> Point:
        row, left = text.cursor.row, self.lines_below
        if left < 0:
            row = next(islice(_ends(text, row - 1, -1), -left - 1, None), row - _EVERYTHING)
        elif left > 0:
            row = next(islice(_ends(text, row, 1), left - 1, None), text.end) + 1
        row = text.nearest(row)
        row, x = _line_start(text, row), self.cells_in
        while text.wraps(row) and x >= (used := _used(text, row)):
            row, x = row + 1, x - used
        return text.clamp(Point(row, x))


def _ends(text: Text, row: int, step: int) -> Iterator[int]:
    return text.marked(row, step, WRAPPED, having=False)


def _line_start(text: Text, row: int) -> int:
    while text.wraps(row - 1):
        row -= 1
    return row


def _used(text: Text, row: int) -> int:
    """The cells of a wrapped row, less those that a wide character left empty."""
    cells = text.row(row).cells
    used = text.cols
    while used and cells[used - 1] & KIND == SPACER:
        used -= 1
    return used
