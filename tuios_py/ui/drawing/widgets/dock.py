"""The bar of cells: the mode, the session, workspaces, and whatever else `[dock]` lists."""

import shlex

from rich.cells import cell_len
from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip

from tuios_py.commands.actions import ACTIONS, Action, for_workspace
from tuios_py.commands.placeholders import escape
from tuios_py.config.dock import CUSTOM, cells_of
from tuios_py.config.keymap import Table
from tuios_py.config.sidebar import COLLAPSED
from tuios_py.protocol.frames import Scene, WorkspaceLabel
from tuios_py.protocol.roster import unread
from tuios_py.ui.drawing.cropping import crop_label
from tuios_py.ui.drawing.decorations import short_folder, with_tilde
from tuios_py.ui.drawing.strips import shorten
from tuios_py.ui.drawing.surface import Depth, Surface
from tuios_py.ui.drawing.widgets.bar import Bar, Item
from tuios_py.ui.drawing.widgets.custom_cell import custom_segments
from tuios_py.ui.drawing.widgets.numbers import NUMBERS

_NAME_WIDTH = 16
_TEXT_WIDTH = 28
_READING_KEYS = {
    "COPY": "v select  / ? search  q leave",
    "HINTS": "label copies  Shift pastes too  Tab open  Esc leave",
    "OPEN": "label opens  Tab copy  Esc leave",
}
_TAPE_PILLS = {
    "offered": ("TAPE?", "review_tape"),
    "playing": ("PLAYING", "pause_tape"),
    "paused": ("PAUSED", "pause_tape"),
    "recording": ("REC", "stop_recording"),
}


