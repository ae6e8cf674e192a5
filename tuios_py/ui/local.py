"""Dialling the daemon on this machine."""

import asyncio

from tuios_py.errors import TuiosError
from tuios_py.protocol.client import Client
from tuios_py.protocol.launch import Launch


async def dial_running() -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
    """For a viewer, who may not start a daemon."""
    client = await asyncio.to_thread(Client.connect)
    return await asyncio.open_unix_connection(sock=client.connection)


class LocalDial:
    """The first dial completes `launch`. A later one starts another daemon, if none runs."""

    def __init__(self, launch: Launch, standalone: bool = False) -> None:
        self._launch: Launch | None = launch
        self._standalone = standalone

    async def __call__(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        launch, self._launch = self._launch, None
        if launch:
            client = launch.connect()
        elif self._standalone:
            raise TuiosError("The private daemon is gone.", "Start a new session with: tuios")
        else:
            # On a thread, because the user can still detach meanwhile.
            client = await asyncio.to_thread(lambda: Launch().connect())
        return await asyncio.open_unix_connection(sock=client.connection)
