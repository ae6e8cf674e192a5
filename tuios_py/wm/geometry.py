"""Rectangles of cells, and the desk that they lie on. The origin is the top left corner.

A window has up to three rectangles. Its *tile* is its share of a tiling, which no other tile
overlaps. Its *frame* is what is drawn, border included. Its *content* is the pane.
"""

from __future__ import annotations

from enum import IntEnum, StrEnum

from msgspec import Struct

# The smallest frame that a user can make. Only a shrinking desk squeezes one further.
MIN_WIDTH = 10
MIN_HEIGHT = 3

# How many times taller than wide a cell is in common fonts.
CELL_ASPECT = 2.2


def clamp(value: int, low: int, high: int) -> int:
    """`low` wins where the limits cross."""
    return max(low, min(value, high))


class Split(StrEnum):
    """Named after the dividing line: horizontal is top and bottom, vertical is left and right."""

    HORIZONTAL = "horizontal"
    VERTICAL = "vertical"

    @property
    def other(self) -> Split:
        return Split.HORIZONTAL if self == Split.VERTICAL else Split.VERTICAL

    @property
    def forward(self) -> Direction:
        """The side on which the second half lies."""
        return Direction.RIGHT if self == Split.VERTICAL else Direction.DOWN


class Direction(StrEnum):
    LEFT = "left"
    RIGHT = "right"
    UP = "up"
    DOWN = "down"

    @property
    def axis(self) -> Split:
        """The kind of divider that a step in this direction crosses."""
        return Split.VERTICAL if self in (Direction.LEFT, Direction.RIGHT) else Split.HORIZONTAL

    @property
    def is_forward(self) -> bool:
        return self in (Direction.RIGHT, Direction.DOWN)

    @property
    def step(self) -> int:
        return 1 if self.is_forward else -1

    @property
    def opposite(self) -> Direction:
        if not self.is_forward:
            return self.axis.forward
        return Direction.LEFT if self == Direction.RIGHT else Direction.UP


class Borders(StrEnum):
    OWN = "own"
    SHARED = "shared"
    NONE = "none"


class Layer(IntEnum):
    """From back to front. Only the first is laid out by the workspace's layout."""

    BASE = 0
    FLOATING = 1
    PINNED = 2
    POPUP = 3


class LayoutMode(StrEnum):
    BSP = "bsp"
    MASTER_STACK = "master-stack"
    SCROLLING = "scrolling"


class Snap(StrEnum):
    LEFT = "left"
    RIGHT = "right"
    FULLSCREEN = "fullscreen"
    TOP_LEFT = "top_left"
    TOP_RIGHT = "top_right"
    BOTTOM_LEFT = "bottom_left"
    BOTTOM_RIGHT = "bottom_right"


class Rect(Struct, frozen=True, array_like=True):
    """`right` and `bottom` are the first column and row outside it.

    Methods that take a `Split` measure along the axis which that split would divide.
    """

    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def is_empty(self) -> bool:
        return self.width <= 0 or self.height <= 0

    def contains(self, x: int, y: int) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom

    def intersection(self, other: Rect) -> Rect:
        """The cells in both: an empty rectangle if there are none."""
        x, y = max(self.x, other.x), max(self.y, other.y)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Rect(x, y, max(0, right - x), max(0, bottom - y))

    def start(self, split: Split) -> int:
        return self.x if split == Split.VERTICAL else self.y

    def length(self, split: Split) -> int:
        return self.width if split == Split.VERTICAL else self.height

    def end(self, split: Split) -> int:
        return self.start(split) + self.length(split)

    def between(self, split: Split, start: int, end: int) -> Rect:
        """The same rectangle with other limits on one axis."""
        if split == Split.VERTICAL:
            return Rect(start, self.y, end - start, self.height)
        return Rect(self.x, start, self.width, end - start)

    def boundary(self, side: Direction) -> int:
        return self.end(side.axis) if side.is_forward else self.start(side.axis)

    def border(self, side: Direction) -> int:
        """The outermost column or row on one side."""
        return self.boundary(side) - side.is_forward


def longer_side(rect: Rect) -> Split:
    """The split that halves what looks longer."""
    return Split.VERTICAL if rect.width >= rect.height * CELL_ASPECT else Split.HORIZONTAL


class Share(Struct, frozen=True):
    """The room that a window takes from a tile."""

    side: Direction
    size: str = ""
    """That of its pane, as `cells_of` takes it. Empty is half."""
    full: bool = False
    """It takes it from the whole tiling instead."""


def cells_of(size: str, whole: int) -> int:
    """A number of cells, as in "30", or a percentage of `whole`, as in "25%"."""
    return whole * int(size[:-1]) // 100 if size.endswith("%") else int(size)


class Placement(Struct, frozen=True):
    """Where a window is drawn. The frame may stick out of the desk, the content may be empty."""

    window: str
    frame: Rect
    content: Rect
    layer: Layer = Layer.BASE


class Desk(Struct, frozen=True):
    """The area that windows share."""

    width: int
    height: int
    borders: Borders = Borders.OWN
    zoom_max_width: int = 0

    @property
    def area(self) -> Rect:
        return Rect(0, 0, max(0, self.width), max(0, self.height))

    @property
    def overlap(self) -> int:
        """How far a frame reaches past its tile, to the right and downwards."""
        return 1 if self.borders == Borders.SHARED else 0

    @property
    def tiled_area(self) -> Rect:
        """What tiles divide among them. The last shared border lines lie outside it."""
        return Rect(0, 0, max(0, self.width - self.overlap), max(0, self.height - self.overlap))

    @property
    def zoom_frame(self) -> Rect:
        area = self.area
        width = min(self.zoom_max_width, area.width) if self.zoom_max_width > 0 else area.width
        return Rect((area.width - width) // 2, 0, width, area.height)

    def min_tile(self, split: Split) -> int:
        return (MIN_WIDTH if split == Split.VERTICAL else MIN_HEIGHT) - self.overlap

    def frame_of(self, tile: Rect) -> Rect:
        return Rect(tile.x, tile.y, tile.width + self.overlap, tile.height + self.overlap)

    def tile_of(self, frame: Rect) -> Rect:
        return Rect(frame.x, frame.y, frame.width - self.overlap, frame.height - self.overlap)

    def tile_for(self, size: str, whole: int) -> int:
        """The length of the tile whose pane has this size, out of a tile of length `whole`."""
        lines = 0 if self.borders == Borders.NONE else 2 - self.overlap
        return cells_of(size, whole - lines) + lines

    def place(self, window: str, frame: Rect, layer: Layer = Layer.BASE) -> Placement:
        """What lies over other windows always has a border, or it would run into their text."""
        if self.borders == Borders.NONE and layer is Layer.BASE:
            return Placement(window, frame, frame)
        content = Rect(frame.x + 1, frame.y + 1, max(0, frame.width - 2), max(0, frame.height - 2))
        return Placement(window, frame, content, layer)
