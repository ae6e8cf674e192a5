"""The VT420's operations on a rectangle of cells, as xterm has them.

Origin mode counts a rectangle from the margins and clips it to them; otherwise margins do not
matter. None of these moves the cursor. A wide character that an edge cuts is erased whole.
"""

from typing import Final, final

from mypy_extensions import i64

from tuios_py.vt.cell import KIND, LINK, PROTECTED, SPACER, TAIL, TEXT, WIDE
from tuios_py.vt.editing import erase_wide_character_across
from tuios_py.vt.modes import Mode
from tuios_py.vt.motion import origin_x, origin_y
from tuios_py.vt.params import MAX_VALUE, Params
from tuios_py.vt.row import Row
from tuios_py.vt.state import State
from tuios_py.vt.style import BLINK, BOLD, INVERSE, INVISIBLE, UNDERLINE, UNDERLINE_SHIFT
from tuios_py.vt.unicode import char_width, is_control

_SINGLE_UNDERLINE: Final = 1 << UNDERLINE_SHIFT
# The SGR codes that turn an attribute on, and those that turn one off.
_ATTRIBUTES: Final = {1: BOLD, 4: UNDERLINE, 5: BLINK, 7: INVERSE, 8: INVISIBLE}
_ENDINGS: Final = {22: BOLD, 24: UNDERLINE, 25: BLINK, 27: INVERSE, 28: INVISIBLE}
# What code 0 stands for.
_ALL: Final = BOLD | UNDERLINE | BLINK | INVERSE


@final
class Area:
    """The rows and columns that four parameters name. Each range leaves out its stop."""

    def __init__(self, vt: State, top: i64, left: i64, bottom: i64, right: i64) -> None:
        confined = vt.has(Mode.ORIGIN)
        x, y = origin_x(vt), origin_y(vt)
        self.top = y + top - 1
        self.stop_y = min(y + bottom, vt.bottom + 1 if confined else vt.rows)
        self.left = x + left - 1
        self.stop_x = min(x + right, vt.right + 1 if confined else vt.cols)

    def rows(self, vt: State) -> list[Row]:
        """Empty if the corners are the wrong way round, or the first is off the screen."""
        return vt.screen.rows[self.top : self.stop_y] if self.left < self.stop_x else []


def _area(vt: State, params: Params, at: i64) -> Area:
    top, left = params.get(at, 1), params.get(at + 1, 1)
    return Area(vt, top, left, params.get(at + 2, vt.rows), params.get(at + 3, vt.cols))


def _clear(row: Row, start: i64, stop: i64, blank: i64) -> None:
    erase_wide_character_across(row, start, blank)
    erase_wide_character_across(row, stop, blank)
    row.fill(start, stop, blank)


def erase(vt: State, params: Params) -> None:
    """DECERA. It spares no protected cell."""
    area = _area(vt, params, 0)
    for row in area.rows(vt):
        _clear(row, area.left, area.stop_x, vt.screen.cursor.blank())


def erase_unprotected(vt: State, params: Params) -> None:
    """DECSERA. Cells keep their look, and only DECSCA protects one."""
    area = _area(vt, params, 0)
    for row in area.rows(vt):
        cells = row.cells
        x = area.left - 1 if cells[area.left] & KIND == TAIL else area.left
        while x < area.stop_x:
            after = x + 2 if cells[x] & KIND == WIDE else x + 1
            if vt.screen.guarded or not cells[x] & PROTECTED:
                for at in range(x, after):
                    cells[at] &= ~(TEXT | KIND | LINK)
            x = after
        row.erase_slices(area.left, area.stop_x)
        row.touch(0)


def fill(vt: State, params: Params) -> None:
    """DECFRA, with the pen and the charset in use. The character must be one cell wide."""
    code = params.get(0)
    # MAX_VALUE stands for every larger number too.
    if is_control(code) or 0xD800 <= code < 0xE000 or code == MAX_VALUE or char_width(code) != 1:
        return
    cursor = vt.screen.cursor
    code = vt.screen.charsets.copy().translate(code)
    area = _area(vt, params, 1)
    for row in area.rows(vt):
        _clear(row, area.left, area.stop_x, cursor.blank())
        for x in range(area.left, area.stop_x):
            row.cells[x] = code | cursor.extras
            row.styles[x] = cursor.style
        row.touch(area.stop_x)


def copy(vt: State, params: Params) -> None:
    """DECCRA. There is one page, so both page numbers are ignored."""
    source = _area(vt, params, 0)
    target = Area(vt, params.get(5, 1), params.get(6, 1), vt.rows, vt.cols)
    width = min(source.stop_x - source.left, target.stop_x - target.left)
    pairs = list(zip(source.rows(vt), target.rows(vt), strict=False))
    if target.top > source.top:
        # Where the two overlap, each row is read before it is written.
        pairs.reverse()
    for old, new in pairs:
        part = _cut_out(old, source.left, width)
        _clear(new, target.left, target.left + width, vt.screen.cursor.blank())
        for x in range(width):
            new.copy_cell(target.left + x, part, x)


def _cut_out(row: Row, start: i64, width: i64) -> Row:
    """A copy of these cells, in which half of a wide character is a blank."""
    part = Row(width)
    for x in range(width):
        part.copy_cell(x, row, start + x)
        kind = part.cells[x] & KIND
        if kind == SPACER or (kind == TAIL and x == 0) or (kind == WIDE and x == width - 1):
            part.cells[x] &= ~(TEXT | KIND | LINK)
    return part


def select_extent(vt: State, params: Params) -> None:
    """DECSACE."""
    vt.changes_rectangles = params.get(0) == 2


def change_attributes(vt: State, params: Params) -> None:
    """DECCARA."""
    cleared: i64 = 0
    added: i64 = 0
    for code in params.all()[4:] or [0]:
        started: i64 = _ATTRIBUTES.get(code, 0)
        ended: i64 = _ENDINGS.get(code, 0) if code else _ALL
        cleared |= started | ended
        added = added & ~ended | (i64(_SINGLE_UNDERLINE) if started == UNDERLINE else started)
    _restyle(vt, _area(vt, params, 0), cleared, added, 0)


def reverse_attributes(vt: State, params: Params) -> None:
    """DECRARA."""
    flipped: i64 = 0
    for code in params.all()[4:] or [0]:
        flipped ^= _ATTRIBUTES.get(code, 0) if code else _ALL
    _restyle(vt, _area(vt, params, 0), 0, 0, flipped)


def _restyle(vt: State, area: Area, cleared: i64, added: i64, flipped: i64) -> None:
    """Unless DECSACE says otherwise, all from one corner to the other changes, as text is read."""
    page = Area(vt, 1, 1, vt.rows, vt.cols)
    rows = area.rows(vt)
    for row in rows:
        start = area.left if vt.changes_rectangles or row is rows[0] else page.left
        stop = area.stop_x if vt.changes_rectangles or row is rows[-1] else page.stop_x
        # A wide character goes with its left half, whose look it shows.
        if row.cells[start] & KIND == TAIL:
            start += 1
        if row.cells[stop - 1] & KIND == WIDE:
            stop += 1
        for x in range(start, stop):
            style = (row.styles[x] & ~cleared | added) ^ flipped & ~UNDERLINE
            if flipped & UNDERLINE:
                style = style & ~UNDERLINE if style & UNDERLINE else style | _SINGLE_UNDERLINE
            row.styles[x] = style
        row.touch(stop)
