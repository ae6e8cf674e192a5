import asyncio
from collections.abc import Awaitable

from msgspec import Struct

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

    def perform(self, action: str, name: str, caller: Caller) -> Awaitable[None] | None:
        signalled, locked = self._kept.value.signalled, self._kept.value.locked
        match action:
            case "wait" if name not in signalled:
                return self._queue(action, name, caller)
            case "lock" if name in locked:
                return self._queue(action, name, caller)
            case "unlock" if name not in locked:
                raise TuiosError(f"The channel {name!r} is not locked.")
            case "signal" if waiting := self._still_waiting("wait", name):
                for each in waiting:
                    each.set_result(None)
            case "unlock" if waiting := self._still_waiting("lock", name):
                waiting[0].set_result(None)  # which now has the lock
            case "signal" | "lock":
                self._mark(signalled if action == "signal" else locked, name, True)
            case "wait" | "unlock":
                self._mark(signalled if action == "wait" else locked, name, False)
        return None

    def _still_waiting(self, action: str, name: str) -> list[asyncio.Future[None]]:
        queue = self._waiting.get((action, name), {})
        return [turn for turn, caller in queue.items() if not (turn.done() or caller.has_hung_up)]

    def _mark(self, names: set[str], name: str, is_in: bool) -> None:
        if is_in and len(names) >= _MOST_NAMES:
            raise TuiosError(f"{_MOST_NAMES} channels are in use.", "Wait on some, or unlock them.")
        (names.add if is_in else names.discard)(name)
        self._kept.save()

    def _queue(self, action: str, name: str, caller: Caller) -> Awaitable[None]:
        turn: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        queue = self._waiting.setdefault((action, name), {})
        queue[turn] = caller

        async def waited() -> None:
            try:
                await turn
            finally:  # also when the caller hangs up
                del queue[turn]
                if not queue:
                    del self._waiting[action, name]

        return waited()


@handle.register
def channel(verb: Channel, caller: Caller) -> Awaitable[None] | None:
    return caller.daemon.feature(Channels).perform(verb.action, verb.name, caller)
