"""Keeps what is on its way to the host small.

Over SSH a write succeeds long before the host sees it, and megabytes can queue in buffers that
we cannot look into. But the host answers a query only after all that came before it, so an
answer tells how far it has got. Typing alone writes too little to cause a wait.
"""

from collections import deque
from collections.abc import Callable

from tuios_py.timers import Timer

# Painting pauses while more than this is unconfirmed: 0.13 s of a 1 Mbit/s link.
WINDOW = 16 * 1024
_BYTES_A_QUERY = WINDOW // 2
# An answer counts as lost after this long, plus the time that the slowest link would take.
_PATIENCE = 1.0
_SLOWEST_BYTES_A_SECOND = 16 * 1024


class Pacer:
    def __init__(self, on_room: Callable[[], None]) -> None:
        self._on_room = on_room
        self.host_answers = False  # a host that does not is never waited for
        self._written = 0
        self._confirmed = 0
        # For each open one: how much had been written before it, and who waits for its answer.
        self._queries: deque[tuple[int, Callable[[], None] | None]] = deque()
        self._was_heard = False
        self._timer = Timer()

    @property
    def open_queries(self) -> int:
        return len(self._queries)

    @property
    def is_ahead(self) -> bool:
        return self.host_answers and bool(self._queries) and self._unconfirmed > WINDOW

    def note_write(
        self, count: int, must_ask: bool = False, on_answer: Callable[[], None] | None = None
    ) -> bool:
        """Count these bytes, and say whether a query is to follow them."""
        self._written += count
        asked = self._queries[-1][0] if self._queries else self._confirmed
        ask = must_ask or (self.host_answers and self._written - asked >= _BYTES_A_QUERY)
        if ask:
            self._queries.append((self._written, on_answer))
        self._watch()
        return ask

    def heard(self) -> None:
        """Something came from the host, so the link is alive."""
        self._was_heard = True

    def answered(self) -> None:
        self.host_answers = True
        self._confirm(was_waiting=self._timer.is_set)

    def stop(self) -> None:
        self._timer.cancel()

    @property
    def _unconfirmed(self) -> int:
        return self._written - self._confirmed

    def _confirm(self, was_waiting: bool) -> None:
        self.stop()
        if self._queries:
            self._confirmed, on_answer = self._queries.popleft()
            if on_answer:
                on_answer()
        self._watch()
        if was_waiting and not self.is_ahead:
            self._on_room()

    def _watch(self) -> None:
        if not self._timer.is_set and self.is_ahead:
            self._was_heard = False
            patience = _PATIENCE + self._unconfirmed / _SLOWEST_BYTES_A_SECOND
            self._timer.start(patience, self._give_up)

    def _give_up(self) -> None:
        """Silence may be a stalled link, which must not be flooded: write off one answer only."""
        if self._was_heard:
            self.host_answers = False
            self._queries.clear()
        self._confirm(was_waiting=True)
