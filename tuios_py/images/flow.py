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
    """Grows while confirmations come as fast as over an empty link, and shrinks when they lag."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.size = 2 * _SMALLEST
        self.shortest_trip = math.inf
        self._clock = clock
        self._unconfirmed: deque[tuple[int, float]] = deque()
        self._in_flight = 0

    @property
    def has_room(self) -> bool:
        return self._in_flight < self.size

    @property
    def part_size(self) -> int:
        return min(self.size // 4, 64 << 10)

    def sent(self, count: int) -> None:
        self._unconfirmed.append((count, self._clock()))
        self._in_flight += count

    def confirmed(self) -> None:
        if not self._unconfirmed:
            return
        was_used = 2 * self._in_flight >= self.size
        count, sent_at = self._unconfirmed.popleft()
        self._in_flight -= count
        trip = self._clock() - sent_at
        self.shortest_trip = min(self.shortest_trip, trip)
        if trip > self.shortest_trip + max(_QUEUE_SECONDS, self.shortest_trip / 4):
            self.size = max(self.size - count // 4, _SMALLEST)
        elif was_used:
            self.size = min(self.size + count // 2, _LARGEST)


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
