"""The motions of vi. Each says where a count of them leads from a point."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, pairwise, takewhile

from tuios_py.history.text import Point, Text
from tuios_py.vt.unicode import cluster_width

Cell = tuple[Point, str]
Classifier = Callable[[str], int]

# One key press looks at no more characters than this, so that it never holds the daemon up.
_REACH = 50_000
_BLANK, _WORD, _WIDE_WORD, _PUNCTUATION = range(4)
_PAIRS = {"(": ")", "[": "]", "{": "}"}
_PARTNERS = {**_PAIRS, **{closing: opening for opening, closing in _PAIRS.items()}}


def small_word(character: str) -> int:
    if character.isspace():
        return _BLANK
    if not (character[0].isalnum() or character == "_"):
        return _PUNCTUATION
    # Chinese and Japanese put no space between their own words and Latin ones.
    return _WIDE_WORD if cluster_width(character) == 2 else _WORD


def big_word(character: str) -> int:
    return _BLANK if character.isspace() else _WORD


def on_text(text: Text, point: Point) -> Point:
    """The character at `point`, or the last of its row if that is shorter."""
    before = [at for at, character in text.cells(point.row) if character != "\n" and at <= point]
    return before[-1] if before else Point(point.row, 0)


def sideways(step: int, text: Text, point: Point, count: int) -> Point:
    return _nth((at for at, _ in _rest_of_line(text, point, step)), count, point)


def line_start(text: Text, point: Point, count: int = 1) -> Point:
    return Point(text.rows_of_line(point.row).start, 0)


def first_word(text: Text, point: Point, count: int = 1) -> Point:
    start = line_start(text, point)
    return next((at for at, character in _walk(text, start, 1) if character != " "), start)


def line_end(text: Text, point: Point, count: int = 1) -> Point:
    row, last = text.rows_of_line(point.row)[-1], text.last
    while count > 1 and row < last:
        row, count = text.rows_of_line(row + 1)[-1], count - 1
    return on_text(text, Point(row, text.cols))


def next_word(kind: Classifier, text: Text, point: Point, count: int) -> Point:
    starts = (
        at
        for (_, before), (at, here) in pairwise(_walk(text, point, 1))
        if kind(here) not in (_BLANK, kind(before)) or before == here == "\n"
    )
    found = list(islice(starts, count))
    # Past the last word vi stops on the last character.
    return found[-1] if len(found) == count else max(point, _last_character(text, point))


def word_edge(step: int, kind: Classifier, text: Text, point: Point, count: int) -> Point:
    """The end of a word ahead, or the start of one behind. Going back, an empty line is a word."""
    cells = chain(islice(_walk(text, point, step), 1, None), [(point, "\n")])
    edges = (
        at
        for (at, here), (_, beyond) in pairwise(cells)
        if kind(here) not in (_BLANK, kind(beyond)) or (step < 0 and here == beyond == "\n")
    )
    found = list(islice(edges, count))
    if len(found) < count and step < 0:
        return _nth((at for at, _ in _walk(text, point, step)), _REACH, point)
    return found[-1] if found else point


def paragraph(step: int, text: Text, point: Point, count: int) -> Point:
    row, last = point.row, text.last
    while count and text.has(row + step) and row + step <= max(last, point.row):
        count -= text.is_blank(row + step) and not text.is_blank(row)
        row += step
    return on_text(text, Point(row, 0 if step < 0 else text.cols))


def matching_bracket(text: Text, point: Point, count: int = 1) -> Point:
    line = takewhile(lambda cell: cell[1] != "\n", _walk(text, point, 1))
    start, bracket = next((cell for cell in line if cell[1] in _PARTNERS), (point, ""))
    depth = 0
    for at, character in _walk(text, start, 1 if bracket in _PAIRS else -1) if bracket else ():
        depth += (character == bracket) - (character == _PARTNERS[bracket])
        if not depth:
            return at
    return point


def find_in_line(
    text: Text, point: Point, count: int, wanted: str, step: int, short: bool, again: bool
) -> Point:
    """`short` stops a character before. Done `again`, that passes over a neighbour."""
    pairs = pairwise([(point, ""), *_rest_of_line(text, point, step)])
    stops = [
        before if short else at
        for (before, _), (at, character) in pairs
        if character.startswith(wanted) and not (short and again and count == 1 and before == point)
    ]
    return stops[count - 1] if len(stops) >= count else point


def _walk(text: Text, point: Point, step: int) -> Iterator[Cell]:
    return islice(text.walk(point, step), _REACH)


def _rest_of_line(text: Text, point: Point, step: int) -> Iterator[Cell]:
    rows = text.rows_of_line(point.row)
    cells = takewhile(lambda cell: cell[0].row in rows, _walk(text, point, step))
    return (cell for cell in cells if cell[1] != "\n" and cell[0] != point)


def _last_character(text: Text, point: Point) -> Point:
    return on_text(text, _nth((at for at, _ in _walk(text, point, 1)), _REACH, point))


def _nth(points: Iterable[Point], count: int, default: Point) -> Point:
    """Or the last, if there are fewer."""
    return next(iter(deque(islice(points, count), maxlen=1)), default)
