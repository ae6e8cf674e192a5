"""`tuios run`: a command in a pane, with its output and status brought back."""

from typing import Any

import click

from tuios_py.cli import remote
from tuios_py.cli.names import client_option, session_option
from tuios_py.commands.verbs.waits import Run
from tuios_py.durations import parse_milliseconds


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("command", nargs=-1, required=True)
@session_option
@client_option
@click.option("--cwd", type=click.Path(), default="", help="Default: the current folder.")
@click.option(
    "--timeout",
    type=parse_milliseconds,
    default="0",
    metavar="TIME",
    help="Give up after this long: 30, 500ms, 2m. The status is then 124.",
)
@click.option("--keep", is_flag=True, help="Leave the window open, even after a timeout.")
@click.option("--name", default="", help="What to call the window.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def run(as_json: bool, **given: Any) -> int:
    """Run a command in a new pane, print its output and exit with its status.

    It is run without a shell, in the session's environment. The focus stays where it is.
    """
    return remote.call_and_print(Run(**given), as_json)
