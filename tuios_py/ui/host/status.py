"""Telling the host of our panes' states by OSC 7501, once it has said that it understands."""

from collections.abc import Callable

from tuios_py.agents.status import KINDS, STATES, Record, is_id
from tuios_py.protocol.roster import RosterSession

STATUS_QUERY = b"\x1b]7501;?\x1b\\"
_ROOT = "tuios"
_MOST_RECORDS = 128
_THEIR_NAMES = {ours: theirs for theirs, ours in STATES.items()}
_CLEAR_ALL = Record("clear", _ROOT).sequence()


class HostStatus:
    def __init__(self, write: Callable[[bytes], None]) -> None:
        self.is_understood = False
        self._write = write
        self._told: dict[str, Record] = {}

    def show(self, roster: list[RosterSession]) -> None:
        """Only what has changed is written."""
        records = dict(list(_records(roster).items())[:_MOST_RECORDS]) if self.is_understood else {}
        changes = [Record("clear", id) for id in self._told if id not in records]
        changes += [record for id, record in records.items() if record != self._told.get(id)]
        self._told = records
        self._write(b"".join(record.sequence() for record in changes))

    def restoring(self) -> bytes:
        return _CLEAR_ALL if self._told else b""


def _records(roster: list[RosterSession]) -> dict[str, Record]:
    """A result that the user has seen here must not go on calling for them out there."""
    return {
        id: Record(
            _THEIR_NAMES[window.state] if window.is_unread or window.state == "working" else "idle",
            id,
            window.kind if window.kind in KINDS else "",
            window.progress,
            window.harness or _ROOT,
            f"{session.label}/{window.title}",
            window.message,
        )
        for session in roster
        for window in session.windows
        if window.state in _THEIR_NAMES and is_id(id := f"{_ROOT}/{window.id[:8]}")
    }
