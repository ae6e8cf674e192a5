"""Starting a daemon's process. It imports little, so that this can come before all else."""

import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from tuios_py.config import paths
from tuios_py.errors import TuiosError

if TYPE_CHECKING:
    from subprocess import Popen

# What `start_early` began, until a `Launch` takes it.
started_early: "list[Popen[bytes]]" = []


def daemon_command(python: str, lifeline: int | None) -> list[str]:
    # -P: a folder named like one of our imports must not be imported in its place.
    command = [python, "-P", "-m", "tuios_py.daemon"]
    return command if lifeline is None else [*command, f"--lifeline={lifeline}"]


def start_daemon(lifeline: int | None = None, restore: bool = True) -> "Popen[bytes]":
    import subprocess  # only now, since every command loads this module

    command = daemon_command(sys.executable, lifeline)
    return subprocess.Popen(
        command if restore else [*command, "--no-restore"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        pass_fds=[] if lifeline is None else [lifeline],
        start_new_session=True,
    )


def start_early() -> None:
    """For a bare `tuios`, if that is sure to need a daemon: its imports are the longest wait."""
    has_terminal = os.isatty(0) and os.isatty(1) and os.environ.get("TERM") != "dumb"
    if has_terminal and "TUIOS_NO_DAEMON" not in os.environ:
        with suppress(OSError, TuiosError):  # the usual way meets these again, and explains them
            if not paths.socket_path().exists():
                started_early.append(start_daemon())
