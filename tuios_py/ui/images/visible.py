"""Which part of which image shows at which of the host's cells, whatever the host can draw."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from msgspec.structs import replace

from tuios_py.images.geometry import Patch
from tuios_py.ui.drawing.desktop import PaneInSight
from tuios_py.ui.drawing.state import PaneState
from tuios_py.vt.cell import KIND, TAIL, TEXT
from tuios_py.wm import Rect


class Visible(NamedTuple):
    patch: Patch
    """In the host's cells."""
    place: Hashable
    """Its place in its pane, which a drag does not change."""


def visible(panes: Iterable[PaneInSight], host: Rect, yields_to_text: bool) -> list[Visible]:
    """From back to front. With `yields_to_text`, an image under text gives up the text's cells."""
    found = []
    for window, pane, area, covers in panes:
        left, top = area.x - pane.pan[0], area.y - pane.pan[1]
        for patch in pane.status.images:
            moved = replace(patch, x=patch.x + left, y=patch.y + top)
            rects = [Rect(*moved.cells).intersection(area).intersection(host)]
            for cover in covers:
                rects = [part for rect in rects for part in _without(rect, cover)]
            rects = [rect for rect in rects if not rect.is_empty]
            if yields_to_text and patch.z < 0:
                rects = [part for rect in rects for part in _blank_parts(rect, pane, left, top)]
            found += [Visible(cropped(moved, rect), (window, patch.place)) for rect in rects]
    return found


def cropped(patch: Patch, rect: Rect) -> Patch:
    return patch.cropped(rect.x, rect.y, rect.width, rect.height)


def _without(rect: Rect, cover: Rect) -> list[Rect]:
    hole = rect.intersection(cover)
    if hole.is_empty:
        return [rect]
    parts = (
        Rect(rect.x, rect.y, rect.width, hole.y - rect.y),
        Rect(rect.x, hole.y, hole.x - rect.x, hole.height),
        Rect(hole.right, hole.y, rect.right - hole.right, hole.height),
        Rect(rect.x, hole.bottom, rect.width, rect.bottom - hole.bottom),
    )
    return [part for part in parts if not part.is_empty]


def _blank_parts(rect: Rect, pane: PaneState, left: int, top: int) -> Iterator[Rect]:
    for y in range(rect.y, min(rect.bottom, top + len(pane.rows))):
        row = pane.rows[y - top].row
        cells = (row.cells[x - left] for x in range(rect.x, min(rect.right, left + row.cols)))
        x = rect.x
        for is_blank, run in groupby(c & TEXT <= ord(" ") and c & KIND != TAIL for c in cells):
            width = len(list(run))
            if is_blank:
                yield Rect(x, y, width, 1)
            x += width
