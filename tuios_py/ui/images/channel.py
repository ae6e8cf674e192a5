"""Writing pictures to the host without keeping text waiting."""

import asyncio
from collections.abc import Callable, Coroutine

from tuios_py.images.flow import SendWindow
from tuios_py.ui.host.terminal import Host

# After a key, nothing is written until the next frame, or for this long.
_ECHO_SECONDS = 0.01
# By then the host's answers count as lost.
_PATIENCE = 10.0


class Channel:
    def __init__(self, host: Host) -> None:
        self.window = SendWindow()
        self._host = host
        self._loop = asyncio.get_running_loop()
        self._changed = asyncio.Event()
        self._awaiting_echo: asyncio.TimerHandle | None = None

    async def room(self) -> None:
        await asyncio.sleep(0)  # keys and frames that have come go first
        while self._host.is_writing or self._awaiting_echo or not self.window.has_room:
            self._changed.clear()
            try:
                async with asyncio.timeout(_PATIENCE):
                    await self._changed.wait()
            except TimeoutError:
                self.window = SendWindow()

    def write(self, data: bytes, weight: int = 0, then: Callable[[], None] | None = None) -> None:
        """`weight` is how many more bytes it has the host read. `then` runs once the host has."""
        window = self.window

        def confirmed() -> None:
            window.confirmed()
            if then:
                then()
            self.wake()

        if self._host.write_picture(data, confirmed):
            window.sent(len(data) + weight)

    def expect_echo(self) -> None:
        if not self._awaiting_echo:
            self._awaiting_echo = self._loop.call_later(_ECHO_SECONDS, self.frame_shown)

    def frame_shown(self) -> None:
        if self._awaiting_echo:
            self._awaiting_echo.cancel()
            self._awaiting_echo = None
        self.wake()

    def wake(self) -> None:
        self._changed.set()


class Worker:
    """Runs one task at a time. Its failure is the frontend's."""

    def __init__(self, work: Callable[[], Coroutine[None, None, None]]) -> None:
        self._work = work
        self._task: asyncio.Task[None] | None = None

    def start(self) -> None:
        if not self._task or self._task.done():
            self._task = asyncio.create_task(self._work())
            self._task.add_done_callback(lambda task: task.cancelled() or task.result())

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
