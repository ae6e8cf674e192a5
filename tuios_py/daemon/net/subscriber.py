"""The writing side of a connection that speaks JSON lines: replies, and events if it asked."""

import asyncio
from collections import deque
from collections.abc import Iterable
from contextlib import ExitStack

import msgspec

from tuios_py.commands.events import Event, EventType, Gap
from tuios_py.daemon.core.events import Events


class Subscriber:
    """While the peer does not read, events wait in a queue that forgets its oldest."""

    def __init__(self, transport: asyncio.WriteTransport) -> None:
        self._transport = transport
        self.writable = asyncio.Event()
        self.writable.set()
        self._subscription: ExitStack | None = None
        self._queue: deque[Event] = deque()
        self._dropped = 0

    @property
    def is_subscribed(self) -> bool:
        return self._subscription is not None

    @property
    def is_closed(self) -> bool:
        return self._transport.is_closing()

    def write(self, line: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.write(line)

    def subscribe(
        self, events: Events, types: Iterable[EventType], session: str, window: str, queue: int
    ) -> None:
        def take(event: Event) -> None:
            if event.window == window if window else session in ("", event.session):
                self._dropped += len(self._queue) == queue
                self._queue.append(event)
                self._flush()

        self._queue, self._dropped = deque(maxlen=queue), 0
        self._subscription = events.listen(types, take)

    def unsubscribe(self) -> None:
        if self._subscription:
            self._subscription.close()
        self._subscription = None
        self._queue.clear()

    def pause(self) -> None:
        self.writable.clear()

    def resume(self) -> None:
        self.writable.set()
        self._flush()

    def _flush(self) -> None:
        while self._queue and self.writable.is_set():
            if self._dropped:
                self.write(msgspec.json.encode(Gap(self._dropped)) + b"\n")
                self._dropped = 0
            self.write(msgspec.json.encode(self._queue.popleft()) + b"\n")
