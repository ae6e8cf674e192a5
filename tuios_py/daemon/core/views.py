"""A session's clients: what each of them shows, and whose size each workspace and pane has."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from tuios_py.commands.verbs.sessions import Origin
from tuios_py.protocol.attach import LARGEST_SIDE, Viewport
from tuios_py.protocol.frames import DaemonMessage, Goodbye
from tuios_py.protocol.messages import HostColors
from tuios_py.wm import Borders, Desk, Placement, Rect, Session, Workspace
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
    used_at: float
    view: View | None
    """None while it shows the view that is in place in the model."""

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
        self._sized_by: dict[int, SessionClient] = {}

    @property
    def everyone(self) -> list[SessionClient]:
        return self.clients + self.viewers

    @property
    def active(self) -> SessionClient | None:
        return self.clients[-1] if self.clients else None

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
        return view is not None

    def remove(self, client: SessionClient) -> None:
        self.clients.remove(client)
        self._sized_by = {n: each for n, each in self._sized_by.items() if each is not client}
        if client is self.in_place:
            self.in_place = None
            if leaders := [each for each in self.clients if not each.follows]:
                self.put_in_place(leaders[-1])

    def workspace_of(self, client: SessionClient | None) -> Workspace:
        model = self._model()
        return client.view.workspace(model) if client and client.view else model.workspace

    def arrangement_for(self, client: SessionClient | None) -> Arrangement:
        workspace = self.workspace_of(client)
        if not (client and is_narrow(client.viewport)):
            return self._shared(workspace)
        desk = desk_for(client.viewport)
        # The first row is the strip that switches between the windows.
        top = 1 if len(workspace.shown) > 1 else 0
        frame = Rect(0, top, desk.width, desk.height - top)
        return Arrangement(workspace, desk, [desk.place(id, frame) for id in workspace.shown[-1:]])

    def size_workspaces(self) -> None:
        """Each takes the size of the client that last used it. A narrow one has no say."""
        model = self._model()
        for client in reversed([each for each in self.clients if not is_narrow(each.viewport)]):
            number = client.view.current if client.view else model.current
            if client is self.active or number not in self._sized_by:
                self._sized_by[number] = client
        self._sized_by = {n: c for n, c in self._sized_by.items() if not is_narrow(c.viewport)}
        desks = {number: desk_for(each.viewport) for number, each in self._sized_by.items()}
        model.desks = {number: desk for number, desk in desks.items() if desk != model.desk}

    def on_show(self) -> set[str]:
        return {p.window for c in self._watching() for p in self.arrangement_for(c).placements}

    def pane_sizes(self) -> dict[str, Rect]:
        """Of those on show. Where clients disagree, the one used last wins."""
        model = self._model()
        sizes: dict[str, Rect] = {}
        for client in self._watching():
            if client and client is self.active and is_narrow(client.viewport):
                placements = self.arrangement_for(client).placements
            else:
                workspace = self.workspace_of(client)
                placements = workspace.placements(model.desk_of(workspace.number))
            sizes |= {each.window: each.content for each in placements}
        return sizes

    def _watching(self) -> list[SessionClient | None]:
        """None stands for the model's own view, which counts while no client is attached."""
        return [*self.clients] or [None]

    def _shared(self, workspace: Workspace) -> Arrangement:
        desk = self._model().desk_of(workspace.number)
        placements = workspace.placements(desk)
        in_sight = [p for p in placements if p.frame.right > 0 and p.frame.x < desk.width]
        return Arrangement(workspace, desk, in_sight)


def is_narrow(viewport: Viewport) -> bool:
    return viewport.cols < NARROW_COLUMNS


def desk_for(viewport: Viewport) -> Desk:
    least_width, least_height = _SMALLEST_DESK
    width = min(max(viewport.cols, least_width), LARGEST_SIDE)
    height = min(max(viewport.rows - viewport.dock_rows, least_height), LARGEST_SIDE)
    return Desk(width, height, Borders(viewport.borders), viewport.zoom_max_width)
