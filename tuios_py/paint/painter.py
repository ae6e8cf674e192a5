"""What the host shows, what it should show, and the bytes between the two."""

from typing import Final, final

from mypy_extensions import i64

from tuios_py.paint.canvas import Canvas
from tuios_py.paint.colors import ColorDepth, HostColors
from tuios_py.paint.drawing import Drawer
from tuios_py.paint.glyphs import Line
from tuios_py.paint.output import LOST, Output
from tuios_py.paint.scrolling import scroll_once
from tuios_py.paint.spreading import Spread, needs_spreading
from tuios_py.vt.row import Row

# A host may show a longer update half done.
LARGE_UPDATE: Final = 512
# Stacked panes scroll each by itself.
_MAX_SCROLLS: Final = 4
_SPARE_DETAILS_SIZE: Final = 1 << 20
_LAST_SHAPE: Final = 6

_HIDE_CURSOR: Final = b"\x1b[?25l"
_SHOW_CURSOR: Final = b"\x1b[?25h"


@final
class Painter:
    """Put pieces anywhere, in any order, then write what `flush` returns to the host.

    The host must have autowrap off and translate no newlines. Between flushes, nothing else may
    move its cursor or change its pen or cells; if something did, call `invalidate`.
    """

    def __init__(self, cols: i64, rows: i64, depth: ColorDepth) -> None:
        self.depth = depth
        # Whether the host has mode 2026, with which it shows a large update all at once.
        self.synchronized = False
        # Whether text may move to make room for a cluster; whether the host gives each code point
        # its own cells, even four to a flag, and even one to a mark that its tables lack. These
        # apply to the rows that are put afterwards.
        self.spreads = False
        self.splits_clusters = False
        self.splits_flags = False
        self.splits_new_marks = False
        # Hosts differ on what a scroll does to images, so there is none while they show some.
        self.scrolls = True
        self.keeps_images = False
        # How often the host was cleared.
        self.clears: i64 = 0
        # For each line in which that moved text: the column that each one went to.
        self._moved: dict[int, list[int]] = {}
        self._colors = HostColors(depth, [])
        self._out = Output()
        self._canvas = Canvas(0, 0)
        self._wanted: list[Line] = []
        self._shown: list[Line] = []
        self._is_stale = True
        self._details_limit: i64 = _SPARE_DETAILS_SIZE
        self._cursor_x: i64 = 0
        self._cursor_y: i64 = 0
        self._cursor_visible = False
        self._cursor_shape: i64 = 0
        self._shown_visible = True
        self._shown_shape: i64 = 0
        self.resize(cols, rows)

    def resize(self, cols: i64, rows: i64) -> None:
        """Start again from a blank screen of this size."""
        cols, rows = max(cols, 0), max(rows, 0)
        self._canvas = Canvas(cols, rows)
        self._moved = {}
        self._wanted = [Line(cols) for _ in range(rows)]
        self._shown = [Line(cols) for _ in range(rows)]
        self.invalidate()

    def invalidate(self) -> None:
        """The next flush clears the host and draws everything."""
        self._is_stale = True
        self._canvas.touched = [True] * self._canvas.rows

    def set_theme(self, foreground: int, background: int, palette: list[int]) -> None:
        """Draw the default colours and the first of the palette as these 0xRRGGBB values."""
        self._use_theme([foreground, background, *palette])

    def clear_theme(self) -> None:
        """Leave those colours to the host."""
        self._use_theme([])

    def put_row(self, x: i64, y: i64, row: Row, start: i64, end: i64) -> None:
        """Put columns `start` up to `end` of a row, with blanks where it has none."""
        if self.spreads and needs_spreading(row, self.splits_clusters, self.splits_new_marks):
            spread = Spread(row, self.splits_clusters, self.splits_flags, self.splits_new_marks)
            self._note_columns(x, y, spread.columns, start, end)
            row = spread.row
        elif self._moved and y in self._moved:
            self._note_columns(x, y, [], start, end)
        self._canvas.put_row(x, y, row, start, end)
        self._forget_unused_details()

    def reserve(self, x: i64, y: i64, cols: i64) -> None:
        """Leave these cells to an image, until a row is put there."""
        self._canvas.reserve(x, y, cols)

    def take_erased(self) -> list[tuple[int, int, int]]:
        """The x, y and length of the reserved cells that have been erased since the last call."""
        erased, self._out.erased = self._out.erased, []
        return erased

    def lend_cursor(self) -> bytes:
        """Write this before moving the cursor. The next flush brings it back."""
        self._out.x = self._out.y = LOST
        was_visible, self._shown_visible = self._shown_visible, False
        return _HIDE_CURSOR if was_visible else b""

    def set_cursor(self, x: i64, y: i64, visible: bool, shape: i64) -> None:
        """`shape` is as in DECSCUSR. A cursor that is off the screen is hidden."""
        self._cursor_x, self._cursor_y, self._cursor_visible = x, y, visible
        self._cursor_shape = shape if 0 <= shape <= _LAST_SHAPE else 0

    def flush(self) -> bytes:
        """The bytes that bring the host up to date; none if it is."""
        out = self._out
        out.may_drift = self.splits_new_marks
        was_stale = self._is_stale
        if was_stale:
            self._is_stale = False
            self.clears += 1
            out.clear(self.keeps_images)
            for line in self._shown:
                line.clear()
        self._draw()
        out.pen.set_link(None)
        is_large = was_stale or len(out.data) > LARGE_UPDATE

        x, y = self._cursor_x, self._cursor_y
        on_screen = 0 <= x < self._canvas.cols and 0 <= y < self._canvas.rows
        visible = self._cursor_visible and on_screen
        hides = was_stale or (self._shown_visible and (is_large or not visible))
        # Input methods follow the cursor even while it is hidden.
        if on_screen:
            out.move_to(self._moved[y][x] if y in self._moved else x, y)
        shape = self._cursor_shape
        if shape != self._shown_shape or (was_stale and shape):
            out.data.write(b"\x1b[%d q" % shape)
        if visible and (hides or not self._shown_visible):
            out.data.write(_SHOW_CURSOR)
        self._shown_visible, self._shown_shape = visible, shape

        data = _HIDE_CURSOR + out.take() if hides else out.take()
        return b"\x1b[?2026h" + data + b"\x1b[?2026l" if is_large and self.synchronized else data

    def _draw(self) -> None:
        canvas = self._canvas
        pending = canvas.touched
        top = canvas.rows
        stop: i64 = 0
        for y in range(canvas.rows):
            if pending[y]:
                canvas.fit(y, self._colors, self._wanted[y])
                top, stop = min(top, y), y + 1
        scrolls: i64 = 0
        while (
            stop - top > 1
            and self.scrolls
            and scrolls < _MAX_SCROLLS
            and scroll_once(self._out, self._wanted, self._shown, top, stop)
        ):
            scrolls += 1
        drawer = Drawer(self._out, canvas.details, self._colors, self.splits_clusters)
        for y in range(top, stop):
            if pending[y] or scrolls:
                pending[y] = False
                drawer.draw(y, self._wanted[y], self._shown[y])

    def _note_columns(self, x: i64, y: i64, columns: list[int], start: i64, end: i64) -> None:
        cols = self._canvas.cols
        moved = self._moved.setdefault(y, list(range(cols)))
        for at in range(max(x, 0), min(x + end - start, cols)):
            source = at - x + start
            shift: i64 = columns[source] - source if 0 <= source < len(columns) else 0
            moved[at] = min(max(at + shift, 0), cols - 1)

    def _use_theme(self, theme: list[int]) -> None:
        if theme != self._colors.theme:
            self._colors = HostColors(self.depth, theme)
            # Not only the styles change: an underline's colour is fitted as it is drawn.
            self.invalidate()

    def _forget_unused_details(self) -> None:
        details = self._canvas.details
        if details.size > self._details_limit:
            details.keep_only(self._canvas.lines + self._wanted + self._shown)
            self._details_limit = 2 * details.size + _SPARE_DETAILS_SIZE
