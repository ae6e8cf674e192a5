"""The page's screen: the composited cells, sent as runs of text for the rows that changed."""

from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter

from tuios_py.config.themes import Theme
from tuios_py.paint import ColorDepth
from tuios_py.paint.canvas import Canvas
from tuios_py.paint.colors import HostColors
from tuios_py.paint.glyphs import BLANK, DOUBTFUL, Details, Line, width_of
from tuios_py.protocol import page
from tuios_py.protocol.frames import Cursor
from tuios_py.ui.browser.host import PageHost
from tuios_py.ui.drawing.display import Display
from tuios_py.ui.drawing.internals import Piece
from tuios_py.ui.drawing.strips import RowStrip
from tuios_py.vt import style as styles
from tuios_py.vt.cell import CODE, KIND, TAIL

_ATTRIBUTES_SHIFT = 2 * styles.COLOR_BITS
_SHARED_BY_A_RUN = ~(CODE | DOUBTFUL)
_SPARE_DETAILS_SIZE = 1 << 20
# Each run repeats its link, so a pane could otherwise make a row of megabytes.
_LINK_BYTES_A_ROW = 16 * 1024
# The page looks colours up in its theme.
_AS_THEY_ARE = HostColors(ColorDepth.TRUECOLOR, [])


class PageDisplay(Display):
    _host: PageHost

    def __init__(self, host: PageHost) -> None:
        super().__init__(host, 0, 0)
        self._look = page.Look({})
        self._details_limit = _SPARE_DETAILS_SIZE
        self.resize(*host.size)

    def resize(self, cols: int, rows: int) -> None:
        self._canvas, self._line = Canvas(cols, rows), Line(cols)
        self.forget_page()

    def forget_page(self) -> None:
        """The next frame has everything, as after a link that may have lost some."""
        self._canvas.touched = [True] * self._canvas.rows
        self._shown: dict[int, list[page.Run]] = {}
        self._shown_cursor: Cursor | None = None
        self._shown_look: page.Look | None = None

    def use_theme(self, theme: Theme | None) -> None:
        self._look = page.Look(theme.css_variables() if theme else {})

    def draw(self, pieces: Iterable[Piece]) -> None:
        for x, y, strip in pieces:
            assert isinstance(strip, RowStrip)
            self._canvas.put_row(x, y, strip.row, strip.start, strip.stop)

    def flush(self, cursor: Cursor, images: page.Images | None = None) -> None:
        host = self._host
        if self._look != self._shown_look:
            self._shown_look = self._look
            host.send(self._look)
        if (rows := self._changed_rows()) or images or cursor != self._shown_cursor:
            self._shown_cursor = cursor
            host.frames_sent += 1
            place = cursor.x, cursor.y, cursor.visible, cursor.shape
            host.send(page.Rows(host.frames_sent, self._canvas.rows, rows, place, images))

    def _changed_rows(self) -> list[tuple[int, list[page.Run]]]:
        canvas, changed = self._canvas, []
        for y in [y for y, is_touched in enumerate(canvas.touched) if is_touched]:
            canvas.touched[y] = False
            canvas.fit(y, _AS_THEY_ARE, self._line)
            if (runs := runs_of(self._line, canvas.details)) != self._shown.get(y):
                self._shown[y] = runs
                changed.append((y, runs))
        if canvas.details.size > self._details_limit:
            canvas.details.keep_only(canvas.lines)
            self._details_limit = 2 * canvas.details.size + _SPARE_DETAILS_SIZE
        return changed


def runs_of(line: Line, details: Details) -> list[page.Run]:
    cells = [
        (style, glyph & _SHARED_BY_A_RUN, chr(glyph & CODE))
        for glyph, style in zip(line.glyphs, line.styles, strict=True)
        if glyph & KIND != TAIL
    ]
    while cells and cells[-1] == (0, 0, chr(BLANK)):
        cells.pop()
    runs, link_bytes = [], 0
    for (style, glyph), group in groupby(cells, itemgetter(0, 1)):
        detail, text = details.of(glyph), "".join(map(itemgetter(2), group))
        count, link = len(text) if detail.cluster else 1, detail.link.uri if detail.link else ""
        link_bytes += count * len(link)
        run = page.Run(
            detail.cluster or text,
            width_of(glyph),
            styles.foreground(style),
            styles.background(style),
            style >> _ATTRIBUTES_SHIFT,
            bool(detail.cluster),
            detail.underline_color,
            link if link_bytes <= _LINK_BYTES_A_ROW else "",
        )
        runs += [run] * count
    return runs
