"""A row of items that can be clicked: the base of the dock and of the window tabs."""

from functools import cached_property

from msgspec import Struct
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from tuios_py.commands.actions import Action
from tuios_py.protocol.frames import WindowLabel, WorkspaceLabel
from tuios_py.ui.drawing.decorations import marks
from tuios_py.ui.drawing.strips import line
from tuios_py.ui.drawing.surface import Depth, Surface


class Item(Struct, frozen=True, dict=True):
    segments: list[Segment]
    # On a narrow screen the least important go first.
    importance: int = 0
    action: Action | None = None
    tooltip: str = ""
    window: str = ""  # the one that a click goes to
    cell: str = ""  # the user's own cell that takes a click

    @cached_property
    def width(self) -> int:
        return sum(segment.cell_length for segment in self.segments)


class Bar(Surface):
    DEPTH = Depth.DOCK

    def items(self) -> list[tuple[int, Item]]:
        """Those that fit, each with its column."""
        raise NotImplementedError

    def draw(self, width: int, height: int) -> list[Strip]:
        fill = self.state.look.on_surface()
        segments, end = [], 0
        for x, item in self.items():
            segments += [Segment(" " * (x - end), fill), *item.segments]
            end = x + item.width
        return [line(segments, width, fill)]

    def item_at(self, x: int) -> tuple[int, Item] | None:
        return next(((at, item) for at, item in self.items() if at <= x < at + item.width), None)

    def _marked(self, text: str, label: WindowLabel | WorkspaceLabel) -> list[Segment]:
        look = self.state.look
        mark = marks(self.state, label.bell, label.activity) or " "
        color = look.colors.error if label.bell else look.colors.warning
        if label.agent_state != "idle" or mark == " ":
            mark, color = look.agent_mark(label.agent_state) or (mark, color)
        return [Segment(f" {text}", look.on_surface()), Segment(mark, look.on_surface(color, True))]

    def _pill(self, text: str, color: int) -> list[Segment]:
        look = self.state.look
        if not self.state.appearance.dock_pill_caps:
            return [Segment(f" {text} ", look.pill(color))]
        cap: Style = look.on_surface(color)
        opening, closing = look.glyphs.caps
        return [Segment(opening, cap), Segment(text, look.pill(color)), Segment(closing, cap)]
