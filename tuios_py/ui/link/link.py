"""The frontend's connection to a daemon, over any byte stream, made again whenever it drops."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Protocol

from msgspec.structs import replace

from tuios_py import __version__
from tuios_py.commands.verb import R, Verb
from tuios_py.commands.verbs.clients import DetachClient
from tuios_py.commands.verbs.server import Hello
from tuios_py.errors import TuiosError
from tuios_py.input import Button, Paste
from tuios_py.protocol.attach import FRAME_FORMAT, Attach, Resumed
from tuios_py.protocol.client import PATIENCE, NoDaemon
from tuios_py.protocol.frames import Answer, DaemonMessage, Frame, Goodbye
from tuios_py.protocol.framing import GarbledStream, Unpacker, pack
from tuios_py.protocol.messages import (
    Call,
    ClientMessage,
    HostColors,
    HostFocus,
    Input,
    Pointer,
    Resized,
    Run,
)
from tuios_py.ui.link.outbox import Outbox
from tuios_py.ui.link.untrusted import Guard
from tuios_py.wording import printable

_CALL_SECONDS = 5.0
# The pauses between dials. A connection that outlasts the last one starts them afresh.
_PAUSES = (0, 0.05, 0.1, 0.25, 0.5, 1, 2, 4)
# However often a local daemon dies, its first redial comes no later than this pause.
_QUICK_TRIES = 3
_CHUNK = 1 << 18
_STANDING = (Resized, HostColors, HostFocus)


class Reader(Protocol):
    async def read(self, n: int, /) -> bytes: ...
    async def readline(self) -> bytes: ...


class Writer(Protocol):
    def write(self, data: bytes, /) -> None: ...
    def close(self) -> None: ...


# Raises NoDaemon or OSError if another try may succeed, and any other TuiosError if not.
Dial = Callable[[], Awaitable[tuple[Reader, Writer]]]


class LinkListener(Protocol):
    def from_daemon(self, message: DaemonMessage) -> None: ...
    def link_lost(self, reason: str) -> None: ...
    def link_restored(self) -> None: ...
    def input_held(self, is_held: bool) -> None: ...


class OtherVersion(TuiosError):
    def __init__(self, daemon_version: str, session: str) -> None:
        super().__init__(
            f"The running daemon is tuios {daemon_version}, "
            f"whose frames this client ({__version__}) cannot read.",
            "To hand its sessions over to the installed version: tuios restart-server",
        )
        self.session = session


class Link:
    def __init__(self, dial: Dial, request: Attach, remote_host: str = "") -> None:
        self.remote_host = remote_host
        self.is_remote = bool(remote_host)  # then the daemon is not trusted, nor are its paths ours
        self._guard = Guard()
        self._dial = dial
        self._request = request
        self._session = request.session
        self.read_only = False  # the daemon's word
        self.was_attached = False
        self._writer: Writer | None = None
        # The latest word on the host, which a daemon that is new to us has to be told.
        self._standing: dict[type, ClientMessage] = {}
        self.outbox = Outbox()
        # Told of what may change a pane, with the `Frame.received` that will say that it arrived.
        self.on_input: Callable[[ClientMessage, int], None] = lambda message, number: None
        self._is_up = asyncio.Event()
        self._numbers = itertools.count()
        self._calls: dict[int, asyncio.Future[bytes]] = {}

    async def attach(self) -> None:
        """Dial and shake hands. The first time, do so before taking the terminal."""
        try:
            self._reader, writer = await self._dial()
            try:
                resumed = await asyncio.wait_for(self._shake_hands(writer), PATIENCE)
            except BaseException:
                writer.close()
                raise
        except TimeoutError:
            raise NoDaemon(f"The daemon did not answer within {PATIENCE:.0f} seconds.") from None
        except OSError as error:
            raise NoDaemon(f"Cannot reach the daemon: {error.strerror or error}.") from None
        if self.was_attached and not self.read_only:
            self.outbox.resume(resumed)
        self._writer, self.was_attached = writer, True
        self._is_up.set()
        for message in self._standing.values():
            self.send(message)

    async def run(self, listener: LinkListener) -> None:
        """Deliver messages until a `Goodbye`. Raises if the session is beyond reach for good."""
        self._listener = listener
        listener.input_held(self.outbox.is_in_doubt)
        clock = asyncio.get_running_loop().time
        tries = 0
        while True:
            since = clock()
            if await self._deliver():
                return
            if clock() - since > _PAUSES[-1]:
                tries = 0
            elif not self.is_remote:
                tries = min(tries, _QUICK_TRIES)
            listener.link_lost("")
            while not self._writer:
                await asyncio.sleep(_PAUSES[min(tries, len(_PAUSES) - 1)])
                tries += 1
                try:
                    await self.attach()
                except NoDaemon as error:
                    listener.link_lost(str(error))
            listener.link_restored()
            if self.outbox.is_in_doubt:
                listener.input_held(True)
            else:
                self.release_input()

    def send(self, message: ClientMessage) -> None:
        """While the link is down, input waits and any other message is dropped."""
        if isinstance(message, _STANDING):
            self._standing[type(message)] = message
        if self.is_remote:
            self._guard.note(message)
        data = pack(message)
        if isinstance(message, Input) and not self.read_only:
            if not self._takes_input:
                if not _is_idle_motion(message):
                    self.outbox.hold(data)
                return
            self.outbox.sent(data)
        self._write(data)
        if isinstance(message, Input | Call) and not _is_idle_motion(message):
            self.on_input(message, self.outbox.count)

    def post(self, verb: Verb[Any]) -> None:
        """Have the daemon run a command, in order with the keys. It shows a failure itself."""
        self._guard.note(verb)
        self.send(Run(verb.to_line()))

    def detach(self) -> None:
        if self._takes_input:
            self.post(DetachClient())
        else:
            self._listener.from_daemon(Goodbye(f"[detached from {self._session}]"))

    def release_input(self) -> None:
        if not self._is_up.is_set():
            raise _unreachable()
        if data := self.outbox.release():
            self._write(data)
            self.on_input(Paste(data), self.outbox.count)  # whatever it is, it was not guessed at
        self._listener.input_held(False)

    def discard_input(self) -> None:
        self.outbox.discard()
        if self._is_up.is_set():
            self._listener.input_held(False)

    @property
    def is_up(self) -> bool:
        return self._is_up.is_set()

    @property
    def _takes_input(self) -> bool:
        return self._is_up.is_set() and not self.outbox.is_in_doubt

    def _write(self, data: bytes) -> None:
        if self._writer:
            try:  # noqa: SIM105  (every key comes through here, and `suppress` is slow)
                self._writer.write(data)
            except OSError:
                pass  # the reading side is about to notice

    async def call(self, verb: Verb[R]) -> R:
        """Waits a little for a link that is down, so that a restart does not cost the request."""
        if not self._is_up.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._is_up.wait(), _CALL_SECONDS)
        if not self._writer:
            self.outbox.miss_a_step()
            raise _unreachable()
        number = next(self._numbers)
        answer = self._calls[number] = asyncio.get_running_loop().create_future()
        self._guard.note(verb)
        self.send(Call(number, verb.to_line()))
        silence = verb.seconds_to_wait()
        try:
            patience = None if silence is None else silence + _CALL_SECONDS
            return verb.read_reply(await asyncio.wait_for(answer, patience))
        except TimeoutError:
            raise TuiosError("The daemon did not answer.", "Try again.") from None
        finally:
            del self._calls[number]

    def close(self) -> None:
        writer, self._writer = self._writer, None
        self._is_up.clear()
        if writer:
            writer.close()
        for answer in self._calls.values():
            if not answer.done():
                self.outbox.miss_a_step()
                answer.set_exception(_unreachable())

    async def _shake_hands(self, writer: Writer) -> Resumed:
        async def ask(verb: Verb[R]) -> R:
            writer.write(verb.to_line())
            try:
                line = await self._reader.readline()
                if not line.endswith(b"\n"):
                    raise NoDaemon("The daemon hung up.")
                return verb.read_reply(line)
            except ValueError:
                raise TuiosError("What answered is not tuios.", "Stop it, and retry.") from None

        greeting = await ask(Hello(client="tuios", version=__version__))
        if greeting.frame_format != FRAME_FORMAT:
            if self.is_remote:
                raise TuiosError(
                    f"That is tuios {greeting.daemon_version[:20]!r}, and this {__version__}.",
                    "Install the same version on both machines, or use: ssh -t HOST tuios attach",
                )
            raise OtherVersion(greeting.daemon_version, self._request.session)
        if isinstance(resized := self._standing.get(Resized), Resized):
            self._request = replace(self._request, viewport=resized.viewport)
        attached = await ask(replace(self._request, identity=self.outbox.greeting()))
        self.read_only = attached.read_only or self._request.read_only
        self._remember(attached.session)
        return attached.resumed

    def _remember(self, session: str) -> None:
        """A viewer goes on asking for the name that was shared, since its session may lose it."""
        self._session = session
        if self.read_only and (self._request.session or self.is_remote):
            session = self._request.session
        self._request = replace(self._request, session=session, how="attach", detach_others=False)

    async def _deliver(self) -> bool:
        """Read to the end of the stream, and say whether the daemon meant it to end."""
        unpacker: Unpacker[DaemonMessage] = Unpacker(DaemonMessage)
        try:
            while data := await self._read():
                for message in unpacker.feed(data):
                    self._take(message)
                    if isinstance(message, Goodbye):
                        return True
        except GarbledStream as error:
            reason = printable(str(error)[:200], "")
            raise TuiosError(f"The daemon sent nonsense ({reason}).", "Attach again.") from None
        finally:
            self.close()
        return False

    async def _read(self) -> bytes:
        try:
            return await self._reader.read(_CHUNK)
        except OSError:
            return b""

    def _take(self, message: DaemonMessage) -> None:
        if isinstance(message, Answer):
            if (answer := self._calls.get(message.number)) and not answer.done():
                answer.set_result(message.line)
            return
        if isinstance(message, Frame):
            self.outbox.confirm(message.received)
        if self.is_remote or self.read_only:
            if not (admitted := self._guard.admit(message, self.read_only)):
                return
            message = admitted
        if isinstance(message, Frame) and message.scene:
            self._remember(message.scene.session)
        try:
            self._listener.from_daemon(message)
        except ValueError as error:  # a malformed row
            raise (GarbledStream(str(error)) if self.is_remote else error) from None


def _is_idle_motion(message: ClientMessage) -> bool:
    return isinstance(message, Pointer) and message.mouse.button is Button.NONE


def _unreachable() -> TuiosError:
    return TuiosError("The daemon is out of reach.", "Try again once it is back.")