class Dock(Bar):
    def place(self) -> Region:
        row = self.state.dock_row
        return Region() if row is None else Region(0, row, self.state.cols, 1)

    def items(self) -> list[tuple[int, Item]]:
        scene, cols = self.state.scene, self.state.cols
        if scene is None:
            return []
        sides = self._sides(scene, is_tight=False)
        if _width(*sides) > cols:
            sides = self._sides(scene, is_tight=True)
        left, center, right = sides
        while len(items := left + center + right) > 1 and _width(items) > cols:
            least = min(reversed(items), key=lambda item: item.importance)
            next(side for side in sides if least in side).remove(least)
        end = cols - _width(right)
        starts = (0, min((cols - _width(center)) // 2, end - _width(center)), end)
        placed, x = [], 0
        for side, start in zip(sides, starts, strict=True):
            x = max(x, start) if side else x
            for item in side:
                placed.append((x, item))
                x += item.width
        return placed

    def _sides(self, scene: Scene, is_tight: bool) -> list[list[Item]]:
        return [
            [item for name in names for item in self._cell(name, scene, is_tight)]
            for names in cells_of(self.state.config)
        ]

    def _cell(self, name: str, scene: Scene, is_tight: bool) -> list[Item]:
        """When room is short, a workspace without a name is only its number."""
        state, look = self.state, self.state.look
        match name:
            case "mode":
                return [self._mode()]
            case "session":
                return [self._session(scene)]
            case "workspaces":
                return self._tabs(scene, is_tight)
            case "windows" if state.shows_numbers:
                return self._numbered(scene)
            case "windows":
                return self._minimized(scene) + self._popups(scene)
            case "copy-help":
                return self._reading()
            case "notifications":
                return self._remark()
            case "tape":
                return self._tape(scene)
            case "status":
                return self._calling() + self._status(scene)
            case "layout":
                style = look.on_surface(look.colors.muted)
                return [
                    Item([Segment(f" {_layout_name(scene)} ", style)], 1, ACTIONS["toggle_tiling"])
                ]
            case "help":
                return self._help(scene)
            case "host":
                return self._text(state.host_name)
            case "folder":
                label = state.label(scene.focus or "")
                return self._text(short_folder(state, label.cwd, _TEXT_WIDTH) if label else "")
            case "git":
                return self._text(scene.branch, look.colors.success)
        text = state.readings.get(name, "")
        cell = (
            state.settings.cells.get(name.removeprefix(CUSTOM)) if name.startswith(CUSTOM) else None
        )
        if text and cell:
            takes_clicks = bool(cell.on_click or cell.action)
            own = name.removeprefix(CUSTOM) if takes_clicks else ""
            return [Item(custom_segments(text, cell, look), 3, cell=own)]
        return self._text(text, importance=2)

    def _text(self, text: str, color: int | None = None, importance: int = 3) -> list[Item]:
        look = self.state.look
        segment = Segment(
            f" {shorten(text, _TEXT_WIDTH, look.glyphs.ellipsis)} ", look.on_surface(color)
        )
        return [Item([segment], importance)] if text else []

    def _mode(self) -> Item:
        state, colors = self.state, self.state.look.colors
        switch = "enter_terminal_mode" if state.mode is Table.WINDOW else "enter_window_mode"
        if state.read_only:
            name, color = "VIEWER", colors.warning
        elif state.menu:
            name, color = "UNLOCK" if state.keymap.is_locked else "LEADER", colors.warning
        elif state.sidebar_has_keys:
            name, color = "SIDEBAR", colors.accent
        elif state.mode is Table.WINDOW:
            name, color = "WINDOW", colors.border_window_mode
        elif reading := state.focused_status.reading:
            name, color = reading.name, colors.warning
        else:
            name, color = "LOCK" if state.keymap.is_locked else "TERMINAL", colors.accent
        return Item(self._pill(name.center(8), color), 9, ACTIONS[switch])

    def _session(self, scene: Scene) -> Item:
        look = self.state.look
        name = shorten(scene.display_name or scene.session, 24, look.glyphs.ellipsis)
        colored = self.state.appearance.session_colors
        color = look.session_color(scene.session, scene.accent) if colored else None
        segment = Segment(f" {name} ", look.on_surface(color, bold=True))
        return Item([segment], 7, ACTIONS["session_switcher"])

    def _tabs(self, scene: Scene, is_tight: bool) -> list[Item]:
        look, appearance = self.state.look, self.state.appearance
        tabs = []
        for workspace in scene.workspaces:
            current = workspace.number == scene.workspace
            if not (current or appearance.dock_workspace_tabs):
                continue
            name = _tab_text(appearance.dock_workspace_tab_format, workspace, is_tight)
            if name == workspace.name and self.state.config.keybindings.preset != "tuios":
                name = f"{workspace.number}:{name}"  # there a digit is the way to it
            text = shorten(name, _NAME_WIDTH, look.glyphs.ellipsis)
            if current:
                segments = self._pill(text, look.colors.muted)
            else:
                segments = self._marked(text, workspace)
            action = for_workspace("switch_workspace", workspace.number)
            tooltip = f"{workspace.number}: {workspace.name}" if workspace.name else ""
            tabs.append(Item(segments, 6 if current else 4, action, tooltip))
        return tabs

    def _minimized(self, scene: Scene) -> list[Item]:
        glyphs = self.state.look.glyphs
        windows = [window for window in scene.windows if window.minimized]
        return [
            Item(
                self._marked(
                    f"{glyphs.minimize} {number}:{shorten(w.title, _NAME_WIDTH, glyphs.ellipsis)}",
                    w,
                ),
                5,
                Action("restore", "Restore", f"restore-window {number}"),
            )
            for number, w in enumerate(windows, start=1)
        ]

    def _numbered(self, scene: Scene) -> list[Item]:
        """Here too, since the list of keys may cover a whole window."""
        look, items = self.state.look, []
        for number, window in zip(NUMBERS, scene.windows, strict=False):
            color = look.colors.accent if window.id == scene.focus else look.colors.warning
            title = shorten(window.title, _NAME_WIDTH // 2, look.glyphs.ellipsis)
            digit = Segment(f" {number % 10} ", look.pill(color))
            items.append(Item([digit, Segment(f" {title} ", look.on_surface())], 8))
        return items

    def _popups(self, scene: Scene) -> list[Item]:
        glyphs, in_sight = self.state.look.glyphs, {each.window for each in scene.placements}
        return [
            Item(
                self._marked(f"{glyphs.zoom} {shorten(w.title, _NAME_WIDTH, glyphs.ellipsis)}", w),
                5,
                Action("restore", "Restore", f"focus-window -- {shlex.quote(escape(w.id))}"),
            )
            for w in scene.popups
            if w.id not in in_sight
        ]

    def _reading(self) -> list[Item]:
        """What is being typed in copy mode, or else its main keys."""
        state, look = self.state, self.state.look
        reading = state.focused_status.reading
        if reading is None or state.mode is Table.WINDOW:
            return []
        if reading.detail:
            text = shorten(reading.detail, state.cols - 14, look.glyphs.ellipsis)
            return [Item([Segment(f" {text} ", look.on_surface(bold=True))], 9)]
        keys = _READING_KEYS.get(reading.name, "y copy  o other end  Esc deselect")
        return [Item([Segment(f" {keys} ", look.on_surface(look.colors.muted))], 4)]

    def _remark(self) -> list[Item]:
        state, look = self.state, self.state.look
        text = shorten(state.remark, max(state.cols - 30, state.cols // 2), look.glyphs.ellipsis)
        color = look.colors.error if state.remark_is_failure else look.colors.success
        return [Item([Segment(f" {text} ", look.on_surface(color))], 8)] if text else []

    def _tape(self, scene: Scene) -> list[Item]:
        if not scene.tape:
            return []
        (text, action), colors = _TAPE_PILLS[scene.tape], self.state.look.colors
        color = colors.error if scene.tape == "recording" else colors.warning
        return [Item(self._pill(text, color), 8, ACTIONS[action])]

    def _calling(self) -> list[Item]:
        """How much of the inbox is in each state, unless the sidebar says who it is."""
        state, items = self.state, []
        if state.sidebar_cols > COLLAPSED and state.appearance.sidebar.show_agents:
            return []
        for name, importance in (("needs_input", 10), ("errored", 6), ("done", 3)):
            count, mark = len(unread(state.roster, name)), state.look.agent_mark(name)
            if count and mark:
                items.append(
                    Item(self._pill(f"{mark[0]}{count}", mark[1]), importance, ACTIONS["inbox"])
                )
        return items

    def _status(self, scene: Scene) -> list[Item]:
        items, colors = [], self.state.look.colors
        if cropped := crop_label(self.state):
            items.append(Item(self._pill(cropped, colors.warning), 8))
        if scene.zoomed:
            items.append(Item(self._pill("ZOOM", colors.success), 6, ACTIONS["toggle_zoom"]))
        if any(window.broadcast for window in scene.windows):
            pill = self._pill("BROADCAST", colors.warning)
            items.append(Item(pill, 6, ACTIONS["toggle_broadcast_all"]))
        return items

    def _help(self, scene: Scene) -> list[Item]:
        state, items = self.state, []
        if state.read_only:
            return [Item(self._hint("q", "leave"), 3)]
        hints = {ACTIONS["toggle_help"]: "help"}
        if state.mode is Table.WINDOW and scene.placements:
            hints = {ACTIONS["enter_terminal_mode"]: "type", **hints}
        for hinted, label in hints.items():
            if keys := state.keys_for(hinted):
                items.append(Item(self._hint(keys, label), 3, hinted))
        return items

    def _hint(self, keys: str, label: str) -> list[Segment]:
        look = self.state.look
        return [
            Segment(f" {keys}", look.on_surface(look.colors.accent)),
            Segment(f" {label} ", look.on_surface(look.colors.muted)),
        ]


def _width(*sides: list[Item]) -> int:
    return sum(item.width for side in sides for item in side)


def _tab_text(template: str, workspace: WorkspaceLabel, is_tight: bool) -> str:
    """One without a name goes by its program or else its folder, behind its number."""
    name, number = workspace.name, workspace.number
    if not (name or is_tight):
        name = workspace.program or with_tilde(workspace.cwd).rpartition("/")[2] or workspace.cwd
        name = f"{number}:{name}" if name and "{index}" not in template else name
    return template.format(name=name or number, index=number)


def _layout_name(scene: Scene) -> str:
    """With the number of windows that have scrolled out of sight."""
    name = scene.layout if scene.tiling else "floating"
    in_sight = {each.window for each in scene.placements}
    unseen = sum(not (window.minimized or window.id in in_sight) for window in scene.windows)
    return f"{name} +{unseen}" if unseen and not scene.zoomed else name


class CropMark(Surface):
    """Stands in for the dock's label while there is no dock."""

    DEPTH = Depth.NOTICES

    def place(self) -> Region:
        state = self.state
        width = cell_len(crop_label(state)) if state.dock_row is None else 0
        return Region(max(0, state.cols - width), 0, width, 1) if width else Region()

    def draw(self, width: int, height: int) -> list[Strip]:
        look = self.state.look
        return [Strip([Segment(crop_label(self.state), look.pill(look.colors.warning))], width)]


class Tooltip(Surface):
    """The full name of the tab under the mouse."""

    DEPTH = Depth.NOTICES

    def place(self) -> Region:
        state = self.state
        if state.tooltip is None or state.dock_row is None:
            return Region()
        x, text = state.tooltip
        area = Region(x, state.dock_row - 1 if state.dock_row else 1, cell_len(text) + 2, 1)
        return area.translate_inside(Region(0, 0, state.cols, state.rows))

    def draw(self, width: int, height: int) -> list[Strip]:
        look = self.state.look
        _, text = self.state.tooltip or (0, "")
        return [Strip([Segment(f" {text} ", look.pill(look.colors.muted))], width)]
