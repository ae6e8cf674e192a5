"""The base of our widgets: something that knows its own place and draws its own lines."""

from collections.abc import Sequence
from enum import IntEnum

from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from tuios_py.ui.drawing.state import State
from tuios_py.ui.drawing.strips import as_row
from tuios_py.wm import Rect


class Depth(IntEnum):
    """From back to front."""

    BACKDROP = 0
    WINDOWS = 1
    DOCK = 2
    NOTICES = 3
    OVERLAYS = 4
    FRONT = 5


class Surface(Widget):
    DEPTH = Depth.OVERLAYS

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self._lines: list[Strip] | None = None
        self._area = Region()

    @property
    def area(self) -> Region:
        """Where it was last placed, in the host's cells. Empty while it is not shown."""
        return self._area

    def place(self) -> Region:
        raise NotImplementedError

    def draw(self, width: int, height: int) -> list[Strip]:
        raise NotImplementedError

    def renew(self) -> Region:
        """Forget what was drawn, and take the place that the state now calls for."""
        self._lines = None
        self._area = self.place()
        return self._area

    def retire(self) -> None:
        self._area = Region()

    def on_host(self, rect: Rect) -> Region:
        """Where a rectangle of the desk lies among the host's cells."""
        left, top = self.state.origin
        return Region(rect.x + left, rect.y + top, rect.width, rect.height)

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._lines is None:
            lines = self.draw(*self._area.size)
            # Most lines of a border or a backdrop are one and the same.
            rows = {key: as_row(line) for key, line in {id(ln): ln for ln in lines}.items()}
            self._lines = [rows[id(line)] for line in lines]
        return self.cropped(self._lines, crop)

    def cropped(self, lines: Sequence[Strip], crop: Region) -> list[Strip]:
        x, y, width, height = crop
        if width == self._area.width:
            return list(lines[y : y + height])
        return [line.crop(x, x + width) for line in lines[y : y + height]]
