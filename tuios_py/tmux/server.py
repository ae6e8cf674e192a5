"""The daemon, in the place of tmux's server."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from tuios_py.commands.verb import R, Trait, Verb
from tuios_py.commands.verbs.overview import DescribeSessions, SetMetadata
from tuios_py.protocol.client import PATIENCE, DaemonSocket, HungUp
from tuios_py.protocol.launch import connect
from tuios_py.tmux.model import PANE_BASE_INDEX, Pane, Session, State, Window

if TYPE_CHECKING:
    from tuios_py.commands.verbs.clients import ClientRow

# What holds options. None is the server.
Holder = Session | Window | Pane | None


class Server:
    """What it has learnt is kept until a command changes something."""

    def __init__(self, daemon: DaemonSocket) -> None:
        self._daemon = daemon

    @cached_property
    def state(self) -> State:
        return State(self.do(DescribeSessions(option=[PANE_BASE_INDEX])))

    @cached_property
    def fresh_state(self) -> State:
        """With the programs and folders of this very moment."""
        return State(self.do(DescribeSessions(fresh=True)))

    @cached_property
    def clients(self) -> list["ClientRow"]:
        from tuios_py.commands.verbs.clients import ListClients

        return self.do(ListClients()).clients

    def do(self, verb: Verb[R]) -> R:
        if Trait.QUERY not in verb.traits:
            self.forget()
        silence = verb.seconds_to_wait()
        while True:
            try:
                return self._daemon.call(verb, None if silence is None else silence + PATIENCE)
            except HungUp:
                if not verb.resume(0):
                    raise
                self.close()
                self._daemon = connect()

    def forget(self) -> None:
        for name in ("state", "fresh_state", "clients"):
            vars(self).pop(name, None)

    def keep(self, holder: Holder, key: str, value: str | None) -> None:
        where: dict[str, Any] = {"on": "daemon"}
        match holder:
            case Session():
                where = {"on": "session", "session": holder.name}
            case Window():
                where = {"on": "workspace", **holder.active.address}
            case Pane():
                where = {"on": "window", **holder.address}
        self.do(SetMetadata(key=key, value=value, **where))

    def close(self) -> None:
        self._daemon.connection.close()
