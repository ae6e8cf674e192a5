"""The commands that list, end and bring back sessions."""

import os
import shlex

import click
import msgspec

from tuios_py.cli.names import complete_saved, complete_session
from tuios_py.cli.replacing import replace_process
from tuios_py.cli.server import launch_daemon, warn
from tuios_py.client import Client
from tuios_py.client.defaults import origin_here
from tuios_py.commands.verbs.sessions import (
    OFFERED_COMMAND,
    KillSession,
    ListSessions,
    ResurrectSession,
    SessionList,
    SessionRow,
)
from tuios_py.config import paths
from tuios_py.errors import TuiosError, failing_as, nearest
from tuios_py.escaping import as_text
from tuios_py.protocol import ownership
from tuios_py.protocol.client import NoDaemon, NoneRunning


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print them as a JSON array.")
def ls(as_json: bool) -> None:
    """List the sessions or, if no daemon runs, the saved ones."""
    try:
        listing = Client().call(ListSessions())
    except NoDaemon as error:
        saved = _saved_rows() if isinstance(error, NoneRunning) else []
        _show(saved, as_json)
        if saved:
            raise NoDaemon("No tuios daemon is running.", "Bring these back with: tuios") from None
        raise
    _show(listing.sessions, as_json)
    if not listing.sessions and not as_json:
        click.echo("No sessions. Start one with: tuios")
    warn(listing.warnings)


@click.command()
@click.argument("name", shell_complete=complete_session)
def kill_session(name: str) -> None:
    """End a session and every program in it, and delete what was saved of it."""
    try:
        Client().call(KillSession(session=name))
    except NoneRunning:
        if not _delete_saved(name):
            raise


@click.command()
@click.argument("name", default="", shell_complete=complete_saved)
@click.option("-d", "--detach", is_flag=True, help="Leave it running unseen.")
@click.pass_context
def resurrect(context: click.Context, name: str, detach: bool) -> None:
    """Bring a saved session back and attach to it. Without a name, list the saved sessions."""
    from tuios_py.cli.attach import attach

    if not name:
        _show(rows := _saved_rows(), as_json=False)
        if not rows:
            click.echo("No sessions are saved.")
    elif detach or not (os.isatty(0) and os.isatty(1)):
        with launch_daemon().connect() as client:
            try:
                client.call(ResurrectSession(session=name, origin=origin_here({})))
            finally:
                warn(client.call(ListSessions()).warnings)
        click.echo(f"Session {name} is running.")
    else:
        context.invoke(attach, name=name)


@click.command()
def rerun() -> None:
    """In a restored pane, run again the command that was running there."""
    if not (argv := shlex.split(os.environ.get(OFFERED_COMMAND, ""))):
        raise TuiosError(
            "There is no command to run again here.", "Only a restored pane offers one."
        )
    with failing_as(f"Cannot run {argv[0]!r}", "Type it anew."):
        replace_process(argv)


def _show(rows: list[SessionRow], as_json: bool) -> None:
    if as_json:
        click.echo(msgspec.json.encode(rows))
    elif rows:
        click.echo(as_text(SessionList(rows).plain()))


def _saved_rows() -> list[SessionRow]:
    from tuios_py.saved.store import Store

    if paths.is_private():
        return []
    found, faults = Store(paths.saved_folder()).survey()
    warn(faults)
    return [saved.row() for saved in found]


def _delete_saved(name: str) -> bool:
    """Says whether any session is saved at all."""
    from tuios_py.saved.store import Store

    store = Store(paths.saved_folder())
    if paths.is_private() or not (found := store.survey()[0]):
        return False
    rows = [saved.row() for saved in found]
    named = [row for row in rows if name in (row.name, row.label)]
    if not named:
        guess = nearest(name, [row.label for row in rows])
        advice = f"Did you mean {guess!r}?" if guess else "See: tuios resurrect"
        raise NoDaemon(f"No daemon is running, and no session named {name!r} is saved.", advice)
    with failing_as(f"Cannot delete in {store.folder}"):
        lock = ownership.acquire(store.folder)
        store.delete(named[-1].id)
        ownership.release(lock)
    return True
