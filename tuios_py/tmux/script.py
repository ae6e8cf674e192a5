"""The language of tmux.conf, which is also that of commands given as text, as to `if-shell`."""

import os
import re
from collections.abc import Iterator, MutableMapping
from typing import NamedTuple

from tuios_py.tmux.errors import TmuxError

_DEEPEST = 50
# An assignment can double a variable's length with each line.
_LONGEST_WORD = 1 << 20
_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_ASSIGNMENT = re.compile(rf"({_NAME})=(.*)", re.DOTALL)
_VARIABLE = re.compile(rf"\$(?:({_NAME})|\{{([A-Za-z0-9_]*)\}})")
_DIRECTIVE = re.compile(r"%(if|elif|else|endif|hidden)(?=\s|$)")
_NUMERIC_ESCAPE = re.compile(r"\\(?:([0-3][0-7]{2})|u([0-9a-fA-F]{4})|U(00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}))")  # noqa: E501  # fmt: skip
_HOME = re.compile(r"""~[^/\s"';]*""")
_SPACE = re.compile(r"(?:[ \t]|\\\n)*")
_ESCAPES = dict(zip("abefnrstv", "\a\b\x1b\f\n\r \t\v", strict=True))


class Block(str):
    """The text between braces, as one word."""


class Statement(NamedTuple):
    words: list[str]
    """For a directive such as `%if`, that comes first. An assignment is `%set NAME VALUE`."""
    line: int
    text: str
    """As it is written."""
    error: str = ""
    """Why it cannot be read."""


def statements(text: str, variables: MutableMapping[str, str]) -> Iterator[Statement]:
    """Assignments go into `variables`. After a faulty line, reading goes on with the next."""
    return _Reader(text, variables).statements(0)


class _Reader:
    def __init__(self, text: str, variables: MutableMapping[str, str]) -> None:
        self.text, self.variables = text, variables
        self.at = 0
        self._counted, self._line = 0, 1

    @property
    def line(self) -> int:
        self._line += self.text.count("\n", self._counted, self.at)
        self._counted = self.at
        return self._line

    def peek(self) -> str:
        """A backslash before a line break joins two lines, wherever it stands."""
        while self.text.startswith("\\\n", self.at):
            self.at += 2
        return self.text[self.at : self.at + 1]

    def skip_space(self) -> str:
        self.at += len(self.match(_SPACE) or "")
        return self.peek()

    def match(self, pattern: re.Pattern[str]) -> str | None:
        found = pattern.match(self.text, self.at)
        return found[0] if found else None

    def skip_line(self) -> None:
        while self.peek() not in ("", "\n"):
            self.at += 2 if self.text.startswith("\\\\", self.at) else 1

    def statements(self, depth: int) -> Iterator[Statement]:
        while (char := self.skip_space()) and not (depth and char == "}"):
            if char in "\n;":
                self.at += 1
                continue
            line, start = self.line, self.at
            try:
                words = self.words(depth)
            except TmuxError as error:
                if depth:
                    raise
                self.skip_line()
                yield Statement([], line, self.text[start : self.at], str(error))
                continue
            if words[:1] == ["%hidden"]:
                del words[0]
            if words and (assignment := _ASSIGNMENT.fullmatch(words[0])):
                if not depth:
                    self.variables[assignment[1]] = assignment[2]
                yield Statement(["%set", *assignment.groups()], line, self.text[start : self.at])
                del words[0]
            if words:
                yield Statement(words, line, self.text[start : self.at])

    def words(self, depth: int) -> list[str]:
        words: list[str] = []
        while (char := self.skip_space()) not in ("", "\n", ";"):
            is_condition = words in (["%if"], ["%elif"])
            if char == "#" and is_condition and self.text.startswith("#{", self.at):
                words.append(self.bare_format())
            elif char == "#":
                self.skip_line()
            elif char == "}":
                if not depth:
                    raise TmuxError("syntax error")
                break
            elif char == "{":
                if not words:
                    raise TmuxError("syntax error")
                words.append(self.block(depth))
            elif directive := self.match(_DIRECTIVE):
                if words:
                    break
                self.at += len(directive)
                words.append(directive)
            else:
                words.append(self.word())
            if is_condition or words in (["%else"], ["%endif"]):
                break
        return words

    def block(self, depth: int) -> Block:
        if depth >= _DEEPEST:
            raise TmuxError("braces are nested too deeply")
        self.at += 1
        start = self.at
        for _ in self.statements(depth + 1):
            pass
        if self.peek() != "}":
            raise TmuxError("syntax error")
        self.at += 1
        return Block(self.text[start : self.at - 1])

    def bare_format(self) -> str:
        start, depth = self.at, 0
        while (char := self.peek()) not in ("", "\n"):
            depth += self.text.startswith("#{", self.at) - (char == "}")
            self.at += 1
            if not depth:
                return self.text[start : self.at]
        raise TmuxError("syntax error")

    def word(self) -> str:
        parts: list[str] = []
        quote, is_fresh, length = "", True, 0
        while (char := self.peek()) and (quote or char not in " \t\n;}"):
            if char == (quote or char) and char in "'\"":
                quote, is_fresh = "" if quote else char, True
                self.at += 1
                continue
            parts.append(self.part(char, quote, is_fresh))
            is_fresh, length = False, length + len(parts[-1])
            if length > _LONGEST_WORD:
                raise TmuxError("a word is too long")
        return "".join(parts)

    def part(self, char: str, quote: str, is_fresh: bool) -> str:
        """One character of a word, or all that an escape, a variable or a `~` stands for."""
        if quote != "'":
            if char == "\\":
                return self.escape()
            if found := _VARIABLE.match(self.text, self.at):
                self.at = found.end()
                return self.variables.get(found[1] or found[2], "")
            if self.text.startswith("${", self.at):
                raise TmuxError("invalid environment variable")
            if is_fresh and (home := self.match(_HOME)):
                self.at += len(home)
                return os.path.expanduser(home)  # noqa: PTH111
        self.at += 1
        if (
            char == "\n"
            and self.skip_space() == "#"
            and self.text[self.at + 1 :][:1] not in ",#{}:"
        ):
            self.skip_line()  # a comment within quotes
        return char

    def escape(self) -> str:
        if found := _NUMERIC_ESCAPE.match(self.text, self.at):
            self.at = found.end()
            if found[1]:
                return os.fsdecode(bytes([int(found[1], 8)]))
            return chr(int(found[2] or found[3], 16))
        char = self.text[self.at + 1 : self.at + 2]
        self.at += 1 + len(char)
        if char in ("", *"01234567uU"):
            raise TmuxError("invalid escape")
        return _ESCAPES.get(char, char)


class Conditions:
    """Follows `%if`, `%elif`, `%else` and `%endif`."""

    def __init__(self) -> None:
        # For each open `%if`: whether its present branch holds, and whether any has.
        self._open: list[tuple[bool, bool]] = []

    @property
    def hold(self) -> bool:
        return all(holds for holds, _ in self._open)

    def take(self, directive: str, holds: bool) -> None:
        if directive == "%if":
            if len(self._open) >= _DEEPEST:
                raise TmuxError("conditions are nested too deeply")
            self._open.append((holds, holds))
        elif not self._open:
            raise TmuxError("syntax error")
        elif directive == "%endif":
            self._open.pop()
        else:
            was_taken = self._open[-1][1]
            holds = (holds or directive == "%else") and not was_taken
            self._open[-1] = (holds, holds or was_taken)


CONDITIONALS = ("%if", "%elif", "%else", "%endif")
