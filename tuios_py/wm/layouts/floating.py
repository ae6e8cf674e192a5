"""Windows that lie where they were put. Part of every title bar stays within reach."""

from itertools import count

from msgspec import Struct

from tuios_py.wm.geometry import (
    CELL_ASPECT,
    MIN_HEIGHT,
    MIN_WIDTH,
    Desk,
    Direction,
    Layer,
    Rect,
    Snap,
    Split,
    clamp,
)
from tuios_py.wm.layouts.base import Stage, divide, portion, swapped
from tuios_py.wm.layouts.popup import Popup

# So much of a title bar stays on the desk: its buttons, and something to hold it by.
GRIP = 16

# A new window's size as a share of the desk's, and its distance from the one before.
NEW_SIZE = 0.6
CASCADE_X, CASCADE_Y = 4, 2
_OVER_TILES, _MOST_STEPS = Popup("70%", "70%"), 4

# How far along an edge of the desk a corner reaches, for a window that is dropped there.
CORNER_X, CORNER_Y = 6, 3

# The sides of the desk that a snapped window keeps to.
SNAP_SIDES = {
    Snap.FULLSCREEN: (),
    Snap.LEFT: (Direction.LEFT,),
    Snap.RIGHT: (Direction.RIGHT,),
    Snap.TOP_LEFT: (Direction.UP, Direction.LEFT),
    Snap.TOP_RIGHT: (Direction.UP, Direction.RIGHT),
    Snap.BOTTOM_LEFT: (Direction.DOWN, Direction.LEFT),
    Snap.BOTTOM_RIGHT: (Direction.DOWN, Direction.RIGHT),
}


class Chosen(Struct, frozen=True):
    """A frame that the user chose, and the desk's area at the time."""

    frame: Rect
    area: Rect

    def fitted(self, area: Rect) -> Rect:
        """On a smaller desk it moves in, so as to stick out no further than it did."""
        frame = self.frame
        width, height = min(frame.width, area.width), min(frame.height, area.height)
        x = min(frame.x, area.width - width + max(0, frame.right - self.area.width))
        y = min(frame.y, area.height - height + max(0, frame.bottom - self.area.height))
        return _within_reach(Rect(x, y, width, height), area)


class Float(Struct):
    rank: int
    """Its place in the cascade, which is where it lies until a frame is chosen."""
    chosen: Chosen | None = None
    snap: Snap | None = None
    layer: Layer = Layer.BASE
    popup: Popup | None = None
    """Set in the popup layer only."""

    def frame(self, desk: Desk) -> Rect:
        return snap_frame(self.snap, desk) if self.snap else self.free_frame(desk)

    def free_frame(self, desk: Desk) -> Rect:
        if self.chosen:
            return self.chosen.fitted(desk.area)
        return self.popup.frame(desk.area) if self.popup else _cascade(self.rank, desk.area)

    def choose(self, frame: Rect, desk: Desk) -> None:
        frame = Rect(frame.x, frame.y, max(frame.width, MIN_WIDTH), max(frame.height, MIN_HEIGHT))
        self.chosen = Chosen(_within_reach(frame, desk.area), desk.area)
        self.snap = None


