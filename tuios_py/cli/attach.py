"""The commands that open a session on this terminal."""

import gc
import json
import os
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from typing import TYPE_CHECKING, Any, NoReturn

import click
from msgspec.structs import replace

from tuios_py.cli.dashes import DashesStartCommand
from tuios_py.cli.names import complete_session
from tuios_py.cli.overrides import override_options
from tuios_py.cli.preloader import caller, forked
from tuios_py.cli.server import launch_daemon, warn
from tuios_py.client.defaults import absolute_path, origin_here, own_place
from tuios_py.commands.verbs.sessions import (
    ListSessions,
    NewSession,
    Origin,
)
from tuios_py.config import paths
from tuios_py.errors import TuiosError
from tuios_py.protocol.attach import Attach, How
from tuios_py.protocol.event_loop import import_asyncio_without_tls
from tuios_py.protocol.launch import Launch
from tuios_py.wording import printable

if TYPE_CHECKING:
    from tuios_py.ui.link.link import Dial

# Carries a client's flags over to the version that replaces it.
_OVERRIDES = "TUIOS_CLIENT_OVERRIDES"
# Tells that version that the user was typing, in frames which it could not send.
_LOST_INPUT = "TUIOS_CLIENT_LOST_INPUT"


@click.command(cls=DashesStartCommand)
@click.argument("name", default="")
@click.argument("command", nargs=-1)
@click.option("-d", "--detach", is_flag=True, help="Leave it running unseen, at 80x24.")
@click.option("--cwd", type=click.Path(), help="Its folder. Default: the current one.")
@override_options
@click.pass_obj
def new(
    earlier: dict[str, Any],
    name: str,
    command: tuple[str, ...],
    detach: bool,
    cwd: str | None,
    overrides: dict[str, Any],
) -> None:
    """Start a session with a shell in it or, after --, with a command."""
    overrides = earlier | overrides
    cwd = absolute_path(cwd) if cwd else ""
    if not detach:
        _open(name, "new", overrides, cwd=cwd, command=command)
    request = NewSession(session=name, origin=origin_here(overrides), cwd=cwd, command=[*command])
    with launch_daemon().connect() as client:
        created = client.call(request)
        warn(client.call(ListSessions()).warnings)
    click.echo(f"Created session {created.session}.")


@click.command()
@click.argument("name", default="", shell_complete=complete_session)
@click.option("-c", "--create", is_flag=True, help="Start the session if it does not exist.")
@click.option("--read-only", is_flag=True, help="Only watch and scroll.")
@click.option("--follow", is_flag=True, help="Mirror the client used last, as for pairing.")
@click.option("-d", "--detach-others", is_flag=True, help="Detach the session's other clients.")
@click.option("--nest", is_flag=True, help="In a pane, show it there instead of switching to it.")
@override_options
@click.pass_obj
def attach(
    earlier: dict[str, Any],
    name: str,
    create: bool,
    read_only: bool,
    follow: bool,
    detach_others: bool,
    nest: bool,
    overrides: dict[str, Any],
) -> None:
    """Go back to a session, by default the one used last.

    In a pane, this has your terminal switch to that session.

    For one on another machine, NAME is ssh://[USER@]HOST[:PORT][/SESSION].
    """
    earlier = json.loads(os.environ.pop(_OVERRIDES, "{}")) | earlier
    if read_only and create:
        raise TuiosError("A viewer cannot start a session.", "Leave out --create.")
    if detach_others and (read_only or follow):
        raise TuiosError("That would leave nobody to watch.", "Leave out --detach-others.")
    sharing = {"follow": follow, "detach_others": detach_others}
    if name.lower().startswith("ssh://"):
        _open_remote(name, create, read_only, earlier | overrides, **sharing)
    if read_only:
        _watch(name, earlier | overrides)
    if nest or follow or not _switch_instead(name, create, detach_others):
        _open(name, "create" if create else "attach", earlier | overrides, **sharing)


def _switch_instead(name: str, create: bool, detach_others: bool) -> bool:
    """Only in the pane itself: a terminal or a multiplexer started there has its variables too."""
    if not name or os.environ.get("TUIOS_SOCKET") != str(paths.socket_path()):
        return False
    from tuios_py.client import Client
    from tuios_py.commands.verbs.clients import DetachClient, ListClients, SwitchSession
    from tuios_py.commands.verbs.windows import ListWindows

    call, (session, pane) = Client().call, own_place()
    try:
        windows = call(ListWindows()).windows
        clients = call(ListClients(session=session)).clients
    except TuiosError:
        return False
    is_in_pane = any((row.window_id, row.pid) == (pane, os.getsid(0)) for row in windows)
    if not (is_in_pane and any(row.active for row in clients)):
        return False
    switched = call(SwitchSession(name=name, create=create))
    if detach_others:
        call(DetachClient(client=switched.client_id, all_other=True))
    return not switched.already


def resume(overrides: dict[str, Any], standalone: bool) -> NoReturn:
    _open("", "resume", overrides, standalone)


def open_prepared(prepare: Callable[[str], None], overrides: dict[str, Any]) -> NoReturn:
    """Start a session, and give its name to `prepare` before showing it."""
    _require_terminal()
    with launch_daemon().connect() as client:
        name = client.call(NewSession(origin=origin_here(overrides))).session
    prepare(name)
    _open(name, "attach", overrides)


