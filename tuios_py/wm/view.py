"""One person's view of a session: their workspace, and their focus and zoom in each workspace.

A `Session` holds one view in place, and every method acts on that. Other views are kept beside it.
"""

from msgspec import Struct
from msgspec.structs import replace

from tuios_py.wm.geometry import Desk
from tuios_py.wm.layouts.base import Stage
from tuios_py.wm.layouts.scrolling import Viewport
from tuios_py.wm.session import Session
from tuios_py.wm.workspace import Workspace


class Focus(Struct, frozen=True):
    window: str
    zoomed: bool
    scrolled: Viewport
    """How far the scrolling layout is panned."""


class View(Struct):
    current: int
    focus: dict[int, Focus]

    @classmethod
    def of(cls, session: Session) -> "View":
        """The view that is in place."""
        spaces = session.workspaces
        return cls(session.current, {each.number: _focus(each) for each in spaces if each.shown})

    def workspace(self, session: Session) -> Workspace:
        """A copy of its current workspace, as this view has it. Only for looking at."""
        shared = session.workspace_at(self.current)
        seen = replace(shared, scrolling=replace(shared.scrolling), preselection=None)
        self._apply(seen, session.desk_of(self.current))
        if seen.shown:  # so that, had its window closed, it now stays with the next
            self.focus[self.current] = _focus(seen)
        return seen

    def put_in_place(self, session: Session) -> None:
        session.current = self.current
        for workspace in session.workspaces:
            self._apply(workspace, session.desk_of(workspace.number))

    def _apply(self, workspace: Workspace, desk: Desk) -> None:
        focus = self.focus.get(workspace.number)
        if focus and focus.window in workspace.shown:
            if focus.window != workspace.focus:
                workspace.put_in_front(focus.window)
            workspace.zoomed, workspace.scrolling.viewport = focus.zoomed, focus.scrolled
            workspace.scrolling.follow(Stage(desk, workspace.shown))
        else:
            workspace.zoomed = False


def _focus(workspace: Workspace) -> Focus:
    return Focus(workspace.shown[-1], workspace.zoomed, workspace.scrolling.viewport)
