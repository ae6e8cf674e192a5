"""The answers to those tests of `if-shell` that can be had without running anything."""

import os
import re
import shlex
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path

_FILE_TESTS: dict[str, Callable[[str], bool]] = {
    "-e": os.path.exists,
    "-f": os.path.isfile,
    "-d": os.path.isdir,
    "-r": lambda path: os.access(path, os.R_OK),
    "-x": lambda path: os.access(path, os.X_OK),
}
_UNAME = re.compile(r"\$\(uname(?: -s)?\)|`uname(?: -s)?`")
_SILENCING = re.compile(r"\s*[12&]?>\s*(?:/dev/null|&[12])")
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)\})")
_SYNTAX = re.compile(r"[$`|&;<>(){}*?\\]")


def answer(script: str, environment: Mapping[str, str]) -> bool | None:
    """None unless it only asks about files, programs, variables or the name of the system."""
    script = _SILENCING.sub("", _UNAME.sub(os.uname().sysname, script)).strip()
    if grep := re.fullmatch(r"""uname(?: -s)? *\| *grep((?: -[qi]+)*) ["']?(\w+)["']?""", script):
        flags = re.IGNORECASE if "i" in grep[1] else 0
        return re.search(grep[2], os.uname().sysname, flags) is not None
    # A shell takes && and || from left to right.
    first, *rest = re.split(r"(&&|\|\|)", script)
    result = _simple(first, environment)
    for operator, part in zip(rest[::2], rest[1::2], strict=True):
        if result is (operator == "&&"):
            result = _simple(part, environment)
    return result


def _simple(script: str, environment: Mapping[str, str]) -> bool | None:
    if _SYNTAX.search(_VARIABLE.sub("", script)) or ("'" in script and "$" in script):
        return None
    try:
        words = shlex.split(script)
    except ValueError:
        return None
    words = [_VARIABLE.sub(lambda it: environment.get(it[1] or it[2], ""), each) for each in words]
    return _holds(words[:8], environment) if len(words) <= 8 else None


def _holds(words: list[str], environment: Mapping[str, str]) -> bool | None:
    match words:
        case ["!", *rest]:
            return _negated(_holds(rest, environment))
        case ["true" | "false" | ":" as word]:
            return word != "false"
        case ["command", "-v", name] | ["which" | "type" | "hash", name]:
            return shutil.which(name, path=environment.get("PATH")) is not None
        case ["[" | "[[", *rest, "]" | "]]"]:
            return _holds(["test", *rest], environment)
        case ["test", "!", *rest]:
            return _negated(_holds(["test", *rest], environment))
        case ["test", flag, path] if flag in _FILE_TESTS:
            return _FILE_TESTS[flag](re.sub("^~(?=/|$)", lambda _: str(Path.home()), path))
        case ["test", "-n" | "-z" as flag, text]:
            return bool(text) == (flag == "-n")
        case ["test", left, "=" | "==" | "!=" as operator, right]:
            return (left == right) != (operator == "!=")
    return None


def _negated(result: bool | None) -> bool | None:
    return None if result is None else not result
