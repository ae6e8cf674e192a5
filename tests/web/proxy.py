"""A proxy on loopback that only ends TLS."""

import asyncio
import threading
from contextlib import closing, suppress

from tuios_py.web.certificates import self_signed


class Proxy:
    target = 0

    def __init__(self, folder):
        self._tls = self_signed(folder, ["localhost"], 1).context()
        self._is_listening = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()), daemon=True)

    def __enter__(self):
        self._thread.start()
        self._is_listening.wait()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()

    async def _serve(self):
        self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
        with closing(
            await asyncio.start_server(self._join, "127.0.0.1", ssl=self._tls, port=0)
        ) as s:
            self.port = s.sockets[0].getsockname()[1]
            self._is_listening.set()
            await self._stop.wait()

    async def _join(self, near_reader, near_writer):
        with closing(near_writer), suppress(OSError, asyncio.CancelledError):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.target)
            await asyncio.gather(_copy(near_reader, far_writer), _copy(far_reader, near_writer))


async def _copy(reader, writer):
    with closing(writer), suppress(OSError):
        while data := await reader.read(1 << 16):
            writer.write(data)
