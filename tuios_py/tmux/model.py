"""Our sessions as tmux would have them: sessions of windows of panes, each with an active one."""

from functools import cached_property
from typing import TYPE_CHECKING, TypedDict

from tuios_py.commands.verbs.overview import (
    Area,
    SessionState,
    SessionStates,
    WindowState,
    WorkspaceState,
)

if TYPE_CHECKING:
    from tuios_py.tmux.layouts import Cell

VERSION = "3.6"
FIRST_INDEX, LAST_INDEX = 1, 99
PANE_BASE_INDEX = "tmux.pane_base_index"
# Keys of the metadata that stands in for what only tmux has.
OPTION = "tmux.option."
MADE_HERE = "tmux.made"
MARKED = "tmux.marked"
HIDDEN = "tmux.hidden."
GLOBAL_VARIABLE = "tmux.variable."


class Address(TypedDict):
    session: str
    window: str


class Pane:
    def __init__(self, window: "Window", state: WindowState) -> None:
        self.window, self.session, self.state = window, window.session, state
        self.id, self.metadata = f"%{state.serial}", state.metadata

    @property
    def address(self) -> Address:
        """The parameters by which a verb names it."""
        return {"session": self.session.name, "window": self.state.id}

    @property
    def place(self) -> str:
        return f"{self.session.id}:{self.window.id}.{self.id}"

    @property
    def is_active(self) -> bool:
        return self is self.window.active

    @property
    def area(self) -> Area:
        space = self.window.state
        is_zoomed = space.zoomed and self.is_active
        return Area(0, 0, space.width, space.height) if is_zoomed else self.state.content

    @property
    def is_due_a_resize(self) -> bool:
        return self.state.size != (self.area.width, self.area.height)

    @property
    def is_dead(self) -> bool:
        return "exited" in self.state.modes


class Window:
    def __init__(self, session: "Session", state: WorkspaceState) -> None:
        self.session, self.state = session, state
        self.id, self.index, self.metadata = f"@{state.serial}", state.number, state.metadata
        self.panes = [Pane(self, each) for each in state.windows]
        by_id = {pane.state.id: pane for pane in self.panes}
        self.recent = [by_id[id] for id in state.recent if id in by_id]
        self.active = (self.recent or self.panes)[0]
        self.last = self.recent[1] if len(self.recent) > 1 else None

    @property
    def name(self) -> str:
        return self.state.name or self.active.state.program

    @property
    def tiled(self) -> list[Pane]:
        return [pane for pane in self.panes if pane.state.tile]

    @cached_property
    def layout(self) -> "Cell | None":
        from tuios_py.tmux.layouts import Cell, tree_of

        states = (pane.state for pane in self.panes)
        return tree_of([Cell(each.tile, pane=each.serial) for each in states if each.tile])


class Session:
    def __init__(self, state: SessionState) -> None:
        self.state, self.name = state, state.name
        self.id, self.metadata = f"${state.serial}", state.metadata
        self.windows = [Window(self, each) for each in state.workspaces]
        self.by_index = {window.index: window for window in self.windows}
        recent = [self.by_index[number] for number in state.recent if number in self.by_index]
        # From an empty workspace, tmux would have gone to the last window or the one before.
        before = [window for window in self.windows if window.index < state.recent[0]]
        self.active = recent[0] if recent else (before or self.windows)[-1]
        self.last = recent[1] if len(recent) > 1 else None

    @property
    def panes(self) -> list[Pane]:
        return [pane for window in self.windows for pane in window.panes]


class State:
    def __init__(self, overview: SessionStates) -> None:
        self.pid, self.metadata = overview.pid, overview.metadata
        sessions = (Session(each) for each in overview.sessions if each.workspaces)
        self.sessions = sorted(sessions, key=lambda session: session.name)
        self.windows = {each.id: each for session in self.sessions for each in session.windows}
        self.panes = {each.id: each for window in self.windows.values() for each in window.panes}

    @property
    def marked(self) -> Pane | None:
        return self.still_at(self.metadata.get(MARKED, ""))

    def still_at(self, place: str) -> Pane | None:
        """The pane whose `place` that was, unless it has gone or moved."""
        pane = self.panes.get(place.rpartition(".")[2])
        return pane if pane and pane.place == place else None

    def pane_of(self, window_id: str) -> Pane | None:
        """By the id that we give it."""
        return next((pane for pane in self.panes.values() if pane.state.id == window_id), None)
