"""The commands that start and stop the daemon."""

import os

import click

from tuios_py.protocol.client import Client
from tuios_py.protocol.launch import Launch
from tuios_py.protocol.verbs.server import KillServer


@click.command()
@click.option("--log-level", metavar="LEVEL", help="In place of the option daemon.log_level.")
def daemon(log_level: str | None) -> None:
    """Run the daemon in the foreground."""
    from tuios_py.config import paths
    from tuios_py.config.settings import parse_value
    from tuios_py.daemon.server import serve

    if log_level:
        os.environ["TUIOS_LOG_LEVEL"] = str(parse_value("daemon.log_level", log_level))
    serve(on_ready=lambda: click.echo(f"Listening on {paths.socket_path()}"))


@click.command(hidden=True)
def start_server() -> None:
    """Start the daemon in the background, unless it runs."""
    with Launch().connect():
        pass


@click.command()
def kill_server() -> None:
    """End every session and stop the daemon."""
    with Client.connect() as client:
        client.call(KillServer())
        client.wait_for_hangup()
