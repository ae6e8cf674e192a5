"""Dialling the daemon on this machine."""

import asyncio
import socket
from collections.abc import Callable
from typing import NoReturn

from tuios_py.errors import TuiosError
from tuios_py.protocol.client import DaemonSocket
from tuios_py.protocol.launch import Launch, connect
from tuios_py.ui.link.link import Reader, Writer


class _Halves:
    """Reading and writing, each on a transport of its own.

    A failed write ends its transport. Were that the reader's too, a key that crossed the daemon's
    goodbye would leave it unread, and a detached client would attach again.
    """

    def __init__(self, reading: asyncio.StreamWriter, writing: asyncio.Transport) -> None:
        self._reading, self._writing = reading, writing

    def write(self, data: bytes, /) -> None:
        if not self._writing.is_closing():
            self._writing.write(data)

    def close(self) -> None:
        self._reading.close()
        self._writing.close()


async def _open(connection: socket.socket) -> tuple[Reader, Writer]:
    loop = asyncio.get_running_loop()
    writing, _ = await loop.create_unix_connection(asyncio.Protocol, sock=connection.dup())
    writing.pause_reading()
    reader, reading = await asyncio.open_unix_connection(sock=connection)
    return reader, _Halves(reading, writing)


async def dial_running(connect: Callable[[], DaemonSocket] = connect) -> tuple[Reader, Writer]:
    """For a viewer, who may not start a daemon."""
    client = await asyncio.to_thread(connect)
    return await _open(client.connection)


class LocalDial:
    """The first dial completes `launch`. A later one starts another daemon, if none runs."""

    def __init__(self, launch: Launch, standalone: bool = False) -> None:
        self._launch: Launch | None = launch
        self._standalone = standalone

    async def __call__(self) -> tuple[Reader, Writer]:
        launch, self._launch = self._launch, None
        if launch:
            client = launch.connect()
        elif self._standalone:
            client = DaemonSocket.if_running() or _give_up()
        else:
            # On a thread, because the user can still detach meanwhile.
            client = await asyncio.to_thread(lambda: Launch().connect())
        return await _open(client.connection)


def _give_up() -> NoReturn:
    raise TuiosError("The private daemon is gone.", "Start a new session with: tuios")
