"""A command, written as the line of a tape that runs it."""

import shlex
from contextlib import suppress
from typing import Any

import msgspec

from tuios_py.automation.syntax import quote
from tuios_py.automation.verbs import KINDS, VERBS, TapeVerb
from tuios_py.commands.actions import ACTIONS
from tuios_py.commands.line import parse
from tuios_py.commands.placeholders import escape
from tuios_py.commands.syntax import syntax_of
from tuios_py.commands.verb import Verb
from tuios_py.errors import TuiosError


def tape_line(verb: Verb[Any]) -> str:
    """By a tape's own verb if there is one, else by an action's name, else as a command line."""
    for row in VERBS.values():
        if line := _as_row(row, verb):
            return line
    for action in ACTIONS.values():
        parsed = parse(action.in_tape or action.lines[0])
        if parsed.verb is type(verb) and not parsed.placeholders and parsed.build() == verb:
            return f"Action {action.name}"
    return f"Command {quote(command_line(verb))}"


def command_line(verb: Verb[Any]) -> str:
    syntax, given = syntax_of(type(verb)), msgspec.to_builtins(verb)
    words = [syntax.name]
    for name, value in given.items():
        flags = {switch: flag for flag, (p, switch) in syntax.flags.items() if p.name == name}
        if None in flags:
            value = f"{value}ms" if syntax.parameters[name].role == "duration" else value
            words += [f"{flags[None]}={word}" for word in _words(value)]
        elif flags:
            words.append(flags[value])
    arguments = list(syntax.arguments)
    while arguments and arguments[-1].name not in given:
        arguments.pop()
    skipped = {each.name: "" if each.default is None else each.default for each in arguments}
    values = [word for name in skipped for word in _words(given.get(name, skipped[name]))]
    if any(word.startswith("-") for word in values):
        values.insert(len(syntax.arguments) - 1 if syntax.dashes_start_command else 0, "--")
    return shlex.join([*words, *values])


def _words(value: object) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [str(item).lower() if isinstance(item, bool) else escape(str(item)) for item in items]


def _as_row(row: TapeVerb, verb: Verb[Any]) -> str:
    if not row.lines or (parsed := parse(row.lines[-1])).verb is not type(verb):
        return ""
    given = msgspec.to_builtins(verb)
    params = {name: given[name] for name in row.fills.split() if name in given}
    words = [row.name]
    with suppress(TuiosError, ValueError):
        for name, parameter in zip(row.fills.split(), row.parameters, strict=True):
            if name not in params and not parameter.optional:
                return ""
            value = params.get(name, "" if name == "name" and params else [])
            for word in map(str, value if isinstance(value, list) else [value]):
                KINDS[parameter.kind](word)
                is_free_text = KINDS[parameter.kind] is str and name != "window"
                words.append(quote(word) if is_free_text else word)
        if parsed.build(**params) == verb:
            return " ".join(words)
    return ""
