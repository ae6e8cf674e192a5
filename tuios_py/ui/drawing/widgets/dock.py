"""The bar with the mode, the session, workspaces, minimised windows and the way to help."""

from rich.cells import cell_len
from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip

from tuios_py.commands.actions import ACTIONS, Action
from tuios_py.config.keymap import Table
from tuios_py.protocol.frames import Scene
from tuios_py.ui.drawing.cropping import crop_label
from tuios_py.ui.drawing.strips import shorten
from tuios_py.ui.drawing.surface import Depth, Surface
from tuios_py.ui.drawing.widgets.bar import Bar, Item

_NAME_WIDTH = 16
_READING_KEYS = {
    "COPY": "v select  / ? search  q leave",
    "HINTS": "label copies  Shift pastes too  Esc leave",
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
        scene = self.state.scene
        if scene is None:
            return []
        left = [self._mode(), self._session(scene), *self._tabs(scene), *self._minimized(scene)]
        left += self._reading()
        right = self._right(scene)
        while len(left + right) > 1 and sum(item.width for item in left + right) > self.state.cols:
            least = min(reversed(left + right), key=lambda item: item.importance)
            (left if least in left else right).remove(least)
        placed, x = [], 0
        for item in left + right:
            if right and item is right[0]:
                x = max(x, self.state.cols - sum(item.width for item in right))
            placed.append((x, item))
            x += item.width
        return placed

    def _mode(self) -> Item:
        state, colors = self.state, self.state.look.colors
        switch = "enter_terminal_mode" if state.mode is Table.WINDOW else "enter_window_mode"
        if state.read_only:
            name, color = "VIEWER", colors.warning
        elif state.menu:
            name, color = "LEADER", colors.warning
        elif state.mode is Table.WINDOW:
            name, color = "WINDOW", colors.border_window_mode
        elif reading := state.focused_status.reading:
            name, color = reading.name, colors.warning
        else:
            name, color = "TERMINAL", colors.accent
        return Item(self._pill(name.center(8), color), 9, ACTIONS[switch])

    def _session(self, scene: Scene) -> Item:
        look = self.state.look
        name = shorten(scene.display_name or scene.session, 24, look.glyphs.ellipsis)
        colored = self.state.appearance.session_colors
        color = look.session_color(scene.session, scene.accent) if colored else None
        segment = Segment(f" {name} ", look.on_surface(color, bold=True))
        return Item([segment], 7, ACTIONS["session_switcher"])

    def _tabs(self, scene: Scene) -> list[Item]:
        look, appearance = self.state.look, self.state.appearance
        tabs = []
        for workspace in scene.workspaces:
            current = workspace.number == scene.workspace
            if not (current or appearance.dock_workspace_tabs):
                continue
            name = appearance.dock_workspace_tab_format.format(
                name=workspace.name or workspace.number, index=workspace.number
            )
            text = shorten(name, _NAME_WIDTH, look.glyphs.ellipsis)
            if current:
                segments = self._pill(text, look.colors.muted)
            else:
                segments = self._marked(text, workspace)
            action = ACTIONS[f"switch_workspace_{workspace.number}"]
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

    def _right(self, scene: Scene) -> list[Item]:
        state, look = self.state, self.state.look
        muted = look.on_surface(look.colors.muted)
        items = []
        if state.remark:
            room = max(state.cols - 30, state.cols // 2)
            text = f" {shorten(state.remark, room, look.glyphs.ellipsis)} "
            color = look.colors.error if state.remark_is_failure else look.colors.success
            items.append(Item([Segment(text, look.on_surface(color))], 8))
        if scene.tape:
            text, action = _TAPE_PILLS[scene.tape]
            color = look.colors.error if scene.tape == "recording" else look.colors.warning
            items.append(Item(self._pill(text, color), 8, ACTIONS[action]))
        if cropped := crop_label(state):
            items.append(Item(self._pill(cropped, look.colors.warning), 8))
        if scene.zoomed:
            items.append(Item(self._pill("ZOOM", look.colors.success), 6, ACTIONS["toggle_zoom"]))
        if any(window.broadcast for window in scene.windows):
            pill = self._pill("BROADCAST", look.colors.warning)
            items.append(Item(pill, 6, ACTIONS["toggle_broadcast_all"]))
        items.append(
            Item([Segment(f" {_layout_name(scene)} ", muted)], 1, ACTIONS["toggle_tiling"])
        )
        items += [
            Item([Segment(f" {reading} ", look.on_surface())], 2) for reading in state.readings
        ]
        if state.read_only:
            return [*items, Item(self._hint("q", "leave"), 3)]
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


def _layout_name(scene: Scene) -> str:
    """With the number of windows that have scrolled out of sight."""
    name = scene.layout if scene.tiling else "floating"
    unseen = sum(not window.minimized for window in scene.windows) - len(scene.placements)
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
