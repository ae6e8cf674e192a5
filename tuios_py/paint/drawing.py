"""Make one line of the host, `shown`, into `wanted`, from left to right."""

from typing import Final, final

from mypy_extensions import i64, u8

from tuios_py.paint.colors import HostColors
from tuios_py.paint.glyphs import (
    BLANK,
    DETAIL_SHIFT,
    DOUBTFUL,
    RESERVED,
    UNKNOWN,
    Details,
    Line,
    width_of,
)
from tuios_py.paint.output import LOST, Output
from tuios_py.vt.cell import CODE, KIND, TAIL
from tuios_py.vt.unicode import char_width
from tuios_py.vt.utf8 import write_utf8

# The bytes of EL; of ECH and the move that follows it; and of the shortest useful move.
_ERASE_LINE_SIZE: Final = 3
_ERASE_CELLS_SIZE: Final = 8
_MOVE_SIZE: Final = 4


@final
class Drawer:
    def __init__(self, out: Output, details: Details, colors: HostColors, splits: bool) -> None:
        self._splits_clusters = splits
        self._out = out
        self._details = details
        self._colors = colors

    def draw(self, y: i64, wanted: Line, shown: Line) -> None:
        glyphs, styles = wanted.glyphs, wanted.styles
        x: i64 = 0
        # Blanks before this column are known not to be worth erasing.
        spaces_until: i64 = 0
        while x < wanted.cols:
            glyph = glyphs[x]
            if glyph == shown.glyphs[x] and styles[x] == shown.styles[x]:
                x += 1
                continue
            if glyph == RESERVED:
                x = self._erase_reserved(y, x, wanted, shown)
                continue
            if glyph & KIND == TAIL:
                x -= 1
                glyph = glyphs[x]
            if (glyph | shown.glyphs[x]) & DOUBTFUL or self._fuses_left(wanted, x):
                x = self._draw_doubtful(y, x, wanted, shown)
                continue
            if glyph == BLANK and x >= spaces_until and self._colors.is_erased_look(styles[x]):
                spaces_until = _end_of_blanks(wanted, x)
                if self._erase_if_shorter(y, x, spaces_until, wanted, shown):
                    x = spaces_until
                    continue
            self._approach(y, x, wanted)
            stop = self._write_run(self._write(x, wanted), wanted, shown)
            _copy(wanted, shown, x, stop)
            x = stop

    def _approach(self, y: i64, x: i64, wanted: Line) -> None:
        """Move to a cell. Over a short gap, writing it again takes the fewest bytes."""
        out = self._out
        if out.y == y and out.x != LOST and 0 < x - out.x < _MOVE_SIZE and out.pen.is_bare():
            while (
                out.x < x
                and wanted.glyphs[out.x] < 0x7F
                and wanted.styles[out.x] == out.pen.style
                and not self._fuses_left(wanted, out.x)
            ):
                out.data.append(u8(wanted.glyphs[out.x]))
                out.x += 1
        out.move_to(x, y)

    def _write(self, x: i64, wanted: Line) -> i64:
        """Write the glyph of column `x` at the cursor, and return the column after it."""
        out = self._out
        glyph = wanted.glyphs[x]
        self._take_pen(x, wanted)
        if x == wanted.cols - 1 and char_width(glyph & CODE) == 2:
            # A selector narrows it, but the host finds no room for it before that arrives.
            out.data.append(u8(BLANK))
        elif glyph >> DETAIL_SHIFT and self._details.of(glyph).cluster:
            out.data.write(self._details.of(glyph).cluster.encode())
        else:
            write_utf8(out.data, glyph & CODE)
        stop = x + width_of(glyph)
        # Hosts also differ on where the cursor is after the last column.
        out.x = LOST if glyph & DOUBTFUL or stop == wanted.cols else stop
        return stop

    def _write_run(self, x: i64, wanted: Line, shown: Line) -> i64:
        """Go on from the cursor while changed cells need no thought, and return where that ends."""
        out = self._out
        data, pen = out.data, out.pen
        glyphs, styles = wanted.glyphs, wanted.styles
        if not pen.is_bare():
            return x
        while x < wanted.cols:
            glyph, style, old = glyphs[x], styles[x], shown.glyphs[x]
            if glyph == BLANK or glyph >> DETAIL_SHIFT or (glyph | old) & DOUBTFUL:
                break
            if glyph == RESERVED or (glyph == old and style == shown.styles[x]):
                break
            if style != pen.style:
                pen.set_style(style)
            write_utf8(data, glyph & CODE)
            x += width_of(glyph)
        out.x = LOST if x == wanted.cols else x
        return x

    def _take_pen(self, x: i64, wanted: Line) -> None:
        pen = self._out.pen
        if wanted.glyphs[x] >> DETAIL_SHIFT:
            detail = self._details.of(wanted.glyphs[x])
            pen.set_link(detail.link)
            pen.set_style(wanted.styles[x], self._colors.underline_color(detail.underline_color))
        else:
            pen.set_link(None)
            pen.set_style(wanted.styles[x])

    def _erase_if_shorter(self, y: i64, x: i64, stop: i64, wanted: Line, shown: Line) -> bool:
        """Erase what differs among these blanks, unless spaces would take fewer bytes."""
        last = x
        for at in range(x, stop):
            if shown.glyphs[at] != BLANK or shown.styles[at] != wanted.styles[x]:
                last = at
        to_the_edge = stop == wanted.cols
        if last - x < (_ERASE_LINE_SIZE if to_the_edge else _ERASE_CELLS_SIZE):
            return False
        self._approach(y, x, wanted)
        self._take_pen(x, wanted)
        if to_the_edge:
            self._out.command(1, "K")
        else:
            self._out.command(_past_character(shown, last + 1) - x, "X")
        _copy(wanted, shown, x, stop)
        return True

    def _erase_reserved(self, y: i64, x: i64, wanted: Line, shown: Line) -> i64:
        stop = x + 1
        while stop < wanted.cols and wanted.glyphs[stop] == RESERVED != shown.glyphs[stop]:
            stop += 1
        self._out.move_to(x, y)
        self._take_pen(x, wanted)
        self._out.command(_past_character(shown, stop) - x, "X")
        self._out.erased.append((x, y, stop - x))
        _copy(wanted, shown, x, stop)
        return stop

    def _draw_doubtful(self, y: i64, x: i64, wanted: Line, shown: Line) -> i64:
        """Draw a glyph so that, however the host measures it, the other cells come out right.

        Its cells are erased first, in case the host makes it narrower; those that a wider one
        might cover are left to be drawn again. Hosts join a character to the cluster on its
        left, so neighbours that would fuse are drawn from the right, each beside an empty cell.
        A host that splits clusters gets them in order: it may want to join what we have split.
        """
        start = x
        while self._fuses_left(wanted, start):
            start = _head_before(wanted, start)
        stop = start
        reach = start
        while stop < wanted.cols and (stop == start or self._fuses_left(wanted, stop)):
            glyph = wanted.glyphs[stop]
            if glyph & DOUBTFUL:
                reach = max(reach, stop + self._details.reach(glyph))
            stop += width_of(glyph)
        reach = _past_character(shown, min(max(reach, stop), wanted.cols))

        out = self._out
        out.move_to(start, y)
        self._take_pen(start, wanted)
        out.command(reach - start, "X")
        x = start if self._splits_clusters else _head_before(wanted, stop)
        while start <= x < stop:
            out.move_to(x, y)
            after = self._write(x, wanted)
            x = after if self._splits_clusters else _head_before(wanted, x)
        _copy(wanted, shown, start, stop)
        for at in range(stop, reach):
            shown.glyphs[at] = UNKNOWN
        return stop

    def _fuses_left(self, wanted: Line, x: i64) -> bool:
        return x > 0 and self._details.would_fuse(wanted.glyphs[x - 1], wanted.glyphs[x])


def _head_before(line: Line, x: i64) -> i64:
    return x - 2 if x > 0 and line.glyphs[x - 1] & KIND == TAIL else x - 1


def _past_character(line: Line, x: i64) -> i64:
    """tmux keeps the half of a wide character that ECH leaves, and later erases its neighbour."""
    return x + 1 if x < line.cols and line.glyphs[x] & KIND == TAIL else x


def _end_of_blanks(line: Line, start: i64) -> i64:
    x = start
    while x < line.cols and line.glyphs[x] == BLANK and line.styles[x] == line.styles[start]:
        x += 1
    return x


def _copy(wanted: Line, shown: Line, start: i64, stop: i64) -> None:
    for x in range(start, stop):
        shown.glyphs[x] = wanted.glyphs[x]
        shown.styles[x] = wanted.styles[x]
