"""Windows that outlast their command."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.wording import REPLACEMENT, printable

# Runs a command as a job, and then the shell. Nothing could bring back a job that was
# suspended, so Ctrl+Z is off meanwhile.
THEN_A_SHELL = ["sh", "-mc", 'trap : INT; trap "" TSTP; "$@"; trap - TSTP; exec "$0"']


def open_job(session: LiveSession, argv: Sequence[str], **where: Any) -> LiveWindow:
    """Like `open_window`, but a shell takes over when the command ends."""
    if not argv:
        return session.open_window(**where)
    window = session.open_window([*THEN_A_SHELL, session.shell, *argv], **where)
    window.pane.expect_shell(Path(session.shell).name)
    # A window learns its title only when it prints.
    window.title = printable(Path(argv[0]).name, REPLACEMENT)
    return window
