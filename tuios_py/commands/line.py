"""Command lines, spelt as on the CLI. Keys, the prompt, menus, hooks and tapes share them."""

import io
import re
import shlex
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Any

from msgspec import Struct

from tuios_py.commands import placeholders
from tuios_py.commands.actions import ACTIONS
from tuios_py.commands.envelope import VerbError
from tuios_py.commands.habits import advice_on_target, guess_command
from tuios_py.commands.parameters import Parameter
from tuios_py.commands.syntax import Syntax, syntax_of
from tuios_py.commands.validation import make_verb
from tuios_py.commands.verb import Verb
from tuios_py.commands.verbs import declared
from tuios_py.durations import parse_milliseconds
from tuios_py.errors import TuiosError, did_you_mean
from tuios_py.wording import printable, shorten

LENGTH_LIMIT = 16 * 1024
# What the CLI's own commands mean inside a session. The longest match wins.
SPELLINGS = {
    "attach": "switch-session",
    "detach": "detach-client",
    "layout load": "load-layout",
    "layout save": "save-layout",
    "ls": "list-sessions",
    "new": "new-session --switch",
    "new -d": "new-session",
    "new --detach": "new-session",
    "resurrect": "switch-session",
    "resurrect -d": "resurrect-session",
    "tape exec": "play-tape",
    "tape play": "play-tape",
    "tape stop": "stop-tape",
}
_FOR_PROGRAMS = "To start a program, even tuios itself, use new-window, run or shell."
_SHELL_SYNTAX = {"|", "||", "&", "&&", ";", "<", ">", ">>", "2>", "2>&1"}
_HOME = re.compile(r"(--[\w-]+=)?~(/|\Z)")
_QUESTION = re.compile(r"""\{ask:[^{}'"\\]*\}""")
_KEPT_SPACE = "\ud800"  # a lone surrogate, which no decoded text holds
_SWITCH_WORDS = {
    **dict.fromkeys(["true", "yes", "on", "t", "y", "1"], True),
    **dict.fromkeys(["false", "no", "off", "f", "n", "0", ""], False),
}

Value = str | bool | list[str]


class Line(Struct, frozen=True):
    """Each word has its place before any placeholder is filled in, so no value can move one."""

    verb: type[Verb[Any]]
    given: Mapping[str, Value]

    @property
    def placeholders(self) -> list[str]:
        """The names that `build` needs values for, such as `pane.cwd` or `ask:Pattern`."""
        parameters, names = syntax_of(self.verb).parameters, []
        for name, value in self.given.items():
            for word in _words_in(value):
                names += placeholders.names_in(word)
                if parameters[name].path and not word.startswith("/"):
                    names += ["pane.cwd", "home"] if word.startswith("{ask:") else ["pane.cwd"]
        return list(dict.fromkeys(names))

    def build(self, values: Mapping[str, str] = {}, **params: object) -> Verb[Any]:
        """`params` are further parameters, as the protocol takes them."""
        parameters = syntax_of(self.verb).parameters
        filled = {
            name: _fill(parameters[name], each, values, is_paste="paste" in self.given)
            for name, each in self.given.items()
        }
        return make_verb(self.verb, filled | params)

    def check(self) -> None:
        """Raise what `build` would, whatever the placeholders turn out to be."""
        try:
            values = {name: "/" if name == "pane.cwd" else "1" for name in self.placeholders}
            self.build(values).check()
        except VerbError as error:
            culprit = self.given.get((error.failure.hint and error.failure.hint.param) or "", "")
            if not _has_placeholder(culprit):
                raise


@lru_cache(maxsize=1024)
def parse(text: str) -> Line:
    """Raises TuiosError."""
    if len(text) > LENGTH_LIMIT:
        raise TuiosError(f"A command may take at most {LENGTH_LIMIT} characters.", "Use a script.")
    name, *words = respell(list(split(text))) or [""]
    verb = find_command(name)
    syntax = syntax_of(verb)
    given, surplus = read_words(syntax, words)
    if surplus:
        problem = f"{name} takes no further argument, but got {shorten(surplus[0])!r}."
        raise TuiosError(printable(problem), f"Usage: {syntax.usage}")
    for parameter, value in given.items():
        if _has_placeholder(value) and syntax.parameters[parameter].role == "code":
            problem = f"{name} reads its {parameter} as commands, so that takes no placeholder."
            raise TuiosError(problem, "To type a value, use send-text.")
    return Line(verb, given)


