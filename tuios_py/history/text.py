"""A screen and its history as text.

A *row* is one row of cells, numbered as in `Terminal`. A *line* is what a program printed between
two newlines, which takes several rows where it wrapped.
"""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from tuios_py.vt.cell import KIND, TAIL, WIDE
from tuios_py.vt.packing import joined_text, pack, packed_flags, unpack
from tuios_py.vt.row import WRAPPED, Row
from tuios_py.vt.screen import Screen

# An endless line is followed for only this many rows either way.
_LONGEST_LINE = 1000


class Point(NamedTuple):
    row: int
    x: int


class Span(NamedTuple):
    """The cells from `start` up to `stop`, which is left out and may be just past its row."""

    start: Point
    stop: Point

    def columns(self, row: int, cols: int) -> range:
        if not self.start.row <= row <= self.stop.row:
            return range(0)
        start = self.start.x if row == self.start.row else 0
        return range(start, self.stop.x if row == self.stop.row else cols)


class Line:
    """A line as it was when it was read. Offsets count the bytes of `data`."""

    def __init__(self, first: int, rows: list[bytes], cols: int) -> None:
        self.rows = range(first, first + len(rows))
        self._packed = rows
        self._cols = cols
        parts = [joined_text([row]).removesuffix(b"\n") for row in rows]
        self.data = b"".join(parts)
        self._starts = [0, *accumulate(map(len, parts))]

    def span(self, start: int, stop: int) -> Span:
        """The whole cells that hold these bytes."""
        first, _ = self._cell_at(start)
        last, width = self._cell_at(max(start, stop - 1))
        return Span(first, Point(last.row, last.x + width))

    def offsets_in(self, rows: range) -> range:
        start, stop = max(rows.start, self.rows.start), min(rows.stop, self.rows.stop)
        return range(self._starts[start - self.rows.start], self._starts[stop - self.rows.start])

    def _cell_at(self, offset: int) -> tuple[Point, int]:
        index = bisect_right(self._starts, offset, hi=len(self.rows)) - 1
        start, stop = self._starts[index : index + 2]
        if offset < stop and self.data[start:stop].isascii():
            return Point(self.rows[index], offset - start), 1
        row = unpack(self._packed[index], self._cols)
        x = bisect_right(
            range(self._cols - 1),
            offset - start,
            key=lambda x: len(row.text(0, x + 1).encode()),
        )
        return Point(self.rows[index], x), 2 if row.cells[x] & KIND == WIDE else 1


