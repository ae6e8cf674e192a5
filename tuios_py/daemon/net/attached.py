"""The connection of an attached client, and what each of its messages does."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from tuios_py.commands.envelope import ErrorCode, Reply, VerbError
from tuios_py.daemon.clients import pane_input
from tuios_py.daemon.clients.client import Client
from tuios_py.daemon.net.dispatch import answer, encode
from tuios_py.daemon.net.peer import Peer
from tuios_py.errors import TuiosError
from tuios_py.input import Key, Paste
from tuios_py.protocol import messages
from tuios_py.protocol.frames import Answer, Goodbye, Notice
from tuios_py.protocol.framing import MESSAGE_LIMIT, GarbledStream, Unpacker
from tuios_py.protocol.messages import ClientMessage

# All that a viewer may send. Which commands it may run is for their declarations to say.
_FROM_VIEWERS = (messages.Shown, messages.PartTaken, messages.Resized, messages.Run)
_VIEWER_MESSAGE_LIMIT = 64 * 1024

log = logging.getLogger(__name__)


class AttachedConnection(asyncio.Protocol):
    def __init__(
        self, transport: asyncio.Transport, client: Client, caller: Peer, unread: bytes
    ) -> None:
        self._transport = transport
        self._client = client
        self._caller = caller
        limit = _VIEWER_MESSAGE_LIMIT if client.read_only else MESSAGE_LIMIT
        self._unpacker: Unpacker[ClientMessage] = Unpacker(ClientMessage, limit)
        self._calls: set[asyncio.Task[None]] = set()
        transport.set_protocol(self)
        transport.resume_reading()
        client.start(transport)
        self.data_received(unread)

    def connection_lost(self, exc: Exception | None) -> None:
        self._client.stop()
        for call in self._calls:
            call.cancel()

    def data_received(self, data: bytes) -> None:
        try:
            for message in self._unpacker.feed(data):
                if self._transport.is_closing():
                    return
                self._receive(message)
        except GarbledStream as error:
            log.warning("dropped a client: %s", error)
            self._client.dismiss(Goodbye("The daemon could not read this client. Attach again.", 1))

    def _receive(self, message: ClientMessage) -> None:
        try:
            if self._client.read_only:
                if isinstance(message, _FROM_VIEWERS):
                    self._handle_message(message)
            elif isinstance(message, messages.Input):
                self._client.input_log.receive()
                try:
                    self._handle_message(message)
                finally:
                    self._client.input_log.update()
            else:
                self._handle_message(message)
        except TuiosError as error:
            self._client.offer(Notice(str(error), "warning"))
        except Exception as error:
            log.exception("%s failed", type(message).__name__)
            self._client.offer(Notice(f"That failed: {error!r}. See the daemon's log.", "error"))

    def _handle_message(self, message: ClientMessage) -> None:
        client = self._client
        session = client.session
        match message:
            case Key():
                pane_input.press(client, message)
            case messages.Shown():
                client.feed.frame_shown()
                client.input_log.update()
            case messages.PartTaken():
                client.feed.part_taken()
            case messages.Pressed(refusal):
                client.pressed(refusal)
            case Paste(data):
                pane_input.paste(client, data)
            case messages.Pointer(window):
                if window in session.model.windows:  # it may have closed meanwhile
                    pane_input.point(client, message)
            case messages.Run(line):
                self._run(line, self._show_failure)
            case messages.Call(number, line):
                self._run(line, lambda reply: client.send(Answer(number, encode(reply))))
            case messages.Resized(viewport) if viewport != client.viewport:
                client.viewport = viewport
                if client.read_only:
                    client.scene_changed()
                else:
                    session.use(client, again=True)
            case messages.HostFocus(focused):
                had_focus, client.has_focus = client.has_focus, focused
                if client.viewport.is_phone and not focused:
                    session.put_away(client)
                elif client.viewport.is_phone and not had_focus:
                    session.use(client)
                session.settle()
            case messages.HostColors():
                client.colors = message
                session.take_colors()

    def _run(self, line: bytes, then: Callable[[Reply], None]) -> None:
        async def later(reply: Awaitable[Reply]) -> None:
            then(await reply)

        if isinstance(reply := answer(line, self._caller), Reply):
            then(reply)
        else:
            self._calls.add(call := asyncio.create_task(later(reply)))
            call.add_done_callback(self._calls.discard)

    def _show_failure(self, reply: Reply) -> None:
        # The mouse names windows by id, and one may close while a command about it is on its way.
        if (failure := reply.error) and failure.code is not ErrorCode.WINDOW_NOT_FOUND:
            error = VerbError(failure.code, failure.message, failure.hint)
            self._client.offer(Notice(str(error), "warning"))
