"""Drawing text at the cursor. Clusters grow one code point at a time, with no look ahead."""

from typing import Final

from mypy_extensions import i64

from tuios_py.vt.cell import (
    CLUSTER,
    CODE,
    KIND,
    MAX_CLUSTER_LENGTH,
    NARROW,
    SPACER,
    TAIL,
    TEXT,
    WIDE,
)
from tuios_py.vt.editing import erase_wide_character_across, insert_blanks
from tuios_py.vt.modes import Mode
from tuios_py.vt.motion import last_column
from tuios_py.vt.params import Params
from tuios_py.vt.row import CONTINUATION, WRAPPED, Row
from tuios_py.vt.screen import Cursor
from tuios_py.vt.scrolling import index
from tuios_py.vt.state import State
from tuios_py.vt.unicode import (
    CLASS,
    EMOJI_SELECTOR,
    PICTOGRAPH,
    TEXT_SELECTOR,
    advance,
    char_width,
    cluster_state,
    joined_width,
    joins,
    properties,
)

# REP draws at most this much more than it takes to fill the screen.
MAX_SURPLUS_REPEATS: Final = 1024


def print_ascii(vt: State, data: bytes, at: i64) -> i64:
    """Draw printable ASCII from `data[at]` to the end of the run or row; return where it ended.

    This is `print_code` for many characters at once.
    """
    screen = vt.screen
    cursor = screen.cursor
    row = screen.rows[cursor.y]
    cells = row.cells
    x = cursor.x
    if (
        cursor.pending_wrap
        or vt.refused
        or vt.has(Mode.INSERT)
        or not screen.charsets.are_plain()
        or not vt.has(Mode.AUTOWRAP)
        or cells[x] & KIND
        # Only a character outside ASCII can claim the next one for its cluster.
        or (x > 0 and cells[x - 1] & (TEXT | KIND) >= 0x80)
    ):
        print_code(vt, data[at])
        return at + 1
    styles = row.styles
    style = cursor.style
    extras = _pen_extras(cursor, row)
    last = last_column(vt)
    stop = min(i64(len(data)), at + last + 1 - x)
    while at < stop:
        byte: i64 = data[at]
        if byte < 0x20 or byte >= 0x7F or cells[x] & KIND:
            break
        cells[x] = byte | extras
        styles[x] = style
        x += 1
        at += 1
    row.touch(x)
    vt.last_printed = data[at - 1]
    _move_past(cursor, x - 1, last)
    return at


def print_code(vt: State, code: i64) -> None:
    """Draw any code point that is not a control character."""
    if vt.refused:
        if joins(vt.refused - 1, code):
            vt.refused = advance(vt.refused - 1, code) + 1
            return
        vt.refused = 0
    width = char_width(code)
    if vt.has(Mode.CLUSTERS):
        if _join(vt, code) or width == 0:
            return
    elif width == 0:
        _attach(vt, code)
        return
    vt.last_printed = code
    screen = vt.screen
    cursor = screen.cursor
    if cursor.pending_wrap and vt.has(Mode.AUTOWRAP):
        _wrap(vt)
    last = last_column(vt)
    if width == 2 and cursor.x == last and vt.cols > 1:
        if not vt.has(Mode.AUTOWRAP):
            vt.refused = advance(0, code) + 1
            return
        _wrap_early(vt)
        last = last_column(vt)
    if vt.has(Mode.INSERT) and cursor.x + width < vt.cols:
        insert_blanks(vt, width)
    x = cursor.x
    code = screen.charsets.translate(code)
    if width == 1:
        _put(vt, x, code)
    elif vt.cols == 1:
        _put(vt, x, NARROW)
    else:
        _put(vt, x, code | WIDE)
        x += 1
        _put(vt, x, TAIL)
    _move_past(cursor, x, last)


