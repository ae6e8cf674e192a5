"""Sending pictures over a link that text shares: how much at a time, and what shows meanwhile."""

import math
import time
from collections import deque
from collections.abc import Callable, Collection, Hashable
from typing import Generic, TypeVar

K = TypeVar("K")

_SMALLEST, _LARGEST = 8 << 10, 512 << 10
# How long an echo may have to wait behind a picture, or a quarter of a round trip if that is more.
_QUEUE_SECONDS = 0.02


class SendWindow:
    """As much as the link has been seen to carry in a round trip and a short queue."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.size = 2 * _SMALLEST
        self._shortest_trip = math.inf
        self._clock = clock
        # For each part: its size, how much was on its way with it, and when it was sent.
        self._unconfirmed: deque[tuple[int, int, float]] = deque()
        self._in_flight = 0

    @property
    def has_room(self) -> bool:
        return self._in_flight < self.size

    @property
    def part_size(self) -> int:
        return min(self.size // 4, 64 << 10)

    def sent(self, count: int) -> None:
        self._in_flight += count
        self._unconfirmed.append((count, self._in_flight, self._clock()))

    def confirmed(self) -> None:
        if not self._unconfirmed:
            return
        count, ahead, sent_at = self._unconfirmed.popleft()
        self._in_flight -= count
        trip = max(self._clock() - sent_at, 1e-6)
        self._shortest_trip = min(self._shortest_trip, trip)
        allowed = self._shortest_trip + max(_QUEUE_SECONDS, self._shortest_trip / 4)
        # It shrinks slowly, and not for a part that had the link to itself: a host may just pause.
        least = self.size - count // 4 if 2 * ahead >= self.size else self.size
        self.size = min(max(int(ahead / trip * allowed), least, _SMALLEST), _LARGEST)


class StandIns(Generic[K]):
    """The last picture to have arrived for each place, which shows until the wanted one has.

    A video is then as fast as the link, and skips the frames that the link has no room for.
    """

    def __init__(self, has_arrived: Callable[[K], bool]) -> None:
        self._has_arrived = has_arrived
        self._latest: dict[Hashable, K] = {}

    def choose(self, place: Hashable, wanted: K) -> K | None:
        if self._has_arrived(wanted):
            self._latest[place] = wanted
        return self._latest.get(place)

    def arrived(self, place: Hashable, picture: K) -> None:
        self._latest[place] = picture

    def keep_only(self, places: Collection[Hashable]) -> set[K]:
        """Returns the pictures that are still in use."""
        self._latest = {place: each for place, each in self._latest.items() if place in places}
        return set(self._latest.values())
