"""The bases of overlays.

They handle input at once and in order, rather than through Textual's message queue, so that
what is typed after the Enter that closes one reaches the pane.
"""

import asyncio
from collections.abc import Coroutine, Sequence

from rich.segment import Segment
from textual.geometry import Offset, Region
from textual.strip import Strip

from tuios_py.input import Button, Mouse, MouseAction
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.drawing.modal import Modal, Outcome
from tuios_py.ui.drawing.widgets.box import EXTRA_HEIGHT, EXTRA_WIDTH, boxed, wrapped

Lines = Sequence[Sequence[Segment]]

WHEEL_ROWS = {Button.WHEEL_UP: -3, Button.WHEEL_DOWN: 3}


def is_click(mouse: Mouse) -> bool:
    return (mouse.action, mouse.button) == (MouseAction.PRESS, Button.LEFT)


class Overlay(Modal):
    def __init__(self, frontend: Frontend) -> None:
        super().__init__(frontend.state)
        self.frontend = frontend
        self._tasks: set[asyncio.Task[None]] = set()

    def while_open(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        """Start work that is cancelled when the overlay closes."""
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return task

    def point(self, mouse: Mouse) -> Outcome:
        if mouse.action is MouseAction.PRESS and not mouse.button.is_wheel:
            self.cancel()
        return None

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        self.frontend.close(self)

    def cancel(self) -> None:
        self.close()


class Dialog(Overlay):
    """A box in the middle of the screen. Its border drags it, and a click outside cancels."""

    def __init__(self, frontend: Frontend, heading: str, footer: str = "") -> None:
        super().__init__(frontend)
        self.heading = heading
        self.footer = footer
        self._dragged = Offset()
        self._grip: Offset | None = None

    def wanted_size(self) -> tuple[int, int]:
        """Of the body. It gets less on a small screen."""
        raise NotImplementedError

    def body(self, width: int, height: int) -> Lines:
        raise NotImplementedError

    def point_inside(self, mouse: Mouse, x: int, y: int) -> Outcome:
        """The mouse on the body, counted from the body's corner; or the wheel, anywhere."""
        return None

    def hints(self, *hints: str) -> str:
        return f" {self.state.look.glyphs.separator} ".join(filter(None, hints))

    def paragraph(
        self, text: str, width: int, color: int | None = None, bold: bool = False
    ) -> list[list[Segment]]:
        style = self.state.look.on_surface(color, bold)
        return [[Segment(row, style)] for row in wrapped(text, width)]

    def rule(self, width: int) -> Sequence[Segment]:
        look = self.state.look
        return [Segment(look.glyphs.rule * width, look.on_surface(look.colors.border))]

    def position(self, width: int, height: int) -> Offset:
        return Offset((self.state.cols - width) // 2, (self.state.rows - height) // 2)

    @property
    def body_area(self) -> Region:
        """Worked out anew, since input may come before the first paint."""
        return self.place().shrink((1, EXTRA_WIDTH // 2, 1, EXTRA_WIDTH // 2))

    def place(self) -> Region:
        state = self.state
        width, height = self.wanted_size()
        width, height = min(width + EXTRA_WIDTH, state.cols), min(height + EXTRA_HEIGHT, state.rows)
        area = Region(*self.position(width, height) + self._dragged, width, height)
        return area.translate_inside(Region(0, 0, state.cols, state.rows))

    def draw(self, width: int, height: int) -> list[Strip]:
        look = self.state.look
        body = self.body(max(0, width - EXTRA_WIDTH), max(0, height - EXTRA_HEIGHT))
        return boxed(look, body, width, height, look.colors.accent, self.heading, self.footer)

    def point(self, mouse: Mouse) -> Outcome:
        at, body = Offset(mouse.x, mouse.y), self.body_area
        self.frontend.desktop.redraw()
        if self._grip is not None and mouse.action is not MouseAction.PRESS:
            self._dragged = at - self._grip
            if mouse.action is MouseAction.RELEASE:
                self._grip = None
        elif body.contains_point(at) or mouse.button.is_wheel:
            return self.point_inside(mouse, *(at - body.offset))
        elif not self.place().contains_point(at):
            return super().point(mouse)
        elif is_click(mouse):
            self._grip = at - self._dragged
        return None
