"""What every layout can do, and what all tilings do alike.

A layout holds every window of its workspace, minimised ones too, and lays out those that the
stage shows. That is why a restored window returns to its place.
"""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct

from tuios_py.wm.geometry import Desk, Direction, Rect, Split, clamp


class Stage(Struct, frozen=True):
    """What a layout is told about its workspace."""

    desk: Desk
    shown: Sequence[str]
    """The windows that are not minimised. The last one has the focus."""


class Layout(Protocol):
    def frames(self, stage: Stage) -> dict[str, Rect]:
        """The frame of every shown window."""

    def has_room(self, beside: str, side: Direction | None, stage: Stage) -> bool:
        """Whether `insert` can do as asked and keep every window at its minimum size."""

    def insert(self, window: str, beside: str | None, side: Direction | None, stage: Stage) -> None:
        """Take in a window, squeezing if need be. `beside` is None when nothing is shown."""

    def swap(self, a: str, b: str) -> None:
        """Let two windows trade places and sizes."""

    def neighbours(self, window: str, direction: Direction, stage: Stage) -> list[str]:
        """The windows that one step in a direction could equally well lead to."""

    def shift_edge(self, window: str, edge: Direction, cells: int, stage: Stage) -> None:
        """Move one edge right or down (negative: left or up), as far as minimum sizes allow."""


class Tiling(Struct):
    """A layout whose windows do not overlap."""

    def tiles(self, stage: Stage) -> dict[str, Rect]:
        raise NotImplementedError

    def frames(self, stage: Stage) -> dict[str, Rect]:
        return {window: stage.desk.frame_of(tile) for window, tile in self.tiles(stage).items()}

    def neighbours(self, window: str, direction: Direction, stage: Stage) -> list[str]:
        tiles = self.tiles(stage)
        own = tiles.pop(window)
        across = direction.axis.other
        return [
            other
            for other, tile in tiles.items()
            if tile.boundary(direction.opposite) == own.boundary(direction)
            and tile.start(across) < own.end(across)
            and own.start(across) < tile.end(across)
        ]


def portion(length: int, share: float) -> int:
    """Halves round up, so the first of two equal parts gets the odd cell."""
    return int(length * share + 0.5)


def divide(area: Rect, split: Split, weights: Sequence[float], desk: Desk) -> list[Rect]:
    """Cut an area in proportion. If it cannot give each part the minimum, all get the same."""
    length, minimum = area.length(split), desk.min_tile(split)
    if length < minimum * len(weights):
        weights, minimum = [1.0] * len(weights), 0
    parts = []
    origin, total = area.start(split), sum(weights)
    start, passed = 0, 0.0
    for count, weight in enumerate(weights, 1):
        passed += weight
        needed_by_rest = minimum * (len(weights) - count)
        end = clamp(portion(length, passed / total), start + minimum, length - needed_by_rest)
        parts.append(area.between(split, origin + start, origin + end))
        start = end
    return parts


def limit_shift(cells: int, before: int, after: int, minimum: int) -> int:
    """How far a divider gets, given the lengths of the tiles before and after it."""
    return clamp(cells, min(0, minimum - before), max(0, after - minimum))


def swapped(window: str, a: str, b: str) -> str:
    return {a: b, b: a}.get(window, window)
