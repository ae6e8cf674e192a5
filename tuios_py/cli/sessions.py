"""The commands that list and end sessions."""

import time

import click
import msgspec

from tuios_py.cli.names import complete_session
from tuios_py.protocol.client import Client, NoDaemon
from tuios_py.protocol.verbs.sessions import KillSession, ListSessions


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print them as a JSON array.")
def ls(as_json: bool) -> None:
    """List the sessions."""
    try:
        with Client.connect() as client:
            sessions = client.call(ListSessions()).sessions
    except NoDaemon:
        if as_json:
            click.echo("[]")
        raise
    if as_json:
        click.echo(msgspec.json.encode(sessions))
    elif not sessions:
        click.echo("No sessions. Start one with: tuios")
    else:
        for row in sessions:
            windows = f"{row.window_count} window{'s' * (row.window_count != 1)}"
            created = time.strftime("%Y-%m-%d %H:%M", time.localtime(row.created))
            attached = " (attached)" if row.attached else ""
            click.echo(
                f"{row.name}: {windows}, {row.width}x{row.height}, since {created}{attached}"
            )


@click.command()
@click.argument("name", shell_complete=complete_session)
def kill_session(name: str) -> None:
    """End a session and every program in it."""
    with Client.connect() as client:
        client.call(KillSession(session=name))
