"""`tuios run-command`: one command of the tape language."""

import click

from tuios_py.cli import remote
from tuios_py.cli.names import complete_session
from tuios_py.errors import TuiosError
from tuios_py.protocol.client import NoDaemon
from tuios_py.protocol.verb import columns
from tuios_py.protocol.verbs.automation import RunCommand


@click.command("run-command", context_settings={"ignore_unknown_options": True})
@click.argument("name", default="")
@click.argument("args", nargs=-1)
@click.option(
    "-s",
    "--session",
    default="",
    shell_complete=complete_session,
    help="Default: the most recently active.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option("--list", "as_list", is_flag=True, help="List the commands.")
def run_command(name: str, args: list[str], session: str, as_json: bool, as_list: bool) -> int:
    """Run one command of the tape language, such as NewWindow."""
    if as_list:
        _list_commands(as_json)
        return 0
    if not name:
        raise TuiosError("Name a command.", "See: tuios run-command --list")
    try:
        result = remote.call(RunCommand(session=session, command=name, args=list(args)))
    except TuiosError as error:
        if not as_json or isinstance(error, NoDaemon):
            raise
        remote.print_json({"success": False, "error": str(error)})
        return error.exit_code
    if as_json:
        remote.print_json(result.as_json())
        return 0
    for warning in result.warnings:
        click.echo(f"tuios: warning: {warning}", err=True)
    click.echo(result.plain())
    return 0


def _list_commands(as_json: bool) -> None:
    from tuios_py.automation.verbs import GROUPS, VERBS

    if as_json:
        commands = [
            {"name": v.name, "usage": v.usage, "summary": v.summary} for v in VERBS.values()
        ]
        remote.print_json({"success": True, "commands": commands})
        return
    for heading, verbs in GROUPS.items():
        click.echo(f"{heading}\n{columns(['', verb.usage, verb.summary] for verb in verbs)}\n")