class Floating(Struct):
    floats: dict[str, Float] = {}

    def frames(self, stage: Stage) -> dict[str, Rect]:
        return {window: self.floats[window].frame(stage.desk) for window in stage.shown}

    def has_room(self, beside: str, side: Direction | None, stage: Stage) -> bool:
        return True

    def insert(self, window: str, beside: str | None, side: Direction | None, stage: Stage) -> None:
        taken = {other.rank for other in self.floats.values() if not (other.chosen or other.popup)}
        self.floats[window] = Float(next(rank for rank in count() if rank not in taken))

    def remove(self, window: str) -> Float:
        return self.floats.pop(window)

    def put_back(self, window: str, spot: Float) -> None:
        self.floats[window] = spot

    def swap(self, a: str, b: str) -> None:
        self.floats = {swapped(window, a, b): spot for window, spot in self.floats.items()}

    def neighbours(self, window: str, direction: Direction, stage: Stage) -> list[str]:
        """The nearest by their centres, where straying sideways counts double."""
        frames = self.frames(stage)

        def offset(other: str, split: Split) -> float:
            own, frame = frames[window], frames[other]
            cells = (frame.start(split) + frame.end(split) - own.start(split) - own.end(split)) / 2
            return cells if split == Split.VERTICAL else cells * CELL_ASPECT

        distances = {
            other: ahead + 2 * abs(offset(other, direction.axis.other))
            for other in frames
            if (ahead := offset(other, direction.axis) * direction.step) > 0
        }
        return [other for other in distances if distances[other] == min(distances.values())]

    def shift_edge(self, window: str, edge: Direction, cells: int, stage: Stage) -> None:
        split, frame = edge.axis, self.floats[window].frame(stage.desk)
        start, end, room = frame.start(split), frame.end(split), stage.desk.area.length(split)
        minimum = min(MIN_WIDTH if split == Split.VERTICAL else MIN_HEIGHT, end - start)
        grip = min(GRIP if split == Split.VERTICAL else 1, room)
        # An edge stops at the desk's, and short of the grip of a window that sticks out.
        if edge.is_forward:
            least = max(start + minimum, grip if start < 0 else 0)
            end = clamp(end + cells, least, min(max(end, room), start + room))
        else:
            most = min(end - minimum, room - grip if end > room else room)
            start = clamp(start + cells, max(min(start, 0), end - room), most)
        if (resized := frame.between(split, start, end)) != frame:
            self.floats[window].choose(resized, stage.desk)

    def move_to(self, window: str, x: int, y: int, desk: Desk) -> None:
        """A snapped window comes loose, at the size that it had before."""
        frame = self.floats[window].free_frame(desk)
        self.floats[window].choose(Rect(x, y, frame.width, frame.height), desk)


def snap_frame(snap: Snap, desk: Desk) -> Rect:
    tile = desk.tiled_area
    for side in SNAP_SIDES[snap]:
        tile = divide(tile, side.axis, [1, 1], desk)[side.is_forward]
    return desk.frame_of(tile).intersection(desk.area)


def snap_at(x: int, y: int, desk: Desk) -> Snap | None:
    """What dropping a window with the pointer on this cell asks for."""
    from_right, from_bottom = desk.width - 1 - x, desk.height - 1 - y
    if min(x, y, from_right, from_bottom) > 0:
        return None
    top, bottom = y < CORNER_Y, from_bottom < CORNER_Y
    if x < CORNER_X:
        return Snap.TOP_LEFT if top else Snap.BOTTOM_LEFT if bottom else Snap.LEFT
    if from_right < CORNER_X:
        return Snap.TOP_RIGHT if top else Snap.BOTTOM_RIGHT if bottom else Snap.RIGHT
    return Snap.FULLSCREEN if top else None


def centred(others: int, area: Rect) -> Rect:
    """For a window over the tiles. Each further one lies a step on."""
    frame, steps = _OVER_TILES.frame(area), others % _MOST_STEPS
    x = min(frame.x + steps * CASCADE_X, area.width - frame.width)
    y = min(frame.y + steps * CASCADE_Y, area.height - frame.height)
    return Rect(x, y, frame.width, frame.height)


def _cascade(rank: int, area: Rect) -> Rect:
    width = min(max(portion(area.width, NEW_SIZE), MIN_WIDTH), area.width)
    height = min(max(portion(area.height, NEW_SIZE), MIN_HEIGHT), area.height)
    x = (rank + 1) * CASCADE_X % (area.width - width + 1)
    y = (rank + 1) * CASCADE_Y % (area.height - height + 1)
    return Rect(x, y, width, height)


def _within_reach(frame: Rect, area: Rect) -> Rect:
    grip = min(GRIP, frame.width, area.width)
    x = clamp(frame.x, grip - frame.width, area.width - grip)
    return Rect(x, clamp(frame.y, 0, area.height - 1), frame.width, frame.height)
