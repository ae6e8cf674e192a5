"""Bounds on what a stranger can make the server do."""

import asyncio
import time
from collections import deque

from aiohttp import web

FAILURES_A_MINUTE = 10
MOST_PLAIN_CONNECTIONS = 128
PLAIN_SECONDS = 30.0
_MINUTE = 60
_MOST_ADDRESSES = 4096

Handler = web.RequestHandler


class FailedLogins:
    def __init__(self) -> None:
        self._times: dict[str, deque[float]] = {}

    def seconds_to_wait(self, address: str) -> float:
        times = self._times.get(address, deque())
        return (
            max(times[0] + _MINUTE - time.monotonic(), 0) if len(times) == FAILURES_A_MINUTE else 0
        )

    def note(self, address: str) -> None:
        self._times.setdefault(address, deque(maxlen=FAILURES_A_MINUTE)).append(time.monotonic())
        if len(self._times) > _MOST_ADDRESSES:
            del self._times[next(iter(self._times))]


class PlainConnections:
    """All but logged-in WebSockets. The oldest gives way, so that none can keep others out."""

    def __init__(self) -> None:
        self._timers: dict[Handler, asyncio.TimerHandle] = {}

    def watch(self, handler: Handler) -> Handler:
        """For a new connection, and again for each of its requests."""
        self.spare(handler)
        loop = asyncio.get_running_loop()
        self._timers[handler] = loop.call_later(PLAIN_SECONDS, self._end, handler)
        if len(self._timers) > MOST_PLAIN_CONNECTIONS:
            self._end(next(iter(self._timers)))
        return handler

    def spare(self, handler: Handler) -> None:
        if timer := self._timers.pop(handler, None):
            timer.cancel()

    def _end(self, handler: Handler) -> None:
        self.spare(handler)
        if handler.transport:
            handler.transport.abort()
        handler.force_close()
