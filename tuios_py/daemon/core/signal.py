"""How the core tells the layers above it what happens, without knowing them."""

from collections.abc import Callable
from typing import Generic, TypeVarTuple

Ts = TypeVarTuple("Ts")


class Signal(Generic[*Ts]):
    def __init__(self) -> None:
        self._subscribers: list[Callable[[*Ts], object]] = []

    def connect(self, subscriber: Callable[[*Ts], object]) -> None:
        self._subscribers.append(subscriber)

    def emit(self, *arguments: *Ts) -> None:
        for subscriber in self._subscribers:
            subscriber(*arguments)
