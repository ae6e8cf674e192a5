"""Moving the cursor without scrolling; tab stops; margins; saving the cursor."""

from mypy_extensions import i64

from tuios_py.vt.cell import END_OF_TAB, IN_TAB
from tuios_py.vt.charsets import Charsets
from tuios_py.vt.modes import Mode
from tuios_py.vt.params import Params
from tuios_py.vt.screen import Cursor, SavedCursor
from tuios_py.vt.state import State, default_tab_stops


def origin_x(vt: State) -> i64:
    return vt.left if vt.has(Mode.ORIGIN) else i64(0)


def origin_y(vt: State) -> i64:
    return vt.top if vt.has(Mode.ORIGIN) else i64(0)


def move_to(vt: State, x: i64, y: i64) -> None:
    """Go to a place on the screen, or as near as origin mode allows."""
    cursor = vt.screen.cursor
    confined = vt.has(Mode.ORIGIN)
    cursor.x = max(min(x, vt.right if confined else vt.cols - 1), origin_x(vt))
    cursor.y = max(min(y, vt.bottom if confined else vt.rows - 1), origin_y(vt))
    cursor.pending_wrap = False


def home(vt: State) -> None:
    move_to(vt, 0, 0)


def position(vt: State, params: Params) -> None:
    move_to(vt, origin_x(vt) + params.get(1, 1) - 1, origin_y(vt) + params.get(0, 1) - 1)


def to_column(vt: State, params: Params) -> None:
    move_to(vt, origin_x(vt) + params.amount() - 1, vt.screen.cursor.y)


def to_row(vt: State, params: Params) -> None:
    move_to(vt, vt.screen.cursor.x, origin_y(vt) + params.amount() - 1)


def columns_on(vt: State, params: Params) -> None:
    move_to(vt, vt.screen.cursor.x + params.amount(), vt.screen.cursor.y)


def rows_on(vt: State, params: Params) -> None:
    move_to(vt, vt.screen.cursor.x, vt.screen.cursor.y + params.amount())


def move_up(vt: State, count: i64) -> None:
    cursor = vt.screen.cursor
    cursor.y = max(cursor.y - count, vt.top if cursor.y >= vt.top else i64(0))
    cursor.pending_wrap = False


def up(vt: State, params: Params) -> None:
    move_up(vt, params.amount())


def down(vt: State, params: Params) -> None:
    cursor = vt.screen.cursor
    cursor.y = min(cursor.y + params.amount(), vt.bottom if cursor.y <= vt.bottom else vt.rows - 1)
    cursor.pending_wrap = False


def last_column(vt: State) -> i64:
    """The right margin, unless the cursor is already past it."""
    return vt.right if vt.screen.cursor.x <= vt.right else vt.cols - 1


def first_column(vt: State) -> i64:
    """The left margin, unless the cursor is already past it."""
    return vt.left if vt.screen.cursor.x >= vt.left else i64(0)


def forward(vt: State, params: Params) -> None:
    cursor = vt.screen.cursor
    cursor.x = min(cursor.x + params.amount(), last_column(vt))
    cursor.pending_wrap = False


def back(vt: State, params: Params) -> None:
    move_back(vt, params.amount())


def move_back(vt: State, count: i64) -> None:
    cursor = vt.screen.cursor
    anywhere = vt.has(Mode.REVERSE_WRAP_ANYWHERE)
    if vt.has(Mode.AUTOWRAP) and (anywhere or vt.has(Mode.REVERSE_WRAP)):
        # Taking back a pending wrap counts as a step.
        _wrap_back(vt, count - 1 if cursor.pending_wrap else count, anywhere)
    else:
        cursor.x = max(cursor.x - count, first_column(vt))
    cursor.pending_wrap = False


def _wrap_back(vt: State, count: i64, anywhere: bool) -> None:
    """Step back through wrapped rows or, if `anywhere`, through all rows and round the region."""
    cursor = vt.screen.cursor
    left = first_column(vt)
    if count and cursor.x == left and not anywhere:
        cursor.y = max(cursor.y, vt.top)
    while count > cursor.x - left:
        count -= cursor.x - left + 1
        cursor.x = left
        if cursor.y == vt.top and anywhere:
            count %= (vt.right - left + 1) * (vt.bottom - vt.top + 1)
            cursor.y = vt.bottom
        elif cursor.y in (0, vt.top) or not (anywhere or vt.screen.rows[cursor.y - 1].wrapped):
            return
        else:
            cursor.y -= 1
        cursor.x = vt.right
    cursor.x -= count


