"""Putting a placement's slices on the rows at the cursor."""

from tuios_py.images.geometry import LARGEST_CELL, Size
from tuios_py.images.limits import DEFAULT_CELL
from tuios_py.images.store import Placement, Store
from tuios_py.vt.editing import erase_wide_character_across
from tuios_py.vt.row import Row
from tuios_py.vt.scrolling import index
from tuios_py.vt.slices import Slice
from tuios_py.vt.state import State
from tuios_py.vt.style import BACKGROUND


def cell_of(vt: State) -> Size:
    if not (vt.cell_width and vt.cell_height):
        return DEFAULT_CELL
    return min(vt.cell_width, LARGEST_CELL), min(vt.cell_height, LARGEST_CELL)


def is_alternate(vt: State) -> bool:
    return vt.screen is not vt.main


def anchor(vt: State, store: Store, placement: Placement, scrolls: bool) -> None:
    """If it `scrolls`, the cursor goes down to its last row, as line feeds would take it."""
    cursor, fit, rows = vt.screen.cursor, placement.fit, vt.screen.rows
    top = cursor.y
    store.add_placement(placement)
    _remove_hidden(store, placement, rows[top], cursor.x)
    for n in range(fit.rows if scrolls else min(fit.rows, vt.rows - top)):
        if scrolls and n:
            if cursor.y == vt.rows - 1 and not vt.cursor_is_in_region():
                break  # nothing would scroll
            index(vt)
        row = rows[cursor.y if scrolls else top + n]
        if placement.is_text:
            _erase_text(row, cursor.x, min(cursor.x + fit.cols, vt.cols))
        below = 0 if scrolls or placement.is_text else fit.rows - n - 1
        alive = [each for each in row.slices or () if each.placement in store.placements]
        new = Slice(placement.serial, cursor.x, fit.cols, 0, n, below, placement.is_text)
        row.set_slices([*alive, new])
    if scrolls:
        cursor.pending_wrap = False


def move_past(vt: State, cols: int) -> None:
    """To the cell on the right of an image's last row, or else to the next line."""
    cursor = vt.screen.cursor
    if cursor.x + cols < vt.cols:
        cursor.x += cols
    else:
        index(vt)
        cursor.x = 0


def _remove_hidden(store: Store, new: Placement, row: Row, x: int) -> None:
    """A player draws each frame over the last, and deletes none. Nothing can name those again."""
    for each in row.slices or ():
        old = store.placements.get(each.placement)
        if not old or old.image.id or (each.x, each.row, each.column) != (x, 0, 0):
            continue
        is_covered = old.order < new.order and old.z == new.z and new.image.picture.header.is_opaque
        if old.fit == new.fit and old.is_text == new.is_text and (new.is_text or is_covered):
            store.remove_placement(old)


def _erase_text(row: Row, start: int, stop: int) -> None:
    """The cells keep the first one's background, which shows through the image."""
    blank = row.styles[start] & BACKGROUND
    erase_wide_character_across(row, start, blank)
    erase_wide_character_across(row, stop, blank)
    row.fill(start, stop, blank)
