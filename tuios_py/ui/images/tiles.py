"""Images on a host that has no layers: tiles of cells, each a blend of the images there."""

import asyncio
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

from msgspec.structs import replace
from PIL import Image

from tuios_py.images.geometry import Patch, Size
from tuios_py.images.limits import Refused
from tuios_py.images.picture import Picture
from tuios_py.images.rendering import decoded, flattened, render
from tuios_py.ui.images.channel import Worker
from tuios_py.ui.images.output import Context, Output
from tuios_py.ui.images.visible import Visible, cropped
from tuios_py.wm import Rect

T = TypeVar("T")

# Tiles that were encoded are kept for this many cells, since scrolling and dragging only move them.
_CACHED_CELLS = 40_000
_MOST_LAYERS = 16


class Tile(NamedTuple):
    """All that decides a tile's pixels, wherever it lies."""

    layers: tuple[Patch, ...]
    cell: Size
    background: int

    @property
    def cells(self) -> int:
        return self.layers[0].cols * self.layers[0].rows

    def is_a_frame_of(self, other: "Tile | None") -> bool:
        """Whether the two differ only in their pictures."""
        shapes = [
            [(each.fit, each.column, each.row) for each in tile.layers] if tile else None
            for tile in (self, other)
        ]
        return shapes[0] == shapes[1]


class TileOutput(Output, Generic[T]):
    """Subclasses say how large a tile may be, how it is encoded, and how it is drawn."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.wanted: dict[Rect, Tile] = {}
        self.drawn: dict[Rect, tuple[Tile, T]] = {}
        self.cache: dict[Tile, T] = {}
        self.worker = Worker(self._draw_all)

    def largest_tile(self, cols: int, cell: Size) -> Size:
        """In cells, for an image that is so many columns wide."""
        raise NotImplementedError

    def encode(self, image: Image.Image) -> T:
        """Runs on a thread."""
        raise NotImplementedError

    async def ready(self) -> None:
        """Wait until a tile may be drawn."""

    def draw(self, rect: Rect, encoded: T) -> None:
        pass

    def arrange(self, patches: list[Visible], host: Rect, cell: Size) -> list[Rect]:
        before, self.wanted = self.wanted, {}
        for rect, stack in _stacks([each.patch for each in patches]):
            background = self.context.rgb(stack[0].background)
            for part in self._parts(rect, stack[0], cell):
                layers = (replace(cropped(each, part), x=0, y=0) for each in stack[-_MOST_LAYERS:])
                self.wanted[part] = Tile(tuple(layers), cell, background)
        self.drawn = {rect: each for rect, each in self.drawn.items() if rect in self.wanted}
        if before and not self.wanted:
            decoded.cache_clear()
        self.worker.start()
        return [rect for rect in before if rect not in self.wanted]

    def close(self) -> bytes:
        self.worker.stop()
        return b""

    def _parts(self, rect: Rect, patch: Patch, cell: Size) -> Iterator[Rect]:
        """Cut along the image's own rows, so that a scroll leaves most tiles as they are."""
        cols, rows = self.largest_tile(patch.fit.cols, cell)
        first = rect.y - (patch.row + rect.y - patch.y) % rows
        for y in range(first, rect.bottom, rows):
            for x in range(rect.x, rect.right, cols):
                yield Rect(x, y, cols, rows).intersection(rect)

    def _lacking(self) -> list[tuple[Rect, Tile, list[Picture]]]:
        pictures = self.context.pictures
        return [
            (rect, tile, [pictures[each.picture] for each in tile.layers])
            for rect, tile in self.wanted.items()
            if (rect not in self.drawn or self.drawn[rect][0] != tile)
            and all(each.picture in pictures for each in tile.layers)
        ]

    async def _draw_all(self) -> None:
        # A round goes on with the frame that it began, or a video would never reach its last rows.
        while lacking := self._lacking():
            for rect, tile, pictures in lacking:
                if not tile.is_a_frame_of(self.wanted.get(rect)):
                    continue
                encoded = self.cache.pop(tile, None)
                if encoded is None:
                    encoded = await asyncio.to_thread(self._encode, tile, pictures)
                self.cache[tile] = encoded
                await self.ready()
                if tile.is_a_frame_of(self.wanted.get(rect)):
                    self.drawn[rect] = tile, encoded
                    self.draw(rect, encoded)
            self._trim_cache()
            self.context.repaint()

    def _encode(self, tile: Tile, pictures: list[Picture]) -> T:
        size = tile.layers[0].cols * tile.cell[0], tile.layers[0].rows * tile.cell[1]
        try:
            layers = [render(*each, tile.cell) for each in zip(pictures, tile.layers, strict=True)]
        except Refused:
            layers = []
        return self.encode(flattened(layers, size, tile.background))

    def _trim_cache(self) -> None:
        cells = 0
        for tile in list(reversed(self.cache)):
            cells += tile.cells
            is_gone = any(each.picture not in self.context.pictures for each in tile.layers)
            if is_gone or cells > _CACHED_CELLS:
                del self.cache[tile]


def _stacks(patches: list[Patch]) -> Iterator[tuple[Rect, list[Patch]]]:
    """Rectangles that do not overlap, each with the patches that cover it, from back to front."""
    by_row = defaultdict(list)
    for number, patch in enumerate(patches):
        for y in range(patch.y, patch.y + patch.rows):
            by_row[y].append(number)
    spans: dict[tuple[int, int, tuple[int, ...]], list[int]] = defaultdict(list)
    for y, numbers in sorted(by_row.items()):
        ends = [(patches[n].x, patches[n].x + patches[n].cols) for n in numbers]
        edges = sorted({edge for pair in ends for edge in pair})
        stacks: list[list[int]] = [[] for _ in edges[1:]]
        for number, (start, stop) in zip(numbers, ends, strict=True):
            for at in range(bisect_left(edges, start), bisect_left(edges, stop)):
                stacks[at].append(number)
        for (start, stop), stack in zip(pairwise(edges), stacks, strict=True):
            if stack:
                spans[start, stop, tuple(stack)].append(y)
    for (start, stop, members), rows in spans.items():
        tops = [y for at, y in enumerate(rows) if not at or rows[at - 1] != y - 1]
        bottoms = [y + 1 for at, y in enumerate(rows, 1) if at == len(rows) or rows[at] != y + 1]
        for top, bottom in zip(tops, bottoms, strict=True):
            yield Rect(start, top, stop - start, bottom - top), [patches[n] for n in members]
