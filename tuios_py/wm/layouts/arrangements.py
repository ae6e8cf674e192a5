"""The five named arrangements, which are tmux's. Each is a list of tiles for the BSP layout."""

from enum import StrEnum
from itertools import accumulate, pairwise
from math import isqrt

from tuios_py.wm.geometry import Desk, Rect, Split, clamp


class Arrangement(StrEnum):
    EVEN_HORIZONTAL = "even-horizontal"
    EVEN_VERTICAL = "even-vertical"
    MAIN_HORIZONTAL = "main-horizontal"
    MAIN_VERTICAL = "main-vertical"
    TILED = "tiled"

    @property
    def axis(self) -> Split:
        """What divides the first window from the rest."""
        beside = (Arrangement.EVEN_HORIZONTAL, Arrangement.MAIN_VERTICAL)
        return Split.VERTICAL if self in beside else Split.HORIZONTAL

    def tiles(self, count: int, main: int, desk: Desk) -> list[Rect]:
        """In reading order. `main` is the length of the first tile, where that stands out."""
        area, split = desk.tiled_area, self.axis
        if self == Arrangement.TILED:
            return _grid(area, count)
        if count == 1 or self in (Arrangement.EVEN_HORIZONTAL, Arrangement.EVEN_VERTICAL):
            return _evenly(area, split, count)
        length, least = area.length(split), desk.min_tile(split)
        main = clamp(main, least, length - least)
        first, rest = _cut(area, split, [main, length - main])
        return [first, *_evenly(rest, split.other, count - 1)]


def _cut(area: Rect, split: Split, lengths: list[int]) -> list[Rect]:
    lines = accumulate(lengths, initial=area.start(split))
    return [area.between(split, start, end) for start, end in pairwise(lines)]


def _evenly(area: Rect, split: Split, count: int) -> list[Rect]:
    each, odd = divmod(area.length(split), count)
    return _cut(area, split, [each + (index < odd) for index in range(count)])


def _grid(area: Rect, count: int) -> list[Rect]:
    """The last row, and the last tile of each row, take what is left."""

    def lengths(whole: int, parts: int, used: int) -> list[int]:
        return [whole // parts] * (used - 1) + [whole - whole // parts * (used - 1)]

    rows = isqrt(count - 1) + 1
    columns = rows - (rows * (rows - 1) >= count)
    tiles: list[Rect] = []
    for row in _cut(area, Split.HORIZONTAL, lengths(area.height, rows, rows)):
        used = min(columns, count - len(tiles))
        tiles += _cut(row, Split.VERTICAL, lengths(area.width, columns, used))
    return tiles
