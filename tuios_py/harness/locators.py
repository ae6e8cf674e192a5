"""Locators: text that is looked up on the screen anew whenever it is used."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from tuios_py.harness import interrupts
from tuios_py.harness.errors import Mismatch
from tuios_py.harness.retrying import retry
from tuios_py.harness.screen import Cell, Region, crop, shown_text
from tuios_py.harness.searching import Search, show_text
from tuios_py.harness.trace import Trace, traced
from tuios_py.harness.waits import Waits
from tuios_py.patterns import Pattern

__tracebackhide__ = True

# Two frames of an animation. Text that has stayed in its place this long can be clicked.
_STILL = 0.035
_MOST_LISTED = 8


class Match(NamedTuple):
    """Some text in a row, and the cells that hold it."""

    x: int
    y: int
    text: str
    cells: tuple[Cell, ...]

    @property
    def center(self) -> tuple[int, int]:
        return self.x + (len(self.cells) - 1) // 2, self.y


def find_in_row(wanted: str | Pattern, row: Sequence[Cell]) -> Iterator[tuple[range, str]]:
    """The columns and the text of each match."""
    texts = [shown_text(cell) for cell in row]
    text, columns = "".join(texts), [x for x, each in enumerate(texts) for _ in each]
    if isinstance(wanted, str):
        spans = _occurrences(wanted, text)
    else:
        spans = (found.span() for found in wanted.finditer(text.rstrip(" ")))
    for start, end in spans:
        if start < end:
            last = columns[end - 1]
            yield range(columns[start], last + row[last].width), text[start:end]


def _occurrences(wanted: str, text: str) -> Iterator[tuple[int, int]]:
    end = 0
    while wanted and (start := text.find(wanted, end)) >= 0:
        yield start, (end := start + len(wanted))


@dataclass(frozen=True)
class Locator:
    terminal: Waits
    _mouse: Callable[..., None]
    wanted: str | Pattern
    region: Region | None = None
    index: int | None = None

    def __post_init__(self) -> None:
        if isinstance(self.wanted, str) and (not self.wanted or "\n" in self.wanted):
            raise ValueError(f"a locator finds some text within one row, not {self.wanted!r}")

    def __str__(self) -> str:
        nth = "" if self.index is None else f"match {self.index} of "
        return f"{nth}{self.search}"

    def nth(self, index: int) -> Self:
        """Only that match, in reading order from 0. -1 is the last."""
        return replace(self, index=index)

    @property
    def first(self) -> Self:
        return self.nth(0)

    @property
    def last(self) -> Self:
        return self.nth(-1)

    def within(self, x: int, y: int, cols: int, rows: int) -> Self:
        return replace(self, region=Region(x, y, cols, rows))

    def all(self) -> list[Match]:
        """The matches at this moment."""
        with self.terminal.frozen():
            matches = list(self._scan())
        return matches if self.index is None else _pick(matches, self.index)

    def count(self) -> int:
        return len(self.all())

    @traced
    def locate(self, timeout: float | None = None) -> Match:
        """Wait until there is exactly one match, and return it."""
        return retry(self.terminal, self.only, self.explain, timeout)

    @traced
    def click(
        self, button: str = "Left", *modifiers: str, count: int = 1, timeout: float | None = None
    ) -> None:
        """Click its middle, once it stands still and the program has asked for the mouse."""
        x, y = self._target(timeout)
        for _ in range(count):
            self._mouse("Press", button, x, y, *modifiers)
            self._mouse("Release", button, x, y, *modifiers)

    @traced
    def hover(self, timeout: float | None = None) -> None:
        self._mouse("Move", "None", *self._target(timeout, hovering=True))

    def only(self) -> Match | None:
        return matches[0] if len(matches := self.all()) == 1 else None

    def explain(self) -> Mismatch:
        """Why there is not exactly one match."""
        matches, search = replace(self, index=None).all(), self.search
        if not matches:
            error = Mismatch(f"nothing matches {search}{search.closest(self.terminal)}")
            return error.comparing(*search.closest_pair(self.terminal))
        if self.index is not None:
            return Mismatch(f"there is no {self}; it is {list_places(matches)}")
        advice = "choose one with nth or within (in a tape, +Nth or +Within)"
        return Mismatch(f"{self} is {list_places(matches)}; {advice}")

    @property
    def search(self) -> Search:
        return Search(self.wanted, within=self.region)

    @property
    def trace(self) -> Trace:
        return self.terminal.trace

    @property
    def step_prefix(self) -> str:
        region = f".within{tuple(self.region)}" if self.region else ""
        nth = "" if self.index is None else f".nth({self.index})"
        return f"get_by_text({show_text(self.wanted)}){region}{nth}."

    def _scan(self) -> Iterator[Match]:
        terminal, wanted = self.terminal, self.wanted
        columns, rows = (self.region or Region(0, 0, *terminal.size)).on(terminal.size)
        lines = terminal.lines
        for y in rows:
            # Cells are slow to read, so skip the rows whose text cannot match.
            if isinstance(wanted, str):
                may_match = wanted.rstrip(" ") in lines[y]
            else:
                may_match = bool(self.region or wanted.search(lines[y]))
            row = crop(terminal.row(y), columns) if may_match else []
            for span, text in find_in_row(wanted, row):
                yield Match(columns.start + span.start, y, text, tuple(row[span.start : span.stop]))

    def _target(self, timeout: float | None, *, hovering: bool = False) -> tuple[int, int]:
        terminal = self.terminal
        deadline = time.perf_counter() + (terminal.timeout if timeout is None else timeout)

        def ready() -> Match | None:
            tracking = terminal.input_modes.mouse_tracking
            return self.only() if (tracking == 1003 if hovering else tracking) else None

        def explain() -> Mismatch:
            if not self.only():
                return self.explain()
            wanted = "mouse motion (mode 1003)" if hovering else "the mouse"
            return Mismatch(f"{self} is there, but the program has not asked for {wanted}")

        before = None
        while True:
            left = max(deadline - time.perf_counter(), 0)
            center = retry(terminal, ready, explain, left).center
            if center == before or not left:
                return center
            before = center
            interrupts.sleep(_STILL)


def _pick(matches: list[Match], index: int) -> list[Match]:
    return [matches[index]] if -len(matches) <= index < len(matches) else []


def list_places(matches: Sequence[Match]) -> str:
    places = " and ".join(f"{match.x},{match.y}" for match in matches[:_MOST_LISTED])
    more = len(matches) - _MOST_LISTED
    return f"at {places} and {more} more" if more > 0 else f"at {places}"
