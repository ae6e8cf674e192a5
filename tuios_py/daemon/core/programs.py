"""Starting programs in windows."""

import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from tuios_py.commands.verbs.windows import Keep
from tuios_py.daemon.core.holding import Hold
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.errors import TuiosError
from tuios_py.panes.children import cannot_start
from tuios_py.shells import Shell
from tuios_py.wm import Layer, Popup, Session, Share, Split
from tuios_py.wording import REPLACEMENT, printable

# Runs a command as a job, and then the line that starts the shell. The user has no prompt at which
# to continue a job that stops, so this does.
THEN_A_SHELL = [
    "sh",
    "-mc",
    'trap : INT; "$@"; while jobs %% >/dev/null 2>&1; do fg >/dev/null; done; eval "$0"',
]


def open_window(
    session: LiveSession,
    argv: Sequence[str] = (),
    *,
    cwd: str = "",
    name: str = "",
    workspace: int | None = None,
    split: Split | None = None,
    beside: LiveWindow | None = None,
    focus: bool = True,
    history: int = 0,
    hold: Hold = "",
    layer: Layer = Layer.BASE,
    popup: Popup | None = None,
    share: Share | None = None,
    keep: Keep = None,
    variables: Mapping[str, str] = {},
) -> LiveWindow:
    """Run `argv`, or a shell, in `cwd` or else where the user is now."""
    session.settings.refresh()
    neighbour = beside or session.focused
    id = str(uuid.uuid4())
    command = Shell(argv, neighbour.as_variables() if neighbour else {}) if argv else session.shell
    cwd = cwd or (neighbour.pane.cwd() if neighbour else "")
    program = session.environment.program(id, command.with_variables(variables), cwd)
    before = msgspec.msgpack.encode(session.model)
    session.model.add(
        id,
        name=name,
        workspace=workspace,
        split=split,
        beside=beside.id if beside else None,
        focus=focus,
        layer=layer,
        popup=popup,
        share=share,
    )
    terminal = session.blank_terminal(id, history)
    try:
        window = LiveWindow(session, id, program, terminal, shell=not argv)
    except (OSError, ValueError, TuiosError) as error:
        session.model = msgspec.msgpack.decode(before, type=Session)
        raise _cannot_start(program.argv[0], error, is_shell=not argv) from None
    window.hold, window.keep = hold if argv else "", keep
    session.take_window(window)
    session.settle()
    return window


def open_job(session: LiveSession, argv: Sequence[str], **where: Any) -> LiveWindow:
    """Like `open_window`, but a shell takes over when the command ends."""
    if not argv:
        return open_window(session, **where)
    shell = session.shell
    window = open_window(session, [*THEN_A_SHELL, shell.command_line(), *argv], **where)
    window.pane.expect_shell(Path(shell.argv[0]).name)
    # A window learns its title only when it prints.
    window.title = printable(Path(argv[0]).name, REPLACEMENT)
    return window


def respawn(
    session: LiveSession,
    window: LiveWindow,
    argv: Sequence[str] = (),
    cwd: str = "",
    variables: Mapping[str, str] = {},
) -> None:
    pane = window.pane
    if not (argv or pane.is_shell):
        argv, cwd = pane.program.argv, cwd or pane.program.cwd
    command = (Shell(argv) if argv else session.shell).with_variables(variables)
    program = session.environment.program(window.id, command, cwd or pane.cwd())
    window.respawn(program, is_shell=not argv)


def _cannot_start(command: str, error: Exception, is_shell: bool) -> Exception:
    if isinstance(error, TuiosError):
        return error
    reason = error.strerror if isinstance(error, OSError) else error
    if is_shell:
        return TuiosError(
            f"Cannot start the shell {command!r}: {reason}.",
            "Point SHELL (or appearance.preferred_shell in config.toml) at one that exists.",
        )
    return cannot_start(command, error)
