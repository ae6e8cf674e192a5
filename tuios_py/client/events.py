"""The iterator of events."""

import socket
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, suppress

import msgspec

from tuios_py.client.errors import CommandError, TimedOut, error_for
from tuios_py.client.methods import Methods
from tuios_py.commands.envelope import ErrorCode, Hint, VerbError
from tuios_py.commands.events import Event, EventType, Gap
from tuios_py.commands.verbs.automation import GetWindow
from tuios_py.commands.verbs.sessions import SessionInfo
from tuios_py.commands.verbs.waits import Subscribe
from tuios_py.errors import nearest
from tuios_py.protocol.client import DaemonSocket, HungUp, NoneRunning
from tuios_py.protocol.launch import connect


class EventStream(Iterator[Event | Gap], AbstractContextManager["EventStream"]):
    """Events in order, on a connection of their own. Use it in a `with` block, or `close` it.

    A `Gap` stands for events that were missed. After a restart of the daemon its `dropped` is 0,
    since nobody counted. The iterator ends when it is closed or the daemon is stopped.
    """

    def __init__(
        self,
        client: Methods,
        types: Sequence[str],
        session: str,
        window: str,
        timeout_seconds: float | None,
        queue: int,
    ) -> None:
        self.timeout_seconds = timeout_seconds
        # A name may have changed by the time of a restart, so subscribe by what cannot.
        if window:
            window = client.call(GetWindow(session=session, window=window)).id
        if session or window:
            with suppress(CommandError):  # the session need not exist yet
                session = client.call(SessionInfo(session=session)).session_name
        wanted = [_event_type(each) for each in types or EventType]
        self._request = Subscribe(session=session, window=window, types=wanted, queue=queue)
        self._daemon = self._subscribe()
        self._is_closed = False

    def __exit__(self, *_: object) -> None:
        self.close()

    def __next__(self) -> Event | Gap:
        if self._is_closed:
            raise StopIteration
        try:
            self._daemon.connection.settimeout(self.timeout_seconds)
            fields = msgspec.json.decode(self._daemon.read_line())
        except (TimeoutError, BlockingIOError):
            message = f"No event came within {self.timeout_seconds} seconds."
            raise TimedOut(ErrorCode.TIMEOUT, message) from None
        except OSError:
            return self._resume()
        if fields["type"] == "gap":
            return msgspec.convert(fields, Gap)
        return msgspec.convert(fields, Event)

    def close(self) -> None:
        """Also from another thread, which ends a loop that is waiting."""
        self._is_closed = True
        with suppress(OSError):
            self._daemon.connection.shutdown(socket.SHUT_RDWR)
        self._daemon.connection.close()

    def _subscribe(self) -> DaemonSocket:
        with ExitStack() as stack:
            daemon = stack.enter_context(connect())
            try:
                daemon.call(self._request)
            except VerbError as error:
                raise error_for(error.failure) from None
            stack.pop_all()
        return daemon

    def _resume(self) -> Gap:
        self._daemon.connection.close()
        if not self._is_closed:
            try:
                self._daemon = self._subscribe()
            except CommandError:  # the window closed meanwhile, which is among what was missed
                self.close()
                return Gap(0)
            except (NoneRunning, HungUp):
                self._is_closed = True
        if self._is_closed:  # perhaps by another thread, while we subscribed
            self.close()
            raise StopIteration
        return Gap(0)


def _event_type(name: str) -> EventType:
    try:
        return EventType(name)
    except ValueError:
        known = list(map(str, EventType))
        hint = Hint(param="types", accepted=known, did_you_mean=nearest(str(name), known))
        raise CommandError(ErrorCode.INVALID_PARAMS, f"There is no event {name!r}.", hint) from None
