"""The frontend's connection to the daemon."""

import asyncio
import itertools
from collections.abc import Callable
from typing import cast

from tuios_py.errors import TuiosError
from tuios_py.protocol.client import Client
from tuios_py.protocol.frames import Answer, DaemonMessage, Goodbye
from tuios_py.protocol.framing import GarbledStream, Unpacker, pack
from tuios_py.protocol.messages import Call, ClientMessage
from tuios_py.protocol.verb import R, Verb

_PATIENCE = 5.0


class Link(asyncio.Protocol):
    def __init__(self, client: Client) -> None:
        """`client` has been answered `Attached`, so all that follows is frames."""
        self._client = client
        self._unpacker: Unpacker[DaemonMessage] = Unpacker(DaemonMessage)
        self._numbers = itertools.count()
        self._calls: dict[int, asyncio.Future[bytes]] = {}

    async def open(self, on_message: Callable[[DaemonMessage], None]) -> None:
        self._on_message = on_message
        loop = asyncio.get_running_loop()
        await loop.create_unix_connection(lambda: self, sock=self._client.connection)

    def send(self, message: ClientMessage) -> None:
        if not self._transport.is_closing():
            self._transport.write(pack(message))

    async def call(self, verb: Verb[R]) -> R:
        number = next(self._numbers)
        answer = self._calls[number] = asyncio.get_running_loop().create_future()
        self.send(Call(number, verb.to_line()))
        try:
            return verb.read_reply(await asyncio.wait_for(answer, _PATIENCE))
        except TimeoutError:
            raise TuiosError("The daemon did not answer.", "Try again.") from None
        finally:
            del self._calls[number]

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self.data_received(bytes(self._client.unread))

    def connection_lost(self, exc: Exception | None) -> None:
        self._on_message(Goodbye("The daemon is gone. Start a new session with: tuios", 1))

    def data_received(self, data: bytes) -> None:
        try:
            for message in self._unpacker.feed(data):
                if not isinstance(message, Answer):
                    self._on_message(message)
                elif (answer := self._calls.get(message.number)) and not answer.done():
                    answer.set_result(message.line)
        except GarbledStream as error:
            self._on_message(Goodbye(f"The daemon sent nonsense ({error}). Attach again.", 1))
