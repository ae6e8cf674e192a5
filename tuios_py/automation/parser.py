"""From a tape's text, or the arguments of `run-command`, to steps."""

import re
import shlex
from collections.abc import Sequence
from typing import Any

from msgspec import Struct, field

from tuios_py.automation.syntax import CHORD, Fault, TapeError, Word, words_of
from tuios_py.automation.verbs import ALIASES, KEY_NAMES, KINDS, PRESS, VERBS, Parameter, TapeVerb
from tuios_py.config.options import OPTIONS
from tuios_py.config.problems import MAX_PROBLEMS
from tuios_py.errors import TuiosError, nearest
from tuios_py.input import parse_chord
from tuios_py.wording import printable

MAX_STEPS = 10_000
TYPING_SPEED = "typingspeed"
_NAMES = {name.lower(): name for name in [*VERBS, *ALIASES, *KEY_NAMES, "Esc", "Return"]}
_SPAWN = re.compile(r"^[^\S\n]*Spawn[^\S\n]", re.MULTILINE)
_FILMS = (".gif", ".mp4", ".webm")


class Step(Struct, frozen=True):
    verb: TapeVerb
    # One for each parameter: None if it was left out. A key's chord comes before them.
    arguments: tuple[Any, ...]
    place: str = ""
    delay: float | None = None  # between characters or repeats


class Tape(Struct):
    steps: list[Step] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def values(self, verb: str) -> list[Any]:
        """The first argument of each such command."""
        return [step.arguments[0] for step in self.steps if step.verb.name == verb]


class UnknownCommand(Fault):
    """The guess is slow, and so is made only for one that is shown."""

    def __str__(self) -> str:
        name = self.args[0][:40]
        guess = nearest(name.lower(), _NAMES)
        advice = f"did you mean {_NAMES[guess]}?" if guess else "see: tuios run-command --list"
        return f"there is no command {name!r}; {advice}"


def parse(text: str, file: str, *, project: bool = False) -> Tape:
    """A project's tape skips the lines that are not commands. Raises TuiosError."""
    _refuse_other_files(text, file)
    tape = Tape()
    for number, line in enumerate(text.split("\n"), 1):
        place = printable(f"{file}:{number}")
        try:
            if len(tape.steps) >= MAX_STEPS and line.strip():
                raise Fault(f"a tape holds at most {MAX_STEPS} commands; split it", 0)
            step, remark = _read_line(line, place, project)
        except Fault as fault:
            if not (project and isinstance(fault, UnknownCommand)):
                raise TapeError(fault, file, number, line) from None
            step, remark = None, f"skipped: {fault}" if len(tape.warnings) < MAX_PROBLEMS else ""
        if step:
            tape.steps.append(step)
        if remark and len(tape.warnings) < MAX_PROBLEMS:
            tape.warnings.append(printable(f"{place}: {remark}"))
    return tape


def parse_command(name: str, arguments: Sequence[str]) -> Step:
    """One command whose words a shell has split already. Raises Fault."""
    if any("\0" in argument for argument in arguments):
        raise Fault("an argument cannot hold NUL", 0)
    words = [Word(argument, quoted=True) for argument in arguments]
    step, surplus = _bind(Word(name), words, end=0, place="")
    if surplus:
        raise Fault(f"{surplus[0].source[:40]!r} is one too many; write: {step.verb.usage}", 0)
    return step


def _refuse_other_files(text: str, file: str) -> None:
    if "\0" in text:
        raise TuiosError(printable(f"{file} holds NUL bytes, as UTF-16 does."), "Save it as UTF-8.")
    if _SPAWN.search(text):
        raise TuiosError(
            printable(f"{file} has a Spawn line, so it is a tuitest tape: another language."),
            printable(f"Run it with: tuitest run {shlex.quote(file)}"),
        )


def _read_line(line: str, place: str, project: bool) -> tuple[Step | None, str]:
    reading = words_of(line)
    name = next(reading, None)
    if name is None:
        return None, ""
    _find(name)  # before the rest is read, which in a line of prose may hold any quotes
    step, surplus = _bind(name, list(reading), len(line.rstrip()), place)
    if reason := _without_effect(step, project):
        return None, f"skipped: {reason}"
    return step, f"ignored: {surplus[0].source[:40]!r} and what follows" if surplus else ""


def _without_effect(step: Step, project: bool) -> str:
    match step.verb.name, *step.arguments:
        case "Source", _ if project:
            return "a project tape cannot source a file that was not reviewed"
        case "Output", str(file) if file.lower().endswith(_FILMS):
            return "Output writes text, not films"
        case "Set", str(key), _ if key.lower() != TYPING_SPEED:
            if key not in OPTIONS and f"appearance.{key}" not in OPTIONS:
                return f"there is no option {key[:40]!r}"
    return ""


def _find(name: Word) -> tuple[TapeVerb, tuple[Any, ...]]:
    """The command, and the argument that its name implies."""
    known = _NAMES.get(name.source.lower(), "")
    if verb := VERBS.get(ALIASES.get(known, known)):
        return verb, ()
    if not known and not CHORD.match(name.source):
        raise UnknownCommand(name.source, name.column)
    try:
        return PRESS, (parse_chord(name.source[:100]),)
    except ValueError as error:
        raise Fault(str(error), name.column) from None


def _bind(name: Word, words: list[Word], end: int, place: str) -> tuple[Step, list[Word]]:
    """The step, and the words that it has no use for."""
    verb, implied = _find(name)
    delay = None
    if verb is PRESS or verb.name in ("Type", "Run"):
        for word in [word for word in words[:3] if word.source[:1] == "@" and not word.quoted]:
            delay = _convert("DURATION", Word(word.source[1:], word.column + 1))
            words.remove(word)
    if verb is PRESS and re.fullmatch(r"alt\+[1-9]", implied[0]):
        return Step(VERBS["SwitchWorkspace"], (int(implied[0][-1]),), place), words

    given = list(words)
    arguments = list(implied)
    required = sum(not parameter.optional for parameter in verb.parameters)
    for parameter in verb.parameters:
        required -= not parameter.optional
        if not words and not parameter.optional:
            raise Fault(f"{parameter.kind} is missing; write: {verb.usage}", end)
        arguments.append(_take(parameter, words, required))
    if verb.name == "Set" and arguments[0].lower() == TYPING_SPEED:
        arguments = [TYPING_SPEED, _convert("DURATION", given[1])]
    return Step(verb, tuple(arguments), place, delay), words


def _take(parameter: Parameter, words: list[Word], needed_later: int) -> Any:
    if parameter.repeats:
        rest = [_convert(parameter.kind, word) for word in words]
        words.clear()
        return rest
    if parameter.optional and len(words) <= needed_later:
        return None
    if parameter.kind == "Enter" and words[0].source.lower() != "enter":
        return None
    return _convert(parameter.kind, words.pop(0))


def _convert(kind: str, word: Word) -> Any:
    if not word.quoted and word.source.startswith(("“", "”", "‘", "’", "„")):
        raise Fault('use straight quotes (")', word.column)
    if not word.quoted and kind in ("TEXT", "PATTERN"):
        raise Fault(f'put the {kind.lower()} in "quotes"', word.column)
    try:
        return KINDS[kind](word.pattern if kind == "PATTERN" else word.text)
    except ValueError as error:
        raise Fault(str(error), word.column) from None
