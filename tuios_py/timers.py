"""A call that is due later, unless it is put off or cancelled first."""

import asyncio
from collections.abc import Callable


class Timer:
    _handle: asyncio.TimerHandle | None = None

    @property
    def is_set(self) -> bool:
        """No longer once its call has begun."""
        return self._handle is not None

    def start(self, seconds: float, callback: Callable[..., object], *arguments: object) -> None:
        """In place of any call that is still due."""
        self.cancel()
        self._handle = asyncio.get_running_loop().call_later(
            seconds, self._call, callback, arguments
        )

    def cancel(self) -> None:
        if self._handle:
            self._handle.cancel()
            self._handle = None

    def _call(self, callback: Callable[..., object], arguments: tuple[object, ...]) -> None:
        self._handle = None
        callback(*arguments)
