"""Windows that outlast their command."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.wording import REPLACEMENT, printable

# Runs a command as a job, and then the line that starts the shell. The user has no prompt at which
# to continue a job that stops, so this does.
THEN_A_SHELL = [
    "sh",
    "-mc",
    'trap : INT; "$@"; while jobs %% >/dev/null 2>&1; do fg >/dev/null; done; eval "$0"',
]


def open_job(session: LiveSession, argv: Sequence[str], **where: Any) -> LiveWindow:
    """Like `open_window`, but a shell takes over when the command ends."""
    if not argv:
        return session.open_window(**where)
    shell = session.shell
    window = session.open_window([*THEN_A_SHELL, shell.command_line(), *argv], **where)
    window.pane.expect_shell(Path(shell.argv[0]).name)
    # A window learns its title only when it prints.
    window.title = printable(Path(argv[0]).name, REPLACEMENT)
    return window
