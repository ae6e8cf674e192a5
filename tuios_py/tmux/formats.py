"""tmux's format language: `#{name}`, its conditions, loops and modifiers. It runs no `#(...)`."""

import re
import time
from collections.abc import Iterable
from typing import Protocol

from tuios_py.tmux import modifiers
from tuios_py.tmux.errors import TmuxError
from tuios_py.tmux.modifiers import is_true

_DEEPEST = 100
# `E:` lets a short format expand to ever more of itself.
_MOST_STEPS = 20_000
_SHORT = {
    "D": "pane_id", "F": "window_flags", "H": "host", "h": "host_short", "I": "window_index",
    "P": "pane_index", "S": "session_name", "T": "pane_title", "W": "window_name",
}  # fmt: skip
_PLAIN_MODIFIER = re.compile(r"(\|\||&&|!!|!=|==|<=|>=|[labcdnwETSWPL!<>mCNst=pReq])(?=[;:])")
_WITH_ARGUMENTS = "mCLNPSst=pReqW"
_PUNCTUATION = re.compile(r"[!-,./:-@\[-`{-~]")  # any but the minus of a number
_NAME = re.compile(r"#\{([\w@-]+)\}")
_HASHES = re.compile(r"#+\[")

Modifiers = dict[str, list[list[str]]]


class Scope(Protocol):
    """What a format is about."""

    def value(self, name: str) -> str | None: ...
    def members(self, kind: str) -> Iterable[tuple["Scope", bool]]:
        """The Sessions, Windows, Panes or cLients, each with whether it is the current one."""

    def lines(self) -> list[str]:
        """What the pane shows."""


def expand(text: str, scope: Scope, with_time: bool = False) -> str:
    return _Expansion(scope, with_time, [0]).expand(text, 0)


def skip(text: str, ends: str, at: int = 0) -> int:
    """Where the first of `ends` is that is neither escaped nor inside `#{}`, or -1."""
    depth = 0
    while at < len(text):
        char, following = text[at], text[at + 1 : at + 2]
        if char == "#" and following and following in ",#{}:":
            depth += following == "{"
            at += 2
            continue
        depth -= char == "}"
        if char in ends and depth == 0:
            return at
        at += 1
    return -1


def split(text: str) -> list[str]:
    parts, start = [], 0
    while (comma := skip(text, ",", start)) >= 0:
        parts.append(text[start:comma])
        start = comma + 1
    return [*parts, text[start:]]


def command_end(text: str, start: int) -> int:
    """Where the `#(` at `start` is closed, or -1."""
    depth = 0
    for at in range(start + 1, len(text)):
        depth += (text[at] == "(") - (text[at] == ")")
        if not depth:
            return at
    return -1


class _Malformed(Exception):
    """The expansion ends here, with what it has so far."""


