"""The remote-control commands. Each is made from the declaration of the verb that it calls."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from textwrap import dedent
from typing import Any

import click
import msgspec

from tuios_py.cli import names
from tuios_py.cli.dashes import DashesStartCommand
from tuios_py.client import Client, NoDaemon
from tuios_py.client.defaults import starts_session
from tuios_py.commands.parameters import Parameter
from tuios_py.commands.syntax import syntax_of
from tuios_py.commands.verb import Result, Verb
from tuios_py.commands.verbs import declared
from tuios_py.commands.verbs.panes import PaneContent
from tuios_py.errors import TuiosError
from tuios_py.escaping import as_json_text, as_text

# By parameter, or by verb and parameter where the name alone would mislead.
_COMPLETERS = {
    "session": names.complete_session,
    "window": names.complete_window,
    "client": names.complete_client,
    "get-option key": names.complete_option,
    "set-option key": names.complete_option,
    "unset-option key": names.complete_option,
    "load-layout name": names.complete_layout,
    "play-tape name": names.complete_tape,
    "new-session session": None,
    "resurrect-session session": names.complete_saved,
    "swap-window other": names.complete_window,
    "move-window to_session": names.complete_session,
    "switch-session name": names.complete_session,
}
# Where the command's default is not the socket's. See `with_defaults`.
_HERE = "Default: the current folder or, with --window, that window's."
_HELP = {"shell cwd": _HERE, "popup cwd": _HERE}
_TYPES = {
    "boolean": click.BOOL,
    "integer": click.INT,
    "number": click.FLOAT,
    "string": click.STRING,
}

call = Client().call


def commands() -> Iterator[tuple[str, type[Verb[Any]]]]:
    return ((verb.cli.name or verb.verb, verb) for verb in declared() if verb.cli)


def command_for(name: str, verb: type[Verb[Any]]) -> click.Command:
    syntax = syntax_of(verb)
    summary, _, details = (verb.__doc__ or "").partition("\n")
    return (_CommandAfterDashes if syntax.dashes_start_command else _Command)(
        name,
        syntax.arguments,
        context_settings={"allow_interspersed_args": not syntax.arguments_end_options},
        callback=partial(_run, verb),
        help=f"{summary}\n{dedent(details)}",
        params=[
            *(_argument(verb.verb, each) for each in syntax.arguments),
            *(
                _option(verb.verb, syntax.parameters[name], flags)
                for name, flags in syntax.options.items()
            ),
            click.Option(["--json", "as_json"], is_flag=True, help="Print the result as JSON."),
        ],
    )


class _Command(click.Command):
    def __init__(self, name: str, arguments: list[Parameter], **settings: Any) -> None:
        super().__init__(name, **settings)
        self._arguments = arguments

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if self._arguments:
            with formatter.section("Arguments"):
                formatter.write_dl([(a.name.upper(), a.description) for a in self._arguments])
        super().format_options(ctx, formatter)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            words, rest = [*args], super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            if self._arguments and not error.possibilities and error.option_name != "-t":
                advice = "Put -- before arguments that start with a dash."
                raise TuiosError(error.format_message(), advice) from None
            raise
        name = ctx.params.get("name")
        if self.name == "new-window" and words[-2:] == ["--", name] and not ctx.params["command"]:
            print_warnings([f"{name} is the window's name. To run it: new-window '' -- {name}"])
        return rest


class _CommandAfterDashes(DashesStartCommand, _Command):
    pass


def _argument(verb: str, parameter: Parameter) -> click.Argument:
    return click.Argument(
        [parameter.name],
        required=parameter.required,
        nargs=-1 if parameter.is_list else 1,
        **_values(verb, parameter),
    )


def _option(verb: str, parameter: Parameter, flags: list[str]) -> click.Option:
    shape = _values(verb, parameter)
    help = _HELP.get(f"{verb} {parameter.name}", parameter.description)
    if parameter.default is False or "/" in flags[0]:
        shape = {"is_flag": True, "default": parameter.default}
    elif parameter.default:
        help += f" Default: {parameter.default}."
    return click.Option(
        [*flags, parameter.name],
        required=parameter.required,
        multiple=parameter.is_list,
        help=help,
        **shape,
    )


def _values(verb: str, parameter: Parameter) -> dict[str, Any]:
    if parameter.accepted:
        return {"type": click.Choice(parameter.accepted)}
    if parameter.path:
        return {"type": click.Path()}
    kind = _TYPES[parameter.type.removesuffix("[]")]
    completer = _COMPLETERS.get(f"{verb} {parameter.name}", _COMPLETERS.get(parameter.name))
    return {"type": kind, "shell_complete": completer}


def _run(verb: type[Verb[Any]], /, as_json: bool, **given: object) -> int:
    attributes = dict(zip(verb.__struct_encode_fields__, verb.__struct_fields__, strict=True))
    params = {attributes[name]: value for name, value in given.items() if value not in (None, ())}
    return call_and_print(verb(**params), as_json)


def call_and_print(verb: Verb[Any], as_json: bool) -> int:
    """Returns the status to exit with."""
    bare = bool(verb.cli and verb.cli.bare_json)
    with failing_in_json(as_json and not bare):
        if starts_session(verb):  # the client would start a daemon too, but without --no-restore
            from tuios_py.cli.server import launch_daemon

            launch_daemon().connect().connection.close()
        result: Result = call(verb)
    if as_json:
        print_json(result if bare else result.as_json())
    elif text := result.plain():
        # The daemon writes a capture's escapes itself. Without `color`, a pipe would lose them.
        text = text if isinstance(result, PaneContent) else as_text(text)
        click.echo(text + result.line_end, nl=False, color=True)
    if remark := result.remark():
        click.echo(as_text(remark), err=True)
    return result.status()


@contextmanager
def failing_in_json(wanted: bool) -> Iterator[None]:
    try:
        yield
    except TuiosError as error:
        if not wanted or isinstance(error, NoDaemon):
            raise
        print_json({"success": False, "error": str(error)})
        raise SystemExit(error.exit_code) from None


def print_warnings(warnings: list[str]) -> None:
    for warning in warnings:
        click.echo(as_text(f"tuios: warning: {warning}"), err=True)


def print_json(value: object) -> None:
    click.echo(as_json_text(msgspec.json.encode(value)))
