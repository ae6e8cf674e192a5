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
    has_text,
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
    CONTROL,
    EMOJI_SELECTOR,
    OTHER,
    PICTOGRAPH,
    PREPEND,
    PROPERTIES,
    TEXT_SELECTOR,
    WIDTH_SHIFT,
    advance,
    char_width,
    cluster_state,
    joined_width,
    joins,
    overflows,
    properties,
)
from tuios_py.vt.utf8 import read_utf8_quickly

# REP draws at most this much more than it takes to fill the screen.
MAX_SURPLUS_REPEATS: Final = 1024

_PAIR_SLOTS: Final = 1024
_pairs: Final = ["\0\0"] * _PAIR_SLOTS


def print_run(vt: State, data: bytes, at: i64) -> i64:
    """Draw from `data[at]` on for as long as nothing is out of the ordinary; return how far.

    This is `print_code` for characters that fit in the row, cut no wide one and widen nothing.
    """
    cursor = vt.screen.cursor
    if cursor.pending_wrap or vt.refused != 0 or not _modes_are_ordinary(vt):
        return at
    row = vt.screen.rows[cursor.y]
    cells = row.cells
    styles = row.styles
    style = cursor.style
    extras = _pen_extras(cursor, row)
    last = last_column(vt)
    size: i64 = len(data)
    x = cursor.x
    state: i64 = CONTROL
    if x > 0 and cells[x - 1] & (TEXT | KIND) != 0:
        state = _cluster_state_at(row, _column_before_cursor(vt, row))
    printed: i64 = 0
    while at < size and x <= last:
        code: i64 = data[at]
        if code < 0x7F:
            if code < 0x20 or cells[x] & KIND != NARROW or state & CLASS == PREPEND:
                break
            cells[x] = code | extras
            at += 1
            state = OTHER
        else:
            code, end = read_utf8_quickly(data, at)
            if code < 0xA0:
                break
            # Not `properties`, which the C compiler does not inline.
            found: i64 = PROPERTIES[code]
            is_ordinary = found & CLASS == OTHER and state & CLASS != PREPEND
            if not is_ordinary and joins(state, code):
                if printed == 0 or not vt.has(Mode.CLUSTERS):
                    break
                if (vt.splits_clusters() and char_width(code)) or not _grow_cluster(
                    row, x - 1, code
                ):
                    break
                state = advance(state, code)
                at = end
                continue
            width = found >> WIDTH_SHIFT & 3
            if width == 1 and cells[x] & KIND == NARROW:
                cells[x] = code | extras
            elif width == 2 and x < last and _takes_wide(cells[x], cells[x + 1]):
                cells[x] = code | WIDE | extras
                styles[x] = style
                x += 1
                cells[x] = TAIL | extras
            else:
                break
            at = end
            state = i64(OTHER) if is_ordinary else advance(0, code)
        styles[x] = style
        x += 1
        printed = code
    if printed != 0:
        row.touch(x)
        vt.last_printed = printed
        _move_past(cursor, x - 1, last)
    return at


def _grow_cluster(row: Row, x: i64, code: i64) -> bool:
    """Add a code point to the cluster that covers column `x`, unless that changes its width."""
    width: i64 = 1
    if row.cells[x] & KIND == TAIL:
        width = 2
        x -= 1
    cell = row.cells[x]
    if joined_width(width, _last_code(row, cell), code) != width:
        return False
    # Making room among the row's clusters looks no further than its end.
    row.touch(x + width)
    return _append(row, x, code)


def _last_code(row: Row, cell: i64) -> i64:
    if cell & CLUSTER != 0:
        return ord(row.clusters[cell & CODE][-1])
    return cell & CODE


def _modes_are_ordinary(vt: State) -> bool:
    return vt.has(Mode.AUTOWRAP) and not vt.has(Mode.INSERT) and vt.screen.charsets.are_plain()


def _takes_wide(first: i64, second: i64) -> bool:
    return first & KIND == WIDE or (first | second) & KIND == NARROW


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
        stayed_put = x == last_column(vt) and has_text(row.cells[x])
    if not stayed_put:
        x -= 1
    if x > 0 and row.cells[x] & KIND == TAIL:
        x -= 1
    return x if x >= 0 and has_text(row.cells[x]) else i64(-1)


def _cluster_state_at(row: Row, x: i64) -> i64:
    """Nothing joins column -1."""
    if x < 0:
        return CONTROL
    cell = row.cells[x]
    if cell & CLUSTER:
        return cluster_state(row.clusters[cell & CODE])
    return advance(0, cell & CODE)


def _join(vt: State, code: i64) -> bool:
    """Give a code point to the cluster before the cursor, if it belongs there."""
    row = vt.screen.cursor_row()
    x = _column_before_cursor(vt, row)
    state = _cluster_state_at(row, x)
    if vt.screen.cursor.x == 0 or not joins(state, code):
        return False
    if vt.splits_clusters() and overflows(row.text_of(x), code):
        return False
    cell = row.cells[x]
    old_width: i64 = 2 if cell & WIDE else 1
    width = joined_width(old_width, _last_code(row, cell), code)
    if width > old_width:
        _widen(vt, row, x, code)
    elif width:
        if width < old_width:
            _narrow(vt, row, x)
        _append(row, x, code)
    return True


def _widen(vt: State, row: Row, x: i64, code: i64) -> None:
    """Add a code point that makes the cluster at `x` wide, if there is room for that."""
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
        return
    _put(vt, x + 1, TAIL)
    _append(row, x, code)
    _move_past(cursor, x + 1, last)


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


def _append(row: Row, x: i64, code: i64) -> bool:
    """Returns whether the cluster had room."""
    cell = row.cells[x]
    if cell & CLUSTER == 0:
        cluster = _pair(cell & CODE, code)
    else:
        cluster = row.clusters[cell & CODE] + chr(code)
        if len(cluster) > MAX_CLUSTER_LENGTH:
            return False
    row.cells[x] = cell & ~TEXT | row.cluster_bits(cluster)
    row.touch(0)
    return True


def _pair(first: i64, second: i64) -> str:
    """A string of two code points. Text repeats few of them, and making one is slow."""
    slot = (31 * first + second) & (_PAIR_SLOTS - 1)
    pair = _pairs[slot]
    if i64(ord(pair[0])) != first or i64(ord(pair[1])) != second:
        pair = _pairs[slot] = chr(first) + chr(second)
    return pair
