"""What is new in a terminal since it was last saved."""

from typing import NamedTuple

from tuios_py.images.on_demand import pictures_of
from tuios_py.vt import Terminal
from tuios_py.vt.saving import HistoryLog, Piece, snapshot


class ScreenChange(NamedTuple):
    snapshot: bytes
    piece: Piece | None
    was_cleared: bool
    pictures: dict[str, bytes]
    """All that the snapshot names."""

    def history(self) -> tuple[bytes, bool]:
        """What to add to the log, and whether that replaces the log."""
        return (self.piece.encode(), self.piece.whole) if self.piece else (b"", False)


class ScreenChanges:
    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._log = HistoryLog(terminal)
        self._digest = 0
        self._size = (0, 0)
        self._seen = self._look_at_history()

    def take(self, had_output: bool) -> ScreenChange | None:
        terminal = self._terminal
        size = (terminal.cols, terminal.rows)
        if size == self._size and not had_output:
            return None
        piece, state = self._log.take(), snapshot(terminal, hidden_text=False)
        before, self._digest, self._size = self._digest, hash(state), size
        if not piece and self._digest == before:
            return None
        pictures = pictures_of(terminal, hidden_too=False)
        return ScreenChange(state, piece, self._was_cleared(), pictures)

    def _look_at_history(self) -> tuple[int, int, int]:
        history = self._terminal.state.main.history
        return history.rewrites, history.recent.cols, history.end

    def _was_cleared(self) -> bool:
        """History is rewritten by a clear or a reflow, and a reflow keeps the old rows."""
        history = self._terminal.state.main.history
        (rewrites, cols, end), self._seen = self._seen, self._look_at_history()
        if history.rewrites == rewrites or history.recent.cols != cols or history.stale:
            return False
        # With no old rows to go by, two rewrites may be a resize there and back.
        return history.end - history.size >= end and (end > 0 or history.rewrites == rewrites + 1)
