"""The sessions and what waits in them, kept current for as long as a page is open."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from msgspec import Struct

from tuios_py.commands.events import EventType
from tuios_py.commands.verbs.sessions import ListSessions, SessionRow
from tuios_py.errors import TuiosError
from tuios_py.protocol.page import Message
from tuios_py.web import daemon

_UNSEEN = {
    EventType.OUTPUT, EventType.BELL, EventType.MODE_CHANGED, EventType.COMMAND_END,
    EventType.WINDOW_RESIZED, EventType.LAYOUT_CHANGED,
}  # fmt: skip
_PAUSE_SECONDS = 0.25
_REDIAL_SECONDS = 1
_MOST_TITLES = 6


class Session(Struct, frozen=True):
    name: str
    first_name: str
    window_count: int
    titles: list[str]
    states: dict[str, int]  # how many windows have each agent state
    is_attached: bool


class Sessions(Message, frozen=True):
    sessions: list[Session]

    def only(self, name: str) -> "Sessions":
        return Sessions([each for each in self.sessions if name in (each.name, each.first_name)])


Listener = Callable[[Sessions], None]


class Overview:
    def __init__(self) -> None:
        self._listeners: list[Listener] = []
        self._latest: Sessions | None = None
        self._following: asyncio.Task[None] | None = None

    @contextmanager
    def telling(self, listener: Listener) -> Iterator[None]:
        self._listeners.append(listener)
        self._following = self._following or asyncio.create_task(self._follow())
        if self._latest:
            listener(self._latest)
        try:
            yield
        finally:
            self._listeners.remove(listener)
            if not self._listeners:
                self._following.cancel()
                self._following = self._latest = None

    async def _follow(self) -> None:
        while True:
            with suppress(TuiosError, OSError):
                async for _ in daemon.changes(set(EventType) - _UNSEEN):
                    self._tell(list(map(_describe, (await daemon.call(ListSessions())).sessions)))
                    await asyncio.sleep(_PAUSE_SECONDS)
            self._tell([])
            await asyncio.sleep(_REDIAL_SECONDS)

    def _tell(self, sessions: list[Session]) -> None:
        if (latest := Sessions(sessions)) != self._latest:
            self._latest = latest
            for listener in self._listeners:
                listener(latest)


def _describe(row: SessionRow) -> Session:
    titles = [window.title for window in row.windows[:_MOST_TITLES]]
    states = Counter(window.agent_state for window in row.windows if window.agent_state != "none")
    return Session(row.label, row.name, row.window_count, titles, dict(states), row.attached)
