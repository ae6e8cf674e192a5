"""When to look at what runs in a window that has printed, since nothing announces a new process."""

import asyncio
from collections.abc import Callable

_SOONEST_SECONDS = 0.15
# With many busy windows each waits longer, so that looking takes a bounded share of the time.
_SECONDS_A_WINDOW = 0.02


class Looks:
    def __init__(self) -> None:
        self._due: dict[Callable[[], None], asyncio.TimerHandle] = {}

    def is_due(self, look: Callable[[], None]) -> bool:
        return look in self._due

    def schedule(self, look: Callable[[], None], is_urgent: bool) -> None:
        loop = asyncio.get_running_loop()
        delay = max(_SOONEST_SECONDS, 0 if is_urgent else len(self._due) * _SECONDS_A_WINDOW)
        if (timer := self._due.get(look)) and not (
            is_urgent and timer.when() > loop.time() + delay
        ):
            return
        self.cancel(look)
        self._due[look] = loop.call_later(delay, look)

    def cancel(self, look: Callable[[], None]) -> None:
        """A look calls this as it begins."""
        if timer := self._due.pop(look, None):
            timer.cancel()
