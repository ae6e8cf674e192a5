"""An attached client, as the daemon knows it."""

import asyncio

from tuios_py.daemon.feed import Feed
from tuios_py.daemon.session import LiveSession
from tuios_py.protocol.attach import Viewport
from tuios_py.protocol.frames import DaemonMessage, Goodbye
from tuios_py.protocol.framing import pack
from tuios_py.protocol.messages import HostColors
from tuios_py.protocol.verbs.sessions import Origin

_BACKLOG_LIMIT = 1024 * 1024


class Client:
    def __init__(self, session: LiveSession, origin: Origin, viewport: Viewport) -> None:
        self.session = session
        self.origin = origin
        self.viewport = viewport
        self.colors: HostColors | None = None
        self.has_focus = True
        self.feed = Feed(session, self.send)

    def start(self, transport: asyncio.WriteTransport) -> None:
        self._transport = transport
        self.session.join(self)

    def switch_to(self, session: LiveSession) -> None:
        if session is not self.session:
            session.sessions.refuse_mirror(self.origin, session)
            self.session.leave(self)
            self.session = session
            self.feed.show(session)
            session.join(self)

    def send(self, message: DaemonMessage) -> None:
        if not self._transport.is_closing():
            self._transport.write(pack(message))

    def offer(self, message: DaemonMessage) -> None:
        """Send something that a pane caused, unless the client has stopped reading."""
        if self._transport.get_write_buffer_size() < _BACKLOG_LIMIT:
            self.send(message)

    def dismiss(self, goodbye: Goodbye) -> None:
        self.send(goodbye)
        self.stop()

    def stop(self) -> None:
        self.feed.stop()
        self._transport.close()
        self.session.leave(self)
