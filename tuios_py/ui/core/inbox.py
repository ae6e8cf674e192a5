"""Keeps input in order around an action that has to wait for the daemon."""

import asyncio
from collections import deque
from collections.abc import Callable, Coroutine


class Inbox:
    """So that `leader x y`, typed in one go, answers the question that it causes."""

    def __init__(self) -> None:
        self._waiting: deque[Callable[[], None]] = deque()
        self._holds: set[asyncio.Task[None]] = set()

    def handle(self, handle_event: Callable[[], None]) -> None:
        if self._holds:
            self._waiting.append(handle_event)
        else:
            handle_event()

    def hold_during(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._holds.add(task)
        task.add_done_callback(self._release)

    def _release(self, task: asyncio.Task[None]) -> None:
        self._holds.remove(task)
        if task.cancelled():
            return
        task.result()
        while self._waiting and not self._holds:
            self._waiting.popleft()()