def repeat(vt: State, params: Params) -> None:
    code = vt.last_printed
    if not code:
        return
    count = params.amount()
    # Leaving out pairs of whole rows keeps the cost to the screen's size, and the screen the same.
    two_rows = 2 * max((vt.right + 1 - vt.left) // char_width(code), 1)
    surplus = count - vt.cols * (vt.rows + 2) - MAX_SURPLUS_REPEATS
    for _ in range(count - max(surplus, 0) // two_rows * two_rows):
        print_code(vt, code)


def _pen_extras(cursor: Cursor, row: Row) -> i64:
    link = cursor.link
    return cursor.extras if link is None else cursor.extras | row.link_bits(link)


def _move_past(cursor: Cursor, x: i64, last: i64) -> None:
    cursor.pending_wrap = x == last
    cursor.x = x if x == last else x + 1


def _put(vt: State, x: i64, cell: i64) -> None:
    """Write one cell of the cursor's row with the pen."""
    cursor = vt.screen.cursor
    row = vt.screen.rows[cursor.y]
    old = row.cells[x] & KIND
    if old != cell & KIND and old in (WIDE, TAIL):
        erase_wide_character_across(row, x + 1 if old == WIDE else x, cursor.blank())
        if x <= 1 and cursor.y > 0:
            _release_spacer(vt.screen.rows[cursor.y - 1])
    row.cells[x] = cell | _pen_extras(cursor, row)
    row.styles[x] = cursor.style
    row.touch(x + 1)


def _release_spacer(row: Row) -> None:
    """The wide character that wrapped from this row is gone."""
    if row.cells[row.cols - 1] & KIND == SPACER:
        row.cells[row.cols - 1] &= ~KIND
        row.touch(0)


def _wrap(vt: State) -> None:
    screen = vt.screen
    # Text that wraps at a margin shares its rows with other text, and makes no line of them.
    at_edge = screen.cursor.x == vt.cols - 1
    if at_edge:
        screen.cursor_row().set_flags(WRAPPED, True)
    index(vt)
    screen.cursor.x = vt.left
    if at_edge:
        screen.cursor_row().set_flags(CONTINUATION, True)


def _wrap_early(vt: State) -> None:
    """Leave the last column empty, for a wide character."""
    x = vt.screen.cursor.x
    _put(vt, x, SPACER if x == vt.cols - 1 else NARROW)
    _wrap(vt)


def _column_before_cursor(vt: State, row: Row) -> i64:
    """Where the character before the cursor starts, or -1 if there is none."""
    cursor = vt.screen.cursor
    x = cursor.x
    if vt.has(Mode.AUTOWRAP):
        stayed_put = cursor.pending_wrap
    else:
        stayed_put = x == last_column(vt) and row.cells[x] & TEXT != 0
    if not stayed_put:
        x -= 1
    if x > 0 and row.cells[x] & KIND == TAIL:
        x -= 1
    return x if x >= 0 and row.cells[x] & TEXT else -1


def _join(vt: State, code: i64) -> bool:
    """Give a code point to the cluster before the cursor, if it belongs there."""
    row = vt.screen.cursor_row()
    x = _column_before_cursor(vt, row)
    if x < 0:
        return False
    cell = row.cells[x]
    if cell & CLUSTER:
        cluster = row.clusters[cell & CODE]
        state = cluster_state(cluster)
        previous: i64 = ord(cluster[-1])
    else:
        previous = cell & CODE
        state = advance(0, previous)
    if not joins(state, code):
        return False
    old_width: i64 = 2 if cell & WIDE else 1
    width = joined_width(old_width, previous, code)
    if width > old_width:
        if not _widen(vt, row, x, code):
            vt.refused = advance(state, code) + 1
    elif width:
        if width < old_width:
            _narrow(vt, row, x)
        _append(row, x, code)
    return True


def _widen(vt: State, row: Row, x: i64, code: i64) -> bool:
    """Add a code point that makes the cluster at `x` wide. Returns whether there was room."""
    cursor = vt.screen.cursor
    last = last_column(vt)
    if x < last:
        row.cells[x] |= WIDE
    elif vt.has(Mode.AUTOWRAP) and vt.cols > 1:
        cluster = row.text_of(x)
        _wrap_early(vt)
        row = vt.screen.cursor_row()
        x = cursor.x
        last = last_column(vt)
        _put(vt, x, ord(cluster[0]) | WIDE)
        for at in range(1, len(cluster)):
            _append(row, x, ord(cluster[at]))
    else:
        return False
    _put(vt, x + 1, TAIL)
    _append(row, x, code)
    _move_past(cursor, x + 1, last)
    return True


def _narrow(vt: State, row: Row, x: i64) -> None:
    row.cells[x] &= ~KIND
    row.cells[x + 1] &= ~KIND
    row.touch(0)
    cursor = vt.screen.cursor
    cursor.x = min(x + 1, last_column(vt))
    cursor.pending_wrap = False


def _attach(vt: State, code: i64) -> None:
    """Without mode 2027, a character of no width joins the cell before and changes no width."""
    row = vt.screen.cursor_row()
    x = _column_before_cursor(vt, row)
    if x < 0:
        return
    is_selector = code in (TEXT_SELECTOR, EMOJI_SELECTOR)
    if not is_selector or properties(ord(row.text_of(x)[0])) & CLASS == PICTOGRAPH:
        _append(row, x, code)


def _append(row: Row, x: i64, code: i64) -> None:
    cluster = row.text_of(x)
    if len(cluster) < MAX_CLUSTER_LENGTH:
        text = row.cluster_bits(cluster + chr(code))
        row.cells[x] = row.cells[x] & ~TEXT | text
        row.touch(0)
