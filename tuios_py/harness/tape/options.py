"""The parts that several verbs share: timeouts, regions, patterns and locators."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from tuios_py.durations import format_duration, parse_duration
from tuios_py.harness.locators import Locator
from tuios_py.harness.program import LARGEST_SIDE
from tuios_py.harness.screen import Region
from tuios_py.harness.tape.syntax import Line, quote
from tuios_py.harness.terminal import Terminal
from tuios_py.patterns import Pattern, compile_pattern


def read_timeout(line: Line) -> float | None:
    return parse_duration(line.word("")[1:]) if line.peek().startswith("@") else None


def show_timeout(seconds: float | None) -> str:
    return f"@{format_duration(seconds)}" if seconds else ""


def read_region(line: Line) -> Region:
    x, y = (line.number(what, -LARGEST_SIDE, LARGEST_SIDE) for what in ("the column", "the row"))
    cols, rows = (line.number(what, 1, LARGEST_SIDE) for what in ("the width", "the height"))
    return Region(x, y, cols, rows)


def show_region(option: str, region: Region | None) -> str:
    return " ".join(map(str, [option, *region])) if region else ""


class Option(NamedTuple):
    """The field of a command that a `+Word` sets, and how its value is read."""

    field: str
    read: Callable[[Line], object]


def switch(field: str, value: object = True) -> Option:
    return Option(field, lambda line: value)


NOT = {"+Not": switch("negated")}
WITHIN = {"+Within": Option("within", read_region)}
NTH = {"+Nth": Option("nth", lambda line: line.number("the index", -999_999, 999_999))}


def read_options(line: Line, known: Mapping[str, Option]) -> dict[str, Any]:
    """The options and the timeout that come next, in any order, as fields of a command."""
    fields: dict[str, Any] = {}
    while (word := line.peek()).startswith(("+", "@")):
        if word.startswith("@"):
            fields["timeout"] = read_timeout(line)
        else:
            option = known[line.choice("option", known)]
            fields[option.field] = option.read(line)
    return fields


class Text(NamedTuple):
    """A /regex/, or a quoted string that stands for itself."""

    source: str
    is_regex: bool = False

    @classmethod
    def parse(cls, line: Line) -> "Text":
        if line.peek().startswith("/"):
            compile_pattern(source := line.regex())
            return cls(source, is_regex=True)
        if not line.peek().startswith(('"', "'", "`")):
            line.word('a /regex/ or some "text"')
            raise ValueError('expected a /regex/ between two slashes, or "text" in quotes')
        try:
            return cls(line.literal().decode())
        except UnicodeDecodeError:
            raise ValueError("text on a screen is UTF-8, and this is not") from None

    def compile(self) -> str | Pattern:
        return compile_pattern(self.source) if self.is_regex else self.source

    def __str__(self) -> str:
        return f"/{self.source}/" if self.is_regex else quote(self.source.encode())


@dataclass(frozen=True)
class Target:
    """A locator as a tape writes it."""

    text: Text
    within: Region | None = None
    nth: int | None = None

    @staticmethod
    def read_text(line: Line) -> Text:
        text = Text.parse(line)
        if not text.source or "\n" in text.source:
            raise ValueError("name some text within one row")
        return text

    @classmethod
    def take(cls, text: Text, fields: dict[str, Any]) -> Self:
        """Make one, taking its options out of those of its command."""
        return cls(text, fields.pop("within", None), fields.pop("nth", None))

    def options(self) -> Iterator[str]:
        yield show_region("+Within", self.within)
        yield "" if self.nth is None else f"+Nth {self.nth}"

    def on(self, terminal: Terminal) -> Locator:
        return Locator(terminal, terminal.mouse, self.text.compile(), self.within, self.nth)
