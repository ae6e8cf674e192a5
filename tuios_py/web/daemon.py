"""The server's own requests to the daemon, for the pages that show no session."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import closing

from tuios_py.commands.events import EventType
from tuios_py.commands.verb import R, Verb
from tuios_py.commands.verbs.waits import Subscribe
from tuios_py.protocol.launch import Launch, connect


async def start() -> None:
    await asyncio.to_thread(lambda: Launch().connect().connection.close())


async def call(verb: Verb[R]) -> R:
    def ask() -> R:
        with connect() as client:
            return client.call(verb)

    return await asyncio.to_thread(ask)


async def changes(types: Iterable[EventType]) -> AsyncIterator[None]:
    """Once at the start, then after any number of these events, until the daemon hangs up."""
    client = await asyncio.to_thread(connect)
    reader, writer = await asyncio.open_unix_connection(sock=client.connection)
    with closing(writer):
        writer.write(Subscribe(types=list(types)).to_line())
        while await reader.read(1 << 20):
            yield
