"""An attached client, as the daemon knows it."""

import asyncio
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from tuios_py.commands.envelope import CLIENT_SECONDS
from tuios_py.commands.verb import Verb
from tuios_py.daemon.clients.channel import Channel
from tuios_py.daemon.clients.copy_controller import CopyController
from tuios_py.daemon.clients.feed import Feed
from tuios_py.daemon.clients.input_log import InputLog
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.sessions import Sessions
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.errors import TuiosError
from tuios_py.input import Key
from tuios_py.protocol.attach import Attach, Resumed
from tuios_py.protocol.frames import Goodbye, KeysReturned, Press

_WITHOUT_A_CLIENT = "To reach a pane without the client, name its window."


class Client(Channel):
    def __init__(self, session: LiveSession, request: Attach, is_remote: bool) -> None:
        super().__init__(session, request, is_remote)
        self.feed = Feed(self)
        self.copier = CopyController(self, self.feed)
        self.input_log = InputLog(self, self.feed, self.copier)
        self.unconfirmed_paste: tuple[list[LiveWindow], bytes] | None = None
        self.last_session = ""  # the name of the one that it showed before
        self.is_opening_link = False  # so the rest of this click is not the pane's
        self._presses: deque[asyncio.Future[str]] = deque()
        resume = None if self.read_only else request.identity
        self.resumed = self.input_log.open(resume) if resume else Resumed()

    def start(self, transport: asyncio.WriteTransport) -> None:
        self._transport = transport
        self.session.join(self)
        if not (self.read_only or self.copier.in_copy_mode()):
            self.send(KeysReturned())  # hints do not outlast a connection

    def switch_to(self, session: LiveSession, sessions: Sessions) -> None:
        if session is not self.session:
            sessions.refuse_mirror(self.origin, session)
            self.copier.stop()
            self.session.leave(self)
            self.last_session = self.session.name
            self.session, self.view, self.used_at = session, None, time.time()
            self.typed_into = ""
            self.feed.reset()
            session.join(self)

    async def press(self, keys: list[Key], verb: Verb[Any] | None = None) -> None:
        """Returns once they have had their effect, so that a script's next command follows it."""
        if self.is_remote:
            problem = "The attached client is on another machine, and takes no keys from this one."
            raise TuiosError(problem, _WITHOUT_A_CLIENT)
        self._presses.append(answer := asyncio.get_running_loop().create_future())
        self.send(Press(keys, verb.to_line() if verb else b""))
        try:
            refusal = await asyncio.wait_for(answer, CLIENT_SECONDS)
        except TimeoutError:
            problem = f"The attached client did not answer within {CLIENT_SECONDS} seconds."
            raise TuiosError(problem, _WITHOUT_A_CLIENT) from None
        if refusal:
            raise TuiosError(refusal)

    @property
    def is_scripted(self) -> bool:
        """Whether the keys that come from it now are those of `press`."""
        return bool(self._presses)

    def pressed(self, refusal: str) -> None:
        if self._presses and not (answer := self._presses.popleft()).done():
            answer.set_result(refusal)

    def scene_changed(self) -> None:
        self.feed.scene_changed()
        self.input_log.scene_changed()

    def pane_changed(self, window: str) -> None:
        self.feed.pane_changed(window)

    @contextmanager
    def keeping_place(self, window: str) -> Iterator[None]:
        if view := self.feed.views.get(window):
            self.copier.end_hints()
            with view.keeping_place():
                yield
        else:
            yield

    def dismiss(self, goodbye: Goodbye) -> None:
        self.send(goodbye)
        self.input_log.delete()
        self.stop()

    def stop(self) -> None:
        while self._presses:  # the keys may have been those that detach
            self.pressed("")
        self.input_log.close()
        self.copier.stop()
        self.feed.stop()
        self._transport.close()
        self.session.leave(self)


def clients_of(*sessions: LiveSession) -> list[Client]:
    """Viewers too. The core knows them only as `SessionClient`."""
    return cast(list[Client], [each for session in sessions for each in session.views.everyone])
