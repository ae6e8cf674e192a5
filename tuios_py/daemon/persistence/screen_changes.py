"""What is new in a terminal since it was last saved, and whether its history can wait."""

import time
from typing import NamedTuple

from tuios_py.images.on_demand import pictures_of
from tuios_py.vt import Terminal
from tuios_py.vt.saving import HistoryLog, Piece, size_of_newest, snapshot

# How fast a pane's history is written during a flood, and how much at once after a quiet time.
_BYTES_A_SECOND = 700_000
_BURST_BYTES = 2_000_000
# A longer history is written again only once its pane's width has rested.
_LONG_HISTORY_BYTES = 4_000_000


class ScreenChange(NamedTuple):
    snapshot: bytes
    piece: Piece | None
    was_cleared: bool
    pictures: dict[str, bytes]
    """All that the snapshot names."""

    def history(self) -> tuple[bytes, bool]:
        """What to add to the log, and whether that replaces the log."""
        return (self.piece.encode(), self.piece.whole) if self.piece else (b"", False)


class _Counts(NamedTuple):
    """A history's counters at one time."""

    at: float
    cols: int
    pushed: int
    clears: int


class ScreenChanges:
    def __init__(self, terminal: Terminal) -> None:
        self.is_behind = False
        """Something was put off, so `take` is to be called again even without output."""
        self._terminal = terminal
        self._history = terminal.state.main.history
        self._log = HistoryLog(terminal)
        self._digest = 0
        self._size = (0, 0)
        self._seen = self._count()
        self._pushed_when_logged = 0
        self._allowance: float = _BURST_BYTES

    def take(self, had_output: bool, may_lag: bool = False) -> ScreenChange | None:
        """With `may_lag`, a history that costs too much to write now stays as it was."""
        terminal = self._terminal
        size = (terminal.cols, terminal.rows)
        if size == self._size and not (had_output or self.is_behind):
            return None
        before, now = self._seen, self._count()
        self._seen, cost = now, self._log.next_size()
        earned = self._allowance + (now.at - before.at) * _BYTES_A_SECOND
        self._allowance = min(earned, max(_BURST_BYTES, cost))
        was_cleared = now.clears != before.clears
        is_free_to_wait = may_lag and self._log.held is not None and not was_cleared
        is_resizing = cost > _LONG_HISTORY_BYTES and (
            now.cols != before.cols or self._history.stale
        )
        is_flooded = cost > self._allowance and self._is_fast(before, now)
        self.is_behind = is_free_to_wait and bool(is_resizing or is_flooded)
        if not self.is_behind:
            piece, earlier = self._log.take(), None
            self._pushed_when_logged, self._allowance = now.pushed, max(self._allowance - cost, 0)
        elif now.pushed == self._pushed_when_logged:
            return None  # a resize moves rows off the screen, and only the old save has them all
        else:
            piece, earlier = None, self._log.held
        state = snapshot(terminal, hidden_text=False, earlier=earlier)
        digest, self._digest, self._size = self._digest, hash(state), size
        if not piece and self._digest == digest:
            return None
        return ScreenChange(state, piece, was_cleared, pictures_of(terminal, hidden_too=False))

    def _count(self) -> _Counts:
        history = self._history
        return _Counts(time.monotonic(), history.recent.cols, history.pushed, history.clears)

    def _is_fast(self, before: _Counts, now: _Counts) -> bool:
        added = size_of_newest(self._history, now.pushed - before.pushed)
        return added > (now.at - before.at) * _BYTES_A_SECOND
