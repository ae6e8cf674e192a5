"""The pieces that were put on the screen, before they are fitted to the host."""

from typing import final

from mypy_extensions import i64

from tuios_py.paint.colors import HostColors
from tuios_py.paint.glyphs import BLANK, DOUBTFUL, RESERVED, Details, Line, doubt, tail_of
from tuios_py.vt.cell import (
    CLUSTER,
    CODE,
    KIND,
    LINK,
    SPACER,
    TAIL,
    UNDERLINE_COLOR,
    WIDE,
    underline_color,
)
from tuios_py.vt.row import Row


@final
class Canvas:
    """Each half of a wide character is put by itself, since a compositor may cut a row anywhere.

    Halves that end up side by side are one character again; a half left alone is a blank.
    """

    def __init__(self, cols: i64, rows: i64) -> None:
        self.cols = cols
        self.rows = rows
        self.lines = [Line(cols) for _ in range(rows)]
        self.touched = [True] * rows
        self.details = Details()

    def put_row(self, x: i64, y: i64, row: Row, start: i64, end: i64) -> None:
        if not 0 <= y < self.rows:
            return
        self.touched[y] = True
        glyphs, styles = self.lines[y].glyphs, self.lines[y].styles
        for at in range(max(x, 0), min(x + end - start, self.cols)):
            source = at - x + start
            if not 0 <= source < row.end:
                glyphs[at], styles[at] = BLANK, 0
                continue
            cell = row.cells[source]
            if cell < 0x7F:
                glyphs[at], styles[at] = max(cell, BLANK), row.styles[source]
            elif cell & KIND == TAIL and source > 0:
                glyphs[at] = tail_of(self._glyph(row, source - 1))
                styles[at] = row.styles[source - 1]
            else:
                glyphs[at], styles[at] = self._glyph(row, source), row.styles[source]

    def reserve(self, x: i64, y: i64, cols: i64) -> None:
        if 0 <= y < self.rows:
            self.touched[y] = True
            line = self.lines[y]
            for at in range(max(x, 0), min(x + cols, self.cols)):
                line.glyphs[at], line.styles[at] = RESERVED, 0

    def fit(self, y: i64, colors: HostColors, fitted: Line) -> None:
        """Write line `y` as the host is to show it: in its colours, with no half characters."""
        glyphs, styles = self.lines[y].glyphs, self.lines[y].styles
        style: i64 = 0
        host_style = colors.style(style)
        tail_is_due = False
        for x in range(self.cols):
            glyph = glyphs[x]
            if tail_is_due:
                # The tail keeps its head's style.
                tail_is_due = False
            else:
                if styles[x] != style:
                    style = styles[x]
                    host_style = colors.style(style)
                if glyph & KIND:
                    tail_is_due = (
                        glyph & KIND == WIDE
                        and x + 1 < self.cols
                        and glyphs[x + 1] == tail_of(glyph)
                    )
                    if not tail_is_due:
                        glyph = BLANK
            fitted.glyphs[x], fitted.styles[x] = glyph, host_style

    def _glyph(self, row: Row, x: i64) -> i64:
        cell = row.cells[x]
        kind = 0 if cell & KIND == SPACER else cell & KIND
        cluster = row.clusters[cell & CODE] if cell & CLUSTER else ""
        code: i64 = ord(cluster[0]) if cluster else max(cell & CODE, BLANK)
        glyph = code | kind | (DOUBTFUL if cluster else doubt(code, 2 if kind == WIDE else 1))
        if cell & (CLUSTER | UNDERLINE_COLOR | LINK):
            glyph |= self.details.bits(cluster, underline_color(cell), row.link_of(x))
        return glyph
