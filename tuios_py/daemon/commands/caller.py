"""Who sent a verb, and what its `session`, `client` and `window` parameters refer to."""

import shlex
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import singledispatch
from typing import Any

from tuios_py.commands.envelope import ErrorCode, Hint, VerbError
from tuios_py.commands.verb import Ok, Result, SessionVerb, Verb, WindowVerb
from tuios_py.commands.verbs.server import Restrict
from tuios_py.daemon.clients.client import Client, clients_of
from tuios_py.daemon.commands.services import Services
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.sessions import Sessions
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.daemon.observers.closed_windows import SHORT_ID
from tuios_py.errors import nearest
from tuios_py.protocol.attach import Bridge
from tuios_py.wm import Session


class AmbiguousWindow(VerbError):
    pass


@dataclass
class Caller:
    daemon: Services
    client: Client | None = None
    """The attached client that sent it, which is then the default for the rest."""
    home: LiveSession | None = None
    """The session of the tape or the hook that runs it."""
    bridge: Bridge | None = None
    restriction: Restrict | None = None

    @property
    def sessions(self) -> Sessions:
        return self.daemon.sessions

    @property
    def is_read_only(self) -> bool:
        return any(each.read_only for each in (self.bridge, self.client) if each)

    @property
    def has_hung_up(self) -> bool:
        """A command that waits is cancelled only a while after that."""
        return False

    def session(self, verb: SessionVerb[Any]) -> LiveSession:
        if verb.session:
            return self._after_a_move(verb, verb.session) or self.sessions.find(verb.session)
        if verb.client:
            return self._named_client(verb.client).session
        if self.client:
            return self.client.session
        session = self.home or self.sessions.find("")
        return self._after_a_move(verb, session.name) or session

    def target(self, verb: SessionVerb[Any]) -> Client | None:
        """The client whose view it acts on: the one named, the sender, or the one used last."""
        if verb.client:
            return self._named_client(verb.client)
        session = self.session(verb)
        if self.client and self.client.session is session:
            return self.client
        return next((each for each in clients_of(session) if each is session.active_client), None)

    def require_client(self, verb: SessionVerb[Any]) -> Client:
        if client := self.target(verb):
            return client
        hint = Hint(command=shlex.join(["tuios", "attach", self.session(verb).label]))
        raise VerbError(ErrorCode.NEEDS_CLIENT, "That needs an attached client.", hint)

    def window(self, verb: WindowVerb[Any]) -> LiveWindow:
        session = self.session(verb)
        if verb.window:
            return find_window(session, verb.window)
        client = self.target(verb)
        if window := session.focused_by(client if client and client.session is session else None):
            return window
        hint = Hint(
            verb="list-windows", param="window", detail=None if self.client else "Name one."
        )
        raise VerbError(ErrorCode.NO_WINDOWS, "No window has the focus.", hint)

    def _after_a_move(self, verb: SessionVerb[Any], session: str) -> LiveSession | None:
        """A script that knows a window by its id follows it to another session."""
        window = getattr(verb, "window", "")
        is_confined = self.restriction and self.restriction.scope == "own"
        if len(window) < SHORT_ID or self.is_read_only or is_confined:
            return None
        return self.sessions.now_holding(window, self.sessions.first_name(session))

    def _named_client(self, name: str) -> Client:
        clients = clients_of(*self.sessions)
        found = [
            c for c in clients if c.id.startswith(name) or c.origin.tty in (name, f"/dev/{name}")
        ]
        if len(found) == 1:
            return found[0]
        hint = Hint(
            "list-clients", "tuios list-clients", "client", available=[c.id for c in clients]
        )
        problem = f"{'More than one' if found else 'No'} client matches {name[:80]!r}."
        raise VerbError(ErrorCode.NEEDS_CLIENT, problem, hint)


@singledispatch
def handle(verb: object, *subjects: object) -> Awaitable[Result | None] | Result | None:
    """A handler registers here for the type of its first parameter. Only `execute` runs one.

    Each further parameter asks for something by its type: the `Caller`, or one of `_LOOK_UPS`.
    One that returns None answers `Ok`.
    """
    raise NotImplementedError(type(verb).__name__)


_LOOK_UPS: dict[object, Callable[[Caller, Any], object]] = {
    LiveSession: Caller.session,
    Session: lambda caller, verb: caller.session(verb).model,
    LiveWindow: Caller.window,
    Client: Caller.require_client,
    Client | None: Caller.target,
}


def run_handler(verb: Verb[Any], caller: Caller) -> Result | Awaitable[Result]:
    handler = handle.dispatch(type(verb))
    _, *wanted = (kind for name, kind in handler.__annotations__.items() if name != "return")
    subjects = (_LOOK_UPS[kind](caller, verb) if kind in _LOOK_UPS else caller for kind in wanted)
    outcome = handler(verb, *subjects)
    return _result_of(outcome) if isinstance(outcome, Awaitable) else outcome or Ok()


async def _result_of(waiting: Awaitable[Result | None]) -> Result:
    return await waiting or Ok()


def find_window(session: LiveSession, target: str) -> LiveWindow:
    """By exact id, list index, id prefix, name or title, in that order.

    A short prefix comes last, or a name such as db would now and then mean another window.
    For the same reason, an index that no window has is not a prefix.
    """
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
        f"{'More than one' if ambiguous else 'No'} window in {session.label!r} "
        f"matches {target[:80]!r}.",
        Hint(
            verb="list-windows",
            param="window",
            did_you_mean=None if ambiguous else nearest(target, labels),
            available=labels,
            detail="Name it by its id or index.",
        ),
    )
