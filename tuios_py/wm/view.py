"""One person's view of a session: their workspace, and their focus and zoom in each workspace.

A `Session` holds one view in place, and every method acts on that. Other views are kept beside it.
"""

from msgspec import Struct
from msgspec.structs import replace

from tuios_py.wm.geometry import Desk, Direction
from tuios_py.wm.layouts.base import Stage
from tuios_py.wm.layouts.scrolling import Viewport
from tuios_py.wm.session import Session
from tuios_py.wm.workspace import Workspace


class Focus(Struct, frozen=True):
    order: tuple[str, ...]
    """The windows from back to front, so the last has the focus."""
    zoomed: bool
    preselection: Direction | None
    scrolled: Viewport
    """How far the scrolling layout is panned."""
    raised: tuple[str, ...] = ()


_UNSEEN = Focus((), False, None, Viewport())


class View(Struct):
    current: int
    focus: dict[int, Focus]
    visited: list[int] = []

    @classmethod
    def of(cls, session: Session) -> "View":
        """The view that is in place."""
        focus = {each.number: _focus(each) for each in session.workspaces if each.focus}
        return cls(session.current, focus, [*session.visited])

    def without_popups(self) -> "View":
        focus = {number: replace(each, raised=()) for number, each in self.focus.items()}
        return replace(self, focus=focus)

    def workspace(self, session: Session) -> Workspace:
        """A copy of its current workspace, as this view has it. Only for looking at."""
        shared = session.workspace_at(self.current)
        seen = replace(shared, scrolling=replace(shared.scrolling))
        self._apply(seen, session.desk_of(self.current))
        # Noted, so that the focus does not jump back when a window that left it returns.
        self.focus[self.current] = _focus(seen)
        return seen

    def put_in_place(self, session: Session) -> None:
        session.current, session.visited = self.current, [*self.visited]
        for workspace in session.workspaces:
            self._apply(workspace, session.desk_of(workspace.number))

    def _apply(self, workspace: Workspace, desk: Desk) -> None:
        """Windows that are new to this view go behind those that it knows."""
        focus = self.focus.get(workspace.number, _UNSEEN)
        depths = {window: depth for depth, window in enumerate(focus.order)}
        workspace.shown = sorted(workspace.shown, key=lambda window: depths.get(window, -1))
        is_kept = bool(focus.order) and workspace.front == focus.order[-1]
        workspace.raised = [each for each in focus.raised if each in workspace.floating.floats]
        workspace.zoomed = is_kept and focus.zoomed
        workspace.preselection = focus.preselection if is_kept and workspace.tiling else None
        workspace.scrolling.viewport = focus.scrolled
        if not is_kept:
            workspace.scrolling.follow(Stage(desk, workspace.tiles))


def _focus(space: Workspace) -> Focus:
    scrolled = space.scrolling.viewport
    return Focus(
        tuple(space.shown), space.zoomed, space.preselection, scrolled, tuple(space.raised)
    )
