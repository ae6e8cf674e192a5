"""What tuitest's commands share: Go's way with flags, value types and exit codes."""

import json
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from tuios_py.durations import parse_duration, parse_duration_or_zero
from tuios_py.harness import HarnessError, Mismatch, WaitTimeout
from tuios_py.harness.emulators import DEFAULT_EMULATOR, EMULATORS
from tuios_py.harness.program import LARGEST_SIDE
from tuios_py.harness.tape import TapeError
from tuios_py.harness.tape.setup import parse_variable
from tuios_py.patterns import compile_pattern

EXIT_CODES = {"ok": 0, "assertion": 1, "usage": 2, "harness": 3, "timeout": 4, "blank": 5}
# The narrower class comes first.
_KINDS = {
    WaitTimeout: "timeout",
    Mismatch: "assertion",
    TapeError: "usage",
    HarnessError: "harness",
}
FAILURES = tuple(_KINDS)
_BOOLEANS = {"true": True, "t": True, "1": True, "false": False, "f": False, "0": False}


def kind_of(error: BaseException | None) -> str:
    return next((kind for cls, kind in _KINDS.items() if isinstance(error, cls)), "ok")


def complain(message: object) -> None:
    click.echo(f"tuitest: {message}", err=True)


def print_json(**fields: object) -> None:
    """An `error` with nothing to say is left out."""
    click.echo(json.dumps({k: v for k, v in fields.items() if v or k != "error"}, indent=2))


def milliseconds_since(started: float) -> int:
    return round((time.monotonic() - started) * 1000)


class GoCommand(click.Command):
    """Also takes `-flag` for `--flag`, and `-switch=false`, as Go's programs do."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = {
            name.lstrip("-"): option
            for option in self.get_params(ctx)
            if isinstance(option, click.Option)
            for name in [*option.opts, *option.secondary_opts]
        }
        # Once the program is named, the flags that follow are its own.
        ctx.allow_interspersed_args = not any(each.name == "argv" for each in self.params)
        rewritten: list[str] = []
        words = iter(args)
        for word in words:
            name, equals, value = word.lstrip("-").partition("=")
            option = options.get(name) if word.startswith("-") else None
            flag = "-" * min(len(name), 2) + name
            if word == "--" or not (word.startswith("-") or ctx.allow_interspersed_args):
                rewritten += [word, *words]
            elif option is None:
                rewritten.append(flag if word.startswith("-") and name else word)
            elif not option.is_flag:
                given = value if equals else next(words, None)
                rewritten += [flag] if given is None else [flag, given]
            elif equals and value.lower() not in _BOOLEANS:
                ctx.fail(f"{flag} takes true or false, not {value!r}")
            else:
                on = not equals or _BOOLEANS[value.lower()]
                rewritten += [flag] if on else option.secondary_opts
        return super().parse_args(ctx, rewritten)

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except FAILURES as error:
            complain(error)
            ctx.exit(EXIT_CODES[kind_of(error)])
        except KeyboardInterrupt:
            ctx.exit(130)


class _Parsed(click.ParamType):  # type: ignore[type-arg, unused-ignore]
    def __init__(self, name: str, parse: Callable[[str], object]) -> None:
        self.name, self._parse = name, parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(value) if isinstance(value, str) else value
        except ValueError as error:
            self.fail(str(error), param, ctx)


def _parse_size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,5})[xX]([0-9]{1,5})", text)
    if not found or not all(1 <= int(side) <= LARGEST_SIDE for side in found.groups()):
        raise ValueError(f"write COLSxROWS, each from 1 to {LARGEST_SIDE}, such as 120x40")
    return int(found[1]), int(found[2])


SIZE = _Parsed("COLSxROWS", _parse_size)
SIDE = click.IntRange(1, LARGEST_SIDE)
DURATION = _Parsed("duration", parse_duration)
DURATION_OR_ZERO = _Parsed("duration", parse_duration_or_zero)
REGEX = _Parsed("regex", compile_pattern)
PATH = click.Path(path_type=Path)

program = click.argument("argv", nargs=-1, required=True, metavar="-- PROGRAM [ARGS]...")
emulator = click.option(
    "--emulator", type=click.Choice(EMULATORS), default=DEFAULT_EMULATOR, help="The screen to use."
)
env = click.option(
    "--env",
    type=_Parsed("NAME=VALUE", parse_variable),
    multiple=True,
    callback=lambda ctx, param, variables: dict(variables),
    help="Add a variable to the program's environment. Repeatable.",
)
term = click.option("--term", default="xterm-256color", help="The program's TERM.")
kernel_termios = click.option(
    "--kernel-termios", is_flag=True, help="Leave echo and signal keys on, as a shell expects."
)
golden_dir = click.option(
    "--golden-dir", type=PATH, default="testdata", help="The folder of golden files."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
update = click.option("--update", is_flag=True, help="Write golden files instead of comparing.")
strict = click.option("--strict", is_flag=True, help="Refuse Sleep.")
cast = click.option("--cast", type=PATH, help="Also save the run here as an asciicast.")
