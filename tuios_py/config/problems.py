"""What is wrong with a file, and where."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from msgspec import Struct

from tuios_py.errors import did_you_mean
from tuios_py.wording import printable, shorten

# Nobody reads more than this, and each suggestion takes time.
MAX_PROBLEMS = 50

_QUOTED = r"""(?:"(?:[^"\\]|\\.)*+"|'[^']*+')"""
_HEADER_OR_KEY = re.compile(rf"\s*(?:\[+([^\]]+)\]|((?:{_QUOTED}|[^#=])++)=)")
_KEY_PART = re.compile(rf"\s*({_QUOTED}|[^.]+)")


# A file and a line in it, or 0 for none.
Place = tuple[str, int]


class Problem(Struct, frozen=True):
    """Reads as one line. Bad TOML and bad key spellings are errors; the rest are warnings."""

    place: str
    message: str
    is_error: bool = False

    def __str__(self) -> str:
        return printable(f"{self.place}: {self.message}")


class Report:
    """Collects the problems of some TOML files, each at the line of its key."""

    def __init__(self) -> None:
        self._places: dict[str, Place] = {}
        self._entries: dict[int, tuple[object, str]] = {}
        self._found: list[tuple[Place, str, str | Callable[[], str], bool]] = []
        self._idle: dict[str, list[str]] = {}
        self._file = ""

    def read(self, file: Path, text: str, tables: Mapping[str, object]) -> None:
        """Learn where a file has its keys. It outranks those that were read before."""
        self._file, lines = str(file), _lines_of_keys(text)
        # The entries of arrays of tables add up across files, so they are numbered through.
        renumbered = {}
        for path, entries in _arrays_of_tables(tables, ""):
            for index, entry in enumerate(entries, 1):
                name = renumbered[f"{path}[{index}]"] = f"{path}[{len(self._entries) + 1}]"
                self._entries[id(entry)] = entry, name
        for key, line in lines.items():
            start, bracket, rest = key.partition("]")
            self._places[renumbered.get(start + bracket, start + bracket) + rest] = self._file, line

    def entry(self, path: str, table: object) -> str:
        """The key to report one table of an array under."""
        return self._entries.get(id(table), (table, path))[1]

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
            found.append(((self._file, 0), f"{rest} more problems are not listed.", False))
        for reason, keys in self._idle.items():
            first, *others = sorted(keys, key=self._line)
            subject = f"{first} and {len(others)} more have" if others else f"{first} has"
            found.append((self._line(first), f"{subject} no effect: {reason}.", False))
        return [
            Problem(f"{file}:{line}" if line else file, message, is_error)
            for (file, line), message, is_error in found
        ]

    def _line(self, key: str) -> Place:
        # A key of an inline table is on the line of that table.
        while key and key not in self._places:
            key = _parent(key)
        return self._places.get(key, (self._file, 0))


def _parent(key: str) -> str:
    table, count = re.subn(r"\[\d+\]\Z", "", key)
    return table if count else key.rpartition(".")[0]


def _arrays_of_tables(
    table: Mapping[str, object], prefix: str
) -> Iterator[tuple[str, list[object]]]:
    for key, value in table.items():
        if isinstance(value, dict) and not prefix:
            yield from _arrays_of_tables(value, f"{key}.")
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            yield prefix + key, value


def _lines_of_keys(text: str) -> dict[str, int]:
    """Where each dotted key first appears; tomllib keeps no positions."""
    lines: dict[str, int] = {}
    table: list[str] = []
    counts: Counter[tuple[str, ...]] = Counter()
    for number, line in enumerate(text.split("\n"), 1):
        if match := _HEADER_OR_KEY.match(line.strip()):
            parts = [_unquoted(part) for part in _KEY_PART.findall((match[1] or match[2]).strip())]
            if match[1]:
                table, parts = parts, []
                if line.lstrip().startswith("[[") and table:
                    lines.setdefault(".".join(table), number)
                    counts[tuple(table)] += 1
                    table[-1] += f"[{counts[tuple(table)]}]"
            path = table + parts
            for depth in range(len(path)):
                lines.setdefault(".".join(path[: depth + 1]), number)
    return lines


def _unquoted(part: str) -> str:
    if part.startswith('"'):
        return re.sub(r"\\(.)", r"\1", part[1:-1])
    return part[1:-1] if part.startswith("'") else part.strip()
