"""What happens in the daemon, told to whoever listens: subscribers, waits and the log."""

import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from typing import Any

from tuios_py.commands.events import Event, EventType

Listener = Callable[[Event], None]


class Events:
    """A listener is called in the middle of a change, so it only takes note."""

    def __init__(self) -> None:
        self.seq = 0
        self._listeners: dict[EventType, list[Listener]] = {type: [] for type in EventType}

    def publish(self, type: EventType, session: str, window: str = "", **fields: Any) -> None:
        self.seq += 1
        if listeners := self._listeners[type]:
            event = Event(self.seq, type, time.time_ns(), session, window, window, **fields)
            for listener in list(listeners):
                listener(event)

    def listen(self, types: Iterable[EventType], listener: Listener) -> ExitStack:
        """Until what this returns is closed, as by a `with` block."""
        listening = ExitStack()
        for type in set(types):
            self._listeners[type].append(listener)
            listening.callback(self._listeners[type].remove, listener)
        return listening
