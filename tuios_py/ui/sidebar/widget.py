"""Drawing the sidebar."""

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region
from textual.strip import Strip

from tuios_py.config.sidebar import COLLAPSED
from tuios_py.ui.drawing.look import ink
from tuios_py.ui.drawing.state import State
from tuios_py.ui.drawing.strips import line, shorten
from tuios_py.ui.drawing.surface import Depth, Surface
from tuios_py.ui.sidebar.rows import NAME_COLUMN, Layout, Line, Place, Pointing, Row
from tuios_py.vt.unicode import clusters


class SidebarView(Surface):
    DEPTH = Depth.DOCK

    def __init__(self, state: State, pointing: Pointing) -> None:
        super().__init__(state)
        self.pointing = pointing
        self.marquee = 0  # how far the text under the mouse has moved
        self.has_more_to_show = False  # of that text

    @property
    def is_left(self) -> bool:
        return self.state.appearance.sidebar.position == "left"

    @property
    def is_collapsed(self) -> bool:
        return self.state.sidebar_cols <= COLLAPSED

    def place(self) -> Region:
        state, width = self.state, self.state.sidebar_cols
        x = 0 if self.is_left else state.cols - width
        return Region(x, state.desk_top, width, state.room[1]) if width else Region()

    def arranged(self) -> Layout:
        """Worked out anew, since input may come before the next paint."""
        area = self.place()
        return Layout(self.state, self.pointing, max(area.width - 1, 0), max(area.height, 1))

    def draw(self, width: int, height: int) -> list[Strip]:
        look, colors = self.state.look, self.state.look.colors
        color = colors.accent if self.state.sidebar_has_keys else colors.border
        edge, plain = Segment(look.glyphs.divider, look.on_desk(color)), look.on_desk(colors.text)
        self.has_more_to_show = False
        strips = []
        for each in self.arranged().lines:
            parts = (
                self._row(each, each.row, width - 1) if each.row else self._text(each, width - 1)
            )
            body = list(line(parts, width - 1, plain))
            strips.append(Strip([*body, edge] if self.is_left else [edge, *body], width))
        return strips

    def _pen(self, place: Place | None, color: int, bold: bool = False) -> Style:
        """On the chosen row only `on_selection` is sure to be legible."""
        colors, pointing = self.state.look.colors, self.pointing
        cursor = pointing.cursor if self.state.sidebar_has_keys else None
        if place and place == cursor:
            return ink(colors.on_selection, colors.selection, bold)
        is_hovered = place and place == pointing.hovered
        return ink(color, colors.surface if is_hovered else colors.background, bold)

    def _text(self, each: Line, width: int) -> list[Segment]:
        colors, spans = self.state.look.colors, each.spans(width)
        indent = " " * (1 if each.is_heading or self.is_collapsed else NAME_COLUMN)
        end = spans[0][0] if spans else width
        text = shorten(indent + each.text, end, self.state.look.glyphs.ellipsis)
        parts, x = [Segment(text, self._pen(None, colors.muted, each.is_heading))], cell_len(text)
        for at, label, place in spans:
            parts.append(Segment(" " * (at - x), self._pen(None, colors.muted)))
            parts.append(Segment(label, self._pen(place, colors.accent)))
            x = at + cell_len(label)
        return parts

    def _row(self, each: Line, row: Row, width: int) -> list[Segment]:
        look, colors, place = self.state.look, self.state.look.colors, row.place
        is_calling = row.is_unread and row.state in ("needs_input", "errored")
        is_read = row.state == "done" and not row.is_unread
        mark, tint = look.agent_mark(row.state) or (look.glyphs.no_state, colors.muted)
        mark = mark if self.state.appearance.sidebar.show_glyphs or self.is_collapsed else " "
        marked = Segment(mark, self._pen(place, colors.muted if is_read else tint, is_calling))
        if each.section == "badge":
            return [Segment(row.figure + mark, look.pill(tint))]
        muted = self._pen(place, colors.muted)
        bar = look.glyphs.gutter if row.is_current else " "
        gutter = Segment(bar, self._pen(place, row.color or colors.accent))
        if each.text:
            text = self._fitted(each.text, width - NAME_COLUMN - 1, place)
            return [gutter, *line([Segment(f"  {text}", muted)], width - 1, muted)]
        if self.is_collapsed:
            return [gutter, marked]
        is_dim = row.is_dim or (is_read and each.section == "agents")
        pen = self._pen(place, colors.muted if is_dim else row.color or colors.text, is_calling)
        figure = f" {row.figure} " if row.figure else " "
        room = max(0, width - NAME_COLUMN - cell_len(figure))
        name = line([Segment(f" {self._fitted(row.name, room, place)}", pen)], room + 1, pen)
        return [gutter, marked, *name, Segment(figure, muted)]

    def _fitted(self, text: str, width: int, place: Place) -> str:
        if place == self.pointing.hovered and cell_len(text) > width:
            parts, start = clusters(text), 0
            while start < self.marquee and cell_len("".join(parts[start:])) > width:
                start += 1
            text = "".join(parts[start:])
            self.has_more_to_show |= cell_len(text) > width
        return shorten(text, width, self.state.look.glyphs.ellipsis)


class SidebarTip(Surface):
    """The name of the collapsed row under the mouse."""

    DEPTH = Depth.NOTICES

    def __init__(self, view: SidebarView) -> None:
        super().__init__(view.state)
        self._view = view
        self.tip: tuple[int, str] | None = None  # with its row on the host

    def place(self) -> Region:
        bar = self._view.place()
        if not (self.tip and bar):
            return Region()
        width = min(cell_len(self.tip[1]) + 2, self.state.cols - bar.width)
        return Region(bar.right if self._view.is_left else bar.x - width, self.tip[0], width, 1)

    def draw(self, width: int, height: int) -> list[Strip]:
        style = self.state.look.pill(self.state.look.colors.muted)
        return [line([Segment(f" {self.tip[1] if self.tip else ''}", style)], width, style)]
