"""Turns each change of a session into events and hooks, whoever made it: key, mouse or verb."""

import asyncio
from typing import TYPE_CHECKING, Any, NamedTuple

from tuios_py.commands.events import EventType
from tuios_py.wm import Workspace

if TYPE_CHECKING:
    from tuios_py.daemon.core.session import LiveSession

# A drag resizes a window many times a second. Only the size at which it rests is news.
_RESTING_SECONDS = 0.1


class Seen(NamedTuple):
    label: str
    workspace: int
    minimized: bool


class Changes:
    """Compares the session with how it last saw it."""

    def __init__(self, session: "LiveSession") -> None:
        self._session = session
        self._windows: dict[str, Seen] = {}
        self._sizes: dict[str, tuple[int, int]] = {}
        self._layouts = {each.number: _layout(each) for each in session.model.workspaces}
        self._workspace = session.model.current
        self._focus = ""
        self._clients = 0
        self._resting: asyncio.TimerHandle | None = None
        self._tell(EventType.SESSION_CREATED)

    def take_as_known(self) -> None:
        """The session comes from another daemon, so nothing in it is news."""
        model = self._session.model
        self._windows = self._look()
        self._layouts = {each.number: _layout(each) for each in model.workspaces}
        self._workspace, self._focus = model.current, model.workspace.focus or ""

    def announce(self) -> None:
        self._announce_windows(self._look())
        self._announce_workspaces()
        self._announce_focus()
        self._announce_clients(len(self._session.clients))
        for id in self._windows.keys() - self._sizes.keys():
            self._sizes[id] = self._size_of(id)
        if self._resting:
            self._resting.cancel()
        self._resting = asyncio.get_running_loop().call_later(
            _RESTING_SECONDS, self._announce_sizes
        )

    def announce_end(self) -> None:
        if self._resting:
            self._resting.cancel()
        self._announce_windows({})
        self._announce_clients(0)
        self._tell(EventType.SESSION_CLOSED)

    def _look(self) -> dict[str, Seen]:
        return {
            window.id: Seen(window.label, window.model.workspace, window.model.minimized)
            for window in self._session.listed()
        }

    def _announce_windows(self, now: dict[str, Seen]) -> None:
        before, self._windows = self._windows, now
        for id in [id for id in before if id not in now]:
            self._sizes.pop(id, None)
            self._session.sessions.departures.note(self._session.name, id, before[id].label)
            self._tell(EventType.WINDOW_CLOSED, id)
            self._hook("after-close-window", id, before[id])
        for id in [id for id in now if id not in before]:
            self._tell(EventType.WINDOW_CREATED, id, title=now[id].label)
            self._hook("after-new-window", id)
        for id, new in now.items():
            old = before.get(id, new)
            if new.label != old.label:
                self._tell(EventType.WINDOW_RETITLED, id, title=new.label)
            if new.workspace != old.workspace:
                self._tell(EventType.WINDOW_MOVED, id, workspace=new.workspace)
            if new.minimized != old.minimized:
                hidden = new.minimized
                self._tell(EventType.WINDOW_MINIMIZED if hidden else EventType.WINDOW_RESTORED, id)

    def _announce_workspaces(self) -> None:
        model = self._session.model
        focus = model.workspace.focus or ""
        if model.current != self._workspace:
            previous, self._workspace = self._workspace, model.current
            self._tell(EventType.WORKSPACE_SWITCHED, workspace=model.current)
            self._hook("after-workspace-switch", focus, prev_workspace=previous)
        for each in model.workspaces:
            if (layout := _layout(each)) != self._layouts[each.number]:
                self._layouts[each.number] = layout
                self._tell(EventType.LAYOUT_CHANGED, workspace=each.number, layout=layout)
                self._hook("after-layout-change", each.focus or "", layout=layout)

    def _announce_focus(self) -> None:
        before, self._focus = self._focus, self._session.model.workspace.focus or ""
        if self._focus not in ("", before):
            self._tell(EventType.WINDOW_FOCUSED, self._focus)
            self._hook("after-focus-change", self._focus)

    def _announce_clients(self, count: int) -> None:
        before, self._clients = self._clients, count
        for _ in range(before, count):
            self._tell(EventType.CLIENT_ATTACHED)
            self._hook("after-attach", self._focus)
        for _ in range(count, before):
            self._tell(EventType.CLIENT_DETACHED)
            self._hook("after-detach", self._focus)

    def _announce_sizes(self) -> None:
        for placement in self._session.model.placements():
            id, width, height = placement.window, placement.frame.width, placement.frame.height
            if self._sizes.get(id) != (width, height):
                self._sizes[id] = (width, height)
                self._tell(EventType.WINDOW_RESIZED, id, width=width, height=height)
                self._hook("after-resize", id, width=width, height=height)

    def _size_of(self, window: str) -> tuple[int, int]:
        frame = self._session.model.placement_of(window).frame
        return frame.width, frame.height

    def _tell(self, type: EventType, window: str = "", **fields: Any) -> None:
        self._session.sessions.events.publish(type, self._session.name, window, **fields)

    def _hook(self, event: str, id: str, last_seen: Seen | None = None, **values: object) -> None:
        if seen := last_seen or self._windows.get(id):
            values |= {"window_id": id, "window_name": seen.label, "workspace": seen.workspace}
        self._session.sessions.hooks.fire(self._session, event, values)


def _layout(workspace: Workspace) -> str:
    return workspace.mode.value if workspace.tiling else "floating"
