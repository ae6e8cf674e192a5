"""The URLs, paths and hashes in some rows, and the keys that pick one of them."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import re2

from tuios_py.history.text import Point, Span, Text

# The home row first. q is missing because it leaves.
_KEYS = "asdfjklghweruiopzxcvnmtyb"
_NAME = r"[\pL\pM\pN_.@%+~$-]"
_PLACE = r"(?::\d+){0,2}"
# The punctuation of Chinese and Japanese, and curly quotes, end a URL. Their letters do not.
_STOPS = r"\x{2018}-\x{201F}\x{2026}\x{3000}-\x{3004}\x{3008}-\x{3020}\x{FF01}-\x{FF0F}"
_STOPS += r"\x{FF1A}-\x{FF20}\x{FF3B}-\x{FF40}\x{FF5B}-\x{FF65}«»\x{A0}"
_IN_URL = rf"[^\s<>\"'`│()\[\]{{}}{_STOPS}]"


def _with_brackets(inside: str) -> str:
    """A bracket is part of a URL only as one of a pair."""
    return rf"(?:{_IN_URL}|\({inside}*\)|\[{inside}*\]|\{{{inside}*\}})"


# How tracebacks, shells and compilers say what `file:line` does.
_LINE_AFTER = re.compile(rb"\"?(?:, |: | on | )line (\d+)|\((\d+)(?:, ?(\d+))?\)")
_QUOTED_FILE = b'File "'
# Where two kinds start at the same character, the earlier in this list wins.
_KINDS = [
    r'File "[^"<]+", line \d',  # Python's, whose path may hold spaces
    rf"\b[a-z][a-z0-9+.-]*://{_with_brackets(_with_brackets(_IN_URL))}+",
    rf"\b[\w.+-]+@[\w-]+(?:\.[\w-]+)+(?::(?:{_NAME}|/)+)?",  # mail, and git@host:path
    rf"{_NAME}*(?:/{_NAME}+)+/?{_PLACE}",
    r"\b[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\b",
    r"\b\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?\b",
    rf"[\pL\pN_][\pL\pM\pN_.-]+\.[a-z][a-z0-9]{{0,4}}\b{_PLACE}",  # a file's bare name
    r"\b(?:sha\d+:|0x)?[0-9a-f]{7,128}\b",
]
# Dates and fractions.
_NUMBERS = re.compile(r"\d[\d.%]*/[\d./%]*")
# How many bytes of a line are read above and below the rows.
_OUT_OF_SIGHT = 4096


class Hint(NamedTuple):
    span: Span
    text: str
    shown: str | None = None
    """For a hyperlink, whose target is `text`: what stands on the screen."""


def hints(text: Text, rows: range) -> list[Hint]:
    """In reading order. The target of a hyperlink beats whatever its text looks like."""
    links = list(_hyperlinks(text, rows))
    found = [
        hint
        for hint in _in_text(text, rows)
        if not any(hint.span.start < to and start < hint.span.stop for (start, to), *_ in links)
    ]
    return sorted(links + found, key=lambda hint: hint.span)


def hint_at(text: Text, rows: range, point: Point) -> Hint | None:
    return next((h for h in hints(text, rows) if h.span.start <= point < h.span.stop), None)


def labels(count: int) -> list[str]:
    """As many as can be are one key long, and none starts another. There are at most 625."""
    prefixes = min(max(0, -((len(_KEYS) - count) // (len(_KEYS) - 1))), len(_KEYS))
    singles, firsts = _KEYS[: len(_KEYS) - prefixes], _KEYS[len(_KEYS) - prefixes :]
    return [*singles, *(first + second for first in firsts for second in _KEYS)][:count]


def _in_text(text: Text, rows: range) -> Iterator[Hint]:
    worth_copying = re2.compile("|".join(_KINDS).encode())  # re2 keeps it for the next time
    for line in text.lines(rows):
        shown = line.offsets_in(rows)
        near = (max(0, shown.start - _OUT_OF_SIGHT), shown.stop + _OUT_OF_SIGHT)
        for match in worth_copying.finditer(line.data, *near):
            if match.start() >= shown.stop:
                break
            if match.start() == near[0] > 0 or match.end() == near[1]:
                continue  # it may be only a part
            start, stop, found = _trimmed(line.data, *match.span())
            if stop > shown.start and len(found) > 2 and not _NUMBERS.fullmatch(found):
                yield Hint(line.span(start, stop), found)


def _trimmed(data: bytes, start: int, stop: int) -> tuple[int, int, str]:
    """A match without the end of its sentence, but with the line number that follows a file."""
    if data.startswith(_QUOTED_FILE, start):
        start += len(_QUOTED_FILE)
        stop = data.index(b'"', start)
    found = data[start:stop]
    emphasis = b"*" if data.endswith(b"*", 0, start) else b""  # as in Markdown
    found = found if found.endswith(b"/..") else found.rstrip(b".,:;!?" + emphasis)
    stop = start + len(found)
    if b":" not in found and (place := _LINE_AFTER.match(data, stop)):
        found, stop = b":".join([found, *filter(None, place.groups())]), place.end()
    return start, stop, found.decode()


def _hyperlinks(text: Text, rows: range) -> Iterator[Hint]:
    linked = [(number, row) for number in rows if (row := text.row(number)).links]
    for number, row in linked:
        for link, run in groupby(range(row.cols), key=row.link_of):
            if link:
                columns = list(run)
                start, stop = columns[0], columns[-1] + 1
                span = Span(Point(number, start), Point(number, stop))
                yield Hint(span, link.uri, row.text(start, stop))
