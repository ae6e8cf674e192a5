"""Windows in a line, each with a weight: the stack beside a master, or one scrolling column."""

from collections.abc import Iterable

from msgspec import Struct

from tuios_py.wm.geometry import Desk, Direction, Rect, Split
from tuios_py.wm.layouts.base import Stage, divide, limit_shift, swapped


class Slot(Struct):
    window: str
    weight: float = 1.0
    """Weights average 1, so a newcomer gets a fair share."""


def shown(slots: Iterable[Slot], stage: Stage) -> list[Slot]:
    return [slot for slot in slots if slot.window in stage.shown]


def index(slots: Iterable[Slot], window: str) -> int:
    return [slot.window for slot in slots].index(window)


def fits(count: int, split: Split, desk: Desk) -> bool:
    """Whether so many windows fit in a line across the whole desk."""
    return count * desk.min_tile(split) <= desk.tiled_area.length(split)


def tiles(slots: list[Slot], area: Rect, split: Split, desk: Desk) -> dict[str, Rect]:
    parts = divide(area, split, [slot.weight for slot in slots], desk)
    return {slot.window: part for slot, part in zip(slots, parts, strict=True)}


def slots_like(frames: dict[str, Rect], split: Split) -> list[Slot]:
    """In the order of these frames along the line, and in their proportions."""
    total = sum(frame.length(split) for frame in frames.values())
    order = sorted(frames, key=lambda window: frames[window].start(split))
    return [Slot(window, frames[window].length(split) * len(frames) / total) for window in order]


def swap(slots: Iterable[Slot], a: str, b: str) -> None:
    for slot in slots:
        slot.window = swapped(slot.window, a, b)


def equalize(slots: Iterable[Slot]) -> None:
    for slot in slots:
        slot.weight = 1.0


def shift_edge(slots: list[Slot], window: str, edge: Direction, cells: int, desk: Desk) -> None:
    """Move a divider of a line that runs across the whole desk."""
    split = edge.axis
    after = index(slots, window) + edge.is_forward
    if not 0 < after < len(slots) or not fits(len(slots), split, desk):
        return
    lengths = [tile.length(split) for tile in tiles(slots, desk.tiled_area, split, desk).values()]
    cells = limit_shift(cells, lengths[after - 1], lengths[after], desk.min_tile(split))
    if cells:
        lengths[after - 1] += cells
        lengths[after] -= cells
        for slot, length in zip(slots, lengths, strict=True):
            slot.weight = length * len(slots) / sum(lengths)
