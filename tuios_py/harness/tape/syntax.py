"""The pieces of a tape line: words, numbers, and Go's string literals."""

import re
from collections.abc import Callable, Collection
from typing import TypeVar

from tuios_py.harness.keys import unknown

T = TypeVar("T")

_ESCAPES = dict(zip('abfnrtv\\"', '\a\b\f\n\r\t\v\\"', strict=True))
_ESCAPED = {character: "\\" + letter for letter, character in _ESCAPES.items()}
_LITERAL_PART = re.compile(
    r"\\(?:x([0-9a-fA-F]{2})|([0-3][0-7]{2})|u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|(.))|[^\\]+"
)
_WORD = re.compile(r"\S+")
_QUOTED = re.compile(r"""("(?:[^"\\]|\\.)*+"|`[^`]*`|'[^']*')(?!\S)""")
_SPACE = re.compile(r"\s*")


class TapeError(Exception):
    """A tape that cannot be read. The message says where and why."""


def unquote(literal: str) -> bytes:
    """The bytes of a quoted string. Only double quotes have escapes. Raises ValueError."""
    if literal[0] != '"':
        return literal[1:-1].encode()
    data = bytearray()
    for part in _LITERAL_PART.finditer(literal[1:-1]):
        hexadecimal, octal, short, long, letter = part.groups()
        if hexadecimal or octal:
            data.append(int(hexadecimal, 16) if hexadecimal else int(octal, 8))
        elif short or long:
            code = int(short or long, 16)
            if code > 0x10FFFF or 0xD800 <= code <= 0xDFFF:
                raise ValueError(f"{part[0]} is not a character; write bytes as \\xNN")
            data += chr(code).encode()
        elif letter and letter not in _ESCAPES:
            hint = r"write ESC as \x1b" if letter == "e" else r"write a backslash as \\"
            raise ValueError(f"bad escape {part[0]}; {hint}")
        else:
            data += (_ESCAPES[letter] if letter else part[0]).encode()
    return bytes(data)


def quote(data: bytes) -> str:
    return '"' + "".join(map(_escape, data.decode(errors="surrogateescape"))) + '"'


def _escape(character: str) -> str:
    code = ord(character)
    if character in _ESCAPED or character.isprintable():
        return _ESCAPED.get(character, character)
    if code < 0x80 or 0xDC80 <= code <= 0xDCFF:
        return f"\\x{code & 0xFF:02x}"
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def quote_if_needed(text: str) -> str:
    bare = text and text.isprintable() and " " not in text and text[0] not in "\"'`"
    return text if bare else quote(text.encode(errors="surrogateescape"))


class Line:
    """Reads one line from left to right. Methods raise ValueError, with `column` at the fault."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.column = self._position = 0

    def peek(self) -> str:
        """The next word, left unread; empty at the end of the line."""
        found = _WORD.search(self.text, self._position)
        return found[0] if found else ""

    def word(self, what: str) -> str:
        return self._take(_WORD, f"{what} is missing")

    def value(self, what: str, convert: Callable[[str], T]) -> T:
        return convert(self.word(what))

    def choice(self, what: str, choices: Collection[str]) -> str:
        word = self.word(what)
        if word not in choices:
            raise ValueError(unknown(what, word, choices))
        return word

    def number(self, what: str, lowest: int, highest: int) -> int:
        word = self.word(what)
        if not (re.fullmatch(r"[-+]?[0-9]{1,9}", word) and lowest <= int(word) <= highest):
            raise ValueError(f"{what} must be from {lowest} to {highest}, not {word[:40]!r}")
        return int(word)

    def literal(self) -> bytes:
        return unquote(self._take(_QUOTED, 'expected a whole quoted string, such as "a\\n"'))

    def argument(self, what: str) -> str:
        """A bare word or a quoted string."""
        if self.peek()[:1] in ('"', "'", "`"):
            return self.literal().decode(errors="surrogateescape")
        return self.word(what)

    def file(self) -> str:
        name = self.argument("a file's name")
        if not name or "\0" in name:
            raise ValueError(f"{name[:40]!r} is not a file's name")
        return name

    def regex(self) -> str:
        """All that lies between the next slash and the line's last."""
        return self._take(re.compile("/.+/"), "expected a /regex/ between two slashes")[1:-1]

    def short_regex(self) -> str:
        """For a line that may have several: it ends at the first slash before an option."""
        ending = re.compile(r"/.+?/(?=\s+[+@]|\s*$)")
        return self._take(ending, "expected a /regex/ between two slashes")[1:-1]

    def rest(self) -> str:
        """All that follows the one space after the last word, verbatim."""
        rest, self._position = self.text[self._position + 1 :], len(self.text)
        return rest

    def finish(self) -> None:
        if word := self.peek():
            self.word("")
            hint = "; a comment takes a line of its own" if word[0] == "#" else ""
            raise ValueError(f"unexpected {word[:40]!r}{hint}")

    def _take(self, pattern: re.Pattern[str], complaint: str) -> str:
        space = _SPACE.match(self.text, self._position)
        self.column = space.end() if space else self._position
        found = pattern.match(self.text, self.column)
        if not found:
            raise ValueError(complaint)
        self._position = found.end()
        return found[0]
