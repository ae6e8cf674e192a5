"""Moving rows up and down within the margins."""

from mypy_extensions import i64

from tuios_py.vt.cell import KIND, SPACER, TAIL, TEXT
from tuios_py.vt.modes import Mode
from tuios_py.vt.motion import carriage_return, move_up
from tuios_py.vt.params import Params
from tuios_py.vt.row import CONTINUATION, PROMPT, PROMPT_CONTINUATION, WRAPPED, Row
from tuios_py.vt.screen import IN_OUTPUT
from tuios_py.vt.slices import continued, inside
from tuios_py.vt.state import State


def index(vt: State) -> None:
    """Go down a row, scrolling at the bottom margin."""
    cursor = vt.screen.cursor
    cursor.pending_wrap = False
    if cursor.y != vt.bottom:
        cursor.y = min(cursor.y + 1, vt.rows - 1)
    elif not vt.has_side_margins():
        roll_up(vt, vt.top, vt.bottom, cursor.blank())
    elif vt.cursor_is_between_sides():
        _shift_rows(vt, vt.top, -1)
    if cursor.zone != IN_OUTPUT:
        row = vt.screen.cursor_row()
        row.set_flags(PROMPT, False)
        row.set_flags(PROMPT_CONTINUATION, True)


def line_feed(vt: State) -> None:
    index(vt)
    if vt.has(Mode.NEWLINE):
        carriage_return(vt)


def next_line(vt: State) -> None:
    index(vt)
    carriage_return(vt)


def reverse_index(vt: State) -> None:
    if vt.screen.cursor.y == vt.top and vt.cursor_is_between_sides():
        _shift_rows(vt, vt.top, 1)
    else:
        move_up(vt, 1)


def scroll_up(vt: State, params: Params) -> None:
    keeps_lines = vt.screen.history.limit > 0 or vt.bottom == vt.rows - 1
    if vt.top == 0 and keeps_lines and not vt.has_side_margins():
        for _ in range(min(params.amount(), vt.bottom + 1)):
            roll_up(vt, 0, vt.bottom, vt.screen.cursor.blank())
    else:
        _shift_rows(vt, vt.top, -params.amount())


def scroll_down(vt: State, params: Params) -> None:
    # With more parameters this is xterm's highlight tracking.
    if params.count <= 1:
        _shift_rows(vt, vt.top, params.amount())


def insert_lines(vt: State, params: Params) -> None:
    _shift_from_cursor(vt, params.amount())


def delete_lines(vt: State, params: Params) -> None:
    _shift_from_cursor(vt, -params.amount())


def roll_up(vt: State, top: i64, bottom: i64, blank: i64) -> None:
    """Scroll whole rows up by one. A row that leaves the top of the screen goes to history."""
    rows = vt.screen.rows
    lowest = rows[bottom].slices
    row = rows.pop(top)
    if top == 0:
        vt.screen.history.push(row)
    row.reset(blank)
    if lowest is not None and bottom == vt.rows - 1:
        row.set_slices(continued(lowest))
    rows.insert(bottom, row)


def _shift_from_cursor(vt: State, distance: i64) -> None:
    if vt.cursor_is_in_region():
        cursor = vt.screen.cursor
        _shift_rows(vt, cursor.y, distance)
        cursor.x = vt.left
        cursor.pending_wrap = False


def _shift_rows(vt: State, top: i64, distance: i64) -> None:
    """Move the region from row `top` on down by `distance`, or up if that is negative."""
    rows = vt.screen.rows
    blank = vt.screen.cursor.blank()
    stop = vt.bottom + 1
    for y in range(top, stop):
        _detach(vt, rows[y])
    if not vt.has_side_margins():
        for _ in range(min(max(distance, -distance), stop - top)):
            row = rows.pop(vt.bottom if distance > 0 else top)
            row.reset(blank)
            rows.insert(top if distance > 0 else vt.bottom, row)
        return
    for step in range(stop - top):
        y = vt.bottom - step if distance > 0 else top + step
        row = rows[y]
        row.fill(vt.left, vt.right + 1, 0 if top <= y - distance < stop else blank)
        row.erase_slices(vt.left, vt.right + 1, True)
        if top <= y - distance < stop:
            source = rows[y - distance]
            if source.slices is not None:
                moved = inside(source.slices, vt.left, vt.right + 1, True, 0)
                row.set_slices((row.slices or []) + moved)
            for x in range(vt.left, min(vt.right + 1, source.end)):
                row.copy_cell(x, source, x)


def _detach(vt: State, row: Row) -> None:
    """Undo what ties the part of a row between the margins to the cells around it."""
    cells = row.cells
    if (vt.right == vt.cols - 1 or vt.left < 2) and cells[vt.cols - 1] & KIND == SPACER:
        cells[vt.cols - 1] &= ~KIND
        row.touch(0)
    if vt.has_side_margins():
        _empty_wide_character_across(row, vt.left)
        _empty_wide_character_across(row, vt.right + 1)
    elif row.flags & (WRAPPED | CONTINUATION):
        row.set_flags(WRAPPED | CONTINUATION, False)


def _empty_wide_character_across(row: Row, x: i64) -> None:
    if x < row.cols and row.cells[x] & KIND == TAIL:
        row.cells[x - 1] &= ~(TEXT | KIND)
        row.cells[x] &= ~KIND
        row.touch(0)