def _open(
    name: str, how: How, overrides: dict[str, Any], standalone: bool = False, **more: Any
) -> NoReturn:
    _require_terminal()
    launch = launch_private_daemon() if standalone else launch_daemon()

    # The daemon starts while the frontend loads.
    gc.disable()  # as in `_show`
    import_asyncio_without_tls()
    from tuios_py.ui.link.local import LocalDial

    with nullcontext() if standalone else _leaving_preloader(launch):
        _show(LocalDial(launch, standalone), name, how, origin_here(overrides), "", **more)


def load_frontend() -> None:
    """All that a preloader's forks share."""
    import_asyncio_without_tls()
    from tuios_py.ui import run
    from tuios_py.ui.link import local  # noqa: F401

    run.preload()


@contextmanager
def _leaving_preloader(launch: Launch) -> Iterator[None]:
    """The terminal that starts the daemon may stay the only one, so it waits until it leaves."""
    from tuios_py.cli.preloader.server import leave_preloader, start_preloader

    given, caller.for_preloader = caller.for_preloader, None
    if given and not launch.starts_daemon:
        load_frontend()
        leave_preloader(*given)  # before the config is read, so that no fork inherits it
    try:
        yield
    finally:
        if given and launch.starts_daemon:
            start_preloader()


def _watch(name: str, overrides: dict[str, Any]) -> NoReturn:
    from tuios_py.ui.link.local import dial_running

    _require_terminal()
    _show(dial_running, name, "attach", origin_here(overrides), "", read_only=True)


def _open_remote(
    url: str, create: bool, read_only: bool, overrides: dict[str, Any], **sharing: bool
) -> NoReturn:
    from tuios_py.ssh import client
    from tuios_py.ssh.address import Address

    address = Address.parse(url)
    _require_terminal()
    how: How = "create" if create or not address.session else "attach"
    dial, origin = client.RemoteDial(address, read_only), client.remote_origin(overrides)
    with client.quoting_refusals(address):
        _show(dial, address.session, how, origin, address.host, read_only, **sharing)


def _show(
    dial: "Dial",
    name: str,
    how: How,
    origin: Origin,
    remote_host: str,
    read_only: bool = False,
    **more: Any,
) -> NoReturn:
    """`more` are further fields of the request to attach."""
    gc.disable()  # until the frontend has started: loading it leaves no garbage to look for
    from tuios_py.config.sidebar import Choices
    from tuios_py.config.watch import WatchedSettings
    from tuios_py.ui.drawing.state import viewport_of
    from tuios_py.ui.host.identity import Identity, ask_identity
    from tuios_py.ui.host.terminal import host_cell_size, host_size, make_watchable
    from tuios_py.ui.link.link import Link, OtherVersion
    from tuios_py.ui.run import show_session

    settings = WatchedSettings(origin.overrides)
    if how == "resume" and not settings.current.config.startup.daemon:
        how = "new"
    config, (cols, rows) = settings.current.config, host_size()
    sidebar_cols = Choices.load().columns(config.appearance.sidebar, cols)
    viewport = viewport_of(config, cols, rows, host_cell_size(), sidebar_cols)
    make_watchable()
    # The variable may be only inherited, so it decides nothing but whether to wait for an answer.
    identity = ask_identity() if "TUIOS_PANE_ID" in os.environ else Identity()
    request = Attach(
        session=name,
        how=how,
        origin=replace(origin, unit_id=identity.unit_id),
        viewport=viewport,
        read_only=read_only,
        **more,
    )
    link = Link(dial, request, remote_host)
    link.outbox.is_in_doubt = os.environ.pop(_LOST_INPUT, None) is not None
    try:
        goodbye = show_session(link, settings, identity.typed)
    except OtherVersion as error:
        if remote_host or not link.was_attached:
            raise
        if not link.outbox.is_empty:
            os.environ[_LOST_INPUT] = "1"
        _become_the_installed_version(
            error.session, origin.overrides, {"--read-only": read_only, "--follow": request.follow}
        )
    with suppress(OSError):  # the terminal may be what went away
        click.echo(printable(goodbye.text, ""), err=bool(goodbye.exit_code))
    sys.exit(goodbye.exit_code)


def _become_the_installed_version(
    session: str, overrides: Mapping[str, Any], flags: Mapping[str, bool]
) -> NoReturn:
    """The daemon was upgraded while we were attached, and so, most likely, were our files."""
    os.environ[_OVERRIDES] = json.dumps(overrides)
    attach = [
        "attach",
        "--nest",
        *(flag for flag, is_set in flags.items() if is_set),
        "--",
        session,
    ]
    try:
        forked.replace_process([sys.executable, "-P", "-m", "tuios_py", *attach])
    except OSError:
        raise TuiosError("The daemon was upgraded.", "Go back with: tuios attach") from None


def _require_terminal() -> None:
    if not (os.isatty(0) and os.isatty(1)):
        over_ssh = "SSH_CONNECTION" in os.environ and "SSH_TTY" not in os.environ
        raise TuiosError(
            "This needs a terminal, and its input or output is not one.",
            "Add -t to the ssh command." if over_ssh else "From a script, use: tuios new -d NAME",
        )
    if os.environ.get("TERM") == "dumb":
        raise TuiosError("TERM is dumb, so this cannot draw.", "Use a full terminal.")


def launch_private_daemon() -> Launch:
    os.environ[paths.PRIVATE_RUNTIME] = tempfile.mkdtemp(prefix="tuios-")
    # The writing end stays open for as long as this process lives, however it dies.
    lifeline, held = os.pipe()
    os.set_inheritable(held, True)
    return Launch(lifeline)
