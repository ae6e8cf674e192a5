"""What is wrong with a file, and where."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from tuios_py.errors import did_you_mean
from tuios_py.wording import printable, shorten

# Nobody reads more than this, and each suggestion takes time.
MAX_PROBLEMS = 50

_QUOTED = r"""(?:"(?:[^"\\]|\\.)*+"|'[^']*+')"""
_HEADER_OR_KEY = re.compile(rf"\s*(?:\[+([^\]]+)\]|((?:{_QUOTED}|[^#=])++)=)")
_KEY_PART = re.compile(rf"\s*({_QUOTED}|[^.]+)")


@dataclass(frozen=True)
class Problem:
    """Reads as one line. Bad TOML and bad key spellings are errors; the rest are warnings."""

    place: str
    message: str
    is_error: bool = False

    def __str__(self) -> str:
        return printable(f"{self.place}: {self.message}")


class Report:
    """Collects the problems of one TOML file, each at the line of its key."""

    def __init__(self, file: Path, text: str) -> None:
        self._file = file
        self._lines = _lines_of_keys(text)
        self._found: list[tuple[int, str, str | Callable[[], str], bool]] = []
        self._idle: dict[str, list[str]] = {}

    def add(self, key: str, message: str | Callable[[], str], *, is_error: bool = False) -> None:
        """A message that takes time to work out may be a function, called only if it is listed."""
        self._found.append((self._line(key), key, message, is_error))

    def unknown(self, key: str, kind: str, word: str, known: Iterable[str]) -> None:
        self.add(key, lambda: f"there is no such {kind}. {did_you_mean(word, known)}".rstrip())

    def no_effect(self, key: str, reason: str) -> None:
        """The Go TUIOS writes out every default, so keys with one reason share one warning."""
        self._idle.setdefault(reason, []).append(key)

    def problems(self) -> list[Problem]:
        """Errors first, then in the order of the file."""
        ranked = sorted(self._found, key=lambda problem: (not problem[3], problem[0]))
        found = [
            (line, f"{shorten(key)}: {message() if callable(message) else message}", is_error)
            for line, key, message, is_error in ranked[:MAX_PROBLEMS]
        ]
        if rest := len(ranked[MAX_PROBLEMS:]):
            found.append((0, f"{rest} more problems are not listed.", False))
        for reason, keys in self._idle.items():
            first, *others = sorted(keys, key=self._line)
            subject = f"{first} and {len(others)} more have" if others else f"{first} has"
            found.append((self._line(first), f"{subject} no effect: {reason}.", False))
        return [
            Problem(f"{self._file}:{line}" if line else str(self._file), message, is_error)
            for line, message, is_error in found
        ]

    def _line(self, key: str) -> int:
        # A key of an inline table is on the line of that table.
        while key and key not in self._lines:
            key = key.rpartition(".")[0]
        return self._lines.get(key, 0)


def _lines_of_keys(text: str) -> dict[str, int]:
    """Where each dotted key first appears; tomllib keeps no positions."""
    lines: dict[str, int] = {}
    table: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        if match := _HEADER_OR_KEY.match(line.strip()):
            parts = [_unquoted(part) for part in _KEY_PART.findall((match[1] or match[2]).strip())]
            if match[1]:
                table, parts = parts, []
            path = table + parts
            for depth in range(len(path)):
                lines.setdefault(".".join(path[: depth + 1]), number)
    return lines


def _unquoted(part: str) -> str:
    if part.startswith('"'):
        return re.sub(r"\\(.)", r"\1", part[1:-1])
    return part[1:-1] if part.startswith("'") else part.strip()
