"""All of the daemon's sessions, by name."""

import itertools
import shlex
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from tuios_py.commands.envelope import ErrorCode, Hint, VerbError
from tuios_py.commands.events import EventType
from tuios_py.commands.verbs.sessions import Origin
from tuios_py.commands.verbs.windows import Keep
from tuios_py.daemon.core.programs import open_window
from tuios_py.daemon.core.session import LiveSession, Shared
from tuios_py.daemon.core.views import is_narrow
from tuios_py.errors import nearest
from tuios_py.protocol.attach import Viewport
from tuios_py.protocol.frames import DaemonMessage, Goodbye
from tuios_py.saved.format import SavedSession
from tuios_py.wm import Session

_NAME_LIMIT = 100


class Sessions:
    def __init__(self, shared: Shared) -> None:
        self.shared = shared
        self.events = shared.events
        self.inactive: Callable[[], list[SavedSession]] = list
        """Those that are saved but not running, oldest first. Whoever saves them sets this."""
        self.warnings: Callable[[], Sequence[str]] = tuple
        """What may explain why a session is missing."""
        self._by_name: dict[str, LiveSession] = {}
        shared.signals.ended.connect(lambda session: self._by_name.pop(session.name))

    def __iter__(self) -> Iterator[LiveSession]:
        return iter(list(self._by_name.values()))

    def __len__(self) -> int:
        return len(self._by_name)

    def __contains__(self, name: str) -> bool:
        return self.get(name) is not None

    def get(self, name: str) -> LiveSession | None:
        """A session answers to the name that it is shown with, and to the one it was made with."""
        renamed = (each for each in self._by_name.values() if each.label == name)
        return self._by_name.get(name) or next(renamed, None)

    def first_name(self, name: str) -> str:
        """The one that events carry."""
        return session.name if (session := self.get(name)) else name

    def now_holding(self, window: str, former: str) -> LiveSession | None:
        """Where a window went, given the start of its id and a session that it has left."""
        for session in self:
            for each in session.listed():
                if each.id.startswith(window) and former in each.former_sessions:
                    return session
        return None

    def saved_as(self, name: str) -> SavedSession | None:
        """The newest of those that are saved but not running, by either of its names."""
        found = [each for each in self.inactive() if name in (each.model.name, _label(each.model))]
        return found[-1] if found else None

    def has(self, session: LiveSession) -> bool:
        return self._by_name.get(session.name) is session and not session.is_closed

    def free_name(self, name: str) -> str:
        others = (f"{name[: _NAME_LIMIT - 8]}-{number}" for number in itertools.count(2))
        return next(each for each in itertools.chain([name], others) if each not in self)

    def by_recency(self) -> list[LiveSession]:
        return sorted(self, key=lambda session: session.last_active, reverse=True)

    def find(self, name: str) -> LiveSession:
        """The session of that name or, for no name, the most recently active."""
        if session := self.get(name):
            return session
        if not name and self._by_name:
            return self.by_recency()[0]
        names = [each.label for each in self]
        saved = [_label(each.model) for each in self.inactive()]
        fix = ["resurrect", "-d", name] if name in saved else ["new", name[:80]]
        if not name:
            problem = "There are no sessions."
        elif name in saved:
            problem = f"Session {name!r} is saved, but not running."
        else:
            problem = f"No session named {name[:80]!r}. Running: {', '.join(names) or 'none'}."
        if saved and name not in saved:
            problem += f" Saved: {', '.join(saved)}."
        hint = Hint(
            verb="list-sessions",
            command=shlex.join(["tuios", *fix]) if name else "tuios new",
            param="session",
            did_you_mean=nearest(name, names),
            available=names,
            detail=" ".join(self.warnings()) or None,
        )
        raise VerbError(ErrorCode.SESSION_NOT_FOUND, problem, hint)

    def create(
        self,
        name: str,
        origin: Origin | None,
        viewport: Viewport,
        on_show: bool = False,
        cwd: str = "",
        argv: Sequence[str] = (),
        size: tuple[int, int] = (0, 0),
        keep: Keep = None,
    ) -> LiveSession:
        """One that is about to be `on_show` may start without a window."""
        if not name:
            models = [each.model for each in (*self, *self.inactive())]
            taken = {name for model in models for name in (model.name, _label(model))}
            name = next(n for i in itertools.count() if (n := f"session-{i}") not in taken)
        _check_name(name)
        self._require_unused(name)
        if is_narrow(viewport):  # its one window gets its size anyway, and the others need room
            viewport = replace(viewport, cols=Viewport().cols, rows=Viewport().rows)
        session = LiveSession(self.shared, name, origin, viewport)
        session.environment.cwd = cwd or session.environment.cwd
        if any(size):
            session.take_size(*size)
        self._by_name[name] = session
        try:
            if argv or session.config.startup.open_default_window or not on_show:
                open_window(session, argv, hold="start", keep=keep)
        except BaseException:
            session.end(Goodbye(""))
            raise
        return session

    def rename(self, session: LiveSession, name: str) -> None:
        """Its first name goes on working, since the programs in its panes know only that."""
        if name not in ("", session.name, session.label):
            self._require_unused(name)
        session.model.display_name = name
        self.events.publish(EventType.SESSION_RENAMED, session.name, title=session.label)

    def _require_unused(self, name: str) -> None:
        if other := self.get(name):
            problem, command = f"Session {name!r} already exists.", ["attach", other.label]
            if other.label != name:
                problem = f"{name!r} is the first name of session {other.label!r}."
        elif self.saved_as(name):
            problem, command = f"Session {name!r} already exists, saved.", ["resurrect", name]
        else:
            return
        hint = Hint(command=shlex.join(["tuios", *command]), param="session")
        raise VerbError(ErrorCode.INVALID_PARAMS, problem, hint)

    def add(self, session: LiveSession) -> None:
        """Take in a session that was adopted or restored."""
        if session.model.display_name:
            session.model.display_name = self.free_name(session.model.display_name)
        self._by_name = {s.name: s for s in sorted([*self, session], key=lambda s: s.created)}
        session.settle()

    def tell_everyone(self, message: DaemonMessage) -> None:
        for session in self:
            session.tell(message)

    def shows(self, outer: LiveSession, inner: LiveSession) -> bool:
        """Whether `inner` is `outer`, or is on show in one of its panes at any depth."""
        return outer is inner or any(
            self.shows(outer, host)
            for client in inner.views.everyone
            for host in self.hosts(client.origin)
        )

    def hosts(self, origin: Origin) -> list[LiveSession]:
        """The sessions that a command runs inside of, going by its terminal."""
        return [
            session
            for session in self
            for window in session.windows.values()
            if window.hosts(origin)
        ]

    def would_mirror(self, origin: Origin, session: LiveSession) -> bool:
        """Whether showing `session` at `origin` would show it inside itself."""
        return any(self.shows(session, host) for host in self.hosts(origin))

    def refuse_mirror(self, origin: Origin, session: LiveSession) -> None:
        if self.would_mirror(origin, session):
            raise VerbError(
                ErrorCode.COMMAND_FAILED,
                f"This terminal is inside session {session.label!r}, which cannot show itself.",
                Hint(detail="Attach from another terminal."),
            )


def _label(model: Session) -> str:
    return model.display_name or model.name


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
