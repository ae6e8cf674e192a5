"""The client that Python programs and the `tuios` commands share."""

import time
from typing import TYPE_CHECKING

from tuios_py.client.defaults import starts_session, with_defaults
from tuios_py.client.errors import error_for
from tuios_py.client.methods import Methods
from tuios_py.commands.envelope import VerbError
from tuios_py.commands.verb import R, Verb
from tuios_py.protocol.client import PATIENCE, HungUp
from tuios_py.protocol.launch import Launch, connect

if TYPE_CHECKING:
    from tuios_py.client.events import EventStream

_MOST_RETRIES = 5


class Client(Methods):
    """Has a method for each command, such as `new_window`.

    Each call makes its own connection, so a client needs no closing, outlives a restart of the
    daemon, and can be shared between threads.
    """

    def __init__(self, session: str = "") -> None:
        """`session` stands in wherever a call names neither a session nor a client."""
        self.session = session

    def call(self, verb: Verb[R]) -> R:
        """Run a command. Inside a pane, it is about that pane unless it says otherwise."""
        verb = with_defaults(verb, self.session)
        retries = _MOST_RETRIES
        while True:
            started = time.monotonic()
            try:
                return _send(verb)
            except HungUp:
                retries -= 1
                if retries < 0 or not verb.resume(time.monotonic() - started):
                    raise

    def events(
        self,
        *types: str,
        session: str = "",
        window: str = "",
        timeout_seconds: float | None = None,
        queue: int = 65536,
    ) -> "EventStream":
        """Subscribe, before this returns, to events of these types or else of all.

        A step of the iterator raises `TimedOut` after `timeout_seconds` without one. Once `queue`
        events wait unread, the oldest give way to a `Gap`.
        """
        from tuios_py.client.events import EventStream

        return EventStream(self, types, session or self.session, window, timeout_seconds, queue)


def _send(verb: Verb[R]) -> R:
    silence = verb.seconds_to_wait()
    with Launch().connect() if starts_session(verb) else connect() as daemon:
        try:
            result = daemon.call(verb, None if silence is None else silence + PATIENCE)
        except VerbError as error:
            raise error_for(error.failure) from None
        if verb.verb == "kill-server":  # or the next call could reach it on its way out
            daemon.wait_for_hangup()
        return result
