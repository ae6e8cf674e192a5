"""A tape's text to commands and back."""

import re
import shlex
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from wcwidth import wcswidth

from tuios_py.harness.keys import encode_key, suggest
from tuios_py.harness.tape import checks, inputs, setup
from tuios_py.harness.tape.player import VERBS, Command
from tuios_py.harness.tape.syntax import Line, TapeError
from tuios_py.wording import printable

Tape = list[Command]

LONGEST_LINE = 1 << 20
_LONGEST_TAPE = 16 << 20
_NEEDS_NO_PROGRAM = (setup.Set, setup.Hide, setup.Show, setup.Sleep)
_SPAWN = re.compile(r"^[^\S\n]*Spawn\b", re.IGNORECASE | re.MULTILINE)


def read_tape(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(_LONGEST_TAPE + 1)
    except OSError as error:
        raise TapeError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise TapeError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    if len(text) > _LONGEST_TAPE:
        raise TapeError(f"{path} is over {_LONGEST_TAPE >> 20} MiB; split it")
    if "\0" in text:
        raise TapeError(f"{path} holds NUL bytes, as UTF-16 does; save it as UTF-8")
    return text


def load_tape(path: Path) -> Tape:
    """Read a tape that is ready to be played. Raises TapeError."""
    text = read_tape(path)
    try:
        return _parse_playable(text, path)
    except TapeError as error:
        if _SPAWN.search(text):
            raise
        raise TapeError(
            f"{error}\nIf this is a tuios automation tape, which is another language, "
            f"play it with: tuios tape play {shlex.quote(str(path))}"
        ) from None


def _parse_playable(text: str, path: Path) -> Tape:
    tape = parse_tape(text, str(path))
    first = next((each for each in tape if not isinstance(each, _NEEDS_NO_PROGRAM)), None)
    if not isinstance(first, setup.Spawn):
        place = f"{path}:{first.line}:1" if first else path
        raise TapeError(f"{place}: no program has been started; begin with: Spawn PROGRAM")
    return tape


def parse_tape(text: str, source: str = "tape") -> Tape:
    """Parse any run of tape lines. Raises TapeError."""
    tape = []
    for number, content in enumerate(text.split("\n"), 1):
        line = Line(content.rstrip("\r"))
        try:
            if len(line.text.encode(errors="replace")) > LONGEST_LINE:
                raise ValueError("the line is over 1 MiB; split it")
            if line.peek()[:1] not in ("", "#"):
                tape.append(replace(_parse_command(line), line=number))
        except ValueError as error:
            place = f"{source}:{number}:{line.column + 1}"
            raise TapeError(f"{place}: {error}\n{_excerpt(number, line)}") from None
    return tape


def format_tape(tape: Iterable[Command]) -> str:
    return "".join(f"{command}\n" for command in tape)


def _parse_command(line: Line) -> Command:
    name = line.word("a verb")
    if name not in VERBS:
        raise ValueError(f"unknown verb {name[:40]!r}{_hint(name)}")
    kind = VERBS[name]
    if kind is checks.Wait and line.peek() == "Stable":
        line.word("")
        kind = checks.WaitStable
    command = kind.parse(line)
    line.finish()
    return command


def _hint(name: str) -> str:
    try:
        encode_key(name)
    except ValueError:
        return suggest(name, VERBS) or f"; the verbs are {', '.join(sorted(VERBS))}"
    return f" (did you mean {inputs.Key((name,))}?)"


def _excerpt(number: int, line: Line) -> str:
    start = max(line.column - 60, 0)
    shown = printable(line.text[start : start + 100], " ")
    indent = " " * wcswidth(shown[: line.column - start])
    return f"{number:>4} | {shown}\n{'':>4} | {indent}^"
