"""An attached client, as the daemon knows it."""

import asyncio
from collections import deque

from tuios_py.commands.actions import Command
from tuios_py.commands.envelope import CLIENT_SECONDS
from tuios_py.commands.verbs.sessions import Origin
from tuios_py.daemon.clients.copy_controller import Reader
from tuios_py.daemon.clients.feed import Feed
from tuios_py.daemon.clients.input_log import InputLog
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.errors import TuiosError
from tuios_py.input import Key
from tuios_py.protocol.attach import Viewport
from tuios_py.protocol.frames import DaemonMessage, Frame, Goodbye, PaneUpdate, Press, Scene
from tuios_py.protocol.framing import pack
from tuios_py.protocol.messages import HostColors

_BACKLOG_LIMIT = 1024 * 1024
# More than two frames take. Only a viewer that acknowledges frames unread gets there.
_VIEWER_BACKLOG_LIMIT = 16 * _BACKLOG_LIMIT


class Client:
    def __init__(
        self, session: LiveSession, origin: Origin, viewport: Viewport, read_only: bool = False
    ) -> None:
        self.read_only = read_only
        self.is_remote = False  # then it would drop a `Press`, since it does not trust us
        self.session = session
        self.origin = origin
        self.viewport = viewport
        self.colors: HostColors | None = None
        self.has_focus = True
        self._presses: deque[asyncio.Future[str]] = deque()
        self.feed = Feed(session, self._send_frame, self._clear_marks)
        self.input_log: InputLog | None = None
        self.unconfirmed_paste: tuple[list[LiveWindow], bytes] | None = None
        self.reader = Reader(self)

    def start(self, transport: asyncio.WriteTransport) -> None:
        self._transport = transport
        self.session.join(self)
        self.session.sessions.warnings.greet(self)

    def switch_to(self, session: LiveSession) -> None:
        if session is not self.session:
            session.sessions.refuse_mirror(self.origin, session)
            self.reader.stop()
            self.session.leave(self)
            self.session = session
            self.feed.show(session)
            session.join(self)

    def send(self, message: DaemonMessage) -> None:
        if self.read_only and self._transport.get_write_buffer_size() > _VIEWER_BACKLOG_LIMIT:
            self._transport.abort()
        if not self._transport.is_closing():
            self._transport.write(pack(message))

    def _send_frame(self, scene: Scene | None, panes: list[PaneUpdate]) -> None:
        self.send(Frame(scene, panes, self.input_log.received if self.input_log else 0))

    def _clear_marks(self) -> None:
        if not self.read_only:
            self.session.clear_marks(self)

    def offer(self, message: DaemonMessage) -> None:
        """Send something that a pane caused, unless the client has stopped reading."""
        if self._transport.get_write_buffer_size() < _BACKLOG_LIMIT:
            self.send(message)

    async def press(self, keys: list[Key], command: Command | None = None) -> None:
        """Returns once the keys have had their effect, so that a script's next verb follows it."""
        if self.is_remote:
            problem = "The attached client is on another machine, and takes no keys from this one."
            raise TuiosError(problem, "To reach a pane without the client, name its window.")
        self._presses.append(answer := asyncio.get_running_loop().create_future())
        self.send(Press(keys, command))
        try:
            refusal = await asyncio.wait_for(answer, CLIENT_SECONDS)
        except TimeoutError:
            refusal = f"The attached client did not answer within {CLIENT_SECONDS} seconds."
        if refusal:
            raise TuiosError(refusal, "To reach a pane without the client, name its window.")

    @property
    def is_scripted(self) -> bool:
        """Whether the keys that come from it now are those of `press`."""
        return bool(self._presses)

    def pressed(self, refusal: str) -> None:
        if self._presses and not (answer := self._presses.popleft()).done():
            answer.set_result(refusal)

    def dismiss(self, goodbye: Goodbye) -> None:
        self.send(goodbye)
        if self.input_log:
            self.input_log.delete()
        self.stop()

    def stop(self) -> None:
        while self._presses:  # the keys may have been those that detach
            self.pressed("")
        if self.input_log:
            self.input_log.close()
        self.reader.stop()
        self.feed.stop()
        self._transport.close()
        self.session.leave(self)
