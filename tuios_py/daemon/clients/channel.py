"""Who an attached client is, and the way to it. Its feed and its copy controller share this."""

import asyncio
import os
import time
from contextlib import AbstractContextManager

from tuios_py.daemon.core.session import LiveSession
from tuios_py.protocol.attach import Attach
from tuios_py.protocol.frames import DaemonMessage, Goodbye
from tuios_py.protocol.framing import pack
from tuios_py.protocol.messages import HostColors
from tuios_py.wm.view import View

_BACKLOG_LIMIT = 1024 * 1024
# More than two frames take. Only a viewer that acknowledges frames unread gets there.
_VIEWER_BACKLOG_LIMIT = 16 * _BACKLOG_LIMIT
_ID_LENGTH = 8


class Channel:
    def __init__(self, session: LiveSession, request: Attach, is_remote: bool) -> None:
        resume = None if request.read_only else request.identity
        self.token = resume.client if resume else os.urandom(16).hex()
        self.id = self.token[:_ID_LENGTH]
        self.session = session
        self.origin = request.origin
        self.viewport = request.viewport
        self.read_only = request.read_only
        self.follows = request.follow or request.read_only
        self.is_remote = is_remote  # then it would drop a `Press`, since it does not trust us
        self.colors: HostColors | None = None
        self.has_focus = True
        self.holds_size = False
        self.typed_into = ""
        self.used_at = 0.0 if self.follows else time.time()
        self.view: View | None = None
        self.received = 0  # input messages, over all of its connections
        self._transport: asyncio.WriteTransport

    def send(self, message: DaemonMessage) -> None:
        if self.read_only and self._transport.get_write_buffer_size() > _VIEWER_BACKLOG_LIMIT:
            self._transport.abort()
        if not self._transport.is_closing():
            self._transport.write(pack(message))

    @property
    def is_reading(self) -> bool:
        transport = self._transport
        return not transport.is_closing() and transport.get_write_buffer_size() < _BACKLOG_LIMIT

    def offer(self, message: DaemonMessage) -> None:
        """Send something that a pane caused, unless the client has stopped reading."""
        if self.is_reading:
            self.send(message)

    def dismiss(self, goodbye: Goodbye) -> None:
        raise NotImplementedError

    def scene_changed(self) -> None:
        raise NotImplementedError

    def pane_changed(self, window: str) -> None:
        raise NotImplementedError

    def keeping_place(self, window: str) -> AbstractContextManager[None]:
        raise NotImplementedError
