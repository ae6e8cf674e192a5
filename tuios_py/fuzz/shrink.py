"""Delta debugging: cut a failing sequence down to the part that makes it fail."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Generic, TypeVar

T = TypeVar("T")


def shrink(
    items: Sequence[T],
    run: Callable[[list[T]], object],
    signature: object,
    *,
    simplify: Callable[[T], Iterable[T]] = lambda item: (),
    shortcuts: Callable[[list[T]], Iterable[list[T]]] = lambda items: (),
    repeats: int = 1,
    budget: float = math.inf,
    deadline: float = math.inf,
) -> list[T]:
    """The smallest variant of `items` found for which `run` still returns `signature`.

    A candidate must do so `repeats` times in a row: accepting on one run of a program with
    a race would steer the search towards the race. `simplify` offers strictly simpler forms
    of one item, the simplest first. `shortcuts` offers shorter sequences that are likely to
    fail too, which are tried before any blind cut. The search stops after `budget` candidates,
    or when `time.monotonic()` reaches `deadline`.
    """
    search = _Search(list(items), lambda candidate: run(candidate) == signature, repeats)
    search.budget, search.deadline = budget, deadline
    try:
        search.take_shortcuts(shortcuts)
        search.remove_chunks()
        # Each kind of step can open the way for the other.
        while search.simplify_items(simplify) and search.remove_chunks():
            pass
    except _Exhausted:
        pass
    return search.best


class _Exhausted(Exception):
    pass


class _Search(Generic[T]):
    def __init__(self, best: list[T], fails: Callable[[list[T]], bool], repeats: int) -> None:
        self.best, self._fails, self._repeats = best, fails, repeats
        self.budget = self.deadline = math.inf
        self._rejected: list[list[T]] = []

    def take_shortcuts(self, shortcuts: Callable[[list[T]], Iterable[list[T]]]) -> None:
        while any(
            self._accept(each) for each in shortcuts(self.best) if len(each) < len(self.best)
        ):
            pass

    def remove_chunks(self) -> bool:
        """Remove ever smaller runs until no single item can go, and say whether any went."""
        before, size = len(self.best), max(len(self.best) // 2, 1)
        while True:
            length = end = len(self.best)
            # From the back: what comes after the failure is always free to go.
            while end > 0:
                start = max(end - size, 0)
                self._accept(self.best[:start] + self.best[end:])
                end = start
            if size == 1 and len(self.best) == length:
                return length < before
            size = max(min(size, len(self.best)) // 2, 1)

    def simplify_items(self, simplify: Callable[[T], Iterable[T]]) -> bool:
        changed = False
        for index in range(len(self.best)):
            head, tail = self.best[:index], self.best[index + 1 :]
            while any(self._accept([*head, item, *tail]) for item in simplify(self.best[index])):
                changed = True
        return changed

    def _accept(self, candidate: list[T]) -> bool:
        if candidate in self._rejected:
            return False
        self.budget -= 1
        for _ in range(self._repeats):
            if self.budget < 0 or time.monotonic() >= self.deadline:
                raise _Exhausted
            if not self._fails(candidate):
                self._rejected.append(candidate)
                return False
        self.best = candidate
        return True
