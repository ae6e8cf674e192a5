"""Who has called `tmux`, and what its targets, clients and options mean for that caller."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from tuios_py.commands.verb import R, Verb
from tuios_py.tmux.errors import TmuxError
from tuios_py.tmux.model import OPTION, PANE_BASE_INDEX, Pane, Session, State, Window
from tuios_py.tmux.server import Server
from tuios_py.tmux.syntax import Command
from tuios_py.tmux.targets import Finder, Kind, NotFound, Target

if TYPE_CHECKING:
    from tuios_py.commands.verbs.clients import ClientRow


class Context:
    def __init__(self, server: Server, environment: Mapping[str, str]) -> None:
        self.server, self.environment = server, environment
        self._current = ""

    @property
    def state(self) -> State:
        return self.server.state

    def do(self, verb: Verb[R]) -> R:
        return self.server.do(verb)

    # What is current

    @property
    def own_pane(self) -> Pane | None:
        """The one that the caller runs in."""
        pane = self.state.panes.get(self.environment.get("TMUX_PANE", ""))
        return pane or self.state.pane_of(self.environment.get("TUIOS_PANE_ID", ""))

    @property
    def current(self) -> Pane:
        """Where the chain last went, else the active pane of the caller's or the latest session."""
        if pane := self.state.still_at(self._current):
            return pane
        if own := self.own_pane:
            return own.session.active.active
        if not self.state.sessions:
            raise TmuxError("no current target")
        return max(self.state.sessions, key=lambda each: each.state.last_used).active.active

    def make_current(self, pane: Pane) -> None:
        self._current = self.now(pane).place

    def now(self, pane: Pane) -> Pane:
        """A pane as it is after the changes since it was found."""
        if found := self.state.panes.get(pane.id):
            return found
        raise TmuxError(f"can't find pane: {pane.id}")

    # Targets

    def find(self, command: Command, kind: Kind, flag: str = "t") -> Target:
        return self._finder(self.current).find(command.get(flag), kind)

    def _finder(self, current: Pane) -> Finder:
        return Finder(self.state, current, self.first_pane_index, self._session_on)

    def pane(self, command: Command) -> Pane:
        return self.find(command, "pane").pane

    def window(self, command: Command) -> Window:
        return self.find(command, "window").pane.window

    def session(self, command: Command) -> Session:
        return self.find(command, "session").pane.session

    def source(self, command: Command, kind: Kind) -> Pane:
        """What `-s` names, starting from the marked pane if there is one."""
        return self._finder(self.state.marked or self.current).find(command.get("s"), kind).pane

    def nearest_pane(self, command: Command) -> Pane | None:
        """For the commands that do not mind a target that is not there."""
        try:
            return self.pane(command)
        except NotFound as error:
            return error.nearest
        except TmuxError:
            return None

    def client(self, name: str | None = None) -> "ClientRow | None":
        """The one named, else the one used last: of the caller's session, if that has any."""
        clients = sorted(self.server.clients, key=lambda row: (row.last_active, row.active))
        if name is None:
            own = self.own_pane
            near = [row for row in clients if own and self.session_of(row) is own.session]
            return next((row for row in reversed(near or clients) if not row.read_only), None)
        for row in clients:
            if name.removesuffix(":") in (row.tty, row.tty.removeprefix("/dev/"), row.client_id):
                return row
        raise TmuxError(f"can't find client: {name}")

    def require_client(self, name: str | None) -> "ClientRow":
        if client := self.client(name):
            return client
        raise TmuxError("no current client")

    def session_of(self, client: "ClientRow") -> Session | None:
        sessions = self.state.sessions
        return next((s for s in sessions if client.session in (s.name, s.state.first_name)), None)

    def _session_on(self, terminal: str) -> Session | None:
        try:
            return self.session_of(self.require_client(terminal))
        except TmuxError:
            return None

    # Options

    def stored(self, name: str, pane: Pane | None) -> str | None:
        """An option as `set-option` left it, from the finest holder that has it."""
        server = self.state.metadata
        places = [(server, "server"), (server, "window"), (server, "session")]
        if pane:
            places[1:1] = [(pane.metadata, "pane"), (pane.window.metadata, "window")]
            places[4:4] = [(pane.session.metadata, "session")]
        values = (metadata.get(f"{OPTION}{scope}.{name}") for metadata, scope in places)
        return next((value for value in values if value is not None), None)

    def first_pane_index(self, window: Window) -> int:
        stored = self.stored("pane-base-index", window.active)
        return int(stored or window.session.state.options[PANE_BASE_INDEX])
