"""Changing a terminal's size. The main screen reflows; the alternate one is cropped."""

from typing import final

from mypy_extensions import i64

from tuios_py.vt.cell import KIND, SPACER, has_text
from tuios_py.vt.modes import Mode
from tuios_py.vt.packing import pack, unpack
from tuios_py.vt.reflow import Anchor, Rewrapper, used_columns
from tuios_py.vt.row import CONTINUATION, WRAPPED, Row
from tuios_py.vt.screen import Cursor, Screen
from tuios_py.vt.slices import continued
from tuios_py.vt.state import State, default_tab_stops


def resize(vt: State, cols: i64, rows: i64) -> None:
    # A program that has turned wrapping off counts on its rows staying where they are.
    reflow = vt.has(Mode.AUTOWRAP) or vt.screen is not vt.main
    Resizer(vt.main, vt.cols, vt.rows).resize(cols, rows, reflow)
    if vt.alternate is not None:
        Resizer(vt.alternate, vt.cols, vt.rows).resize(cols, rows, False)
    if cols != vt.cols:
        vt.tab_stops = default_tab_stops(cols)
    vt.cols = cols
    vt.rows = rows
    vt.reset_margins()


def _holds_text(row: Row) -> bool:
    return row.slices is not None or any(has_text(row.cells[x]) for x in range(row.end))


@final
class Resizer:
    """Works on a list of rows whose last `height` are the screen; the rest go to history."""

    def __init__(self, screen: Screen, cols: i64, height: i64) -> None:
        self.screen = screen
        self.rows = screen.rows
        self.cols = cols
        self.height = height
        self.cursor = Anchor(screen.cursor_row(), screen.cursor.x)
        self.anchors = [self.cursor]
        saved = screen.saved
        if saved is not None and saved.cursor.x < cols and saved.cursor.y < height:
            self.anchors.append(Anchor(self.rows[saved.cursor.y], saved.cursor.x))

    def resize(self, cols: i64, height: i64, reflow: bool) -> None:
        # Rows are as few as they get while the height changes, so that fewest leave the screen.
        if reflow and cols > self.cols:
            self._reflow(cols)
        elif not reflow and cols != self.cols:
            self._crop(cols)
        self._set_height(height)
        if cols < self.cols:
            self._reflow(cols)
        for row in self.rows[:-height]:
            self.screen.history.keep(row)
        self.screen.rows = self.rows[-height:]
        self._place(self.screen.cursor, self.cursor)
        if self.screen.saved is not None and len(self.anchors) > 1:
            self._place(self.screen.saved.cursor, self.anchors[1])

    def _place(self, cursor: Cursor, anchor: Anchor) -> None:
        y = self._y_of(anchor)
        cursor.x = anchor.x if y >= 0 else 0
        cursor.y = max(y, 0)
        if y < 0 and anchor is not self.cursor:
            cursor.pending_wrap = False
        if cursor.pending_wrap and cursor.x < self.cols - 1:
            cursor.pending_wrap = False
            cursor.x += 1

    def _y_of(self, anchor: Anchor) -> i64:
        """An anchor's row on the screen; negative if it is above."""
        return i64(self.rows.index(anchor.row) - len(self.rows)) + self.height

    def _is_anchored(self, row: Row) -> bool:
        return any(anchor.row is row for anchor in self.anchors)

    def _add_blank_rows(self, count: i64) -> None:
        for _ in range(count):
            row = Row(self.cols)
            row.set_slices(continued(self.rows[-1].slices))
            self.rows.append(row)

    def _fill_from_history(self) -> None:
        while len(self.rows) < self.height:
            row = self.screen.history.pop()
            if row is None:
                self._add_blank_rows(self.height - len(self.rows))
            else:
                self.rows.insert(0, row)

    def _set_height(self, height: i64) -> None:
        for _ in range(self.height - height):
            if _holds_text(self.rows[-1]) or self._is_anchored(self.rows[-1]):
                break
            self.rows.pop()
        # History comes back only under a cursor at the bottom, where a shell's would be.
        if self.screen.cursor.y < self.height - 1:
            self._add_blank_rows(height - self.height)
        self.height = height
        self._fill_from_history()

    def _crop(self, cols: i64) -> None:
        for y, old in enumerate(self.rows):
            row = self.rows[y] = unpack(pack(old), cols)
            if cols > self.cols:
                # The row no longer reaches the edge.
                row.flags &= ~(WRAPPED | CONTINUATION)
                if row.cells[self.cols - 1] & KIND == SPACER:
                    row.cells[self.cols - 1] &= ~KIND
            for anchor in self.anchors:
                if anchor.row is old:
                    anchor.row = row
                    anchor.x = min(anchor.x, cols - 1)
        self.cols = cols
        self.screen.history.set_width(cols)

    def _continuations_down_to_cursor(self) -> i64:
        above = self.rows[-self.height :][: max(self._y_of(self.cursor) + 1, 0)]
        return len([row for row in above if row.flags & CONTINUATION])

    def _reflow(self, cols: i64) -> None:
        room_below = self.height - 1 - self.screen.cursor.y
        continuations = self._continuations_down_to_cursor()
        self._rewrap(cols)
        self._fill_from_history()
        y = self._y_of(self.cursor)
        if y >= 0:
            # The blank rows below the cursor come back, less those that wrapping has used up.
            room_below -= max(self._continuations_down_to_cursor() - continuations, 0)
            self._add_blank_rows(room_below - (self.height - 1 - y))

    def _rewrap(self, cols: i64) -> None:
        rows = self.screen.history.pop_open_line(cols) + self.rows
        self.screen.history.set_width(cols)
        while not (used_columns(rows[-1]) or rows[-1].slices or self._is_anchored(rows[-1])):
            rows.pop()
        rewrapper = Rewrapper(cols)
        for row in rows:
            used = used_columns(row)
            for anchor in self.anchors[::-1]:
                if anchor.row is row and anchor.x >= used:
                    if anchor is not self.cursor:
                        # Blanks before a saved cursor are not worth a row of their own.
                        anchor.x = min(anchor.x, cols - 1 - rewrapper.next_column())
                    used = max(used, anchor.x + 1)
            rewrapper.add(row, used, self.anchors)
        self.rows = rewrapper.rows
        self.cols = cols
