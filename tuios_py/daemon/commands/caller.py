"""Who sent a verb, and what its `session` and `window` parameters refer to."""

import time
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import singledispatch
from typing import Any

from tuios_py.commands.envelope import ErrorCode, Hint, VerbError
from tuios_py.commands.verb import Result, SessionVerb, WindowVerb
from tuios_py.daemon.clients.client import Client
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.sessions import Sessions
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.daemon.net.subscriber import Subscriber
from tuios_py.daemon.observers.closed_windows import SHORT_ID
from tuios_py.errors import nearest
from tuios_py.protocol.attach import Bridge
from tuios_py.wm import Session


class AmbiguousWindow(VerbError):
    pass


@dataclass
class Caller:
    sessions: Sessions
    client: Client | None = None
    handed_over: bool = False
    """The sessions are another daemon's now: this reply is the last thing that we do."""
    bridge: Bridge | None = None
    subscriber: Subscriber | None = None  # until it attaches

    @property
    def is_read_only(self) -> bool:
        return any(each.read_only for each in (self.bridge, self.client) if each)

    def session(self, verb: SessionVerb[Any]) -> LiveSession:
        if self.client and not verb.session:
            return self.client.session
        return self.sessions.find(verb.session)

    def window(self, verb: WindowVerb[Any]) -> LiveWindow:
        return find_window(self.session(verb), verb.window)

    @contextmanager
    def changing(self, verb: SessionVerb[Any]) -> Iterator[Session]:
        """The session's model, to be changed."""
        session = self.session(verb)
        try:
            yield session.model
        finally:
            session.last_active = time.time()
            session.settle()


@singledispatch
def handle(verb: object, caller: Caller) -> Result | Awaitable[Result]:
    """A handler registers here for the type of its first parameter."""
    raise NotImplementedError(type(verb).__name__)


def find_window(session: LiveSession, target: str) -> LiveWindow:
    """By exact id, list index, id prefix, name or title, in that order.

    A short prefix comes last, or a name such as db would now and then mean another window.
    For the same reason, an index that no window has is not a prefix.
    """
    if not target:
        if session.focused is None:
            hint = Hint(verb="list-windows", param="window", detail="Name one.")
            raise VerbError(ErrorCode.NO_WINDOWS, "No window has the focus.", hint)
        return session.focused

    windows = session.listed()
    is_index = target.isdigit() and len(target) <= 2
    by_prefix = [window for window in windows if window.id.startswith(target) and not is_index]
    by_name = [window for window in windows if window.model.name == target]
    by_title = [window for window in windows if window.title == target]
    ambiguous = False
    for matches in (
        [window for window in windows if window.id == target],
        [window for index, window in enumerate(windows) if str(index) == target],
        by_prefix if len(target) >= SHORT_ID or not (by_name or by_title) else [],
        by_name,
        by_title,
    ):
        if len(matches) == 1:
            return matches[0]
        ambiguous = ambiguous or bool(matches)

    labels = [window.label for window in windows]
    raise (AmbiguousWindow if ambiguous else VerbError)(
        ErrorCode.WINDOW_NOT_FOUND,
        f"{'More than one' if ambiguous else 'No'} window in {session.name!r} "
        f"matches {target[:80]!r}.",
        Hint(
            verb="list-windows",
            param="window",
            did_you_mean=None if ambiguous else nearest(target, labels),
            available=labels,
            detail="Name it by its id or index.",
        ),
    )
