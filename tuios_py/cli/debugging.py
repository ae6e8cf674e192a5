"""The flags for looking into tuios itself, which every command takes."""

import os
from pathlib import Path

import click

from tuios_py.errors import TuiosError


def add_debugging_flags(command: click.Command, hidden: bool = True) -> click.Command:
    """To its subcommands too. One that has a flag of the same name keeps its own."""
    flags = [
        click.Option(
            ["--debug"],
            is_flag=True,
            callback=_log_verbosely,
            help="Have a daemon that this starts log verbosely.",
        ),
        click.Option(
            ["--cpuprofile"],
            type=click.Path(dir_okay=False),
            callback=_profile,
            help="Profile this process into a file for `python -m pstats`.",
        ),
        click.Option(["--pprof"], callback=_decline_pprof, hidden=True),
    ]
    taken = {parameter.name for parameter in command.params}
    for flag in flags:
        if flag.name not in taken:
            flag.expose_value, flag.hidden = False, flag.hidden or hidden
            command.params.append(flag)
    for each in command.commands.values() if isinstance(command, click.Group) else ():
        add_debugging_flags(each)
    return command


def _log_verbosely(context: click.Context, option: click.Parameter, given: bool) -> None:
    if given:
        os.environ["TUIOS_LOG_LEVEL"] = "verbose"


def _profile(context: click.Context, option: click.Parameter, path: str | None) -> None:
    if not path or context.resilient_parsing or "profile" in context.meta:
        return
    import cProfile

    try:
        Path(path).write_bytes(b"")
    except OSError as error:
        raise TuiosError(f"Cannot write {path}: {error.strerror}.", "Name another file.") from None
    path = os.path.realpath(path)  # the daemon changes its folder
    profile = context.meta["profile"] = cProfile.Profile()
    context.call_on_close(lambda: profile.dump_stats(path))
    profile.enable()


def _decline_pprof(context: click.Context, option: click.Parameter, address: str | None) -> None:
    if address is not None and not context.resilient_parsing:
        click.echo("tuios: --pprof has no effect: it is Go's. Use --cpuprofile FILE.", err=True)
