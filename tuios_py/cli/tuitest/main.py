"""The entry point of `tuitest`, and its small commands."""

import sys

import click
from click.shell_completion import get_completion_class

from tuios_py import __version__
from tuios_py.cli.streams import replace_unencodable
from tuios_py.cli.tuitest import flags
from tuios_py.cli.tuitest.fuzz import fuzz
from tuios_py.cli.tuitest.record import record
from tuios_py.cli.tuitest.replay import replay
from tuios_py.cli.tuitest.run import run
from tuios_py.cli.tuitest.snap import snap
from tuios_py.harness.doctor import run_checks
from tuios_py.harness.interrupts import unwind_on_termination


@click.group(
    commands=[run, snap, record, replay, fuzz],
    context_settings={
        "help_option_names": ["-h", "-help", "--help"],
        "show_default": True,
        "max_content_width": 100,
    },
)
@click.version_option(__version__, "--version", "-version", message="tuitest %(version)s")
def tuitest() -> None:
    """Test and fuzz any terminal program through a real PTY.

    Exit codes: 0 ok, 1 a check failed, 2 bad usage or tape, 3 the harness could not do its job,
    4 a wait timed out, 5 snap saw a blank screen.
    """


@tuitest.command(cls=flags.GoCommand)
@flags.as_json
def doctor(as_json: bool) -> None:
    """Check that terminal tests can run here."""
    checks = run_checks()
    kind = "harness" if any(check.status == "fail" for check in checks) else "ok"
    if as_json:
        listed = [
            {key: value for key, value in check._asdict().items() if value} for check in checks
        ]
        flags.print_json(command="doctor", ok=kind == "ok", kind=kind, checks=listed)
    else:
        for name, status, detail, hint in checks:
            click.echo(f"{status:4}  {name:16}  {detail}" + (f"; {hint}" if hint else ""))
    sys.exit(flags.EXIT_CODES[kind])


@tuitest.command()
def version() -> None:
    """Print the version."""
    click.echo(f"tuitest {__version__}")


@tuitest.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print a completion script for a shell."""
    if completer := get_completion_class(shell):
        click.echo(completer(tuitest, {}, "tuitest", "_TUITEST_COMPLETE").source())


@tuitest.command("help")
@click.argument("command", nargs=-1)
def show_help(command: tuple[str, ...]) -> None:
    """Explain a command."""
    tuitest([*command[:1], "--help"], "tuitest")


def main() -> None:
    unwind_on_termination()
    replace_unencodable()
    tuitest(prog_name="tuitest")
