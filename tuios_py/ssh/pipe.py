"""Reading a pipe through callbacks."""

import asyncio
from collections.abc import Callable


class Pipe(asyncio.Protocol):
    def __init__(
        self, on_data: Callable[[bytes], None], on_end: Callable[[], None] = lambda: None
    ) -> None:
        self._on_data, self._on_end = on_data, on_end

    def data_received(self, data: bytes) -> None:
        self._on_data(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._on_end()
