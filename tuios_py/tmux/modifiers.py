"""What the modifiers of a format do to text, as `=5` does in `#{=5:pane_title}`."""

import math
import operator
import os
import re
import time
from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase
from itertools import accumulate
from typing import Any

from tuios_py.tmux.errors import TmuxError
from tuios_py.tmux.syntax import integer

_LONGEST = 1 << 20
_WIDEST = 10_000
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, ">": operator.gt,
    "<=": operator.le, ">=": operator.ge,
}  # fmt: skip
_ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
    "%": math.fmod, "m": math.fmod, **COMPARISONS,
}  # fmt: skip

Given = Mapping[str, list[list[str]]]


def is_true(value: str) -> bool:
    return value not in ("", "0")


def bounded(text: str) -> str:
    if len(text) > _LONGEST:
        raise TmuxError("format is too long")
    return text


def strftime(text: str, when: float) -> str:
    return re.sub(r"%[-_0^]?[A-Za-z%]", lambda it: time.strftime(it[0], time.localtime(when)), text)


def converted(value: str, given: Given) -> str | None:
    """By the modifiers that apply only to a variable."""
    if "t" in given:
        if not (when := integer(value)) or not 0 < when < 1 << 40:
            return None
        flags, layout, *_ = [*given["t"][-1], "", ""]
        if "p" in flags:
            layout = "%H:%M" if time.time() - when < 86400 else "%d%b"
        return strftime(unescaped(layout), when) if layout else time.ctime(when)
    if "b" in given:
        value = os.path.basename(value.rstrip("/")) or value[:1] or "."  # noqa: PTH119
    if "d" in given:
        value = os.path.dirname(value.rstrip("/") or value[:1]) or "."  # noqa: PTH120
    if "q" in given:
        special = "#" if given["q"][-1] else r"""[|&;<>()$`\\"'*?[# =%]"""
        value = re.sub(special, "##" if given["q"][-1] else r"\\\g<0>", value)
    return value


def shaped(value: str, given: Given) -> str:
    """By those that apply to any result."""
    for arguments in given.get("s", []):
        if len(arguments) > 1:
            value = _substituted(value, arguments[0], arguments[1], "".join(arguments[2:3]))
    limit, marker, *_ = [*given.get("=", [[]])[-1], "", ""]
    if size := integer(limit):
        value = _trimmed(value, size, marker)
    if (size := integer("".join(given.get("p", [[]])[-1][:1]))) and abs(size) <= _WIDEST:
        padding = " " * (abs(size) - _width(value))
        value = value + padding if size > 0 else padding + value
    if "n" in given:
        value = str(len(os.fsencode(value)))
    return str(_width(value)) if "w" in given else value


def unescaped(text: str) -> str:
    """Without the `#` before `,`, `}` and their kin, except inside `#{}`."""
    depth = 0

    def replace(found: re.Match[str]) -> str:
        nonlocal depth
        is_kept = depth or found[0] in ("#{", "}")
        depth += (found[0] == "#{") - (found[0].endswith("}") and depth > 0)
        return found[0] if is_kept else found[0][1]

    return re.sub(r"#[,#{}:]|\}", replace, text)


def character(code: str) -> str:
    return chr(value) if 32 <= (value := integer(code) or 0) <= 126 else ""


def repeated(text: str, times: str) -> str:
    return text * min(integer(times) or 0, _LONGEST // max(len(text), 1) + 1)


def matches(pattern: str, text: str, flags: str = "") -> bool:
    if "r" in flags:
        return bool((regex := _regex(pattern, flags)) and regex.search(os.fsencode(text)))
    if "i" in flags:
        pattern, text = pattern.lower(), text.lower()
    pattern = re.sub(r"\\(.)", lambda it: f"[{it[1]}]" if it[1] in "*?[" else it[1], pattern)
    return fnmatchcase(text, pattern.replace("[^", "[!"))


def search(pattern: str, flags: str, lines: list[str]) -> str:
    """The number of the first line that has it, or 0."""
    pattern = pattern if "r" in flags else f"*{pattern}*"
    return str(next((n for n, line in enumerate(lines, 1) if matches(pattern, line, flags)), 0))


def calculate(arguments: list[str], left: str, right: str) -> str:
    name, flags, precision, *_ = [*arguments, "", "", ""]
    whole: Callable[[float], float] = float if "f" in flags else math.trunc
    try:
        result = whole(_ARITHMETIC[name](whole(float(left or 0)), whole(float(right or 0))))
        digits = int(precision) if precision else 2 * ("f" in flags)
        return f"{result:.{min(digits, 100)}f}"
    except (KeyError, ValueError, ArithmeticError):
        return ""


def _regex(pattern: str, flags: str) -> Any:
    import re2

    options = re2.Options()
    options.longest_match, options.log_errors = True, False
    options.case_sensitive = "i" not in flags
    try:
        return re2.compile(os.fsencode(pattern), options)
    except re2.error:
        return None


def _substituted(text: str, pattern: str, replacement: str, flags: str) -> str:
    def replace(found: Any) -> bytes:
        def part(escape: re.Match[bytes]) -> bytes:
            groups = [found[0], *found.groups(), *[b""] * 9]
            return (escape[1].isdigit() and groups[int(escape[1])]) or escape[1]

        return re.sub(rb"\\(.)", part, os.fsencode(replacement))

    regex = _regex(pattern, flags) if pattern and text else None
    return bounded(os.fsdecode(regex.sub(replace, os.fsencode(text)))) if regex else text


def _widths(text: str) -> list[int]:
    if text.isascii():
        return [1] * len(text)
    from wcwidth import wcwidth

    return [max(wcwidth(char), 0) for char in text]


def _width(text: str) -> int:
    return sum(_widths(re.sub(r"#\[[^]]*\]", "", text)))


def _trimmed(text: str, size: int, marker: str) -> str:
    """A negative size keeps the end."""
    widths = _widths(text if size > 0 else text[::-1])
    count = sum(total <= abs(size) for total in accumulate(widths))
    if count == len(text):
        return text
    return text[:count] + marker if size > 0 else marker + text[len(text) - count :]
