"""The number of each window, while a digit would go there."""

from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip

from tuios_py.ui.drawing.state import State
from tuios_py.ui.drawing.surface import Depth, Surface
from tuios_py.wm import Placement

# As many as have a digit.
NUMBERS = range(1, 11)
_WIDTH = 3


class WindowNumber(Surface):
    """In the first corner of its window that the list of keys leaves free."""

    DEPTH = Depth.NOTICES

    def __init__(self, state: State, number: int) -> None:
        super().__init__(state)
        self._number = number

    def _placement(self) -> Placement | None:
        scene = self.state.scene
        windows = scene.windows[self._number - 1 : self._number] if scene else []
        return next((p for p in self.state.placements for w in windows if w.id == p.window), None)

    def place(self) -> Region:
        placement = self._placement() if self.state.shows_numbers else None
        if placement is None:
            return Region()
        frame = self.on_host(placement.frame)
        corners = [
            Region(x, y, _WIDTH, 1)
            for y in (frame.y, frame.bottom - 1)
            for x in (frame.x, frame.right - _WIDTH)
        ]
        free = (each for each in corners if not each.intersection(self.state.key_list).area)
        return next(free, corners[0])

    def draw(self, width: int, height: int) -> list[Strip]:
        look, placement = self.state.look, self._placement()
        is_focused = placement is not None and placement.window == self.state.focus
        style = look.pill(look.colors.accent if is_focused else look.colors.warning)
        return [Strip([Segment(f" {self._number % 10} ", style)], width)]
