"""Keeps a runner going for each of the user's own cells that is on show."""

from typing import TYPE_CHECKING

from tuios_py.config.dock import CUSTOM, cells_of
from tuios_py.protocol.frames import Happened, Scene
from tuios_py.ui.core.frontend import Frontend

if TYPE_CHECKING:
    from tuios_py.ui.dock.runner import Runner


class Cells:
    def __init__(self, frontend: Frontend) -> None:
        self._frontend = frontend
        self._runners: dict[str, Runner] = {}
        self._scene: Scene | None = None
        frontend.on_restyle.append(lambda: frontend.attempt(self._follow_settings))
        frontend.cell_clicked = lambda name, button: self._runners[name].click(button)

    def follow(self, scene: Scene) -> None:
        before, self._scene = self._scene, scene
        if before is None or before.session != scene.session:
            self._stop(list(self._runners))
            self._frontend.attempt(self._follow_settings)
        elif self._runners and _place(before) != _place(scene):
            for runner in self._runners.values():
                runner.follow_pane()

    def take(self, happened: Happened) -> None:
        for name, runner in self._runners.items():
            if happened.event == "refresh-dock" and happened.cell in ("", name):
                runner.refresh(reports=True)
            elif happened.event in runner.cell.events:
                runner.refresh()

    def _follow_settings(self) -> None:
        """A viewer's frontend may run as the session's owner, so it starts no command."""
        state = self._frontend.state
        is_shown = self._scene and state.dock_row is not None and not state.read_only
        listed = {name for side in cells_of(state.config) for name in side} if is_shown else set()
        wanted = {name: c for name, c in state.settings.cells.items() if CUSTOM + name in listed}
        self._stop([name for name, each in self._runners.items() if each.cell != wanted.get(name)])
        for name in wanted.keys() - self._runners.keys():
            from tuios_py.ui.dock.runner import Runner

            self._runners[name] = Runner(self._frontend, name, wanted[name])

    def _stop(self, names: list[str]) -> None:
        for name in names:
            self._runners.pop(name).stop()


def _place(scene: Scene) -> list[tuple[str, str]]:
    return [(each.id, each.cwd) for each in scene.windows + scene.popups if each.id == scene.focus]
