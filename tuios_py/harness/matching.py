"""Where the screen came closest to what was wanted."""

import re
import unicodedata
from typing import NamedTuple

from wcwidth import wcswidth

from tuios_py.patterns import Pattern
from tuios_py.wording import printable

# These bound a quadratic search, since patterns and screens may both be very large.
_COMPARED = 200
_ROWS_COMPARED = 50
_TOP_HINT = "^ is the start of the screen; for the start of any row, begin with (?m)"
_BOTTOM_HINT = "$ is the end of the screen's text; for the end of any row, begin with (?m)"
_ACCENT_HINT = "they look alike, but one has its accents as separate characters (Unicode NFD)"
_SYNTAX = re.compile(r"\\([^\w])|\\\w|\(\?[a-zA-Z]*[:)]|[$^]")
_FLAGS = re.compile(r"\(\?[a-zA-Z]+\)")
_OPERATORS = re.compile(r"\\[^\Wn]|[.*+?()\[|{]")


class Nearest(NamedTuple):
    """A wanted line, and the row that is most like it from the character at `start`."""

    y: int
    line: str
    start: int
    wanted: str
    hint: str = ""


def closest_line(wanted: str | Pattern, lines: list[str], first_row: int = 0) -> str:
    """A note that names the line nearest to what was wanted, with a caret where they differ."""
    if not (nearest := _nearest(wanted, lines)):
        return ""
    y, line, start, wanted, hint = nearest
    end = start
    while end < len(line) and wanted[end - start : end - start + 1] == line[end]:
        end += 1
    want, got = wanted[end - start :][:1], line[end:][:1]
    if want == got:
        return f"\n{hint}" if hint else ""
    if _composed(wanted) in _composed(line) and wanted not in line:
        hint = _ACCENT_HINT
    column = wcswidth(line[:end])
    return (
        f"\nthe closest line is row {y + first_row}, which first differs at column {column}:\n"
        f"  want | {' ' * wcswidth(line[:start])}{printable(wanted, ' ')}\n"
        f"  got  | {line}\n"
        f"       | {' ' * column}^{_name_unseen(want, got)}" + (f"\n{hint}" if hint else "")
    )


def closest_pair(wanted: str | Pattern, lines: list[str]) -> tuple[str | None, str | None]:
    """The nearest row as it was wanted and as it is, if what was wanted is plain text."""
    source = "" if isinstance(wanted, str) else re.sub(r"\\\W", "", _FLAGS.sub("", wanted.pattern))
    if _OPERATORS.search(source) or not (nearest := _nearest(wanted, lines)):
        return None, None
    _, line, start, text, _ = nearest
    expected = line[:start] + text + line[start + len(text) :]
    is_unlike = _align(text, line)[0] >= 0.5
    return (text if expected == line or is_unlike else expected), line


def _nearest(wanted: str | Pattern, lines: list[str]) -> Nearest | None:
    source = "" if isinstance(wanted, str) else wanted.pattern
    text = wanted if isinstance(wanted, str) else _SYNTAX.sub(_literal, source)
    parts = [part[:_COMPARED] for part in text.split("\n")[:_ROWS_COMPARED]]
    # A pattern sees the rows down to the last that has text.
    lines = "\n".join(lines).rstrip("\n").split("\n")
    if not any(parts) or not any(lines):
        return None
    at_top = source.startswith("^") and "|" not in source
    if len(parts) > 1:
        return _nearest_rows(parts, lines, at_top)
    nearest = _nearest_row(parts[0], lines)
    if parts[0] not in nearest.line:
        return nearest
    # The text is there, so it is in the wrong place or the rest of the pattern is at fault.
    if at_top and not lines[0].startswith(parts[0]):
        return Nearest(0, lines[0], 0, parts[0], _TOP_HINT)
    if source.endswith("$") and not source.startswith("(?m)") and not lines[-1].endswith(parts[0]):
        return Nearest(len(lines) - 1, lines[-1], 0, parts[0], _BOTTOM_HINT)
    bare = _FLAGS.sub("", source)
    if bare.startswith("^") and nearest.start:
        return nearest._replace(start=0)
    return nearest if bare.endswith("$") else None


def _nearest_row(wanted: str, lines: list[str]) -> Nearest:
    pairs = {wanted[at : at + 2] for at in range(len(wanted))}
    filled = [y for y, line in enumerate(lines) if line]
    rows = sorted(filled, key=lambda y: -sum(pair in lines[y] for pair in pairs))
    (_, _, start), y = min((_align(wanted, lines[y]), y) for y in rows[:_ROWS_COMPARED])
    return Nearest(y, lines[y], start, wanted)


def _nearest_rows(parts: list[str], lines: list[str], at_top: bool) -> Nearest | None:
    """Find the rows that match most of the wanted lines, and return the first that differs."""

    def fits(top: int, index: int) -> bool:
        if top + index >= len(lines):
            return False
        line, part = lines[top + index], parts[index]
        if index == 0 and not at_top:
            return line.endswith(part)
        return line.startswith(part) if index == len(parts) - 1 else line == part

    def score(top: int) -> int:
        return sum(fits(top, index) for index, part in enumerate(parts) if part)

    best = max(range(len(lines)), key=score)
    top = 0 if at_top else best
    hint = _TOP_HINT if score(best) > score(top) else ""
    for index, part in enumerate(parts):
        if (y := top + index) >= len(lines):
            return Nearest(y, "", 0, part, f"row {y - 1} is the last with text; no \\n follows it")
        if not fits(top, index):
            start = 0 if index or at_top else _align(part, lines[y])[2]
            return Nearest(y, lines[y], start, part, hint)
    return None


def _literal(syntax: re.Match[str]) -> str:
    return "\n" if syntax[0] == r"\n" else syntax[1] or ""


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _name_unseen(wanted: str, got: str) -> str:
    """A no-break space or a combining mark is invisible, so give its code point."""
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
