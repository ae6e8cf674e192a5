"""Where the screen came closest to what was wanted."""

import re
import unicodedata

from wcwidth import wcswidth

from tuios_py.patterns import Pattern
from tuios_py.wording import printable

# These bound a quadratic search, since patterns and screens may both be very large.
_COMPARED = 200
_ROWS_COMPARED = 50
_SYNTAX = re.compile(r"\\([^\w])|\\\w|\(\?[a-zA-Z]*[:)]|[$^]")


def closest_line(wanted: str | Pattern, lines: list[str]) -> str:
    """A note that names the line nearest to what was wanted, with a caret where they part."""
    if not isinstance(wanted, str):
        wanted = _SYNTAX.sub(_literal, wanted.pattern)
    # Of several lines, the one to explain is the first that is nowhere on the screen.
    parts, text = wanted.split("\n"), "\n".join(lines)
    wanted = next((part for part in parts if part not in text), parts[0])[:_COMPARED]
    pairs = {wanted[at : at + 2] for at in range(len(wanted))}
    rows = sorted(range(len(lines)), key=lambda y: -sum(pair in lines[y] for pair in pairs))
    candidates = [(_align(wanted, lines[y]), y) for y in rows[:_ROWS_COMPARED] if lines[y]]
    if not candidates or not wanted:
        return ""
    (_, _, start), y = min(candidates)
    line, end = lines[y], start
    while end < len(line) and wanted[end - start : end - start + 1] == line[end]:
        end += 1
    column = wcswidth(line[:end])
    shown = printable(wanted, " ")
    return (
        f"\nthe closest line is row {y}, which first differs at column {column}:\n"
        f"  want | {' ' * wcswidth(line[:start])}{shown}\n"
        f"  got  | {line}\n"
        f"       | {' ' * column}^{_name_unseen(wanted[end - start :][:1], line[end:][:1])}"
    )


def _literal(syntax: re.Match[str]) -> str:
    return "\n" if syntax[0] == r"\n" else syntax[1] or ""


def _name_unseen(wanted: str, got: str) -> str:
    """A no-break space or a combining mark is a difference that the eye cannot find."""
    return "".join(
        f" {side} U+{ord(character):04X} {unicodedata.name(character, '')}".rstrip()
        for side, character in [("want", wanted), ("got", got)]
        if character and (not character.isprintable() or unicodedata.combining(character))
    )


def _align(wanted: str, line: str) -> tuple[float, int, int]:
    """The normalised edit distance to the nearest stretch of a line, and where that starts.

    A pattern may match anywhere, so the rest of the line only breaks ties.
    """
    line = line[: 2 * _COMPARED]
    previous = [(0, start) for start in range(len(line) + 1)]
    for done, character in enumerate(wanted, 1):
        current = [(done, 0)]
        for x, seen in enumerate(line):
            (diagonal, a), (above, b), (left, c) = previous[x], previous[x + 1], current[x]
            current.append(min((diagonal + (seen != character), a), (above + 1, b), (left + 1, c)))
        previous = current
    distance, start = min(previous)
    return distance / max(len(wanted), 1), abs(len(line) - len(wanted)), start
