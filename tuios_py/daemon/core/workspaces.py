"""What becomes of a workspace, and of the views of it, when it is emptied or renumbered."""

from typing import Protocol

from tuios_py.config.options import Config
from tuios_py.daemon.core.views import Views
from tuios_py.wm import Removed, Session, Workspace
from tuios_py.wm.view import View


class Owner(Protocol):
    model: Session
    views: Views

    @property
    def config(self) -> Config: ...
    @property
    def closing(self) -> dict[str, Removed]: ...


class Workspaces:
    def __init__(self, session: Owner) -> None:
        self._session = session
        self._occupied = session.model.occupied()

    def tidy(self, may_renumber: bool = True) -> None:
        """Called after each change."""
        model, options = self._session.model, self._session.config.appearance
        before, self._occupied = self._occupied, model.occupied()
        for number in before ^ self._occupied:
            space = model.workspace_at(number)
            if self._goes_when_empty(space) or options.renumber_workspaces:
                self._forget(space, is_closed=number in before)
            if number in before:
                space.id, space.arrangement, space.metadata = "", None, {}
        if may_renumber and options.renumber_workspaces and len(before) > len(self._occupied):
            self.renumber()
        model.drop_unused({view.current for view in self._views()})

    def renumber(self) -> None:
        for new, old in enumerate(sorted(self._session.model.occupied()), 1):
            self.trade(old, new, follow=True)

    def trade(self, a: int, b: int, follow: bool) -> None:
        """With `follow` clients keep their workspace, and without it their number."""
        model, other = self._session.model, {a: b, b: a}
        model.trade_workspaces(a, model, b)
        for removed in self._session.closing.values():
            removed.window.workspace = other.get(removed.window.workspace, removed.window.workspace)
        for view in self._views():
            if isinstance(view, View):
                view.focus = {other.get(n, n): focus for n, focus in view.focus.items()}
            if follow:
                view.current = other.get(view.current, view.current)
                view.visited = [other.get(number, number) for number in view.visited]
        if follow:
            self._occupied = {other.get(number, number) for number in self._occupied}

    def _forget(self, space: Workspace, is_closed: bool) -> None:
        """Whoever shows a closed one goes to the last that they showed, or else the one before."""
        in_use = sorted(self._occupied)
        for view in self._views():
            view.visited = [number for number in view.visited if number != space.number]
            if is_closed and view.current == space.number and in_use:
                earlier = [number for number in in_use if number < space.number] or in_use
                view.current = next((n for n in view.visited if n in in_use), earlier[-1])
                view.visited = [number for number in view.visited if number != view.current]
        if is_closed and self._goes_when_empty(space):
            space.name, space.is_temporary = "", False

    def _goes_when_empty(self, space: Workspace) -> bool:
        config = self._session.config
        # The other presets are for people who expect this of tmux, screen and zellij.
        is_asked = config.appearance.close_empty_workspaces or config.keybindings.preset != "tuios"
        return space.is_temporary or is_asked

    def _views(self) -> list[Session | View]:
        """The model stands for the view that is in place."""
        others = (client.view for client in self._session.views.everyone)
        return [self._session.model, *filter(None, others)]
