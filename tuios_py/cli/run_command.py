"""`tuios run-command`: one command of the tape language."""

import click

from tuios_py.cli import remote
from tuios_py.cli.names import client_option, session_option
from tuios_py.commands.tables import columns
from tuios_py.commands.verbs.automation import RunCommand
from tuios_py.errors import TuiosError


@click.command("run-command", context_settings={"ignore_unknown_options": True})
@click.argument("name", default="")
@click.argument("args", nargs=-1)
@session_option
@client_option
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option("--list", "as_list", is_flag=True, help="List the commands.")
def run_command(
    name: str, args: list[str], session: str, client: str, as_json: bool, as_list: bool
) -> None:
    """Run one command of the tape language, such as NewWindow."""
    if as_list:
        _list_commands(as_json)
        return
    if not name:
        raise TuiosError("Name a command.", "See: tuios run-command --list")
    with remote.failing_in_json(as_json):
        result = remote.call(
            RunCommand(session=session, client=client, command=name, args=list(args))
        )
    if as_json:
        remote.print_json(result.as_json())
    else:
        remote.print_warnings(result.warnings)
        click.echo(result.plain())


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
