"""What sits on a window's border: title, buttons and scrollbar. Drawing and the mouse share it."""

from functools import lru_cache
from pathlib import Path

from msgspec import Struct
from rich.cells import cell_len
from rich.segment import Segment

from tuios_py.config.keymap import Table
from tuios_py.protocol.frames import WindowLabel
from tuios_py.ui.drawing.cropping import pane_arrows
from tuios_py.ui.drawing.state import State
from tuios_py.ui.drawing.strips import shorten
from tuios_py.wm import Borders, Layer, Placement

TITLE = "title"
_BUTTONS_FROM_WIDTH = 20


class Decoration(Struct, frozen=True):
    """Text on the top or bottom border, `x` and `y` cells from the frame's corner."""

    x: int
    y: int
    segment: Segment
    role: str = ""  # TITLE, or the action that a click runs

    def covers(self, x: int, y: int) -> bool:
        return y == self.y and self.x <= x < self.x + self.segment.cell_length


def shares_borders(state: State, placement: Placement) -> bool:
    scene = state.scene
    return bool(
        scene and scene.tiling and scene.desk.borders is Borders.SHARED and not placement.layer
    )


def border_color(state: State, window: str | None) -> int:
    colors = state.look.colors
    if (label := state.label(window or "")) and label.broadcast:
        return colors.border_broadcast
    if window != state.focus:
        return colors.border
    return colors.border_window_mode if state.mode is Table.WINDOW else colors.border_focused


def decorations(state: State, placement: Placement) -> list[Decoration]:
    label = state.label(placement.window)
    frame, appearance = placement.frame, state.appearance
    if label is None or placement.content == frame or frame.height < 2:
        return []
    # Buttons are taken to belong to the window below them, and to the title beside them. So all
    # that is on a shared line is the lower window's.
    at_bottom = appearance.window_title_position == "bottom" and not shares_borders(
        state, placement
    )
    title_y = frame.height - 1 if at_bottom else 0
    start, stop = 2, frame.width - 2

    found = []
    if not appearance.hide_window_buttons and frame.width >= _BUTTONS_FROM_WIDTH:
        buttons = _buttons(state, label)
        width = sum(segment.cell_length for segment, _ in buttons)
        on_left = appearance.window_button_position == "left"
        x = start if on_left else stop - width
        for segment, action in reversed(buttons) if on_left else buttons:
            found.append(Decoration(x, 0, segment, action))
            x += segment.cell_length
        if not at_bottom:
            start, stop = (x + 1, stop) if on_left else (start, stop - width - 1)

    look = state.look
    if (status := _status(state, placement)) and cell_len(status) < stop - start:
        stop -= cell_len(status)
        found.append(Decoration(stop, title_y, Segment(status, look.pill(look.colors.warning))))
    if (unread := _unread(state, label)) and 3 * cell_len(unread) < stop - start:
        stop -= cell_len(unread)
        segment = Segment(unread, look.pill(look.colors.success))
        found.append(Decoration(stop, title_y, segment, "scroll_to_unread"))
    mark = look.agent_mark(label.agent_state)
    if mark and appearance.window_title_position != "hidden" and stop - start > 2:
        found.append(
            Decoration(start, title_y, Segment(f" {mark[0]}", look.on_desk(mark[1])), TITLE)
        )
        start += 2
    if appearance.window_title_position != "hidden" and stop - start > 3:
        focused = label.id == state.focus
        color = border_color(state, label.id) if focused else look.colors.muted
        color = look.accent(label.accent) or color
        title = _title(state, label, placement.layer, stop - start - 2)
        found.append(
            Decoration(start, title_y, Segment(f" {title} ", look.on_desk(color, focused)), TITLE)
        )
    return found


def scrollbar_thumb(state: State, placement: Placement) -> range:
    """The rows of the content beside which the thumb lies. None but while scrolled back."""
    scrollback = state.panes[placement.window].status.scrollback
    height = placement.content.height
    if scrollback is None or state.appearance.hide_scrollbar or not scrollback.history:
        return range(0)
    length = max(1, height * height // (height + scrollback.history))
    top = (height - length) * (scrollback.history - scrollback.offset) // scrollback.history
    return range(top, top + length)


def marks(state: State, bell: bool, activity: bool) -> str:
    glyphs = state.look.glyphs
    return glyphs.bell if bell else glyphs.activity if activity else ""


@lru_cache(maxsize=256)
def with_tilde(folder: str) -> str:
    path, home = Path(folder), Path.home()
    return str("~" / path.relative_to(home)) if path.is_relative_to(home) else folder


def short_folder(state: State, folder: str, width: int) -> str:
    """It loses its start, since the end says more."""
    parts = with_tilde(folder).split("/")
    cut = (f"{state.look.glyphs.ellipsis}/{'/'.join(parts[n:])}" for n in range(1, len(parts)))
    return next((each for each in ("/".join(parts), *cut) if cell_len(each) <= width), parts[-1])


def _title(state: State, label: WindowLabel, layer: Layer, width: int) -> str:
    windows, glyphs = state.scene.windows if state.scene else [], state.look.glyphs
    index = windows.index(label) + 1 if label in windows else 0
    before = [glyphs.dot if label.accent else "", glyphs.broadcast if label.broadcast else ""]
    after = ["[pinned]" if layer is Layer.PINNED else "", "[piped]" if label.is_piped else ""]
    after.append(marks(state, label.bell, label.activity))
    if template := state.appearance.window_title_format:
        text = template.format(title=label.title, index=index, cwd=with_tilde(label.cwd))
    elif label.is_plain_shell:
        room = width - cell_len(" ".join(filter(None, [*before, label.title, *after]))) - 1
        text = f"{label.title} {short_folder(state, label.cwd, room)}"
    else:
        text = label.title
    ending = "".join(f" {each}" for each in after if each)
    start = " ".join(filter(None, [*before, text]))
    if cell_len(ending) < width // 2:
        return shorten(start, width - cell_len(ending), glyphs.ellipsis) + ending
    return shorten(start + ending, width, glyphs.ellipsis)


def _unread(state: State, label: WindowLabel) -> str:
    """Stands in for the mark on the border while that is above the view."""
    is_above = state.panes[label.id].status.unread == -1
    return f" {state.look.glyphs.arrows[2]} new " if is_above else ""


def _status(state: State, placement: Placement) -> str:
    status = state.panes[placement.window].status
    parts = [pane_arrows(state, placement)]
    if status.reading:
        parts += [status.reading.name, status.reading.detail if state.dock_row is None else ""]
    if status.scrollback:
        parts.append(f"{status.scrollback.offset}/{status.scrollback.history}")
    return f" {' '.join(filter(None, parts))} " if any(parts) else ""


def _buttons(state: State, label: WindowLabel) -> list[tuple[Segment, str]]:
    look = state.look
    glyphs, colors = look.glyphs, look.colors
    buttons = [
        (glyphs.minimize, colors.warning, "minimize_window"),
        (glyphs.zoom, colors.success, "toggle_zoom"),
        (glyphs.close, colors.error, "close_window"),
    ]
    border = border_color(state, label.id)
    if state.appearance.window_button_style == "dots":
        lit = label.id == state.focus
        return [
            (Segment(f" {glyphs.dot} ", look.on_desk(color if lit else border)), action)
            for _, color, action in buttons
        ]
    style = look.pill(border) if label.id == state.focus else look.on_desk(border)
    return [(Segment(f" {glyph} ", style), action) for glyph, _, action in buttons]
