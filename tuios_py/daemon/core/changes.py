"""Turns each change of a session into events, whoever made it: key, mouse or verb."""

from typing import Any, NamedTuple, Protocol

from tuios_py.commands.events import EventType
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.timers import Timer
from tuios_py.wm import Session, Workspace

# A drag resizes a window many times a second. Only the size at which it rests is news.
_RESTING_SECONDS = 0.1


class Seen(NamedTuple):
    label: str
    workspace: int
    minimized: bool


class Observed(Protocol):
    model: Session

    def listed(self) -> list[LiveWindow]: ...
    def publish(self, type: EventType, window: str = "", **fields: Any) -> None: ...


class Changes:
    """Compares the session with how it last saw it."""

    def __init__(self, session: Observed) -> None:
        self._session = session
        self._windows: dict[str, Seen] = {}
        self._sizes: dict[str, tuple[int, int]] = {}
        self._layouts = {each.number: _layout(each) for each in session.model.workspaces}
        self._workspace = session.model.current
        self._focus = ""
        self._clients = 0
        self._resting = Timer()
        self._session.publish(EventType.SESSION_CREATED)

    def take_as_known(self) -> None:
        """The session comes from another daemon, so nothing in it is news."""
        model = self._session.model
        self._windows = self._look()
        self._layouts = {each.number: _layout(each) for each in model.workspaces}
        self.take_view_as_known()

    def hand_over(self, window: str, other: "Changes") -> None:
        """It has moved to the other's session, which is neither a close nor a new window."""
        self._sizes.pop(window, None)
        if seen := self._windows.pop(window, None):
            other._windows[window] = seen._replace(workspace=0)

    def take_view_as_known(self) -> None:
        """Another client is in use now. That it looks elsewhere is no change."""
        model = self._session.model
        self._workspace, self._focus = model.current, model.workspace.focus or ""

    def announce(self, clients: int) -> None:
        self._announce_windows(self._look())
        self._announce_workspaces()
        self._announce_focus()
        self._announce_clients(clients)
        for id in self._windows.keys() - self._sizes.keys():
            self._sizes[id] = self._size_of(id)
        self._resting.start(_RESTING_SECONDS, self._announce_sizes)

    def announce_end(self) -> None:
        self._resting.cancel()
        self._announce_windows({})
        self._announce_clients(0)
        self._session.publish(EventType.SESSION_CLOSED)

    def _look(self) -> dict[str, Seen]:
        return {
            window.id: Seen(window.label, window.model.workspace, window.model.minimized)
            for window in self._session.listed()
        }

    def _announce_windows(self, now: dict[str, Seen]) -> None:
        before, self._windows = self._windows, now
        for id in [id for id in before if id not in now]:
            self._sizes.pop(id, None)
            self._session.publish(
                EventType.WINDOW_CLOSED, id, title=before[id].label, workspace=before[id].workspace
            )
        for id in [id for id in now if id not in before]:
            self._session.publish(EventType.WINDOW_CREATED, id, title=now[id].label)
        for id, new in now.items():
            old = before.get(id, new)
            if new.label != old.label:
                self._session.publish(EventType.WINDOW_RETITLED, id, title=new.label)
            if new.workspace != old.workspace:
                self._session.publish(EventType.WINDOW_MOVED, id, workspace=new.workspace)
            if new.minimized != old.minimized:
                hidden = new.minimized
                self._session.publish(
                    EventType.WINDOW_MINIMIZED if hidden else EventType.WINDOW_RESTORED, id
                )

    def _announce_workspaces(self) -> None:
        model = self._session.model
        if model.current != self._workspace:
            previous, self._workspace = self._workspace, model.current
            self._session.publish(
                EventType.WORKSPACE_SWITCHED, workspace=model.current, prev_workspace=previous
            )
        for each in model.workspaces:
            layout = _layout(each)
            if layout != self._layouts.setdefault(each.number, layout):
                self._layouts[each.number] = layout
                self._session.publish(
                    EventType.LAYOUT_CHANGED, workspace=each.number, layout=layout
                )

    def _announce_focus(self) -> None:
        before, self._focus = self._focus, self._session.model.workspace.focus or ""
        if self._focus not in ("", before):
            self._session.publish(EventType.WINDOW_FOCUSED, self._focus)

    def _announce_clients(self, count: int) -> None:
        before, self._clients = self._clients, count
        for _ in range(before, count):
            self._session.publish(EventType.CLIENT_ATTACHED)
        for _ in range(count, before):
            self._session.publish(EventType.CLIENT_DETACHED)

    def _announce_sizes(self) -> None:
        for placement in self._session.model.placements():
            id, width, height = placement.window, placement.frame.width, placement.frame.height
            if self._sizes.get(id) != (width, height):
                self._sizes[id] = (width, height)
                self._session.publish(EventType.WINDOW_RESIZED, id, width=width, height=height)

    def _size_of(self, window: str) -> tuple[int, int]:
        frame = self._session.model.placement_of(window).frame
        return frame.width, frame.height


def _layout(workspace: Workspace) -> str:
    return workspace.mode.value if workspace.tiling else "floating"
