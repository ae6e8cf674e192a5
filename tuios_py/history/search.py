"""Finding a pattern in lines, wherever they wrap."""

from collections.abc import Iterator
from typing import NamedTuple

from tuios_py.errors import TuiosError
from tuios_py.history.text import Line, Point, Span, Text
from tuios_py.patterns import compile_for_lines
from tuios_py.vt.packing import joined_text, packed_flags
from tuios_py.vt.row import WRAPPED

PATTERN_LIMIT = 1024
# Passages grow, so that a common word is found at once and a rare one in few steps.
_FIRST_ROWS, _MOST_ROWS = 128, 1024


class Pattern:
    """RE2 syntax, or plain text if `literal`. No match reaches from one line into the next."""

    def __init__(self, source: str, literal: bool = False, ignore_case: bool = False) -> None:
        if not 0 < len(source) <= PATTERN_LIMIT:
            raise TuiosError(f"A pattern has 1 to {PATTERN_LIMIT} characters, not {len(source)}.")
        self.source = source
        self.is_literal = literal
        try:
            self._regex = compile_for_lines(source, literal, ignore_case)
        except ValueError as error:
            raise TuiosError(f"That is a {error}.") from None

    def first(self, data: bytes, start: int) -> tuple[int, int] | None:
        found = self._regex.search(data, start)
        return found.span() if found else None

    def offsets(self, data: bytes, within: range) -> Iterator[tuple[int, int]]:
        """The matches that reach into these bytes, without reading all of a very long line."""
        slack = 4 * len(self.source)
        for found in self._regex.finditer(data, max(0, within.start - slack), within.stop + slack):
            start, stop = found.span()
            if max(start, within.start) < min(stop, within.stop):
                yield start, stop


class Found(NamedTuple):
    """The first match in a line, as offsets into that line."""

    passage: "Passage"
    number: int
    start: int
    stop: int

    def line(self) -> Line:
        return self.passage.line(self.number)


class Passage:
    """Whole lines, as they were when they were read. Any thread may search them."""

    def __init__(self, text: Text, rows: range) -> None:
        self.rows = rows
        self.cols = text.cols
        self._packed = text.packed_rows(rows)
        self._data = joined_text(self._packed).removesuffix(b"\n")
        self._starts: list[int] = []

    def find(self, pattern: Pattern) -> list[Found]:
        data, found = self._data, []
        index = start = 0
        while start <= len(data) and (match := pattern.first(data, start)):
            index += data.count(b"\n", start, match[0])
            start = data.rfind(b"\n", 0, match[0]) + 1
            found.append(Found(self, index, match[0] - start, match[1] - start))
            start = data.find(b"\n", match[0]) + 1 or len(data) + 1
            index += 1
        return found

    def line(self, index: int) -> Line:
        if not self._starts:
            ends = (y + 1 for y, row in enumerate(self._packed) if not packed_flags(row) & WRAPPED)
            self._starts = [0, *ends, len(self._packed)]
        start, stop = self._starts[index : index + 2]
        return Line(self.rows.start + start, self._packed[start:stop], self.cols)


def passages(text: Text, row: int, step: int) -> Iterator[Passage]:
    """From the line of `row` up to the oldest, or down to the newest.

    Output may arrive between two of them. It ends early if the width changes.
    """
    size, cols = _FIRST_ROWS, text.cols
    row = text.rows_of_line(row)[0 if step > 0 else -1]
    while text.cols == cols and text.has(row):
        far = text.rows_of_line(text.nearest(row + step * size))[-1 if step > 0 else 0]
        yield Passage(text, range(min(row, far), max(row, far) + 1))
        row, size = far + step, min(2 * size, _MOST_ROWS)


def matches(text: Text, pattern: Pattern, rows: range) -> Iterator[Span]:
    """Those that show in these rows."""
    for line in text.lines(rows):
        for start, stop in pattern.offsets(line.data, line.offsets_in(rows)):
            yield line.span(start, stop)


def matches_from(
    text: Text, pattern: Pattern, point: Point, step: int, reach: int | None = None
) -> Iterator[Point]:
    """Where matches start: on from `point` or back from it, and once round from the other end.

    Each of those two legs gives up after about `reach` rows.
    """

    def leg(row: int) -> Iterator[Point]:
        for passage in passages(text, row, step):
            for found in passage.find(pattern)[::step]:
                line = found.line()
                for each in line.rows[::step]:
                    if (each - row) * step >= 0:
                        shown = line.offsets_in(range(each, each + 1))
                        starts = [at for at, _ in pattern.offsets(line.data, shown) if at in shown]
                        yield from (line.span(at, at + 1).start for at in starts[::step])
            if reach is not None and abs(passage.rows.start - row) > reach:
                return

    def is_ahead(at: Point) -> bool:
        return at > point if step > 0 else at < point

    yield from filter(is_ahead, leg(point.row))
    for at in leg(text.first if step > 0 else text.end - 1):
        if is_ahead(at):
            return
        yield at
