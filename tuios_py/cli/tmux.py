"""The commands for those who come from tmux. `start` takes `tuios tmux` before click is loaded."""

import os
from pathlib import Path

import click

from tuios_py.cli.replacing import replace_process
from tuios_py.config import paths
from tuios_py.errors import TuiosError
from tuios_py.escaping import as_text

_PASSED_ON = {"ignore_unknown_options": True, "allow_interspersed_args": False}


@click.command(context_settings=_PASSED_ON)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def tmux(arguments: tuple[str, ...]) -> None:
    """Answer tmux's command line, as in: tuios tmux split-window -h.

    `tuios tmux list-commands` lists what it takes.
    """
    from tuios_py.tmux.main import main

    main(arguments, is_link=False)


@click.command("tmux-shim", context_settings={"allow_interspersed_args": False})
@click.argument("command", nargs=-1)
def tmux_shim(command: tuple[str, ...]) -> None:
    """Run a command, or a shell, for which tmux is tuios.

    For every pane, set shim = true under [tmux] in config.toml.
    """
    from contextlib import closing, suppress

    from tuios_py.protocol.client import NoneRunning
    from tuios_py.protocol.launch import connect
    from tuios_py.protocol.tmux_link import link_variables, tmux_variables
    from tuios_py.tmux.server import Server

    environment, pane = dict(os.environ), None
    with suppress(NoneRunning), closing(Server(connect())) as server:
        state = server.state
        pane = state.pane_of(environment.get("TUIOS_PANE_ID", ""))
    environment.pop("TMUX", None)
    environment.pop("TMUX_PANE", None)
    if pane:
        serials = pane.session.state.serial, pane.state.serial
        environment |= tmux_variables(environment, state.pid, *serials)
    else:  # with TMUX set, a tool would take it that there is a client to switch
        environment |= link_variables(environment)
    argv = list(command)
    if not argv:
        from tuios_py.shells import integrated

        shell = integrated([environment.get("SHELL") or "/bin/sh"], environment)
        argv, environment = list(shell.argv), environment | dict(shell.variables)
    try:
        replace_process(argv, environment)
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else "it has no name"
        raise TuiosError(
            f"Cannot start {argv[0]!r}: {reason}.", "Check its name and PATH."
        ) from None


@click.command("import-tmux")
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option("--write", is_flag=True, help="Merge it into config.toml, and keep a backup of that.")
def import_tmux(file: Path | None, write: bool) -> None:
    """Print the config that matches a tmux.conf, and the lines that it leaves out.

    It runs nothing that it reads. FILE is by default the one that tmux reads.
    """
    from tuios_py.tmux.importing.config import Imported
    from tuios_py.tmux.importing.merging import merge

    files = [file] if file else paths.tmux_configs()
    if not files:
        raise TuiosError("There is no ~/.tmux.conf or ~/.config/tmux/tmux.conf.", "Name the file.")
    imported = Imported(files)
    if not write:
        click.echo(imported.text().encode(), nl=False)  # TOML is UTF-8 in any locale
        return
    for line in [*merge(imported.tables, paths.config_path()), *imported.report()]:
        click.echo(as_text(line))
