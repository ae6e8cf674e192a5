"""What a press of a mouse button begins. Each gets the moves and the release that follow."""

from collections.abc import Callable
from dataclasses import dataclass, field

from msgspec.structs import replace

from tuios_py.commands.verbs.copying import Scroll
from tuios_py.commands.verbs.layouts import DragWindow, MoveEdges
from tuios_py.input import Mouse, MouseAction
from tuios_py.protocol.messages import Pointer
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.drawing.state import PaneState
from tuios_py.wm import Direction, Placement, Split


@dataclass
class Gesture:
    """`x` and `y` are cells of the desk, and may lie outside it."""

    frontend: Frontend
    placement: Placement
    x: int
    y: int
    on_click: Callable[[], None] = lambda: None
    _has_moved: bool = field(default=False, init=False)

    def follow(self, mouse: Mouse, x: int, y: int) -> None:
        released = mouse.action is MouseAction.RELEASE
        self._has_moved |= (x, y) != (self.x, self.y)
        if not self._has_moved:
            if released:
                self.on_click()
        elif not self.frontend.state.single:  # where a window has no place or size to change
            self.drag(x, y, released)

    def drag(self, x: int, y: int, released: bool) -> None:
        pass


class InPane(Gesture):
    """The pane keeps the mouse until the release, even outside its borders."""

    def follow(self, mouse: Mouse, x: int, y: int) -> None:
        point_at(self.frontend, self.placement, mouse, x, y)


class Move(Gesture):
    def drag(self, x: int, y: int, released: bool) -> None:
        window, frame = self.placement.window, self.placement.frame
        right, down = self.x - frame.x, self.y - frame.y
        drag = DragWindow(window=window, x=x, y=y, grip_x=right, grip_y=down, drop=released)
        self.frontend.execute(drag)


@dataclass
class Resize(Gesture):
    edges: list[Direction] = field(default_factory=list)

    def drag(self, x: int, y: int, released: bool) -> None:
        moved = {Split.VERTICAL: x - self.x, Split.HORIZONTAL: y - self.y}
        edges = {edge: self.placement.frame.border(edge) + moved[edge.axis] for edge in self.edges}
        self.frontend.execute(
            MoveEdges(
                window=self.placement.window,
                left=edges.get(Direction.LEFT),
                right=edges.get(Direction.RIGHT),
                top=edges.get(Direction.UP),
                bottom=edges.get(Direction.DOWN),
            )
        )


class Scrolling(Gesture):
    """Puts the scrollbar's thumb where the pointer is."""

    def follow(self, mouse: Mouse, x: int, y: int) -> None:
        content = self.placement.content
        height = (content.bottom - 1 - y) / max(1, content.height - 1)
        self.frontend.execute(Scroll(window=self.placement.window, to=min(max(height, 0.0), 1.0)))


def point_at(frontend: Frontend, placement: Placement, mouse: Mouse, x: int, y: int) -> None:
    content, pane = placement.content, frontend.state.panes.get(placement.window, PaneState())
    x, y = x - content.x, y - content.y
    inside_x, inside_y = max(0, min(x, content.width - 1)), max(0, min(y, content.height - 1))
    # The pane may have another client's size, and so be larger or smaller than its frame.
    column = min(inside_x + pane.pan[0], (pane.status.width or content.width) - 1)
    row = min(inside_y + pane.pan[1], (pane.status.height or content.height) - 1)
    inside = replace(mouse, x=max(column, 0), y=max(row, 0))
    frontend.link.send(Pointer(placement.window, inside, (x - inside_x, y - inside_y)))
