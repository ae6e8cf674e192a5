"""The menus that a right click opens."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.segment import Segment
from textual.geometry import Offset

from tuios_py.commands.actions import ACTIONS, Action, for_workspace
from tuios_py.input import Key, Mouse, MouseAction
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.overlays.overlay import Dialog, Lines

FOR_WINDOW = [ACTIONS[name] for name in (
    "split_vertical", "split_horizontal", "toggle_zoom", "float_window", "minimize_window",
    "rename_window", "set_accent", "copy_mode", "paste_buffer", "toggle_broadcast",
    "close_window",
)]  # fmt: skip
_DESKTOP = ("new_window", "launcher", "toggle_tiling", "restore_all", "command_palette")
_DOCK = ("new_window", "session_switcher", "theme_picker", "open_settings", "toggle_help", "detach")
_STEPS = {"up": -1, "k": -1, "shift+tab": -1, "down": 1, "j": 1, "tab": 1}


def for_window(frontend: Frontend, mouse: Mouse, window: str) -> None:
    frontend.open(Menu(frontend, mouse, FOR_WINDOW, window))


def for_desktop(frontend: Frontend, mouse: Mouse) -> None:
    frontend.open(Menu(frontend, mouse, [ACTIONS[name] for name in _DESKTOP]))


def for_dock(frontend: Frontend, mouse: Mouse, clicked: Action | None) -> None:
    choices = [ACTIONS[name] for name in _DOCK]
    if clicked and clicked.name.startswith("switch_workspace_"):
        number = clicked.number
        families = ("switch_workspace", "move_to_workspace", "move_and_follow")
        rename = f"open-overlay rename-workspace --workspace {number}"
        choices = [for_workspace(family, number) for family in families]
        choices.append(Action("rename", f"Rename workspace {number}", rename))
    frontend.open(Menu(frontend, mouse, choices))


class Menu(Dialog):
    HOVERS = True

    def __init__(
        self, frontend: Frontend, mouse: Mouse, actions: list[Action], window: str = ""
    ) -> None:
        super().__init__(frontend, heading="")
        self._corner = Offset(mouse.x, mouse.y)
        self._actions = actions
        self._window = window
        self.chosen = 0
        self._rows = [(each.title, self.state.keys_for(each)) for each in actions]

    def position(self, width: int, height: int) -> Offset:
        x, y = self._corner
        return Offset(x, y if y + height <= self.state.rows else y - height)

    def wanted_size(self) -> tuple[int, int]:
        return max(cell_len(label + keys) for label, keys in self._rows) + 3, len(self._rows)

    def body(self, width: int, height: int) -> Lines:
        look = self.state.look
        lines = []
        for index, (label, keys) in enumerate(self._rows):
            label += " " * (width - cell_len(label + keys))
            if index == self.chosen:
                lines.append([Segment(label + keys, look.pill(look.colors.accent))])
            else:
                muted = look.on_surface(look.colors.muted)
                lines.append([Segment(label, look.on_surface()), Segment(keys, muted)])
        return lines

    def press(self, key: Key, chords: Sequence[str]) -> None:
        if step := next((_STEPS[chord] for chord in chords if chord in _STEPS), 0):
            self.chosen = (self.chosen + step) % len(self._rows)
        elif "enter" in chords:
            self._choose()
        else:
            self.cancel()

    def point_inside(self, mouse: Mouse, x: int, y: int) -> None:
        if not mouse.button.is_wheel:
            self.chosen = y
            if mouse.action is MouseAction.PRESS:
                self._choose()

    def _choose(self) -> None:
        self.close()
        self.frontend.run(self._actions[self.chosen], self._window)
