"""A window's border."""

from itertools import groupby
from operator import itemgetter

from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from tuios_py.ui.drawing.decorations import (
    border_color,
    decorations,
    scrollbar_thumb,
    shares_borders,
)
from tuios_py.ui.drawing.look import DOWN, LEFT, RIGHT, UP
from tuios_py.ui.drawing.strips import layered
from tuios_py.ui.drawing.widgets.pane import WindowPart
from tuios_py.wm import Placement, Rect

Mark = tuple[str, Style]


class WindowFrame(WindowPart):
    def rect(self) -> Rect:
        placement = self.placement
        return Rect(0, 0, 0, 0) if placement.frame == placement.content else placement.frame

    def draw(self, width: int, height: int) -> list[Strip]:
        state, look = self.state, self.state.look
        style = look.on_desk(border_color(state, self.placement.window))
        if width < 2 or height < 2 or state.borders_are_resting:
            return [Strip.blank(width, style)] * height

        marks = [(glyph, style) for glyph in look.lines.outline]
        top = [marks[0], *[marks[1]] * (width - 2), marks[2]]
        bottom = [marks[6], *[marks[5]] * (width - 2), marks[4]]
        left, right = [marks[7]] * (height - 2), [marks[3]] * (height - 2)
        owners = [self.placement]
        if shares_borders(state, self.placement):
            self._join(top, bottom, left, right)
            owners = state.tiles
        for owner in owners:
            self._add_unread_mark(owner, left, right)
            self._add_scrollbar(owner, left, right)

        sides: list[Strip] = []
        for pair, run in groupby(zip(left, right, strict=True)):
            sides += [_sides(*pair, width)] * len(list(run))
        return [self._rail(top, 0, owners), *sides, self._rail(bottom, height - 1, owners)]

    def _join(
        self, top: list[Mark], bottom: list[Mark], left: list[Mark], right: list[Mark]
    ) -> None:
        """A line that two windows share must look the same whichever of them is in front."""
        state, look, frame = self.state, self.state.look, self.placement.frame
        frames = [placement.frame for placement in state.tiles]
        corners = {(x, y) for f in frames for x in (f.x, f.right - 1) for y in (f.y, f.bottom - 1)}
        focused = next((p.frame for p in state.tiles if p.window == state.focus), Rect(0, 0, 0, 0))
        lit = look.on_desk(border_color(state, state.focus))
        for marks, x, y, right_step, down_step in (
            (top, frame.x, frame.y, 1, 0),
            (bottom, frame.x, frame.bottom - 1, 1, 0),
            (left, frame.x, frame.y + 1, 0, 1),
            (right, frame.right - 1, frame.y + 1, 0, 1),
        ):
            for index, (glyph, style) in enumerate(marks):
                cell = (x + index * right_step, y + index * down_step)
                if cell in corners:
                    glyph = look.lines.junction(_arms(frames, *cell)) or glyph
                marks[index] = (glyph, lit if focused.contains(*cell) else style)

    def _add_unread_mark(self, owner: Placement, left: list[Mark], right: list[Mark]) -> None:
        frame, pane, look = self.placement.frame, self.state.panes[owner.window], self.state.look
        side = {frame.x: left, frame.right - 1: right}.get(owner.frame.x)
        if side is not None and pane.status.unread is not None:
            row = pane.status.unread - pane.pan[1]
            index = owner.content.y + row - frame.y - 1
            if 0 <= row < owner.content.height and 0 <= index < len(side):
                side[index] = (side[index][0], look.pill(look.colors.success))

    def _add_scrollbar(self, owner: Placement, left: list[Mark], right: list[Mark]) -> None:
        frame = self.placement.frame
        side = {frame.x: left, frame.right - 1: right}.get(owner.frame.right - 1)
        thumb = scrollbar_thumb(self.state, owner)
        if side is None or not thumb:
            return
        look, options = self.state.look, self.state.appearance.scrollbar
        style = look.on_desk(look.colors.scrollbar)
        thin = options.style == "thin"
        bar = options.thumb or (look.glyphs.thin_thumb if thin else look.glyphs.thumb)
        track = options.track or ("none" if thin else look.glyphs.track)
        for row in range(owner.content.height):
            index = owner.content.y + row - frame.y - 1
            if 0 <= index < len(side) and (row in thumb or track != "none"):
                side[index] = (bar if row in thumb else track, style)

    def _rail(self, marks: list[Mark], y: int, owners: list[Placement]) -> Strip:
        """The top or bottom line, with whatever decorations fall on it."""
        frame = self.placement.frame
        segments = []
        x = 0
        for style, run in groupby(marks, key=itemgetter(1)):
            text = "".join(map(itemgetter(0), run))
            segments.append((x, Segment(text, style)))
            x += len(text)
        for owner in owners:
            if frame.y + y in (owner.frame.y, owner.frame.bottom - 1):
                segments += [
                    (owner.frame.x + decoration.x - frame.x, decoration.segment)
                    for decoration in decorations(self.state, owner)
                    if owner.frame.y + decoration.y == frame.y + y
                ]
        return layered(tuple(segments), len(marks))


def _sides(left: Mark, right: Mark, width: int) -> Strip:
    return layered(((0, Segment(*left)), (width - 1, Segment(*right))), width)


def _arms(frames: list[Rect], x: int, y: int) -> int:
    """The directions in which border lines leave a cell."""
    arms = 0
    for frame in frames:
        if frame.contains(x, y):
            if y in (frame.y, frame.bottom - 1):
                arms |= (LEFT if x > frame.x else 0) | (RIGHT if x < frame.right - 1 else 0)
            if x in (frame.x, frame.right - 1):
                arms |= (UP if y > frame.y else 0) | (DOWN if y < frame.bottom - 1 else 0)
    return arms
