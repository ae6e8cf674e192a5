"""`expect`: assertions that are tried again after each piece of output, until their timeout."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Self, TypeVar, overload

from tuios_py.harness.errors import Mismatch
from tuios_py.harness.keys import unknown
from tuios_py.harness.locators import Locator, Match, list_places
from tuios_py.harness.retrying import retry
from tuios_py.harness.screen import Region
from tuios_py.harness.searching import Search, show_text
from tuios_py.harness.styles import normalize_style, show_values, style_of
from tuios_py.harness.terminal import Terminal
from tuios_py.harness.trace import Trace, traced
from tuios_py.harness.waits import Waits
from tuios_py.patterns import Pattern
from tuios_py.wording import shorten

__tracebackhide__ = True

T = TypeVar("T")


@dataclass(frozen=True)
class _Expectation:
    terminal: Waits
    timeout: float | None
    negated: bool

    @property
    def not_(self) -> Self:
        """The opposite: `expect(terminal).not_.to_have_title("busy")`."""
        return replace(self, negated=not self.negated)

    @property
    def trace(self) -> Trace:
        return self.terminal.trace

    @property
    def step_prefix(self) -> str:
        return "expect(…).not_." if self.negated else "expect(…)."

    def _value(
        self,
        what: str,
        wanted: str,
        read: Callable[[], T],
        holds: Callable[[T], object],
        show: Callable[[T], str] = repr,
    ) -> None:
        def explain() -> Mismatch:
            actual = shorten(show(read()), 500)
            verb = "not to be" if self.negated else "to be"
            error = Mismatch(f"expected {what} {verb} {wanted}, but it is {actual}")
            return error if self.negated else error.comparing(wanted, actual)

        retry(self.terminal, lambda: bool(holds(read())) != self.negated, explain, self.timeout)

    def _text(self, what: str, wanted: str | Pattern, read: Callable[[], str | None]) -> None:
        def holds(text: str | None) -> object:
            return text is not None and (
                text == wanted if isinstance(wanted, str) else wanted.search(text)
            )

        self._value(what, show_text(wanted), read, holds)

    def _fields(
        self, what: str, wanted: Mapping[str, object], read: Callable[[], Mapping[str, object]]
    ) -> None:
        if not wanted:
            raise ValueError(f"say what is expected of {what}: {', '.join(read())}")
        for name in wanted.keys() - read().keys():
            raise ValueError(unknown("name", name, read()))

        def chosen() -> dict[str, object]:
            return {name: read()[name] for name in wanted}

        self._value(what, show_values(wanted), chosen, wanted.__eq__, show_values)


class TerminalExpectation(_Expectation):
    @traced
    def to_contain_text(
        self, text: str | Pattern, within: tuple[int, int, int, int] | None = None
    ) -> None:
        """Unlike a locator's, this text or pattern may span rows."""
        self.to_match(Search(text, within=Region(*within) if within else None))

    @traced
    def to_have_in_history(self, text: str | Pattern) -> None:
        """It has scrolled off the top, or is still on the screen."""
        self.to_match(Search(text, "history"))

    def to_match(self, search: Search) -> None:
        terminal = self.terminal

        def explain() -> Mismatch:
            if self.negated:
                found = shorten(search.find(terminal) or "")
                return Mismatch(f"expected nothing to match {search}, but {found!r} does")
            error = Mismatch(f"nothing matches {search}{search.closest(terminal)}")
            return error.comparing(*search.closest_pair(terminal))

        def holds() -> bool:
            return (search.find(terminal) is None) == self.negated

        retry(terminal, holds, explain, self.timeout)

    @traced
    def to_have_cursor(self, /, x: int | None = None, y: int | None = None, **looks: int) -> None:
        """`looks` are `visible` and `shape`."""
        wanted = {name: value for name, value in {"x": x, "y": y}.items() if value is not None}
        self._fields("the cursor", wanted | looks, lambda: self.terminal.cursor._asdict())

    @traced
    def to_have_title(self, title: str | Pattern) -> None:
        self._text("the title", title, lambda: self.terminal.title)

    @traced
    def to_have_clipboard(self, text: str | Pattern) -> None:
        self._text("the clipboard", text, lambda: self.terminal.clipboard)

    @traced
    def to_have_bells(self, count: int | None = None) -> None:
        """The bell has rung exactly so often since the start, or by default at all."""
        self._value(
            "the number of bells",
            "1 or more" if count is None else str(count),
            lambda: self.terminal.bells,
            lambda rung: rung if count is None else rung == count,
        )

    @traced
    def to_have_modes(self, /, **modes: int) -> None:
        """The names are those of `Terminal.input_modes`."""
        self._fields("the input mode", modes, lambda: asdict(self.terminal.input_modes))


@dataclass(frozen=True)
class LocatorExpectation(_Expectation):
    locator: Locator

    @property
    def step_prefix(self) -> str:
        return super().step_prefix.replace("…", self.locator.step_prefix[:-1])

    @traced
    def to_be_visible(self) -> None:
        """It has at least one match."""
        locator = self.locator

        def explain() -> Mismatch:
            if self.negated:
                return Mismatch(f"expected {locator} to go, but it is {list_places(locator.all())}")
            return locator.explain()

        retry(self.terminal, lambda: bool(locator.all()) != self.negated, explain, self.timeout)

    @traced
    def to_be_hidden(self) -> None:
        self.not_.to_be_visible()

    @traced
    def to_have_count(self, count: int) -> None:
        def show(matches: list[Match]) -> str:
            return f"{len(matches)}, {list_places(matches)}" if matches else "0"

        what = f"the count of {self.locator}"
        self._value(what, str(count), self.locator.all, lambda all_: len(all_) == count, show)

    @traced
    def to_have_style(self, /, **style: object) -> None:
        """Every cell of its one match has these fields of `Style`, or this `link`."""
        wanted, locator = normalize_style(style), self.locator

        def odd_cell(match: Match) -> tuple[int, dict[str, object]] | None:
            cells = [(x, cell) for x, cell in enumerate(match.cells, match.x) if cell.width]
            styles = ((x, style_of(cell, wanted)) for x, cell in cells)
            return next(((x, have) for x, have in styles if have != wanted), None)

        def holds() -> bool:
            match = locator.only()
            return match is not None and (odd_cell(match) is None) != self.negated

        def explain() -> Mismatch:
            if not (match := locator.only()):
                return locator.explain()
            if not (odd := odd_cell(match)):
                return Mismatch(f"expected {locator} not to have {show_values(wanted)}")
            expected, actual = show_values(wanted), show_values(odd[1])
            return Mismatch(
                f"expected {locator} to have {expected}, but cell {odd[0]},{match.y} has {actual}"
            ).comparing(expected, actual)

        retry(self.terminal, holds, explain, self.timeout)


@overload
def expect(subject: Terminal, timeout: float | None = None) -> TerminalExpectation: ...
@overload
def expect(subject: Locator, timeout: float | None = None) -> LocatorExpectation: ...
def expect(
    subject: Terminal | Locator, timeout: float | None = None
) -> TerminalExpectation | LocatorExpectation:
    """`expect(terminal.get_by_text("Saved")).to_be_visible()`."""
    if isinstance(subject, Locator):
        return LocatorExpectation(subject.terminal, timeout, False, subject)
    if not isinstance(subject, Terminal):
        raise TypeError(f"expect takes a terminal or a locator, not {type(subject).__name__}")
    return TerminalExpectation(subject, timeout, False)
