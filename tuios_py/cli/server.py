"""The commands that start, restart and stop the daemon."""

import os
import sys
from collections.abc import Iterable

import click

from tuios_py.client import Client
from tuios_py.commands.verbs.server import Hello, KillServer, RestartServer
from tuios_py.protocol.client import DaemonSocket
from tuios_py.protocol.launch import Launch

_no_restore = click.option(
    "--no-restore", is_flag=True, help="Leave saved sessions on disk until they are asked for."
)


def launch_daemon(no_restore: bool = False) -> Launch:
    return Launch(restore=_restores(no_restore))


def warn(warnings: Iterable[str]) -> None:
    for warning in filter(None, warnings):
        click.echo(f"tuios: {warning}", err=True)


def _restores(no_restore: bool) -> bool:
    """The flag may also have come before the command."""
    return not no_restore and click.get_current_context().meta.get("restore", True)


@click.command()
@click.option("--log-level", metavar="LEVEL", help="In place of the option daemon.log_level.")
@_no_restore
def daemon(log_level: str | None, no_restore: bool) -> None:
    """Run the daemon in the foreground."""
    from tuios_py.config import paths
    from tuios_py.config.settings import parse_value
    from tuios_py.daemon.server import serve

    if client := DaemonSocket.if_running():  # which also finds one whose socket was deleted
        client.connection.close()
    if log_level:
        os.environ["TUIOS_LOG_LEVEL"] = str(parse_value("daemon.log_level", log_level))
    serve(lambda: click.echo(f"Listening on {paths.socket_path()}"), restore=_restores(no_restore))


@click.command(hidden=True)
@_no_restore
def start_server(no_restore: bool) -> None:
    """Start the daemon in the background, unless it runs."""
    with launch_daemon(no_restore).connect():
        pass


@click.command()
def restart_server() -> None:
    """Hand every session over to a new daemon, as after an upgrade.

    Programs keep running, no output is lost, and clients reconnect by themselves.
    """
    restarted = Client().call(RestartServer(python=sys.executable))
    Client().call(Hello())
    click.echo(restarted.plain())


@click.command()
@click.option("--force", is_flag=True, help="Stop even then, and lose what is not saved.")
def kill_server(force: bool) -> None:
    """Save every session, end its programs and stop the daemon.

    It refuses if a session cannot be saved.
    """
    warn([Client().call(KillServer(force=force)).warning])
