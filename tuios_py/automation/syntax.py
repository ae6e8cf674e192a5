"""The words of a tape's line, and how a fault in one is shown."""

import re
from collections.abc import Iterator

from msgspec import Struct

from tuios_py.errors import TuiosError
from tuios_py.escaping import CONTROL
from tuios_py.vt.unicode import cluster_width, clusters
from tuios_py.wording import printable

CHORD = re.compile(r"(?:(?:ctrl|alt|opt|shift|super)\s*\+\s*)+(?:\w+|\S)?", re.IGNORECASE)
_QUOTES = "\"'`"
_WORD = re.compile(
    r"""\s*+(?: (?P<quote>["'`]) (?P<inside>(?:\\.|(?!(?P=quote)).)*+) (?P<closed>(?P=quote))?
              | (?P<bare>[^\s\#"'`]+) )""",
    re.VERBOSE | re.DOTALL,
)
_VERB = re.compile(rf"\s*+({CHORD.pattern}|[^\s#@{_QUOTES}]+)", re.IGNORECASE)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
# A character by its number, as RE2 writes it. It cannot be NUL or a surrogate.
_ESCAPE = re.compile(r"\\x\{(?!0+\}|[dD][89a-fA-F]\w\w)([0-9a-fA-F]{1,4})\}|\\(.)")
_ESCAPING = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t", "\r": "\\r"})
_EXCERPT = 100


class Word(Struct, frozen=True):
    source: str  # without its quotes
    column: int = 0
    quoted: bool = False
    has_escapes: bool = False

    @property
    def text(self) -> str:
        if not self.has_escapes:
            return self.source
        return _ESCAPE.sub(_unescape, self.source)

    @property
    def pattern(self) -> str:
        r"""`\\d` is `\d`, as in any string, but `\d` is not reduced to `d`."""
        return self.source.replace("\\\\", "\\") if self.has_escapes else self.source


class Fault(Exception):
    def __init__(self, message: str, column: int) -> None:
        super().__init__(message)
        self.column = column


class TapeError(TuiosError):
    """Reads `file:line:column: problem`, above the line itself and a caret."""

    def __init__(self, fault: Fault, file: str, number: int, line: str) -> None:
        headline = printable(f"{file}:{number}:{fault.column + 1}: {fault}")
        start = max(fault.column - _EXCERPT // 2, 0)
        shown = printable(line[start : start + _EXCERPT], " ")
        indent = sum(map(cluster_width, clusters(shown[: fault.column - start])))
        super().__init__(f"{headline}\n{number:>4} | {shown}\n{'':>4} | {' ' * indent}^")


def words_of(line: str) -> Iterator[Word]:
    """Up to a comment. Raises Fault."""
    position = 0
    if verb := _VERB.match(line):
        yield Word(verb[1], verb.start(1))
        position = verb.end()
    while found := _WORD.match(line, position):
        position = found.end()
        if found["bare"]:
            yield Word(found["bare"], found.start("bare"))
        elif found["closed"]:
            yield Word(found["inside"], found.start("quote"), quoted=True, has_escapes=True)
        else:
            problem = f"this string has no closing {found['quote']} on its line"
            raise Fault(problem, found.start("quote"))


def quote(text: str) -> str:
    return escape_controls(f'"{text.translate(_ESCAPING)}"')


def escape_controls(tape: str) -> str:
    """A tape that is safe to print, and whose strings mean the same."""

    def escape(found: re.Match[str]) -> str:
        return f"\\x{{{ord(found[1]):x}}}" if found[1] else found[0]

    return re.sub(rf"\\\\|\\?({CONTROL})", escape, tape)


def _unescape(found: re.Match[str]) -> str:
    return chr(int(found[1], 16)) if found[1] else _ESCAPES.get(found[2], found[2])
