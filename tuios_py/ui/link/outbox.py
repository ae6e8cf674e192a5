"""The input that the daemon has not confirmed, kept so that a reconnect loses and repeats none."""

import os
from collections import deque

from tuios_py.protocol.attach import Resume, Resumed

_WAITING_LIMIT = 64 * 1024 * 1024


class Outbox:
    """Holds packed messages, and does no I/O."""

    def __init__(self) -> None:
        self.waiting: list[bytes] = []
        self.is_in_doubt = False
        """Something may be missing before what waits, so only the user may release it."""
        self._id = os.urandom(16).hex()
        self._confirmed = 0
        self._unconfirmed: deque[bytes] = deque()
        self._waiting_bytes = 0
        self._missed_a_step = False

    @property
    def is_empty(self) -> bool:
        return not (self.waiting or self._unconfirmed)

    @property
    def count(self) -> int:
        """How many messages have been sent."""
        return self._confirmed + len(self._unconfirmed)

    def greeting(self) -> Resume:
        return Resume(self._id, self.count, self._confirmed)

    def sent(self, message: bytes) -> None:
        self._unconfirmed.append(message)

    def hold(self, message: bytes) -> None:
        """Once past the limit it takes nothing more, so what it holds has no gap."""
        self._waiting_bytes += len(message)
        if self._waiting_bytes <= _WAITING_LIMIT:
            self.waiting.append(message)
        else:
            self.is_in_doubt = True

    def miss_a_step(self) -> None:
        """A request failed for want of a link, and later keys may depend on it."""
        self._missed_a_step = True

    def confirm(self, received: int) -> None:
        while self._confirmed < received and self._unconfirmed:
            self._unconfirmed.popleft()
            self._confirmed += 1

    def resume(self, resumed: Resumed) -> None:
        self.confirm(resumed.received)
        self.waiting[:0] = filter(None, self._unconfirmed)
        self._unconfirmed.clear()
        self._confirmed = resumed.received
        may_go_astray = resumed.moved or self._missed_a_step
        self.is_in_doubt |= resumed.gap or (may_go_astray and bool(self.waiting))
        self._missed_a_step = False

    def release(self) -> bytes:
        """What waits, which the caller must now send."""
        self._unconfirmed += self.waiting
        data = b"".join(self.waiting)
        self._forget_waiting()
        return data

    def discard(self) -> None:
        """What was sent may have arrived, so it still counts; but it is not sent again."""
        self._unconfirmed = deque([b""] * len(self._unconfirmed))
        self._forget_waiting()

    def _forget_waiting(self) -> None:
        self.waiting, self._waiting_bytes, self.is_in_doubt = [], 0, False