class Text:
    """It stays with its screen when the program turns to the other one."""

    def __init__(self, screen: Screen) -> None:
        self.screen = screen

    @property
    def cols(self) -> int:
        return self.screen.rows[0].cols

    @property
    def height(self) -> int:
        return len(self.screen.rows)

    @property
    def first(self) -> int:
        """The oldest row. After a resize this rewraps all history, which `has` does not."""
        return self.screen.history.first()

    @property
    def live(self) -> int:
        """The top row of the screen."""
        return self.screen.history.end

    @property
    def end(self) -> int:
        return self.live + self.height

    @property
    def cursor(self) -> Point:
        return Point(self.live + self.screen.cursor.y, self.screen.cursor.x)

    @property
    def last(self) -> int:
        """The last row that holds text or the cursor."""
        below = range(self.end - 1, self.cursor.row, -1)
        used = (row for row in below if not self.is_blank(row))
        return next(used, self.cursor.row)

    def has(self, row: int) -> bool:
        return row < self.end and self.screen.history.reaches(row)

    def nearest(self, row: int) -> int:
        return row if self.has(row) else self.end - 1 if row >= self.end else self.first

    def clamp(self, point: Point) -> Point:
        """The nearest cell that still exists, or the left half of it."""
        row = self.nearest(point.row)
        x = 0 if row > point.row else min(point.x, self.cols - 1)
        return Point(row, x - 1 if self.row(row).cells[x] & KIND == TAIL else x)

    def packed(self, row: int) -> bytes:
        screen = self.screen
        y = row - screen.history.end
        return pack(screen.rows[y]) if y >= 0 else screen.history.get(row)

    def packed_rows(self, rows: range) -> list[bytes]:
        past = map(self.screen.history.get, range(rows.start, min(rows.stop, self.live)))
        return [*past, *map(self.packed, range(max(rows.start, self.live), rows.stop))]

    def row(self, row: int) -> Row:
        return unpack(self.packed(row), self.cols)

    def is_blank(self, row: int) -> bool:
        return joined_text([self.packed(row)]) == b"\n"

    def flags(self, row: int) -> int:
        return packed_flags(self.packed(row))

    def marked(self, row: int, step: int, flags: int, having: bool = True) -> Iterator[int]:
        """From `row` on, the rows that have any of these flags, or else those that have none."""
        size = 8
        while self.has(row):
            far = self.nearest(row + step * size)
            rows = range(min(row, far), max(row, far) + 1)
            each = zip(rows, map(packed_flags, self.packed_rows(rows)), strict=True)
            yield from [number for number, has in each if (has & flags != 0) is having][::step]
            row, size = far + step, min(2 * size, 1024)

    def wraps(self, row: int) -> bool:
        return self.has(row) and row + 1 < self.end and bool(self.flags(row) & WRAPPED)

    def rows_of_line(self, row: int) -> range:
        first = last = row
        while row - first < _LONGEST_LINE and self.wraps(first - 1):
            first -= 1
        while last - row < _LONGEST_LINE and self.wraps(last):
            last += 1
        return range(first, last + 1)

    def lines(self, rows: range) -> Iterator[Line]:
        """The whole of each line that shows in these rows."""
        row = rows.start
        while row < rows.stop:
            whole = self.rows_of_line(row)
            yield Line(whole.start, self.packed_rows(whole), self.cols)
            row = whole.stop

    def read_lines(self, rows: range, tabs: bool = False) -> list[str]:
        """Those of the rows that still exist, with wrapped ones joined."""
        kept = range(self.nearest(rows.start), min(rows.stop, self.end)) if rows else rows
        data = joined_text(self.packed_rows(kept), tabs)
        return data.decode().removesuffix("\n").split("\n") if data else []

    def cells(self, row: int) -> list[tuple[Point, str]]:
        """A row's characters. A newline follows the last one if the line ends here."""
        cells = self.row(row)
        found = [
            (Point(row, x), cells.text_of(x) or " ")
            for x in range(cells.cols if self.wraps(row) else cells.end)
            if cells.cells[x] & KIND < TAIL
        ]
        if self.wraps(row):
            return found
        while found and found[-1][1] == " ":
            found.pop()
        return [*found, (Point(row, self.after(found[-1][0]).x if found else 0), "\n")]

    def after(self, point: Point) -> Point:
        wide = point.x < self.cols and self.row(point.row).cells[point.x] & KIND == WIDE
        return Point(point.row, point.x + (2 if wide else 1))

    def walk(self, point: Point, step: int) -> Iterator[tuple[Point, str]]:
        """The character at `point`, then those after it or, for a step of -1, before it."""
        cells = self.cells(point.row)
        at = max(bisect_right(cells, point, key=lambda cell: cell[0]) - 1, 0)
        yield from cells[at::step]
        row, last = point.row + step, self.last
        while self.has(row) and (step < 0 or row <= last):
            yield from self.cells(row)[::step]
            row += step

    def between(self, span: Span) -> str:
        """What these cells say: wrapped rows are joined, and no line ends in padding."""
        start, stop = span
        if start.row == stop.row:
            text = self.row(start.row).text(start.x, stop.x, tabs=True)
        else:
            middle = self.packed_rows(range(start.row + 1, stop.row))
            text = "".join(
                [
                    self.row(start.row).text(start.x, tabs=True),
                    "" if self.wraps(start.row) else "\n",
                    joined_text(middle, tabs=True).decode(),
                    self.row(stop.row).text(0, stop.x, tabs=True),
                ]
            )
        return "\n".join(line.rstrip(" ") for line in text.split("\n"))
