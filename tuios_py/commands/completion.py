"""What may come next in a command line that is being typed. No I/O: the caller fetches names."""

import re
import shlex
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from tuios_py.commands import placeholders
from tuios_py.commands.actions import ACTIONS
from tuios_py.commands.line import SPELLINGS, Value, find_command, read_words, respell, split
from tuios_py.commands.parameters import Parameter
from tuios_py.commands.syntax import syntax_of
from tuios_py.commands.verb import Verb
from tuios_py.commands.verbs import declared
from tuios_py.errors import TuiosError

Kind = Literal[
    "window", "session", "client", "workspace", "option", "value",
    "theme", "layout", "tape", "folder", "program",
]  # fmt: skip

# What a parameter names, by "verb parameter" or else by the parameter alone.
_KINDS: dict[str, Kind] = {
    "window": "window",
    "session": "session",
    "client": "client",
    "workspace": "workspace",
    "theme": "theme",
    "swap-window other": "window",
    "switch-session name": "session",
    "load-layout name": "layout",
    "save-layout name": "layout",
    "play-tape name": "tape",
    "get-option key": "option",
    "set-option key": "option",
    "unset-option key": "option",
    "list-options prefix": "option",
    "set-option value": "value",
}
_WORD = re.compile(r"""(?:[^\s'"\\]|\\.?|'[^']*'?|"(?:[^"\\]|\\.?)*"?)+""", re.DOTALL)
_OPEN_PLACEHOLDER = re.compile(r"(?<![${])\{[a-z.]*\Z")
_NEXT = "\0"  # stands for the word being typed, to see which parameter would get it


class Candidate(NamedTuple):
    word: str
    detail: str = ""


class Source(NamedTuple):
    """Names that only the daemon knows."""

    kind: Kind
    scope: str = ""
    """The session of windows, the option of a value, the parent of folders, part of a theme."""


@dataclass
class Spot:
    """The word at the end of a text, and what it is for."""

    before: str
    word: str
    """As far as it is typed, without its quotes."""
    verb: type[Verb[Any]] | None = None
    parameter: Parameter | None = None
    known: list[Candidate] = field(default_factory=list)
    source: Source | None = None
    problem: str = ""
    """What is wrong with the words before it."""

    def candidates(self, fetched: Iterable[Candidate] = ()) -> list[Candidate]:
        """Those that start with the word or, if none does, those that hold it."""
        word, found = self.word.casefold(), [*fetched, *self.known]
        starting = [each for each in found if each.word.casefold().startswith(word)]
        starting.sort(key=lambda each: each.word != self.word)
        return starting or [each for each in found if word in each.word.casefold()]

    def completed(self, candidate: Candidate) -> str:
        """The text, with the candidate for its last word."""
        word = candidate.word
        if candidate in self.known:
            return self.before + word
        home = "~/" if word.startswith("~/") and self.parameter and self.parameter.path else ""
        rest = placeholders.escape(word.removeprefix(home))
        return self.before + home + (shlex.quote(rest) if rest else "")


def locate(text: str) -> Spot:
    """`text` is the line up to the cursor."""
    start = next((it.start() for it in _WORD.finditer(text) if it.end() == len(text)), len(text))
    spot = Spot(text[:start], _unquoted(text[start:]))
    try:
        words = list(split(spot.before))
        if words in ([], ["tuios"]):
            spot.known = _commands()
        elif len(words) == 1 and words[0] in ACTIONS and words[0] not in SPELLINGS:
            spot.problem = f"{words[0]} is an action, and takes no arguments."
        elif following := _second_words(words):
            spot.known = following
        else:
            _locate_in_command(spot, respell(words))
    except TuiosError as error:
        spot.problem = str(error)
    if spot.parameter and (opened := _OPEN_PLACEHOLDER.search(text, start)):
        spot.before, spot.word, spot.source = text[: opened.start()], opened[0], None
        names = {**placeholders.NAMES, "ask:Value": "Asks, under that heading"}
        spot.known = [Candidate(f"{{{name}}}", meaning) for name, meaning in names.items()]
    return spot


def _unquoted(word: str) -> str:
    for closed in (word, f"{word}'", f'{word}"', word[:-1]):
        with suppress(ValueError):
            return "".join(shlex.split(closed))
    return word


def _commands() -> list[Candidate]:
    verbs = [Candidate(syntax_of(verb).name, verb.summary()) for verb in declared() if verb.cli]
    others = [
        Candidate(name, f"The same as {meaning}.")
        for name, meaning in SPELLINGS.items()
        if "-" not in name and name not in ACTIONS
    ]
    actions = [Candidate(action.name, action.title) for action in ACTIONS.values()]
    return [*sorted(verbs), *others, *actions]


def _second_words(words: list[str]) -> list[Candidate]:
    """As after `layout` and `tape`."""
    if len(words) > 1 or words[0] in SPELLINGS:
        return []
    start = f"{words[0]} "
    return [
        Candidate(name.removeprefix(start), find_command(meaning).summary())
        for name, meaning in SPELLINGS.items()
        if name.startswith(start)
    ]


def _locate_in_command(spot: Spot, words: list[str]) -> None:
    name, *words = words
    spot.verb = find_command(name)
    syntax = syntax_of(spot.verb)
    flag, equals, value = spot.word.partition("=")
    given, surplus = read_words(syntax, [*words, _NEXT])
    takes_flag = _reads_as_flag(spot.verb, words)
    if takes_flag and equals and flag in syntax.flags:
        spot.before, spot.word, takes_flag = f"{spot.before}{flag}=", value, False
        given, surplus = read_words(syntax, [*words, f"{flag}={_NEXT}"])
    flags = [
        Candidate(flag, parameter.description)
        for flag, (parameter, _) in syntax.flags.items()
        if takes_flag and flag.startswith("--")
        if parameter.is_list or given.get(parameter.name, _NEXT) == _NEXT
    ]
    flags.sort(key=lambda each: each.word in ("--session", "--client"))
    if takes_flag and spot.word.startswith("-"):
        spot.known = flags
        spot.parameter = syntax.flags[spot.word][0] if spot.word in syntax.flags else None
        return
    if not surplus:
        holder = next(n for n, v in given.items() if _NEXT in (v if isinstance(v, list) else [v]))
        spot.parameter = parameter = syntax.parameters[holder]
        choices = ["true", "false"] if parameter.type == "boolean" else parameter.accepted
        spot.known = [Candidate(choice) for choice in choices or []]
        spot.source = _source(spot.verb.verb, parameter, given, spot.word)
    if not spot.word:
        spot.known += flags


def _reads_as_flag(verb: type[Verb[Any]], words: list[str]) -> bool:
    """Whether a flag may come next: only then is an unknown one refused."""
    try:
        read_words(syntax_of(verb), [*words, f"--{_NEXT}"])
    except TuiosError:
        return True
    return False


def _source(verb: str, parameter: Parameter, given: dict[str, Value], word: str) -> Source | None:
    if parameter.path:
        return Source("folder", word[: word.rfind("/") + 1])
    if parameter.role == "argv":
        return Source("program") if given[parameter.name] == [_NEXT] else None
    if verb == "delete-saved" and parameter.name == "name":
        return Source("tape" if given["kind"] == "tape" else "layout")
    kind = _KINDS.get(f"{verb} {parameter.name}") or _KINDS.get(parameter.name)
    if kind == "theme" or (kind == "value" and given["key"] in ("theme", "appearance.theme")):
        return Source("theme", word[:256])
    if kind == "value":
        return Source(kind, str(given["key"]))
    if kind == "window":
        return Source(kind, str(given.get("session", "")))
    return Source(kind) if kind else None
