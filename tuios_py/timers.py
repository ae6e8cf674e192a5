"""A call that is due later, unless it is put off or cancelled first."""

import asyncio
from collections.abc import Callable


class Timer:
    _handle: asyncio.TimerHandle | None = None

    def start(self, seconds: float, callback: Callable[..., object], *arguments: object) -> None:
        """In place of any call that is still due."""
        self.cancel()
        self._handle = asyncio.get_running_loop().call_later(seconds, callback, *arguments)

    def cancel(self) -> None:
        if self._handle:
            self._handle.cancel()
