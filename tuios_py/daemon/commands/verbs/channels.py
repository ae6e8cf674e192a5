import asyncio
from collections.abc import Awaitable

from msgspec import Struct

from tuios_py.commands.verb import Ok
from tuios_py.commands.verbs.channels import Channel
from tuios_py.daemon.commands.caller import Caller, handle
from tuios_py.daemon.commands.services import Services
from tuios_py.daemon.core.kept import Kept
from tuios_py.errors import TuiosError

_MOST_NAMES = 10_000


class _Note(Struct):
    signalled: set[str] = set()
    locked: set[str] = set()


class Channels:
    """Signals and locks outlast the daemon. Those who wait ask its successor again."""

    def __init__(self, daemon: Services) -> None:
        self._kept = Kept(daemon.sessions.shared.keeper_client, "channels", _Note)
        self._waiting: dict[tuple[str, str], dict[asyncio.Future[None], Caller]] = {}

    def wait(self, name: str, caller: Caller) -> Ok | Awaitable[Ok]:
        if name not in self._kept.value.signalled:
            return self._queue("wait", name, caller)
        return self._mark(self._kept.value.signalled, name, False)

    def signal(self, name: str) -> Ok:
        waiting = self._still_waiting("wait", name)
        for each in waiting:
            each.set_result(None)
        return Ok() if waiting else self._mark(self._kept.value.signalled, name, True)

    def lock(self, name: str, caller: Caller) -> Ok | Awaitable[Ok]:
        if name in self._kept.value.locked:
            return self._queue("lock", name, caller)
        return self._mark(self._kept.value.locked, name, True)

    def unlock(self, name: str) -> Ok:
        if name not in self._kept.value.locked:
            raise TuiosError(f"The channel {name!r} is not locked.")
        for first in self._still_waiting("lock", name):
            first.set_result(None)
            return Ok()
        return self._mark(self._kept.value.locked, name, False)

    def _still_waiting(self, action: str, name: str) -> list[asyncio.Future[None]]:
        queue = self._waiting.get((action, name), {})
        return [turn for turn, caller in queue.items() if not (turn.done() or caller.has_hung_up)]

    def _mark(self, names: set[str], name: str, is_in: bool) -> Ok:
        if is_in and len(names) >= _MOST_NAMES:
            raise TuiosError(f"{_MOST_NAMES} channels are in use.", "Wait on some, or unlock them.")
        (names.add if is_in else names.discard)(name)
        self._kept.save()
        return Ok()

    def _queue(self, action: str, name: str, caller: Caller) -> Awaitable[Ok]:
        turn: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        queue = self._waiting.setdefault((action, name), {})
        queue[turn] = caller

        async def waited() -> Ok:
            try:
                await turn
            finally:  # also when the caller hangs up
                del queue[turn]
                if not queue:
                    del self._waiting[action, name]
            return Ok()

        return waited()


@handle.register
def channel(verb: Channel, caller: Caller) -> Ok | Awaitable[Ok]:
    channels = caller.daemon.feature(Channels)
    match verb.action:
        case "wait":
            return channels.wait(verb.name, caller)
        case "signal":
            return channels.signal(verb.name)
        case "lock":
            return channels.lock(verb.name, caller)
        case "unlock":
            return channels.unlock(verb.name)
