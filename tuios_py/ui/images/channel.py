"""Writing pictures to the host without keeping text waiting."""

import asyncio
from collections.abc import Callable, Coroutine, Iterator
from itertools import islice

from tuios_py.images.flow import SendWindow
from tuios_py.timers import Timer
from tuios_py.ui.host.terminal import Host

# After a key, nothing is written until its pane has changed, or for this long.
_ECHO_SECONDS = 0.01
# How long a host that keeps up is written to before keys get their turn.
_TURN_SECONDS = 0.0002
# Only a link this fast gets two commands in a write, and no query after each.
_WIDE_WINDOW = 128 << 10
# By then the host's answers count as lost.
_PATIENCE = 10.0


class Channel:
    def __init__(self, host: Host) -> None:
        self.window = SendWindow()
        self._host = host
        self._loop = asyncio.get_running_loop()
        self._changed = asyncio.Event()
        self._awaiting_echo = Timer()
        self._commands: Iterator[bytes] | None = None
        self._unasked = 0
        host.on_idle = self._pour

    async def room(self) -> None:
        await asyncio.sleep(0)  # keys and frames that have come go first
        while not self._has_room:
            await self._change()

    async def pour(self, commands: Iterator[bytes]) -> None:
        """Takes each only when the host has room for it, so that text can go between any two."""
        self._commands = commands
        while self._commands:
            if self._has_room:
                self._pour()
                await asyncio.sleep(0)
            else:
                await self._change()

    def stop_pouring(self) -> None:
        self._commands = None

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
        if not self._awaiting_echo.is_set:
            self._awaiting_echo.start(_ECHO_SECONDS, self.echo_shown)

    def echo_shown(self) -> None:
        self._awaiting_echo.cancel()
        self.wake()

    def wake(self) -> None:
        self._changed.set()

    @property
    def _has_room(self) -> bool:
        return not (self._host.is_writing or self._awaiting_echo.is_set) and self.window.has_room

    async def _change(self) -> None:
        self._changed.clear()
        try:
            async with asyncio.timeout(_PATIENCE):
                await self._changed.wait()
        except TimeoutError:
            self.window = SendWindow()

    def _pour(self) -> None:
        size = self.window.size
        count, part = (2, size // 4) if size >= _WIDE_WINDOW else (1, 0)
        deadline = self._loop.time() + _TURN_SECONDS
        while self._commands and self._has_room and self._loop.time() < deadline:
            if not (data := b"".join(islice(self._commands, count))):
                self._commands = None
            if not data or self._unasked + len(data) >= part:
                earlier, self._unasked = self._unasked, 0
                if data or earlier:
                    self.write(data, earlier)
                break
            self._unasked += len(data)
            self._host.write_picture(data, None)
        if not (self._commands and self._host.is_writing):
            self.wake()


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
