"""Erasing cells, and moving them sideways. No edit leaves half of a wide character behind."""

from mypy_extensions import i64

from tuios_py.vt.cell import KIND, PROTECTED, SPACER, TAIL, WIDE
from tuios_py.vt.motion import move_back
from tuios_py.vt.params import Params
from tuios_py.vt.row import CONTINUATION, PROMPT, PROMPT_CONTINUATION, WRAPPED, Row
from tuios_py.vt.screen import IN_COMMAND
from tuios_py.vt.scrolling import roll_up
from tuios_py.vt.state import State


def protect(vt: State, on: bool) -> None:
    cursor = vt.screen.cursor
    cursor.extras = cursor.extras | PROTECTED if on else cursor.extras & ~PROTECTED


def select_protection(vt: State, params: Params) -> None:
    if params.get(0) <= 2:
        protect(vt, params.get(0) == 1)
    if params.get(0) == 1:
        vt.screen.guarded = False


def start_guarded_area(vt: State) -> None:
    protect(vt, True)
    vt.screen.guarded = True


def end_guarded_area(vt: State) -> None:
    protect(vt, False)


def erase_characters(vt: State, params: Params) -> None:
    cursor = vt.screen.cursor
    row = vt.screen.cursor_row()
    stop = _past_character(row, min(cursor.x + params.amount(), vt.cols))
    _cut_at(vt, cursor.x)
    _cut_at(vt, stop)
    _end_line_here(vt)
    _erase(vt, row, cursor.x, stop, False)


def erase_in_line(vt: State, params: Params) -> None:
    _erase_in_line(vt, params.get(0), False)


def erase_unprotected_in_line(vt: State, params: Params) -> None:
    _erase_in_line(vt, params.get(0), True)


def erase_in_display(vt: State, params: Params) -> None:
    _erase_in_display(vt, params.get(0), False)


def erase_unprotected_in_display(vt: State, params: Params) -> None:
    _erase_in_display(vt, params.get(0), True)


def clear_screen(vt: State) -> None:
    _erase_in_display(vt, 2, False)


def _erase_in_line(vt: State, part: i64, selective: bool) -> None:
    cursor = vt.screen.cursor
    row = vt.screen.cursor_row()
    if part == 1:
        cursor.pending_wrap = False
        _erase(vt, row, 0, _past_character(row, cursor.x + 1), selective)
    elif part <= 2:
        start = cursor.x - 1 if row.cells[cursor.x] & KIND == TAIL else cursor.x
        _end_line_here(vt)
        _erase(vt, row, start if part == 0 else 0, vt.cols, selective)


def _erase_in_display(vt: State, part: i64, selective: bool) -> None:
    screen = vt.screen
    if screen is vt.main and _clears_for_the_user(vt, part):
        vt.expects_clear = False
        _scroll_away(vt)
    if part == 0:
        _erase_in_line(vt, 0, selective)
        screen.cursor_row().erase_slices(screen.cursor.x, vt.cols, True)
        _erase_rows(vt, screen.cursor.y + 1, vt.rows, selective)
    elif part == 1:
        _erase_in_line(vt, 1, selective)
        screen.cursor_row().erase_slices(0, screen.cursor.x + 1, True)
        _erase_rows(vt, 0, screen.cursor.y, selective)
    elif part == 2:
        _erase_rows(vt, 0, vt.rows, selective)
        screen.cursor.pending_wrap = False
    elif part == 3:
        screen.history.clear()
        vt.expects_clear = False
    elif part == 22:
        _scroll_away(vt)


def _clears_for_the_user(vt: State, part: i64) -> bool:
    """Whether this erase is Ctrl+L at a prompt, and not a program that redraws its screen."""
    cursor = vt.screen.cursor
    if part == 0:
        return vt.expects_clear and cursor.x == 0 and cursor.y == 0
    is_at_prompt = vt.screen.rows[-1].flags & (PROMPT | PROMPT_CONTINUATION) != 0
    return part == 2 and (vt.expects_clear or is_at_prompt or cursor.zone == IN_COMMAND)


def _scroll_away(vt: State) -> None:
    """Move all that is on the screen to history."""
    count = vt.rows
    while count and _is_blank(vt.screen.rows[count - 1]):
        count -= 1
    for _ in range(count):
        roll_up(vt, 0, vt.rows - 1, 0)
    cursor = vt.screen.cursor
    cursor.pending_wrap = False
    cursor.y -= count
    if cursor.y < 0:
        cursor.x = cursor.y = 0


def _is_blank(row: Row) -> bool:
    return row.slices is None and not any(row.shows_something(x) for x in range(row.end))


def _erase_rows(vt: State, start: i64, stop: i64, selective: bool) -> None:
    for y in range(start, stop):
        row = vt.screen.rows[y]
        if selective or vt.screen.guarded:
            _erase(vt, row, 0, vt.cols, True)
            row.erase_slices(0, vt.cols, True)
        else:
            row.reset(vt.screen.cursor.blank())


def _erase(vt: State, row: Row, start: i64, stop: i64, selective: bool) -> None:
    blank = vt.screen.cursor.blank()
    if not selective and not vt.screen.guarded:
        row.fill(start, stop, blank)
        return
    while start < stop:
        after = _past_character(row, start + 1)
        if not row.cells[start] & PROTECTED:
            row.fill(start, after, blank)
        start = after


