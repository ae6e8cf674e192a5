"""Notice rows that only moved, and have the host move them.

This only changes what is left to draw, so a poor guess costs bytes and never a wrong screen.
"""

from typing import Final

from mypy_extensions import i64

from tuios_py.paint.glyphs import Line
from tuios_py.paint.output import Output

# About the bytes of a scroll, and of the move to a run of changed cells.
_SCROLL_COST: Final = 20
_MOVE_COST: Final = 4
# Small enough that the product in `_fingerprint` fits in a native integer.
_FINGERPRINT: Final = (1 << 48) - 1


def scroll_once(out: Output, wanted: list[Line], shown: list[Line], top: i64, stop: i64) -> bool:
    """Make the one scroll within these rows that saves most, if any saves. Updates `shown`."""
    costs = [_cost(wanted[y], shown[y]) if y >= top else 0 for y in range(stop)]
    distance = _likeliest_distance(wanted, shown, costs, top, stop)
    if distance == 0:
        return False

    # The run of rows that gains most from showing what is now `distance` rows below them.
    best: i64 = 0
    gain: i64 = 0
    first = last = start = max(top, top - distance)
    for y in range(start, min(stop, stop - distance)):
        if gain < 0:
            start, gain = y, 0
        gain += costs[y] - _cost(wanted[y], shown[y + distance])
        if gain >= best:
            best, first, last = gain, start, y

    top, stop = first + min(distance, 0), last + 1 + max(distance, 0)
    empty = Line(wanted[0].cols)
    exposed = range(last + 1, stop) if distance > 0 else range(top, first)
    for row in exposed:
        best += costs[row] - _cost(wanted[row], empty)
    if best <= _SCROLL_COST:
        return False

    out.scroll(top, stop, distance)
    region = shown[top:stop]
    shown[top:stop] = region[distance:] + region[:distance]
    for row in exposed:
        shown[row].clear()
    return True


def _likeliest_distance(
    wanted: list[Line], shown: list[Line], costs: list[i64], top: i64, stop: i64
) -> i64:
    """Each row that is already elsewhere on the host votes, with what it would cost to draw."""
    # Looking only at the columns that changed finds a pane that scrolled beside one that did not.
    left, right = wanted[0].cols, i64(0)
    for y in range(top, stop):
        if costs[y]:
            new, old = wanted[y].glyphs, shown[y].glyphs
            for x in range(len(new)):
                if not left <= x < right and new[x] != old[x]:
                    left, right = min(left, x), max(right, x + 1)
    places: dict[int, int] = {}
    for y in range(top, stop):
        fingerprint = _fingerprint(shown[y], left, right)
        # A row that is there twice, such as an empty one, does not tell how far it went.
        places[fingerprint] = -1 if fingerprint in places else y
    votes = {0: 0}
    best: i64 = 0
    for y in range(top, stop):
        place: i64 = places.get(_fingerprint(wanted[y], left, right), -1) if costs[y] else -1
        if place >= 0 and place != y:
            votes[place - y] = votes.get(place - y, 0) + costs[y]
            if votes[place - y] > votes[best]:
                best = place - y
    return best


def _fingerprint(line: Line, start: i64, stop: i64) -> i64:
    """Of the text alone, so that a moving highlight hides no scroll."""
    value: i64 = 0
    for x in range(start, stop):
        value = (value * 8189 + (line.glyphs[x] & _FINGERPRINT)) & _FINGERPRINT
    return value


def _cost(wanted: Line, shown: Line) -> i64:
    """About the bytes that it takes to make one line into another."""
    cost: i64 = 0
    in_run = False
    for x in range(wanted.cols):
        differs = wanted.glyphs[x] != shown.glyphs[x] or wanted.styles[x] != shown.styles[x]
        if differs:
            cost += 1 if in_run else 1 + _MOVE_COST
        in_run = differs
    return cost
