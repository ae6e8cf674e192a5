"""What holds between any two bytes, whatever they were. The fuzzers check it after every step."""

from tuios_py.vt.cell import CLUSTER, CODE, KIND, LINK_SHIFT, TAIL, TEXT, WIDE, has_text
from tuios_py.vt.packing import pack
from tuios_py.vt.row import Row
from tuios_py.vt.screen import Screen
from tuios_py.vt.state import State


def check_integrity(vt: State) -> None:
    """Raises AssertionError."""
    _require(vt.cols >= 1 and vt.rows >= 1, "the size is not sane")
    _require(0 <= vt.top <= vt.bottom < vt.rows, "the region is outside the rows")
    _require(0 <= vt.left <= vt.right < vt.cols, "the region is outside the columns")
    _require(len(vt.tab_stops) == vt.cols, "the tab stops have another width")
    _check_screen(vt, vt.main)
    if vt.alternate is not None:
        _check_screen(vt, vt.alternate)


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise AssertionError(fault)


def _check_screen(vt: State, screen: Screen) -> None:
    cursor = screen.cursor
    _require(0 <= cursor.x < vt.cols and 0 <= cursor.y < vt.rows, "the cursor is off the screen")
    _require(len(screen.rows) == len(set(screen.rows)) == vt.rows, "a row is missing")
    history = screen.history
    held = history.recent.size() + sum([stretch.size() for stretch in history.stale])
    _require(held == history.size <= history.end, "history is miscounted")
    _require(history.recent.cols == vt.cols, "history has another width")
    for row in screen.rows:
        _require(row.cols == vt.cols, "a row has another width")
        _check_row(row)


def _check_row(row: Row) -> None:
    after_wide = False
    for x in range(row.cols):
        cell = row.cells[x]
        _require(x < row.end or cell | row.styles[x] == 0, "a cell lies past the end of the text")
        _require((cell & KIND == TAIL) == after_wide, "half of a wide character stands alone")
        after_wide = cell & KIND == WIDE
        _require(has_text(cell) or not after_wide, "a wide cell is empty")
        _require(cell & TEXT == 0 or cell & KIND < TAIL, "a filler holds text")
        _require(cell & CLUSTER == 0 or cell & CODE < len(row.clusters), "a cluster is missing")
        _require(cell >> LINK_SHIFT <= len(row.links), "a link is missing")
    _require(not after_wide, "a wide character overhangs its row")
    remembered = row.packed
    row.packed = None
    _require(pack(row) == remembered or remembered is None, "a row changed unnoticed")
