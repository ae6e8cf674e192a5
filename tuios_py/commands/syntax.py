"""How a verb's parameters are spelt as arguments and flags. The CLI and `line` both read this."""

from functools import cache
from typing import Any

from msgspec import Struct

from tuios_py.commands.parameters import Parameter, parameters_of
from tuios_py.commands.verb import Cli, Verb

_COMMON_FLAGS = {
    "session": "-s --session",
    "window": "-w --window",
    "every_session": "-g --global",
    "focus": "--focus/--no-focus",
    "shown": "--show/--hide",
    "origin": "",
}


class Syntax(Struct, frozen=True):
    name: str
    parameters: dict[str, Parameter]
    arguments: list[Parameter]
    options: dict[str, list[str]]
    """Each option's spellings, by the name of its parameter. One may be a pair, `--on/--off`."""
    flags: dict[str, tuple[Parameter, bool | None]]
    """Each flag's parameter and, if it takes no value, the one that it stands for."""
    dashes_start_command: bool

    @property
    def arguments_end_options(self) -> bool:
        """Where the first argument is a program, all after it is that one's, even without `--`."""
        return bool(self.arguments) and self.arguments[0].role == "argv"

    @property
    def usage(self) -> str:
        words = [self.name]
        for each in self.arguments:
            word = "|".join(each.accepted or [each.name.upper()])
            word = f"{word}..." if each.is_list else word
            words.append(word if each.required else f"[{word}]")
        return " ".join(words)


@cache
def syntax_of(verb: type[Verb[Any]]) -> Syntax:
    cli = verb.cli or Cli(arguments=[])
    parameters = {parameter.name: parameter for parameter in parameters_of(verb)}
    implied = [each for each in parameters.values() if each.required or each.role == "argv"]
    arguments = implied if cli.arguments is None else [parameters[name] for name in cli.arguments]
    spellings = {name: f"--{name.replace('_', '-')}" for name in parameters}
    spellings |= _COMMON_FLAGS | dict(cli.flags)
    options = {
        name: spellings[name].split()
        for name in parameters
        if parameters[name] not in arguments and spellings[name]
    }
    flags: dict[str, tuple[Parameter, bool | None]] = {}
    for name, spelled in options.items():
        parameter = parameters[name]
        for on, _, off in (spelling.partition("/") for spelling in spelled):
            flags[on] = (parameter, True if off or parameter.default is False else None)
            if off:
                flags[off] = (parameter, False)
    return Syntax(
        cli.name or verb.verb, parameters, arguments, options, flags, cli.dashes_start_command
    )
