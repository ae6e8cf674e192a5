"""A pane's output on its way to a reader, who may be as slow as it likes.

The keeper holds the writing end too, so the reader does not notice a change of daemon.
"""

import asyncio
import os
from collections.abc import Callable

import msgspec

from tuios_py.panes.keeper_client import KeeperClient

KEY = "pipe/"
BACKLOG_LIMIT = 32 << 20
_CHUNK = 1 << 16


class Target(msgspec.Struct, frozen=True):
    label: str
    file: str = ""


class Pipe:
    def __init__(
        self,
        keeper_client: KeeperClient,
        window: str,
        fd: int,
        target: Target,
        report: Callable[[str], None],
    ) -> None:
        """`report` is told, as the end of a sentence about the reader, of output that is lost."""
        self.target = target
        self.is_open = True
        self._keeper_client, self._key, self._fd, self._report = (
            keeper_client,
            KEY + window,
            fd,
            report,
        )
        self._backlog = bytearray()
        self._skipped = 0
        self._loop = asyncio.get_running_loop()
        os.set_blocking(fd, False)
        keeper_client.hold(self._key, msgspec.msgpack.encode(target), fd)

    @property
    def unwritten(self) -> bytes:
        return bytes(self._backlog)

    def write(self, data: bytes) -> None:
        """Not before the next turn of the loop. Past the limit it skips, until half is read."""
        if self._skipped or len(self._backlog) + len(data) > BACKLOG_LIMIT:
            if not self._skipped:
                self._report(f"is {BACKLOG_LIMIT >> 20} MiB behind, and misses some output")
            self._skipped += len(data)
        elif data and self.is_open:
            if not self._backlog:
                self._loop.add_writer(self._fd, self._write_more)
            self._backlog += data

    def close(self) -> None:
        """The reader still gets what is waiting."""
        if self.is_open:
            self.is_open = False
            self._keeper_client.drop(self._key)
            if not self._backlog:
                os.close(self._fd)

    def _write_more(self) -> None:
        try:
            del self._backlog[: os.write(self._fd, self._backlog[:_CHUNK])]
        except BlockingIOError:
            return
        except OSError:
            was_open, self._skipped = self.is_open, 0
            self.close()
            self._backlog.clear()
            if was_open:
                self._report("has stopped reading")
        if self._skipped and len(self._backlog) < BACKLOG_LIMIT // 2:
            self._backlog += b"\r\n[tuios: %d bytes were skipped]\r\n" % self._skipped
            self._skipped = 0
        if not self._backlog:
            self._loop.remove_writer(self._fd)
            if not self.is_open:
                os.close(self._fd)
