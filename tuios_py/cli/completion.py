"""Shell completion, which asks the daemon for the names of sessions and windows."""

import click
from click.shell_completion import get_completion_class

from tuios_py.cli.remote import aim_at_own_pane
from tuios_py.commands.verb import R, Verb
from tuios_py.commands.verbs.sessions import ListSessions
from tuios_py.commands.verbs.windows import ListWindows
from tuios_py.errors import TuiosError
from tuios_py.protocol.client import Client

# A prompt must not freeze on a daemon that is stopped.
_PATIENCE = 2.0


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish", "powershell"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes tuios in a shell.

    \b
    bash, in ~/.bashrc:    eval "$(tuios completion bash)"
    zsh, after compinit:   eval "$(tuios completion zsh)"
    fish, in config.fish:  tuios completion fish | source
    pwsh, in $PROFILE:     tuios completion powershell | Out-String | iex
    """
    completer = get_completion_class(shell)
    assert completer
    click.echo(completer(context.find_root().command, {}, "tuios", "_TUIOS_COMPLETE").source())


def session_names(start: str) -> list[str]:
    listing = _ask(ListSessions())
    return [row.label for row in listing.sessions if row.label.startswith(start)] if listing else []


def window_names(session: str, start: str) -> list[str]:
    """A name that several windows share finds none of them, so those are offered by id."""
    listing = _ask(ListWindows(session=session))
    rows = listing.windows if listing else []
    labels = [row.display_name for row in rows]
    names = (r.display_name if labels.count(r.display_name) == 1 else r.window_id[:8] for r in rows)
    return [name for name in names if name.startswith(start)]


def _ask(verb: Verb[R]) -> R | None:
    try:
        aim_at_own_pane(verb)
        with Client.connect() as client:
            return client.call(verb, _PATIENCE)
    except TuiosError:
        return None
