"""The connection of an attached client, and what each of its messages does."""

import asyncio
import logging

from tuios_py.daemon import actions, history_actions
from tuios_py.daemon.clients import pane_input
from tuios_py.daemon.clients.client import Client
from tuios_py.daemon.clients.input_log import InputLog
from tuios_py.daemon.commands.caller import Caller
from tuios_py.daemon.net import read_only
from tuios_py.daemon.net.dispatch import answer
from tuios_py.errors import TuiosError
from tuios_py.input import Key, Paste
from tuios_py.protocol import messages
from tuios_py.protocol.frames import Answer, Goodbye, Notice
from tuios_py.protocol.framing import MESSAGE_LIMIT, GarbledStream, Unpacker
from tuios_py.protocol.messages import ClientMessage

log = logging.getLogger(__name__)


class AttachedConnection(asyncio.Protocol):
    def __init__(
        self, transport: asyncio.Transport, client: Client, caller: Caller, unread: bytes
    ) -> None:
        self._transport = transport
        self._client = client
        self._caller = caller
        limit = read_only.MESSAGE_LIMIT if client.read_only else MESSAGE_LIMIT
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
                read_only.obey(self._client, message)
            elif self._client.input_log and isinstance(message, messages.Input):
                with self._client.input_log.delivering():
                    self._obey(message)
            else:
                self._obey(message)
        except TuiosError as error:
            self._client.offer(Notice(str(error), "warning"))
        except Exception as error:
            log.exception("%s failed", type(message).__name__)
            self._client.offer(Notice(f"That failed: {error!r}. See the daemon's log.", "error"))

    def _obey(self, message: ClientMessage) -> None:
        client = self._client
        session = client.session
        match message:
            case messages.Shown():
                client.feed.frame_shown()
                if client.input_log:
                    client.input_log.update()
            case messages.Resume():
                # A link that fell silent may yet deliver what is about to be sent again.
                for other in [each for session in session.sessions for each in session.clients]:
                    if other.input_log and other.input_log.id == message.client:
                        other.stop()
                client.input_log = InputLog(client, message)
            case messages.PasteConfirmed():
                pane_input.confirm_paste(client)
            case messages.Pressed(refusal):
                client.pressed(refusal)
            case Key():
                pane_input.press(client, message)
            case Paste(data):
                pane_input.paste(client, data)
            case messages.Resized(viewport):
                client.viewport = viewport
                session.follow(client, again=True)
            case messages.HostFocus(focused):
                client.has_focus = focused
                session.settle()
            case messages.HostColors():
                client.colors = message
                session.take_colors()
            case messages.SwitchSession(name, window):
                client.switch_to(session.sessions.find(name))
                self._obey(messages.FocusWindow(window))
            case messages.Visit():
                history_actions.visit(client, message)
            case messages.Call(number, line):
                call = asyncio.create_task(self._answer(number, line))
                self._calls.add(call)
                call.add_done_callback(self._calls.discard)
            case messages.Act():
                actions.run(client, message)
            case messages.Pan(cells):
                session.model.pan(cells)
                session.settle()
            # The window may have closed while a message about it was on its way.
            case _ if message.window in session.model.windows:
                self._obey_for_window(message)

    def _obey_for_window(self, message: messages.WindowMessage) -> None:
        client = self._client
        model = client.session.model
        match message:
            case messages.Pointer():
                pane_input.point(client, message)
                return
            case messages.CopyOutput():
                history_actions.copy_output(client, message)
            case messages.ScrollTo():
                pane_input.scroll_to(client, message)
                return
            case messages.FocusWindow(window):
                model.focus(window)
            case messages.DragWindow(window, (right, down), x, y, dropped):
                if not model.workspace_of(window).tiling:
                    model.move_to(window, x - right, y - down)
                    # A window that was snapped has just shrunk, maybe out from under the pointer.
                    width = model.placement_of(window).frame.width
                    model.move_to(window, x - (right if right < width else width // 2), y - down)
                client.feed.drop_target = None if dropped else model.drop_target(window, x, y)
                if dropped:
                    model.drop(window, x, y)
            case messages.MoveEdges(window, edges):
                for edge, position in edges.items():
                    model.move_edge(window, edge, position)
        client.session.follow(client)
        client.session.settle()

    async def _answer(self, number: int, line: bytes) -> None:
        self._client.send(Answer(number, await answer(line, self._caller)))
