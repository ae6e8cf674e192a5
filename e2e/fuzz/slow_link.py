"""A link to the world's own daemon that both ends take for remote, and that is slow.

What the frontend sends waits in a timer, where no process looks busy. So it holds a lock meanwhile.
"""

import asyncio
import fcntl
import os
from collections import deque
from pathlib import Path

from tuios_py.protocol.attach import Attach, Bridge
from tuios_py.ui.link.link import Dial, Link, Reader, Writer

from .claims import SLOW_LOCK, SLOW_VARIABLE

# Twice what the predictor takes for slow.
_DELAY_SECONDS = 0.06


class _LateWriter:
    def __init__(self, writer: Writer, lock: Path) -> None:
        self._writer, self._lock = writer, lock.open("a")
        self._waiting: deque[bytes] = deque()

    def write(self, data: bytes, /) -> None:
        fcntl.flock(self._lock, fcntl.LOCK_EX)
        self._waiting.append(data)
        asyncio.get_running_loop().call_later(_DELAY_SECONDS, self._pass_on)

    def close(self) -> None:
        self._waiting.clear()
        self._lock.close()
        self._writer.close()

    def _pass_on(self) -> None:
        if self._waiting:
            self._writer.write(self._waiting.popleft())
            if not self._waiting:
                fcntl.flock(self._lock, fcntl.LOCK_UN)


def slow_down_if_asked(root: Path) -> None:
    make = Link.__init__

    def make_slow(link: Link, dial: Dial, request: Attach, remote_host: str = "") -> None:
        async def dial_as_a_bridge() -> tuple[Reader, Writer]:
            reader, writer = await dial()
            bridge = Bridge(origin=request.origin)
            writer.write(bridge.to_line())
            # A daemon that has hung up is noticed by the handshake, which dials again.
            if reply := await reader.readline():
                bridge.read_reply(reply)
            return reader, _LateWriter(writer, root / SLOW_LOCK)

        if os.environ.get(SLOW_VARIABLE):
            make(link, dial_as_a_bridge, request, "far.invalid")
        else:
            make(link, dial, request, remote_host)

    Link.__init__ = make_slow  # type: ignore[assignment, method-assign]
