"""The rows of a pane."""

from collections.abc import Sequence

from textual.geometry import Region
from textual.strip import Strip

from tuios_py.ui.drawing.highlights import rows_of
from tuios_py.ui.drawing.state import PaneState, State
from tuios_py.ui.drawing.surface import Depth, Surface
from tuios_py.wm import Placement, Rect


class WindowPart(Surface):
    """A part of the window that is `slot`th from the back, if there are that many."""

    DEPTH = Depth.WINDOWS

    def __init__(self, state: State, slot: int) -> None:
        super().__init__(state)
        self._slot = slot

    @property
    def placement(self) -> Placement:
        return self.state.placements[self._slot]

    def rect(self) -> Rect:
        raise NotImplementedError

    def place(self) -> Region:
        return self.on_host(self.rect()) if self._slot < len(self.state.placements) else Region()


class PaneContent(WindowPart):
    def rect(self) -> Rect:
        return self.placement.content

    def render_lines(self, crop: Region) -> list[Strip]:
        # The rows are strips already, and always current, so there is nothing to draw or keep.
        return self.lines(self.state.panes[self.placement.window], *crop)

    def lines(self, pane: PaneState, x: int, y: int, width: int, height: int) -> list[Strip]:
        rows: Sequence[Strip] = rows_of(pane, self.state.look.colors)
        x, y = x + pane.pan[0], y + pane.pan[1]
        if width == pane.width:
            return list(rows[y : y + height])
        return [row.crop(x, x + width) for row in rows[y : y + height]]
