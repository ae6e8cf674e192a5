"""What lies between the place where a selection began and the place that it has reached."""

from collections.abc import Callable
from enum import Enum, auto
from itertools import islice, takewhile

from msgspec import Struct

from tuios_py.errors import TuiosError
from tuios_py.history.text import Point, Span, Text

_LONGEST_WORD = 10_000
_TALLEST_BLOCK = 20_000


class Unit(Enum):
    CELL = auto()
    WORD = auto()
    LINE = auto()
    BLOCK = auto()


class Selection(Struct):
    """Both ends are part of it, and either may come first."""

    anchor: Point
    head: Point
    unit: Unit = Unit.CELL
    word_characters: str = ""

    def span(self, text: Text) -> Span:
        start, last = sorted((text.clamp(self.anchor), text.clamp(self.head)))
        if self.unit is Unit.LINE:
            first, stop = text.rows_of_line(start.row).start, text.rows_of_line(last.row).stop
            return Span(Point(first, 0), Point(stop - 1, text.cols))
        if self.unit is Unit.WORD:
            start, last = self._word_edge(text, start, -1), self._word_edge(text, last, 1)
        return Span(start, text.after(last))

    def spans(self, text: Text, rows: range) -> list[Span]:
        """What is selected in these rows, and maybe more."""
        if self.unit is not Unit.BLOCK:
            return [self.span(text)]
        ends = (text.clamp(self.anchor), text.clamp(self.head))
        left, right = min(end.x for end in ends), max(text.after(end).x for end in ends)
        return [
            Span(text.clamp(Point(row, left)), Point(row, right))
            for row in range(max(min(ends).row, rows.start), min(max(ends).row + 1, rows.stop))
        ]

    def read(self, text: Text) -> str:
        first, last = sorted(text.nearest(end.row) for end in (self.anchor, self.head))
        if self.unit is Unit.BLOCK and last - first >= _TALLEST_BLOCK:
            raise TuiosError(f"A block may take at most {_TALLEST_BLOCK} rows.", "Select with V.")
        everything = range(first, last + 1)
        return "\n".join(map(text.between, self.spans(text, everything)))

    def is_gone(self, text: Text) -> bool:
        """Whether all of it has dropped out of the history."""
        return not text.has(min(max(self.anchor, self.head).row, text.end - 1))

    def _word_edge(self, text: Text, point: Point, step: int) -> Point:
        def in_word(character: str) -> bool:
            return character[0].isalnum() or character in self.word_characters

        walk = islice(text.walk(point, step), _LONGEST_WORD)
        _, here = next(walk, (point, "\n"))
        belongs: Callable[[str], bool] = in_word if in_word(here) else " ".__eq__
        run = list(takewhile(lambda cell: belongs(cell[1]), walk)) if belongs(here) else []
        return run[-1][0] if run else point