def carriage_return(vt: State) -> None:
    cursor = vt.screen.cursor
    cursor.x = vt.left if vt.has(Mode.ORIGIN) else first_column(vt)
    cursor.pending_wrap = False


def lines_down(vt: State, params: Params) -> None:
    down(vt, params)
    carriage_return(vt)


def lines_up(vt: State, params: Params) -> None:
    up(vt, params)
    carriage_return(vt)


def tab(vt: State, count: i64) -> None:
    cursor = vt.screen.cursor
    while count and cursor.x < vt.right:
        cursor.x += 1
        count -= i64(vt.tab_stops[cursor.x])


def horizontal_tab(vt: State) -> None:
    """On the alternate screen, or over text, a tab is only a way to move."""
    cursor = vt.screen.cursor
    start = cursor.x
    tab(vt, 1)
    if cursor.x == start or vt.screen is not vt.main:
        return
    row = vt.screen.cursor_row()
    for x in range(start, min(cursor.x, row.end)):
        if row.cells[x] > END_OF_TAB:
            return
    for x in range(start, cursor.x):
        row.cells[x] = IN_TAB
    row.cells[cursor.x - 1] = END_OF_TAB
    row.touch(cursor.x)


def tabs_forward(vt: State, params: Params) -> None:
    tab(vt, params.amount())


def tabs_back(vt: State, params: Params) -> None:
    cursor = vt.screen.cursor
    cursor.pending_wrap = False
    count = params.amount()
    while count and cursor.x > origin_x(vt):
        cursor.x -= 1
        count -= i64(vt.tab_stops[cursor.x])


def set_tab_stop(vt: State) -> None:
    vt.tab_stops[vt.screen.cursor.x] = 1


def _clear_tab_stops(vt: State, here: bool, everywhere: bool) -> None:
    for x in range(vt.cols):
        if everywhere or (here and x == vt.screen.cursor.x):
            vt.tab_stops[x] = 0


def clear_tab_stops(vt: State, params: Params) -> None:
    _clear_tab_stops(vt, params.get(0) == 0, params.get(0) == 3)


def control_tab_stops(vt: State, params: Params) -> None:
    if params.get(0) == 0:
        set_tab_stop(vt)
    _clear_tab_stops(vt, params.get(0) == 2, params.get(0) == 5)


def reset_tab_stops(vt: State, params: Params) -> None:
    if params.get(0) == 5:
        vt.tab_stops = default_tab_stops(vt.cols)


def set_top_and_bottom(vt: State, params: Params) -> None:
    top = params.get(0, 1) - 1
    bottom = min(params.get(1, vt.rows), vt.rows) - 1
    if top < bottom:
        vt.top = top
        vt.bottom = bottom
        home(vt)


def set_sides_or_save_cursor(vt: State, params: Params) -> None:
    """DECSLRM and SCOSC are the same sequence; a mode tells them apart."""
    left = params.get(0, 1) - 1
    right = min(params.get(1, vt.cols), vt.cols) - 1
    if not vt.has(Mode.SIDE_MARGINS):
        if params.count == 0:
            save_cursor(vt)
    elif left < right:
        vt.left = left
        vt.right = right
        home(vt)


def save_cursor(vt: State) -> None:
    screen = vt.screen
    screen.saved = SavedCursor(screen.cursor.copy(), screen.charsets.copy(), vt.has(Mode.ORIGIN))


def restore_cursor(vt: State) -> None:
    screen = vt.screen
    saved = screen.saved or SavedCursor(Cursor(), Charsets(), False)
    cursor = screen.cursor
    cursor.take_place_and_pen(saved.cursor)
    cursor.x = min(cursor.x, vt.cols - 1)
    cursor.y = min(cursor.y, vt.rows - 1)
    screen.charsets = saved.charsets.copy()
    vt.remember(Mode.ORIGIN, saved.origin)


def set_cursor_shape(vt: State, params: Params) -> None:
    shape = params.get(0)
    if shape <= 6:
        vt.screen.cursor.shape = shape
        vt.remember(Mode.CURSOR_BLINKS, shape & 1 == 1)
