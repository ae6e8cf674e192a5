"""The windows that closed last, so that a wait which comes too late still gets its answer."""

from collections import deque
from collections.abc import Iterator

from msgspec import Struct

from tuios_py.commands.events import Event, EventType
from tuios_py.daemon.core.session import Shared
from tuios_py.daemon.core.window import LiveWindow

_REMEMBERED = 256
# As much of an id as commands print.
SHORT_ID = 8


class ClosedWindow(Struct, frozen=True):
    session: str
    id: str
    label: str
    exit_code: int | None


class ClosedWindows:
    def __init__(self, shared: Shared) -> None:
        self._latest_first: deque[ClosedWindow] = deque(maxlen=_REMEMBERED)
        shared.signals.pane_exited.connect(self._exited)
        shared.events.listen([EventType.WINDOW_CLOSED], self._closed)

    def _exited(self, window: LiveWindow) -> None:
        if window.is_listed:
            self.note(window.session.model.name, window.id, window.label, window.exit_code)

    def _closed(self, event: Event) -> None:
        self.note(event.session, event.window, event.title)

    def __iter__(self) -> Iterator[ClosedWindow]:
        """Oldest first."""
        return reversed(self._latest_first)

    def note(self, session: str, id: str, label: str, exit_code: int | None = None) -> None:
        if not self.find(session, id):
            self._latest_first.appendleft(ClosedWindow(session, id, label, exit_code))

    def find(self, session: str, target: str) -> ClosedWindow | None:
        for each in self._latest_first:
            by_id = len(target) >= SHORT_ID and each.id.startswith(target)
            if session in ("", each.session) and (by_id or each.label == target):
                return each
        return None
