"""All of the daemon's sessions, by name."""

import asyncio
import itertools
import shlex
from collections.abc import Iterator

from tuios_py.daemon.departures import Departures
from tuios_py.daemon.events import Events
from tuios_py.daemon.hooks import Hooks
from tuios_py.daemon.session import LiveSession
from tuios_py.errors import nearest
from tuios_py.panes.children import Children
from tuios_py.protocol.attach import Viewport
from tuios_py.protocol.envelope import ErrorCode, Hint, VerbError
from tuios_py.protocol.frames import DaemonMessage, Goodbye
from tuios_py.protocol.verbs.sessions import Origin

_NAME_LIMIT = 100
_PARTING_SECONDS = 1.0


class Sessions:
    def __init__(self) -> None:
        self.children = Children()
        self.stop_requested = asyncio.Event()
        self.events = Events()
        self.hooks = Hooks()
        self.departures = Departures()
        self.paste_buffer = b""
        self._by_name: dict[str, LiveSession] = {}

    def __iter__(self) -> Iterator[LiveSession]:
        return iter(list(self._by_name.values()))

    def __len__(self) -> int:
        return len(self._by_name)

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def by_recency(self) -> list[LiveSession]:
        return sorted(self, key=lambda session: session.last_active, reverse=True)

    def find(self, name: str) -> LiveSession:
        """The session of that name or, for no name, the most recently active."""
        if name in self._by_name:
            return self._by_name[name]
        if not name and self._by_name:
            return self.by_recency()[0]
        names = list(self._by_name)
        if not name:
            problem = "There are no sessions."
        else:
            problem = f"No session named {name[:80]!r}. Running: {', '.join(names) or 'none'}."
        hint = Hint(
            verb="list-sessions",
            command=shlex.join(["tuios", "new", name[:80]]) if name else "tuios new",
            param="session",
            did_you_mean=nearest(name, names),
            available=names,
        )
        raise VerbError(ErrorCode.SESSION_NOT_FOUND, problem, hint)

    def create(
        self, name: str, origin: Origin | None, viewport: Viewport, on_show: bool = False
    ) -> LiveSession:
        """One that is about to be `on_show` may start without a window."""
        name = name or next(n for i in itertools.count() if (n := f"session-{i}") not in self)
        _check_name(name)
        if name in self:
            hint = Hint(command=shlex.join(["tuios", "attach", name]), param="session")
            raise VerbError(ErrorCode.INVALID_PARAMS, f"Session {name!r} already exists.", hint)
        session = LiveSession(self, name, origin, viewport)
        self._by_name[name] = session
        try:
            if session.config.startup.open_default_window or not on_show:
                session.open_window()
        except BaseException:
            self.end(session, Goodbye(""))
            raise
        return session

    def end(self, session: LiveSession, goodbye: Goodbye) -> None:
        del self._by_name[session.name]
        session.close(goodbye)

    def kill(self, session: LiveSession) -> None:
        self.end(session, Goodbye(f"[session {session.name} was killed]", 1))

    def tell_everyone(self, message: DaemonMessage) -> None:
        for session in self:
            session.tell(message)

    async def shut_down(self) -> None:
        for session in self:
            self.end(session, Goodbye("The daemon was stopped. Start anew with: tuios", 1))
        await self.children.gone(_PARTING_SECONDS)

    def shows(self, outer: LiveSession, inner: LiveSession) -> bool:
        """Whether `inner` is `outer`, or is on show in one of its panes at any depth."""
        return outer is inner or any(
            self.shows(outer, host)
            for client in inner.clients + inner.viewers
            for host in self.hosts(client.origin)
        )

    def hosts(self, origin: Origin) -> list[LiveSession]:
        """The sessions that a command runs inside of, going by its tty and its environment."""
        return [
            session
            for session in self
            for window in session.windows.values()
            if window.pane.tty == origin.tty
            or f"TUIOS_PANE_ID={window.id}".encode() in origin.environment
        ]

    def would_mirror(self, origin: Origin, session: LiveSession) -> bool:
        """Whether showing `session` at `origin` would show it inside itself."""
        return any(self.shows(session, host) for host in self.hosts(origin))

    def refuse_mirror(self, origin: Origin, session: LiveSession) -> None:
        if self.would_mirror(origin, session):
            raise VerbError(
                ErrorCode.COMMAND_FAILED,
                f"This terminal is inside session {session.name!r}, which cannot show itself.",
                Hint(detail="Attach from another terminal (there, unset TUIOS_PANE_ID if set)."),
            )


def _check_name(name: str) -> None:
    if (
        name in (".", "..")
        or name != name.strip()
        or len(name) > _NAME_LIMIT
        or any(char in "/\\" or char < " " or "\x7f" <= char <= "\x9f" for char in name)
    ):
        rule = (
            f"Choose one of at most {_NAME_LIMIT} characters, other than . and .., "
            "without slashes, control characters or outer spaces."
        )
        hint = Hint(param="session", detail=rule)
        raise VerbError(ErrorCode.INVALID_PARAMS, f"{name[:80]!r} cannot name a session.", hint)
