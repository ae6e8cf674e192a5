"""Rows that have scrolled off the top, packed, and numbered from the terminal's first row.

A resize rewraps only the newest rows. Older ones stay at the width they had until somebody reads
them, which is why numbers are reckoned back from `end`.
"""

from typing import Final, final

from mypy_extensions import i64

from tuios_py.vt.packing import pack, packed_flags, unpack
from tuios_py.vt.reflow import rewrap_packed
from tuios_py.vt.row import WRAPPED, Row

# How much is rewrapped at a time: a few milliseconds' work.
BATCH_CELLS: Final = 50_000
BATCH_ROWS: Final = 2000


def _batch(cols: i64, new_cols: i64) -> i64:
    """How many rows make a batch. Narrow rows cost more than their cells, before and after."""
    return min(min(cols, new_cols) * BATCH_ROWS, i64(BATCH_CELLS)) // cols


@final
class Stretch:
    """Consecutive rows of one width. Those before `start` have been dropped."""

    def __init__(self, cols: i64) -> None:
        self.cols = cols
        self.rows: list[bytes] = []
        self.start: i64 = 0

    def size(self) -> i64:
        return i64(len(self.rows)) - self.start

    def drop_oldest(self) -> None:
        self.start += 1
        if self.start > self.size() >> 5:
            del self.rows[: self.start]
            self.start = 0

    def take_lines(self, count: i64, new_cols: i64) -> list[bytes]:
        """Remove the last `count` rows, and up to a batch more to reach the start of a line."""
        cut = max(i64(len(self.rows)) - count, self.start)
        furthest = max(cut - _batch(self.cols, new_cols), self.start)
        while cut > furthest and packed_flags(self.rows[cut - 1]) & WRAPPED:
            cut -= 1
        taken = self.rows[cut:]
        del self.rows[cut:]
        return taken


@final
class History:
    def __init__(self, cols: i64, limit: i64) -> None:
        self.limit = limit
        self.recent = Stretch(cols)
        # Older rows that are yet to be rewrapped, oldest first.
        self.stale: list[Stretch] = []
        self.size: i64 = 0
        # The number of the row after the newest, which is the top row of the screen.
        self.end: i64 = 0
        # For saving only what is new: how often old rows have changed, and how many have left.
        self.rewrites: i64 = 0
        self.taken_back: i64 = 0
        # For deciding when to save: how many rows output has added, and how often all were erased.
        self.pushed: i64 = 0
        self.clears: i64 = 0

    def push(self, row: Row) -> None:
        """Add a row that has scrolled off.

        Narrowing may leave more rows than the limit, since a resize must lose nothing. New
        output then drops two rows for each that it adds.
        """
        self.keep(row)
        self.pushed += 1
        if self.size > self.limit:
            self._drop_oldest()
            if self.size > self.limit:
                self._drop_oldest()

    def keep(self, row: Row) -> None:
        """Add a row that a resize has pushed off the screen."""
        self.end += 1
        if self.limit:
            self.recent.rows.append(pack(row))
            self.size += 1

    def pop(self) -> Row | None:
        """Take back the newest row."""
        if not self.reaches(self.end - 1):
            return None
        self.size -= 1
        self.end -= 1
        self.taken_back += 1
        return unpack(self.recent.rows.pop(), self.recent.cols)

    def pop_open_line(self, new_cols: i64) -> list[Row]:
        """Take back the rows of a line that goes on at the top of the screen."""
        self.reaches(self.end - 1)
        taken = self.recent.take_lines(0, new_cols)
        self.size -= len(taken)
        self.end -= len(taken)
        self.taken_back += len(taken)
        return [unpack(packed, self.recent.cols) for packed in taken]

    def clear(self) -> None:
        self.recent = Stretch(self.recent.cols)
        self.stale = []
        self.size = 0
        self.rewrites += 1
        self.clears += 1

    def first(self) -> i64:
        """The number of the oldest row. To know it, every row has to be rewrapped."""
        while self.stale:
            self.rewrap_batch()
        return self.end - self.size

    def reaches(self, line: i64) -> bool:
        """Whether history goes back as far as this row."""
        while self.stale and line < self.end - self.recent.size():
            self.rewrap_batch()
        return line >= self.end - self.recent.size()

    def get(self, line: i64) -> bytes:
        if line >= self.end or not self.reaches(line):
            raise IndexError(f"line {line} is not in history")
        return self.recent.rows[line - self.end]

    def unpacked(self) -> list[Row]:
        return [unpack(self.get(line), self.recent.cols) for line in range(self.first(), self.end)]

    def set_width(self, cols: i64) -> None:
        """Rewrap to a new width. This renumbers the rows, but never from below the old first."""
        first = self.end - self.size
        if self.recent.size():
            self.stale.append(self.recent)
        self.recent = Stretch(cols)
        self.rewrites += 1
        if self.stale:
            self.rewrap_batch()
        self.end = first + self.recent.size()
        for stretch in self.stale:
            self.end += stretch.size() * (stretch.cols // max(cols - 1, 1) + 1)

    def rewrap_batch(self) -> None:
        """Rewrap the newest of the stale rows."""
        stretch = self.stale[-1]
        rows = stretch.take_lines(_batch(stretch.cols, self.recent.cols), self.recent.cols)
        self.rewrites += 1
        if not stretch.size():
            self.stale.pop()
        self.size -= len(rows)
        if stretch.cols != self.recent.cols:
            rows = rewrap_packed(rows, stretch.cols, self.recent.cols)
        self.size += len(rows)
        # Nothing is dropped from `recent` while there are older rows, so it starts at 0.
        self.recent.rows[:0] = rows

    def _drop_oldest(self) -> None:
        self.size -= 1
        if not self.stale:
            self.recent.drop_oldest()
            return
        self.stale[0].drop_oldest()
        if not self.stale[0].size():
            del self.stale[0]