def _past_character(row: Row, x: i64) -> i64:
    """The column `x`, or the next if `x` is in the middle of a wide character."""
    return x + 1 if row.cells[x - 1] & KIND == WIDE else x


def erase_wide_character_across(row: Row, x: i64, blank: i64) -> None:
    """Erase the wide character, if any, that lies on both sides of the left edge of column `x`."""
    if x < row.cols and row.cells[x] & KIND == TAIL:
        row.fill(x - 1, x + 1, blank)


def _erase_spacer(row: Row, blank: i64) -> None:
    if row.cells[row.cols - 1] & KIND == SPACER:
        row.fill(row.cols - 1, row.cols, blank)


def _cut_at(vt: State, x: i64) -> None:
    """Part the cursor's row at the left edge of column `x`, spacers of wrapped characters too."""
    screen = vt.screen
    row = screen.cursor_row()
    blank = screen.cursor.blank()
    if x == vt.cols:
        if row.wrapped:
            _erase_spacer(row, blank)
        return
    if x <= 1 and row.flags & CONTINUATION and row.cells[0] & KIND == WIDE:
        if screen.cursor.y > 0:
            _erase_spacer(screen.rows[screen.cursor.y - 1], blank)
        else:
            above = screen.history.pop()
            if above is not None:
                _erase_spacer(above, blank)
                screen.history.keep(above)
    erase_wide_character_across(row, x, blank)


def _end_line_here(vt: State) -> None:
    """The cursor's row no longer goes on in the next."""
    screen = vt.screen
    screen.cursor.pending_wrap = False
    row = screen.cursor_row()
    if row.wrapped:
        row.set_flags(WRAPPED, False)
        _erase_spacer(row, screen.cursor.blank())
        if screen.cursor.y < vt.rows - 1:
            screen.rows[screen.cursor.y + 1].set_flags(CONTINUATION, False)


def _push_right(vt: State, row: Row, start: i64, count: i64) -> None:
    """Open `count` blanks at `start`. Cells that pass the right margin are lost."""
    blank = vt.screen.cursor.blank()
    stop = vt.right + 1
    count = min(count, stop - start)
    erase_wide_character_across(row, start, blank)
    erase_wide_character_across(row, stop, blank)
    erase_wide_character_across(row, stop - count, blank)
    row.move(start, min(stop - count, row.end), count)
    row.shift_slices(start, stop, count)
    row.fill(start, start + count, blank)


def _pull_left(vt: State, row: Row, start: i64, count: i64) -> None:
    """Delete `count` cells at `start`. Blanks come in at the right margin."""
    blank = vt.screen.cursor.blank()
    stop = vt.right + 1
    count = min(count, stop - start)
    erase_wide_character_across(row, start, blank)
    erase_wide_character_across(row, start + count, blank)
    erase_wide_character_across(row, stop, blank)
    if stop == vt.cols:
        _erase_spacer(row, blank)
    row.move(start + count, stop, -count)
    row.shift_slices(start, stop, -count)
    row.fill(stop - count, stop, blank)


def insert_blanks(vt: State, count: i64) -> None:
    cursor = vt.screen.cursor
    cursor.pending_wrap = False
    if vt.cursor_is_between_sides():
        _push_right(vt, vt.screen.cursor_row(), cursor.x, count)


def insert_characters(vt: State, params: Params) -> None:
    insert_blanks(vt, params.amount())


def delete_characters(vt: State, params: Params) -> None:
    if vt.cursor_is_between_sides():
        x = vt.screen.cursor.x
        _cut_at(vt, x)
        _pull_left(vt, vt.screen.cursor_row(), x, params.amount())
        _end_line_here(vt)


def _shift_columns(vt: State, start: i64, distance: i64) -> None:
    """Move the region from column `start` on right by `distance`, or left if that is negative."""
    if vt.cursor_is_in_region():
        for y in range(vt.top, vt.bottom + 1):
            if distance > 0:
                _push_right(vt, vt.screen.rows[y], start, distance)
            else:
                _pull_left(vt, vt.screen.rows[y], start, -distance)


def insert_columns(vt: State, params: Params) -> None:
    _shift_columns(vt, vt.screen.cursor.x, params.amount())


def delete_columns(vt: State, params: Params) -> None:
    _shift_columns(vt, vt.screen.cursor.x, -params.amount())


def back_index(vt: State) -> None:
    """Go left a column, or at the left margin move the region right."""
    if vt.screen.cursor.x == vt.left:
        _shift_columns(vt, vt.left, 1)
    else:
        move_back(vt, 1)


def forward_index(vt: State) -> None:
    """Go right a column, or at the right margin move the region left."""
    cursor = vt.screen.cursor
    if cursor.x == vt.right:
        _shift_columns(vt, vt.left, -1)
    else:
        cursor.x = min(cursor.x + 1, vt.cols - 1)
        cursor.pending_wrap = False


def scroll_left(vt: State, params: Params) -> None:
    _shift_columns(vt, vt.left, -params.amount())


def scroll_right(vt: State, params: Params) -> None:
    _shift_columns(vt, vt.left, params.amount())
