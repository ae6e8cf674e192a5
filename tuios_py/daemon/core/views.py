"""A session's clients: what each of them shows, and whose size each workspace and pane has."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from tuios_py.commands.verbs.sessions import Origin
from tuios_py.protocol.attach import LARGEST_SIDE, Viewport
from tuios_py.protocol.frames import DaemonMessage, Goodbye
from tuios_py.protocol.messages import HostColors
from tuios_py.wm import Borders, Desk, Layer, Placement, Rect, Session, Workspace
from tuios_py.wm.view import View

# A client with fewer columns shows one window at a time.
NARROW_COLUMNS = 60
# A smaller terminal crops the desk instead. Rewrapping to a column or two would push most of
# the history over its limit, for good.
_SMALLEST_DESK = (20, 4)


class SessionClient(Protocol):
    """All that the core knows of an attached client."""

    origin: Origin
    viewport: Viewport
    colors: HostColors | None
    has_focus: bool
    read_only: bool
    follows: bool
    holds_size: bool
    used_at: float
    typed_into: str
    """The window that it typed into last, unless another client has been used since."""
    view: View | None
    """None while its view is in place in the model, and for a follower."""

    def send(self, message: DaemonMessage) -> None: ...
    def offer(self, message: DaemonMessage) -> None: ...
    def dismiss(self, goodbye: Goodbye) -> None: ...
    def scene_changed(self) -> None: ...
    def pane_changed(self, window: str) -> None: ...
    def keeping_place(self, window: str) -> AbstractContextManager[None]: ...


class Arrangement(NamedTuple):
    workspace: Workspace
    desk: Desk
    placements: list[Placement]
    """Back to front, without the columns that have scrolled off the desk."""


class Views:
    """The model holds the view of one client, so commands need not know that there are others."""

    def __init__(self, model: Callable[[], Session]) -> None:
        self.clients: list[SessionClient] = []  # the one used last comes last
        self.viewers: list[SessionClient] = []  # they get frames, and count for nothing else
        self.in_place: SessionClient | None = None
        self._model = model
        # `clients`, but one that has a mouse button down keeps its earlier place until the release.
        self._sizing: list[SessionClient] = []
        self._sized_by: dict[int, SessionClient] = {}
        self._narrowed: list[str] = []  # the panes that have a narrow client's size

    @property
    def everyone(self) -> list[SessionClient]:
        return self.clients + self.viewers

    @property
    def active(self) -> SessionClient | None:
        return self.clients[-1] if self.clients else None

    @property
    def host(self) -> SessionClient | None:
        """The one used last, but no phone that only looks. Panes get its colours and cell size."""
        hosts = (c for c in reversed(self.clients) if c.typed_into or not c.viewport.is_phone)
        return next(hosts, self.active)

    @property
    def leader(self) -> SessionClient | None:
        """The one that followers and viewers mirror."""
        return next((each for each in reversed(self.clients) if not each.follows), None)

    def add(self, client: SessionClient) -> None:
        """It starts out with the view of the client used last, unless it brings its own."""
        if not (client.follows or client.view):
            view = View.of(self._model())
            client.view = view.without_popups() if self.leader else view
        self.clients.insert(0, client)
        self.clients.sort(key=lambda each: each.used_at)

    def put_in_place(self, client: SessionClient) -> bool:
        """Says whether that was another view. A follower has none of its own."""
        if client.follows or client is self.in_place:
            return False
        model, other, view = self._model(), self.in_place, client.view
        if other:
            other.view = View.of(model)
        if view:
            view.put_in_place(model)
        self.in_place, client.view = client, None
        return True

    def remove(self, client: SessionClient) -> None:
        self.clients.remove(client)
        self._sized_by = {n: each for n, each in self._sized_by.items() if each is not client}
        if client is self.in_place:
            self.in_place = None
            if self.leader:
                self.put_in_place(self.leader)

    def workspace_of(self, client: SessionClient | None) -> Workspace:
        model, view = self._model(), self._view_of(client)
        return view.workspace(model) if view else model.workspace

    def front_of(self, client: SessionClient, number: int) -> str | None:
        """The window that the client would find in front on a workspace."""
        workspace, view = self._model().workspace_at(number), self._view_of(client)
        known = view.focus[number].order if view and number in view.focus else ()
        return next((each for each in reversed(known) if each in workspace.shown), workspace.front)

    def arrangement_for(self, client: SessionClient | None) -> Arrangement:
        workspace = self.workspace_of(client)
        if not (client and is_narrow(client.viewport)):
            return self._shared(workspace)
        desk = desk_for(client.viewport)
        # The first row is the strip that switches between the windows.
        top = 1 if len(workspace.shown) > 1 else 0
        frame = Rect(0, top, desk.width, desk.height - top)
        placements = [desk.place(id, frame) for id in workspace.shown[-1:]]
        placements += [desk.place(id, desk.area, Layer.POPUP) for id in workspace.raised[-1:]]
        return Arrangement(workspace, desk, placements)

    def size_workspaces(self) -> None:
        """Of the clients that show a workspace, the one used last sets its size, unless narrow."""
        model = self._model()
        is_held = self.active is not None and self.active.holds_size
        if not is_held or set(self._sizing) != set(self.clients):
            self._sizing = [*self.clients]
        for client in self._wide():
            view = self._view_of(client)
            self._sized_by[view.current if view else model.current] = client
        self._sized_by = {n: c for n, c in self._sized_by.items() if not is_narrow(c.viewport)}
        desks = {number: desk_for(each.viewport) for number, each in self._sized_by.items()}
        model.desks = {number: desk for number, desk in desks.items() if desk != model.desk}

    def size_panes(self) -> dict[str, Rect]:
        """The size that each pane on show should have. The client used last wins a dispute."""
        model, wide = self._model(), self._wide()
        placements: list[Placement] = []
        # With only narrow clients, nobody would see the pane at the size of its tile.
        if wide or not self.clients:
            placements += [model.placement_of(id) for id in self._narrowed if id in model.windows]
        for workspace in map(self.workspace_of, wide) if self.clients else [model.workspace]:
            placements += workspace.placements(model.desk_of(workspace.number))
        self._narrowed = []
        if self._sizing and is_narrow(self._sizing[-1].viewport):
            narrow = self._sized_by_narrow(self._sizing[-1])
            placements += narrow
            self._narrowed = [each.window for each in narrow]
        return {each.window: each.content for each in placements}

    def _sized_by_narrow(self, client: SessionClient) -> list[Placement]:
        """A phone takes a pane from a wide client only by typing into it."""
        wide = self._wide() if client.viewport.is_phone else []
        spared = {p.window for each in wide for p in self.arrangement_for(each).placements}
        spared.discard(client.typed_into)
        return [p for p in self.arrangement_for(client).placements if p.window not in spared]

    def _wide(self) -> list[SessionClient]:
        return [each for each in self._sizing if not is_narrow(each.viewport)]

    def _view_of(self, client: SessionClient | None) -> View | None:
        """None stands for the view that is in place."""
        owner = self.leader if client and client.follows else client
        return owner.view if owner else None

    def _shared(self, workspace: Workspace) -> Arrangement:
        desk = self._model().desk_of(workspace.number)
        placements = workspace.placements(desk)
        in_sight = [p for p in placements if p.frame.right > 0 and p.frame.x < desk.width]
        return Arrangement(workspace, desk, in_sight)


def is_narrow(viewport: Viewport) -> bool:
    return viewport.cols < NARROW_COLUMNS or viewport.is_phone


def desk_for(viewport: Viewport) -> Desk:
    least_width, least_height = _SMALLEST_DESK
    width = min(max(viewport.cols - viewport.sidebar_cols, least_width), LARGEST_SIDE)
    height = min(max(viewport.rows - viewport.dock_rows, least_height), LARGEST_SIDE)
    return Desk(width, height, Borders(viewport.borders), viewport.zoom_max_width)
