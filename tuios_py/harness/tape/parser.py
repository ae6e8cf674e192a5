"""A tape's text to commands and back."""

import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from wcwidth import wcswidth

from tuios_py.harness.keys import encode_key, suggest
from tuios_py.harness.process import StrPath

# Importing a module of verbs declares them.
from tuios_py.harness.tape import checks, expectations, inputs, media, setup  # noqa: F401
from tuios_py.harness.tape.player import VERBS, Player, TapeCommand, verb
from tuios_py.harness.tape.syntax import Line, TapeError, quote_if_needed
from tuios_py.wording import printable

__tracebackhide__ = True

Tape = list[TapeCommand]

LONGEST_LINE = 1 << 20
_LONGEST_TAPE = 16 << 20
_MOST_INCLUDES = 1000
_DEEPEST_INCLUDE = 32
_SPAWN = re.compile(r"^[^\S\n]*(?:Spawn|Include)\b", re.IGNORECASE | re.MULTILINE)


@verb
class Include(TapeCommand):
    """`load_tape` puts the file's commands in its place."""

    file: str

    @classmethod
    def parse(cls, line: Line) -> Self:
        return cls(line.file())

    def arguments(self) -> Iterable[object]:
        return [quote_if_needed(self.file)]

    def play(self, player: Player) -> None:
        # Text that was only parsed has no folder of its own.
        for command in _Expansion().expand([self], (player.resolve("tape"),)):
            command.play(player)


@dataclass
class _Expansion:
    """Counts what a tape includes, since files that include others twice grow exponentially."""

    files: int = 0
    characters: int = 0

    def expand(self, tape: Tape, chain: tuple[Path, ...]) -> Iterator[TapeCommand]:
        """`chain` leads from the outermost file to the one that `tape` is from."""
        for command in tape:
            if isinstance(command, Include):
                path = chain[-1].parent / command.file
                try:
                    text = self._read(path, chain)
                except TapeError as error:
                    raise TapeError(f"{chain[-1]}:{command.line}:1: {error}") from None
                included = [replace(each, source=str(path)) for each in parse_tape(text, str(path))]
                yield from self.expand(included, (*chain, path))
            else:
                yield command

    def _read(self, path: Path, chain: tuple[Path, ...]) -> str:
        text = read_tape(path)
        if path.resolve() in [each.resolve() for each in chain]:
            raise TapeError(f"a tape cannot include itself: {' > '.join(map(str, [*chain, path]))}")
        self.files, self.characters = self.files + 1, self.characters + len(text)
        if self.files > _MOST_INCLUDES or len(chain) > _DEEPEST_INCLUDE:
            raise TapeError(
                f"a tape includes at most {_MOST_INCLUDES} files, {_DEEPEST_INCLUDE} deep; split it"
            )
        if self.characters > _LONGEST_TAPE:
            raise TapeError(
                f"the included files are over {_LONGEST_TAPE >> 20} MiB; split the tape"
            )
        return text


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


def load_tape(path: StrPath) -> Tape:
    """Read a tape, with all that it includes, ready to be played. Raises TapeError."""
    text = read_tape(path := Path(path))
    try:
        return _parse_playable(text, path)
    except TapeError as error:
        if _SPAWN.search(text):
            raise
        raise TapeError(
            f"{error}\nIf this is a tuios automation tape, which is another language, "
            f"play it with: tuios tape play {shlex.quote(str(path))}"
        ) from None


def included_files(path: StrPath) -> list[Path]:
    """The files that a tape's own Include lines name; none if it cannot be read."""
    return [Path(path).parent / each.file for each in _own_lines(path) if isinstance(each, Include)]


def starts_no_program(path: StrPath) -> bool:
    """Whether a valid tape relies on the one that includes it to start the program."""
    try:
        tape = _Expansion().expand(_own_lines(path), (Path(path),))
        first = next((each for each in tape if each.needs_program), None)
    except TapeError:
        return False
    return not isinstance(first, setup.Spawn)


def _own_lines(path: StrPath) -> Tape:
    try:
        return parse_tape(read_tape(Path(path)))
    except TapeError:
        return []


def _parse_playable(text: str, path: Path) -> Tape:
    tape = list(_Expansion().expand(parse_tape(text, str(path)), (path,)))
    first = next((each for each in tape if each.needs_program), None)
    if not isinstance(first, setup.Spawn):
        place = f"{first.source or path}:{first.line}:1" if first else path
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


def format_tape(tape: Iterable[TapeCommand]) -> str:
    return "".join(f"{command}\n" for command in tape)


def _parse_command(line: Line) -> TapeCommand:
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
