"""The names that the shell completes. Each completer loads what it needs when Tab is pressed."""

import click

from tuios_py.client.defaults import with_defaults
from tuios_py.commands.verb import R, Verb
from tuios_py.config import paths
from tuios_py.errors import TuiosError
from tuios_py.protocol.launch import connect

# A prompt must not freeze on a daemon that is stopped.
_PATIENCE = 2.0


def complete_session(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    from tuios_py.commands.verbs.sessions import ListSessions

    listing = _ask(ListSessions())
    return [row.label for row in listing.sessions if row.label.startswith(start)] if listing else []


def complete_saved(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    from tuios_py.saved.store import Store

    found = [] if paths.is_private() else Store(paths.saved_folder()).survey()[0]
    return [label for saved in found if (label := saved.row().label).startswith(start)]


def complete_window(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    """A name that several windows share finds none of them, so those are offered by id."""
    from tuios_py.commands.verbs.windows import ListWindows

    session, client = (context.params.get(name) or "" for name in ("session", "client"))
    listing = _ask(ListWindows(session=session, client=client))
    rows = listing.windows if listing else []
    labels = [row.display_name for row in rows]
    names = (r.display_name if labels.count(r.display_name) == 1 else r.window_id[:8] for r in rows)
    return [name for name in names if name.startswith(start)]


def complete_client(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    from tuios_py.commands.verbs.clients import ListClients

    listing = _ask(ListClients(session=context.params.get("session") or ""))
    rows = listing.clients if listing else []
    return [
        name for row in rows for name in (row.client_id, row.tty) if name and name.startswith(start)
    ]


def complete_option(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    from tuios_py.config.options import OPTIONS

    return [path for path in OPTIONS if path.startswith(start)]


def complete_tape(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    from tuios_py.automation.library import TAPES

    return [file.stem for file in TAPES.files() if file.stem.startswith(start)]


def complete_layout(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    from tuios_py.automation.library import LAYOUTS

    return [file.stem for file in LAYOUTS.files() if file.stem.startswith(start)]


def _ask(verb: Verb[R]) -> R | None:
    try:
        with connect() as daemon:
            return daemon.call(with_defaults(verb), _PATIENCE)
    except TuiosError:
        return None


session_option = click.option(
    "-s",
    "--session",
    default="",
    shell_complete=complete_session,
    help="Default: the most recently active.",
)
client_option = click.option(
    "--client",
    default="",
    shell_complete=complete_client,
    help="An id or terminal from list-clients. Default: the one used last.",
)
