"""Which part of which image shows at which cells of some rows. It knows nothing of any host."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from tuios_py.images import placeholders
from tuios_py.images.geometry import Patch
from tuios_py.images.limits import VIEW_PATCHES
from tuios_py.images.picture import Picture
from tuios_py.images.rows import has_images
from tuios_py.images.store import Placement, Store
from tuios_py.vt.cell import KIND, TAIL, has_text
from tuios_py.vt.packing import HAS_SLICES, pack, unpack
from tuios_py.vt.row import MAX_COLUMNS, Row
from tuios_py.vt.screen import Screen
from tuios_py.vt.state import State
from tuios_py.vt.style import INVERSE, background

# Below this z, an image lies under a cell's background too.
_UNDER_BACKGROUND = -(1 << 30)


class View(NamedTuple):
    patches: list[Patch]
    """From back to front."""
    pictures: dict[str, Picture]


NOTHING = View([], {})
_Names = tuple[set[int], set[tuple[int, int]]]


class _Strip(NamedTuple):
    """A patch one row high."""

    placement: Placement
    x: int
    cols: int
    column: int
    row: int
    background: int


class _Read(NamedTuple):
    """What is slow to learn of a packed row, and does not depend on any store."""

    row: Row
    runs: list[placeholders.Run]


class Finder:
    """Finds the patches of rows, and remembers what it read of the last ones."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._read: dict[tuple[bytes, int], _Read] = {}
        self._names: dict[bytes, _Names] = {}

    def view(self, rows: Sequence[bytes], cols: int, is_alternate: bool) -> View:
        known, self._read = self._read, {}
        # A placement, and where its grid lies: the first strip of each patch, its y and its rows.
        found: dict[tuple[object, ...], list[tuple[_Strip, int, int]]] = {}
        for y, packed in enumerate(rows):
            if not has_images(packed):
                continue
            read = self._read[packed, cols] = known.get((packed, cols)) or _read_row(packed, cols)
            for strip in self._strips(read, is_alternate):
                stack = found.setdefault((*strip[:4], strip.row - y, strip.background), [])
                if stack and stack[-1][1] + stack[-1][2] == y:
                    stack[-1] = (*stack[-1][:2], stack[-1][2] + 1)
                else:
                    stack.append((strip, y, 1))
        parts = [part for stack in found.values() for part in stack]
        parts.sort(key=lambda part: part[0].placement.order, reverse=True)
        view, opaque = View([], {}), set()
        for (placement, x, width, column, row, color), y, height in parts[:VIEW_PATCHES]:
            picture, z = placement.image.picture, placement.z
            patch = Patch(picture.key, placement.fit, z, x, y, width, height, column, row, color)
            if (cells := (patch.place, patch.cells)) not in opaque:
                view.patches.append(patch)
                view.pictures[picture.key] = picture
                if picture.header.is_opaque:
                    opaque.add(cells)
        view.patches.reverse()
        return view

    def reachable(self, vt: State, hidden_too: bool) -> set[Placement]:
        """Those that some row shows, in history or on a screen."""
        found: set[Placement] = set()
        has_virtual = any(each.is_virtual for each in self._store.placements.values())
        screens = [vt.main]
        if vt.alternate and (hidden_too or vt.screen is vt.alternate):
            screens.append(vt.alternate)
        known, self._names = self._names, {}
        for screen in screens:
            is_alternate = screen is not vt.main
            for packed in _rows_with_images(screen, has_virtual):
                names = self._names[packed] = known.get(packed) or _names_in(packed)
                for serial in names[0]:
                    if placement := self._store.placements.get(serial):
                        found.add(placement)
                found.update(filter(None, (self._virtual(is_alternate, *ids) for ids in names[1])))
        return found

    def _strips(self, read: _Read, is_alternate: bool) -> Iterator[_Strip]:
        row = read.row
        for each in row.slices or ():
            if placement := self._store.placements.get(each.placement):
                yield from _uncovered(read, placement, each.x, each.cols, each.column, each.row)
        for run in read.runs:
            if placement := self._virtual(is_alternate, run.image, run.placement):
                yield from _uncovered(read, placement, *run[2:])

    def _virtual(self, is_alternate: bool, image_id: int, id: int) -> Placement | None:
        image = self._store.find(is_alternate, image_id)
        placements = image.placements.values() if image else ()
        return next((p for p in placements if p.is_virtual and id in (0, p.id)), None)


def _read_row(packed: bytes, cols: int) -> _Read:
    row = unpack(packed, cols)
    runs = list(placeholders.runs(row)) if placeholders.IN_UTF8 in packed else []
    return _Read(row, runs)


def _uncovered(
    read: _Read, placement: Placement, x: int, cols: int, column: int, line: int
) -> Iterator[_Strip]:
    row, fit = read.row, placement.fit
    stop = min(x + cols, x + fit.cols - column, row.cols) if line < fit.rows else x
    spans = [range(x, stop)]
    if x < row.end and (placement.is_text or placement.z < _UNDER_BACKGROUND):
        is_hidden = _is_written if placement.is_text else _is_coloured
        cells = groupby(spans[0], lambda at: is_hidden(row, at))
        groups = (list(group) for hidden, group in cells if not hidden)
        spans = [range(group[0], group[-1] + 1) for group in groups]
    for span in filter(None, spans):
        color = background(row.styles[span.start])
        yield _Strip(placement, span.start, len(span), column + span.start - x, line, color)


def _is_written(row: Row, x: int) -> bool:
    return has_text(row.cells[x]) or row.cells[x] & KIND == TAIL


def _is_coloured(row: Row, x: int) -> bool:
    return bool(background(row.styles[x]) or row.styles[x] & INVERSE)


def _rows_with_images(screen: Screen, placeholders_too: bool) -> list[bytes]:
    rows = [pack(row) for row in screen.rows]
    for stretch in (*screen.history.stale, screen.history.recent):
        rows += stretch.rows[stretch.start :]
    if placeholders_too:
        return list(filter(has_images, rows))
    # The flags come first, so this is `has_images` for slices, without a Python call for each row.
    return list(filter(bytes([HAS_SLICES]).__le__, rows))


def _names_in(packed: bytes) -> _Names:
    """The placements of which a row shows some cell, by their serials and by their ids."""
    row, runs = _read_row(packed, min(len(packed), MAX_COLUMNS))
    serials = {
        each.placement
        for each in row.slices or ()
        if not each.is_text
        or each.x + each.cols > row.end
        or not all(_is_written(row, x) for x in range(each.x, each.x + each.cols))
    }
    return serials, {run[:2] for run in runs}
