"""SplitMix64. A seed gives the same numbers on every Python, which `random` does not promise."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")

_MASK = (1 << 64) - 1


class SplitMix:
    def __init__(self, seed: int) -> None:
        self._state = seed & _MASK

    def next(self) -> int:
        mixed = self._state = (self._state + 0x9E3779B97F4A7C15) & _MASK
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 & _MASK
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB & _MASK
        return mixed ^ mixed >> 31

    def between(self, low: int, high: int) -> int:
        """Both ends can come up."""
        return low + self.next() % (high - low + 1)

    def one_in(self, odds: int) -> bool:
        return self.next() % odds == 0

    def pick(self, options: Sequence[T]) -> T:
        return options[self.next() % len(options)]
