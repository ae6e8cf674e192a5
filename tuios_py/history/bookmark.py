"""A place in the text that a resize, which numbers the rows anew, does not move."""

from typing import NamedTuple

from tuios_py.history.text import Point, Text
from tuios_py.vt.cell import KIND, SPACER


class Bookmark(NamedTuple):
    # Counted from the cursor's line, since rewrapping keeps the cursor in it.
    lines_below: int
    cells_in: int

    @classmethod
    def at(cls, text: Text, point: Point) -> "Bookmark":
        row, x = text.clamp(point)
        home = text.cursor.row
        ends = sum(not text.wraps(each) for each in range(min(row, home), max(row, home)))
        before = sum(_used(text, each) for each in range(_line_start(text, row), row))
        return cls(ends if row > home else -ends, before + x)

    def find(self, text: Text) -> Point:
        row, left = text.cursor.row, self.lines_below
        while left < 0 and text.has(row - 1):
            row -= 1
            left += not text.wraps(row)
        while left > 0 and text.has(row + 1):
            left -= not text.wraps(row)
            row += 1
        row, x = _line_start(text, row), self.cells_in
        while text.wraps(row) and x >= (used := _used(text, row)):
            row, x = row + 1, x - used
        return text.clamp(Point(row, x))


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