class _Expansion:
    def __init__(self, scope: Scope, with_time: bool, steps: list[int]) -> None:
        self.scope, self.with_time, self.steps = scope, with_time, steps

    def expand(self, text: str, depth: int) -> str:
        self.steps[0] += 1
        if self.steps[0] > _MOST_STEPS:
            raise TmuxError("format is too complex")
        if depth >= _DEEPEST:
            return ""
        if self.with_time and "%" in text:
            text = modifiers.strftime(text, time.time())
        parts, at, style_end = [], 0, -1
        while (mark := text.find("#", at)) >= 0:
            parts.append(text[at:mark])
            char, at = text[mark + 1 : mark + 2], mark + 2
            if plain := _NAME.match(text, mark):
                parts.append(self.scope.value(plain[1]) or "")
                at = plain.end()
            elif char in ("{", "("):
                end = skip(text, "}", mark) if char == "{" else command_end(text, mark)
                try:
                    if end < 0:
                        raise _Malformed
                    parts.append(self.replace(text[at:end], depth + 1) if char == "{" else "")
                except _Malformed:
                    return "".join(parts)
                at = end + 1
            elif style := _HASHES.match(text, mark):
                parts.append(style[0])
                at, style_end = style.end(), skip(text, "]", mark)
            elif char in ("#", ",", "}"):
                parts.append(char)
            elif char in _SHORT and at > style_end:
                parts.append(self.scope.value(_SHORT[char]) or "")
            else:
                parts.append("#" + char)
        return modifiers.bounded("".join(parts) + text[at:])

    def replace(self, text: str, depth: int) -> str:
        given, text = self.read_modifiers(text, depth)
        value = self.evaluate(given, text, depth)
        if given.keys() & {"E", "T"}:
            inner = _Expansion(self.scope, self.with_time or "E" not in given, self.steps)
            value = inner.expand(value, depth)
        return modifiers.shaped(value, given)

    def read_modifiers(self, text: str, depth: int) -> tuple[Modifiers, str]:
        given: Modifiers = {}
        at = 0
        while at < len(text) and text[at] != ":":
            at += text[at] == ";"
            if plain := _PLAIN_MODIFIER.match(text, at):
                given.setdefault(plain[1], []).append([])
                at = plain.end()
                continue
            if at + 1 >= len(text) or text[at] not in _WITH_ARGUMENTS:
                break
            name, mark, arguments = text[at], text[at + 1], []
            if not _PUNCTUATION.match(mark):
                if (end := skip(text, ":;", at + 1)) < 0:
                    break
                arguments, at = [text[at + 1 : end]], end
            else:
                at += 1
                while text[at] not in ":;":
                    if text[at + 1 : at + 2] in (":", ";"):
                        at += 1
                    elif (end := skip(text, mark + ":;", at + 1)) < 0:
                        return {}, text
                    else:
                        arguments.append(text[at + 1 : end])
                        at = end
            given.setdefault(name, []).append([self.expand(each, depth) for each in arguments])
        return (given, text[at + 1 :]) if text[at : at + 1] == ":" else ({}, text)

    def evaluate(self, given: Modifiers, text: str, depth: int) -> str:
        def expanded(part: str = text) -> str:
            return self.expand(part, depth)

        def pair() -> tuple[str, str]:
            if (comma := skip(text, ",")) < 0:
                raise _Malformed
            return expanded(text[:comma]), expanded(text[comma + 1 :])

        name = next((each for each in _OPERATORS if each in given), "")
        flags = "".join(given[name][-1][:1]) if name else ""
        if name in ("W", "P", "N") and "s" not in flags and not self.scope.value("pane_id"):
            raise _Malformed
        match name:
            case "l":
                return modifiers.unescaped(text)
            case "a":
                return modifiers.character(expanded())
            case "S" | "W" | "P" | "L":
                return self.loop(name, flags, text, depth)
            case "N":
                kind, key = ("S", "session_name") if "s" in flags else ("W", "window_name")
                names = [each.value(key) for each, _ in self.scope.members(kind)]
                return str(int(expanded() in names))
            case "C":
                return modifiers.search(expanded(), flags, self.scope.lines())
            case "R":
                return modifiers.repeated(*pair())
            case "!" | "!!":
                return str(int(is_true(expanded()) == (name == "!!")))
            case "||" | "&&":
                values = (is_true(expanded(each)) for each in split(text))
                return str(int(any(values) if name == "||" else all(values)))
            case "m":
                return str(int(modifiers.matches(*pair(), flags)))
            case "e" if not text.startswith("?"):
                return modifiers.calculate(given["e"][-1], *pair()) if "," in text else ""
            case _ if name in modifiers.COMPARISONS:
                return str(int(modifiers.COMPARISONS[name](*pair())))
        if text.startswith("?"):
            return self.choose(given, split(text[1:]), depth)
        return expanded() if "#{" in text else self.find(text, given) or ""

    def find(self, name: str, given: Modifiers) -> str | None:
        value = self.scope.value(name)
        return None if value is None else modifiers.converted(value, given)

    def choose(self, given: Modifiers, parts: list[str], depth: int) -> str:
        for condition, result in zip(parts[::2], parts[1::2], strict=False):
            value = self.find(condition, given)
            if value is None and (value := self.expand(condition, depth)) == condition:
                continue
            if is_true(value or ""):
                return self.expand(result, depth)
        return self.expand(parts[-1], depth) if len(parts) % 2 else ""

    def loop(self, kind: str, flags: str, text: str, depth: int) -> str:
        comma = skip(text, ",") if kind != "L" else -1
        other, current = (text, text) if comma < 0 else (text[:comma], text[comma + 1 :])
        members = list(self.scope.members(kind))
        if "n" in flags and kind != "P":
            key = {"S": "session_name", "W": "window_name", "L": "client_name"}[kind]
            members.sort(key=lambda member: member[0].value(key) or "")
        return "".join(
            _Expansion(scope, self.with_time, self.steps).expand(
                current if is_current else other, depth
            )
            for scope, is_current in (members[::-1] if "r" in flags else members)
        )


# In the order in which one beats another.
_OPERATORS = ("l", "a", *"SWPLNCR", "!", "!!", "||", "&&", "m", *modifiers.COMPARISONS, "e")
