"""What lies behind the windows, and the marker of where one is about to go."""

from rich.cells import cell_len
from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip

from tuios_py.commands.actions import ACTIONS
from tuios_py.ui.drawing.strips import line
from tuios_py.ui.drawing.surface import Depth, Surface
from tuios_py.wm import Direction, Rect

_SUGGESTED = ("new_window", "command_palette", "toggle_help")


class Backdrop(Surface):
    DEPTH = Depth.BACKDROP

    def place(self) -> Region:
        return Region(0, 0, self.state.cols, self.state.rows)

    def draw(self, width: int, height: int) -> list[Strip]:
        look = self.state.look
        plain = look.on_desk(look.colors.muted)
        lines = [Strip.blank(width, plain)] * height
        suggestions = [] if self.state.placements or self.state.read_only else self._suggestions()
        indent = Segment(" " * max(0, width // 2 - 14), plain)
        top = max(0, (height - len(suggestions)) // 2)
        for y, (keys, summary) in zip(range(top, height), suggestions, strict=False):
            padded = keys + " " * (11 - cell_len(keys))
            parts = [
                Segment(padded, look.on_desk(look.colors.accent)),
                Segment(f" {summary}", plain),
            ]
            lines[y] = line([indent, *parts], width, plain)
        return lines

    def _suggestions(self) -> list[tuple[str, str]]:
        actions = (ACTIONS[name] for name in _SUGGESTED)
        return [(keys, each.title) for each in actions if (keys := self.state.keys_for(each))]


class Target(Surface):
    """A label in the middle of where a dragged window would land, or the next one would open."""

    DEPTH = Depth.NOTICES

    def place(self) -> Region:
        found = self._target()
        if not found:
            return Region()
        area, width = self.on_host(found[0]), cell_len(found[1])
        return Region(area.x + (area.width - width) // 2, area.y + area.height // 2, width, 1)

    def draw(self, width: int, height: int) -> list[Strip]:
        look = self.state.look
        _, text = self._target() or (None, "")
        return [Strip([Segment(text, look.pill(look.colors.accent))], width)]

    def _target(self) -> tuple[Rect, str] | None:
        scene = self.state.scene
        if scene and scene.drop_target:
            return scene.drop_target, " Swap " if self.state.tiling else " Snap here "
        if scene and scene.preselection and self.state.tiling:
            for placement in scene.placements:
                if placement.window == scene.focus:
                    return _half(placement.frame, scene.preselection), " Next window "
        return None


def _half(frame: Rect, side: Direction) -> Rect:
    start, end = frame.start(side.axis), frame.end(side.axis)
    middle = (start + end) // 2
    return frame.between(side.axis, *((middle, end) if side.is_forward else (start, middle)))
