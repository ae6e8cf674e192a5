"""Ranks texts by how well they answer a few typed letters."""

from typing import NamedTuple

_AT_START, _AT_WORD, _IN_RUN, _WHOLE = 4, 8, 9, 20
_WORST_GAP = 6
_MOST_STARTS = 8


class Match(NamedTuple):
    score: int
    positions: frozenset[int]


def match(query: str, text: str) -> Match | None:
    """Each word of the query must be in the text with its letters in order, in any case."""
    folded = _fold(text)
    score, positions = 0, set[int]()
    for word in _fold(query).split():
        ways = _ways(word, folded)
        if not ways:
            return None
        best = max(ways, key=lambda way: _score(way, folded))
        score += _score(best, folded)
        positions.update(best)
    return Match(score, frozenset(positions))


def _fold(text: str) -> str:
    """Lower case, letter for letter: İ would otherwise become two, and shift the positions."""
    lower = text.lower()
    return lower if len(lower) == len(text) else "".join(each.lower()[0] for each in text)


def _ways(word: str, text: str) -> list[list[int]]:
    """Some places for the letters: from each start, the nearest ones and the initials."""
    ways: list[list[int]] = []
    start = text.find(word[0])
    while start >= 0 and len(ways) < 2 * _MOST_STARTS:
        if not (nearest := _walk(word, text, start, by_initials=False)):
            break
        ways += [nearest, _walk(word, text, start, by_initials=True) or nearest]
        start = text.find(word[0], start + 1)
    if ways and (whole := text.rfind(word)) >= 0:
        ways.append(list(range(whole, whole + len(word))))
    return ways


def _walk(word: str, text: str, start: int, by_initials: bool) -> list[int]:
    positions = [start]
    for letter in word[1:]:
        at = text.find(letter, positions[-1] + 1)
        if at < 0:
            return []
        if by_initials and at != positions[-1] + 1:
            at = max(at, text.find(f" {letter}", positions[-1]) + 1)
        positions.append(at)
    return positions


def _score(positions: list[int], text: str) -> int:
    score = _WHOLE if len(positions) == len(text) else 0
    previous = None
    for at in positions:
        if previous == at - 1:
            score += _IN_RUN
        else:
            score += _AT_START + _AT_WORD if at == 0 else 0 if text[at - 1].isalnum() else _AT_WORD
            score -= 0 if previous is None else min(at - previous, _WORST_GAP) // 2
        previous = at
    return score