def split(text: str) -> Iterator[str]:
    """As a shell does, though it expands nothing but a `~` that starts a word or a flag's value.

    The spaces in `{ask:Which page}` end no word.
    """
    stream = io.StringIO(_QUESTION.sub(lambda it: it[0].replace(" ", _KEPT_SPACE), text))
    lexer = shlex.shlex(stream, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    while True:
        start = stream.tell()
        try:
            word = lexer.get_token()
        except ValueError:
            raise TuiosError("A quote is not closed, or a backslash ends the command.") from None
        if word is None:
            return
        word = word.replace(_KEPT_SPACE, " ")
        spelled = text[start : stream.tell()].strip()
        if spelled in _SHELL_SYNTAX:
            advice = "List several commands, quote it, or use: shell -- sh -c '...'"
            raise TuiosError(f"No shell reads this command, so {word} means nothing.", advice)
        if spelled.startswith("$'"):
            advice = "To press Enter or another key, use send-keys."
            raise TuiosError("No shell reads this command, so $'...' has no escapes.", advice)
        yield word.replace("~", "{home}", 1) if _HOME.match(spelled) else word


def respell(words: list[str]) -> list[str]:
    words = words[1:] if words[:1] == ["tuios"] else words
    for count in (2, 1):
        if meaning := SPELLINGS.get(" ".join(words[:count])):
            return [*meaning.split(), *words[count:]]
    return words


def find_command(name: str) -> type[Verb[Any]]:
    """Loads no more declarations than it has to."""
    for verb in declared():
        if verb.cli and name in (verb.cli.name or verb.verb, verb.verb):
            return verb
    if not name:
        raise TuiosError("The command is empty.")
    if name in ACTIONS:
        raise TuiosError(f"{name} is an action, and takes no arguments.")
    names = [verb.cli.name or verb.verb for verb in declared() if verb.cli]
    guess = guess_command(name, [*names, *SPELLINGS, *ACTIONS])
    advice = f"Did you mean {guess}?" if guess else _FOR_PROGRAMS
    raise TuiosError(printable(f"There is no command {shorten(name)!r}."), advice)


def read_words(syntax: Syntax, words: list[str]) -> tuple[dict[str, Value], list[str]]:
    """What each parameter is given, and the arguments that are left over."""
    given: dict[str, Value] = {}
    arguments: list[str] = []
    rest = words[::-1]
    while rest:
        word = rest.pop()
        if word == "--":
            if syntax.dashes_start_command:
                arguments += [""] * (len(syntax.arguments) - 1 - len(arguments))
            break
        if not word.startswith("-") or word == "-":
            arguments.append(word)
            if syntax.arguments_end_options:
                break
        elif word != "--json":
            _read_option(syntax, word, rest, given)
    arguments += reversed(rest)
    for parameter in syntax.arguments:
        if arguments and parameter.is_list:
            given[parameter.name], arguments = arguments, []
        elif arguments:
            given[parameter.name] = arguments.pop(0)
    return given, arguments


def _read_option(syntax: Syntax, word: str, rest: list[str], given: dict[str, Value]) -> None:
    is_long = word.startswith("--")
    flag, has_value, value = word.partition("=") if is_long else (word[:2], word[2:], word[2:])
    if flag in ("-h", "--help") and flag not in syntax.flags:
        flags = " ".join(each for each in syntax.flags if each.startswith("--"))
        raise TuiosError(f"Usage: {syntax.usage}", f"Options: {flags or 'none'}")
    if flag not in syntax.flags:
        advice = (
            advice_on_target(syntax.name, flag, syntax.flags)
            or did_you_mean(flag, syntax.flags)
            or "Put -- before arguments that start with a dash."
        )
        raise TuiosError(printable(f"{syntax.name} has no option {shorten(flag)}."), advice)
    parameter, switch = syntax.flags[flag]
    if switch is not None:
        if has_value and is_long:
            raise TuiosError(f"{flag} takes no value.")
        given[parameter.name] = switch
        if has_value:
            rest.append(f"-{value}")  # as in -Fi
        return
    if not (has_value or rest):
        raise TuiosError(f"{flag} needs a value.")
    value = value if has_value else rest.pop()
    earlier = _words_in(given.get(parameter.name, []))
    given[parameter.name] = [*earlier, value] if parameter.is_list else value


def _words_in(value: Value) -> list[str]:
    return [value] if isinstance(value, str) else value if isinstance(value, list) else []


def _has_placeholder(value: Value) -> bool:
    return any(map(placeholders.names_in, _words_in(value)))


def _fill(parameter: Parameter, value: Value, values: Mapping[str, str], is_paste: bool) -> object:
    if isinstance(value, bool):
        return value
    if isinstance(value, list):
        if parameter.role == "argv":
            return placeholders.fill_argv(value, values)
        return [_convert(parameter, placeholders.fill(word, values), values) for word in value]
    if parameter.role == "typed":
        return placeholders.fill_typed(value, values, is_paste)
    return _convert(parameter, placeholders.fill(value, values), values)


def _convert(parameter: Parameter, text: str, values: Mapping[str, str]) -> object:
    """As click does. What fits no type stays text, for `make_verb` to refuse."""
    if parameter.role == "duration":
        try:
            return parse_milliseconds(text)
        except ValueError as error:
            raise TuiosError(f"Bad {parameter.name}: {error}.") from None
    if parameter.type == "boolean":
        return _SWITCH_WORDS.get(text.strip().lower(), text)
    if parameter.type.startswith("integer"):
        with suppress(ValueError):
            return int(text)
    if parameter.path and text:
        if text.partition("/")[0] == "~" and "home" in values:  # as the answer to a question
            text = values["home"] + text[1:]
        return str(PurePosixPath(values.get("pane.cwd", "/"), text))
    return text
