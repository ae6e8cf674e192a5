"""The commands that open a session on this terminal."""

import os
import sys
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import click

from tuios_py.cli.overrides import override_options
from tuios_py.config import paths
from tuios_py.errors import TuiosError
from tuios_py.protocol.attach import Attach, How
from tuios_py.protocol.launch import Launch
from tuios_py.protocol.verbs.sessions import NewSession, Origin


@click.command()
@click.argument("name", default="")
@click.option("-d", "--detach", is_flag=True, help="Leave it running unseen, at 80x24.")
@override_options
@click.pass_obj
def new(earlier: dict[str, Any], name: str, detach: bool, overrides: dict[str, Any]) -> None:
    """Start a session."""
    overrides = earlier | overrides
    if not detach:
        _open(name, "new", overrides)
    with Launch().connect() as client:
        created = client.call(NewSession(session=name, origin=_origin(overrides)))
    click.echo(f"Created session {created.session}.")


@click.command()
@click.argument("name", default="")
@click.option("-c", "--create", is_flag=True, help="Start the session if it does not exist.")
@override_options
@click.pass_obj
def attach(earlier: dict[str, Any], name: str, create: bool, overrides: dict[str, Any]) -> None:
    """Go back to a session, by default the one used last."""
    _open(name, "create" if create else "attach", earlier | overrides)


def resume(overrides: dict[str, Any], standalone: bool) -> NoReturn:
    _open("", "resume", overrides, standalone)


def _open(name: str, how: How, overrides: dict[str, Any], standalone: bool = False) -> NoReturn:
    _require_terminal()
    launch = _launch_private_daemon() if standalone else Launch()

    # The daemon starts while these load.
    from tuios_py.config.watch import WatchedSettings
    from tuios_py.ui.host import host_size
    from tuios_py.ui.link import Link
    from tuios_py.ui.local import LocalDial
    from tuios_py.ui.run import show_session
    from tuios_py.ui.state import viewport_of

    settings = WatchedSettings(overrides)
    viewport = viewport_of(settings.current.config, *host_size())
    request = Attach(session=name, how=how, origin=_origin(overrides), viewport=viewport)
    goodbye = show_session(Link(LocalDial(launch, standalone), request), settings)
    with suppress(OSError):  # the terminal may be what went away
        click.echo("".join(filter(str.isprintable, goodbye.text)), err=bool(goodbye.exit_code))
    sys.exit(goodbye.exit_code)


def _require_terminal() -> None:
    if not (os.isatty(0) and os.isatty(1)):
        over_ssh = "SSH_CONNECTION" in os.environ and "SSH_TTY" not in os.environ
        raise TuiosError(
            "This needs a terminal, and its input or output is not one.",
            "Add -t to the ssh command." if over_ssh else "From a script, use: tuios new -d NAME",
        )
    if os.environ.get("TERM") == "dumb":
        raise TuiosError("TERM is dumb, so this cannot draw.", "Use a full terminal.")


def _launch_private_daemon() -> Launch:
    os.environ[paths.PRIVATE_RUNTIME] = tempfile.mkdtemp(prefix="tuios-")
    # The writing end stays open for as long as this process lives, however it dies.
    lifeline, _ = os.pipe()
    return Launch(lifeline)


def _origin(overrides: Mapping[str, Any]) -> Origin:
    try:
        # The shell's own spelling keeps the way through symbolic links.
        spelled, real = Path(os.environ.get("PWD", "")), Path.cwd()
        cwd = bytes(spelled if spelled.is_absolute() and spelled.resolve() == real else real)
    except (OSError, RuntimeError):
        cwd = b""
    environment = [name + b"=" + value for name, value in os.environb.items()]
    return Origin(cwd, environment, os.ttyname(0) if os.isatty(0) else "", dict(overrides))
