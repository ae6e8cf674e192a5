"""One large window, and the others in a stack beside it."""

from msgspec import Struct, field

from tuios_py.wm.geometry import Direction, Rect, Split
from tuios_py.wm.layouts import stack
from tuios_py.wm.layouts.base import Stage, Tiling, divide, limit_shift
from tuios_py.wm.layouts.stack import Slot

EVEN = 0.5


class MasterSpot(Struct, frozen=True):
    index: int
    weight: float


class MasterStack(Tiling):
    slots: list[Slot] = field(default_factory=list)
    """The first one shown is the master."""
    ratio: float = EVEN
    split: Split = Split.VERTICAL
    """What divides the master from the stack."""

    def master(self, stage: Stage) -> str:
        return stack.shown(self.slots, stage)[0].window

    def tiles(self, stage: Stage) -> dict[str, Rect]:
        slots = stack.shown(self.slots, stage)
        if len(slots) < 2:
            return {slot.window: stage.desk.tiled_area for slot in slots}
        main, rest = self._halves(stage)
        return {slots[0].window: main} | stack.tiles(slots[1:], rest, self.split.other, stage.desk)

    def has_room(self, beside: str, side: Direction | None, stage: Stage) -> bool:
        stacked = len(stage.shown)
        return stack.fits(2, self.split, stage.desk) and stack.fits(
            stacked, self.split.other, stage.desk
        )

    def insert(self, window: str, beside: str | None, side: Direction | None, stage: Stage) -> None:
        if beside is None or side is None:
            self.slots.append(Slot(window))
        else:
            self.slots.insert(stack.index(self.slots, beside) + side.is_forward, Slot(window))

    def remove(self, window: str) -> MasterSpot:
        index = stack.index(self.slots, window)
        return MasterSpot(index, self.slots.pop(index).weight)

    def put_back(self, window: str, spot: MasterSpot) -> None:
        self.slots.insert(spot.index, Slot(window, spot.weight))

    def swap(self, a: str, b: str) -> None:
        stack.swap(self.slots, a, b)

    def shift_edge(self, window: str, edge: Direction, cells: int, stage: Stage) -> None:
        master, *stacked = stack.shown(self.slots, stage)
        is_master = window == master.window
        if edge.axis != self.split:
            if not is_master:
                stack.shift_edge(stacked, window, edge, cells, stage.desk)
        elif stacked and edge.is_forward == is_master:
            main, rest = (half.length(self.split) for half in self._halves(stage))
            if cells := limit_shift(cells, main, rest, stage.desk.min_tile(self.split)):
                self.ratio = (main + cells) / (main + rest)

    def rotate(self, window: str, stage: Stage) -> None:
        self.split = self.split.other

    def equalize(self, stage: Stage) -> None:
        self.ratio = EVEN
        stack.equalize(self.slots)

    def rebuild(self, frames: dict[str, Rect], stage: Stage) -> None:
        """Take on the shape of some frames, at any scale. Other windows must be minimised."""
        order = sorted(frames, key=lambda window: (frames[window].x, frames[window].y))
        main, rest = frames[order[0]], {window: frames[window] for window in order[1:]}
        if rest:
            self.split = Split.VERTICAL if frames[order[1]].x > main.x else Split.HORIZONTAL
            share = main.length(self.split)
            self.ratio = share / (share + frames[order[1]].length(self.split))
        others = [slot for slot in self.slots if slot.window not in frames]
        self.slots = [Slot(order[0]), *stack.slots_like(rest, self.split.other), *others]

    def _halves(self, stage: Stage) -> list[Rect]:
        return divide(stage.desk.tiled_area, self.split, [self.ratio, 1 - self.ratio], stage.desk)
