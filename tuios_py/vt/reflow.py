"""Laying lines out again at another width."""

from typing import final

from mypy_extensions import i64

from tuios_py.vt.cell import KIND, SPACER, TAIL, WIDE
from tuios_py.vt.packing import is_short_line, pack, unpack
from tuios_py.vt.row import (
    CONTINUATION,
    MARKS,
    OUTPUT,
    PROMPT,
    PROMPT_CONTINUATION,
    WRAPPED,
    Row,
)


@final
class Anchor:
    """A position that stays with its cell."""

    def __init__(self, row: Row, x: i64) -> None:
        self.row = row
        self.x = x


def used_columns(row: Row) -> i64:
    """How much of a row is part of its line: up to its last text or erased-in background."""
    if row.flags & WRAPPED:
        return row.cols
    for x in range(row.end - 1, i64(-1), -1):
        if row.shows_something(x):
            return x + 1
    return 1 if row.flags & (PROMPT | PROMPT_CONTINUATION) else 0


@final
class Rewrapper:
    """Takes rows in order, and collects the same lines in `rows` at a new width."""

    def __init__(self, cols: i64) -> None:
        self.cols = cols
        self.rows: list[Row] = []
        self.row = Row(0)
        self.x: i64 = 0
        self.line_is_open = False

    def next_column(self) -> i64:
        return self.x if self.line_is_open and self.x < self.cols else 0

    def add(self, source: Row, used: i64, anchors: list[Anchor]) -> None:
        """Add the first `used` cells of a row, and move the anchors that are among them."""
        if not self.line_is_open:
            self._start_row(0)
        if source.slices is not None:
            # An image is never wrapped, and each of its rows stays a row.
            if self.x or self.row.slices is not None:
                self._pad()
                self._wrap()
            self.row.set_slices(source.slices)
        marks = source.flags & MARKS
        for x in range(used):
            kind = source.cells[x] & KIND
            if kind == WIDE and self.x == self.cols - 1 and self.cols > 1:
                self._pad()
            # One column has no room for a wide character, and keeps a blank in its place.
            takes_a_cell = kind != SPACER and (kind != TAIL or self.cols > 1)
            if self.x == self.cols and (takes_a_cell or kind == SPACER):
                self._wrap()
            if marks:
                self._mark(marks)
                marks = 0
            for anchor in anchors:
                if anchor.row is source and anchor.x == x:
                    anchor.row = self.row
                    anchor.x = min(self.x, self.cols - 1)
            if takes_a_cell:
                if kind != WIDE or self.cols > 1:
                    self.row.copy_cell(self.x, source, x)
                self.x += 1
        self._mark(marks)
        self.line_is_open = source.wrapped

    def finish(self) -> list[Row]:
        """The rows. If the last line goes on elsewhere, spacers keep a gap out of its text."""
        if self.line_is_open:
            self._pad()
            self.row.flags |= WRAPPED
        return self.rows

    def _start_row(self, flags: i64) -> None:
        self.row = Row(self.cols)
        self.row.flags = flags
        self.rows.append(self.row)
        self.x = 0

    def _wrap(self) -> None:
        self.row.flags |= WRAPPED
        in_prompt = self.row.flags & (PROMPT | PROMPT_CONTINUATION) and not self.row.flags & OUTPUT
        self._start_row(CONTINUATION | PROMPT_CONTINUATION if in_prompt else CONTINUATION)

    def _pad(self) -> None:
        for x in range(self.x, self.cols):
            self.row.cells[x] = SPACER
        self.row.touch(self.cols)
        self.x = self.cols

    def _mark(self, marks: i64) -> None:
        self.row.flags |= marks
        if self.row.flags & PROMPT:
            self.row.flags &= ~PROMPT_CONTINUATION


def rewrap_packed(rows: list[bytes], old_cols: i64, cols: i64) -> list[bytes]:
    result: list[bytes] = []
    rewrapper = Rewrapper(cols)
    no_anchors: list[Anchor] = []
    for packed in rows:
        if not rewrapper.line_is_open and is_short_line(packed, cols):
            result.append(packed)
            continue
        row = unpack(packed, old_cols)
        rewrapper.add(row, used_columns(row), no_anchors)
        if not rewrapper.line_is_open:
            result.extend([pack(row) for row in rewrapper.rows])
            rewrapper.rows.clear()
    return result + [pack(row) for row in rewrapper.finish()]
