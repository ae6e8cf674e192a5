"""Starting the daemon on demand."""

import sys
from typing import ClassVar

from tuios_py.config import paths
from tuios_py.protocol.client import DaemonSocket, NoDaemon, NoneRunning, keeper_runs
from tuios_py.protocol.starting import start_daemon, started_early

_PROBLEMS_SHOWN = 2


def connect() -> DaemonSocket:
    """Starts a daemon only in place of one that died and left its programs running."""
    if daemon := DaemonSocket.if_running():
        return daemon
    if paths.is_private() or not keeper_runs():
        raise NoneRunning
    return Launch().connect()


class Launch:
    """Starts a daemon if none runs, and lets the caller load the frontend meanwhile.

    Two may race: the loser of `discovery.claim` just exits.
    """

    warns_of_config: ClassVar[bool] = True

    def __init__(self, lifeline: int | None = None, restore: bool = True) -> None:
        """A daemon that is given a `lifeline` ends when that pipe's other end is closed."""
        self._daemon = None if started_early else DaemonSocket.if_running()
        self.starts_daemon = not self._daemon
        if self._daemon:
            return
        try:
            self._starter = (
                started_early.pop() if started_early else start_daemon(lifeline, restore)
            )
        except OSError as error:
            raise NoDaemon(
                f"The daemon did not start: cannot run {sys.executable}: {error.strerror}.",
                "If tuios was deleted, install it again.",
            ) from None

    def connect(self) -> DaemonSocket:
        if self._daemon:
            return self._daemon
        if self.warns_of_config:
            warn_of_config()
        # The daemon closes its standard error as soon as it listens.
        _, complaint = self._starter.communicate()
        if daemon := DaemonSocket.if_running():
            self._daemon = daemon
            return daemon
        *_, reason = ["", *complaint.decode(errors="replace").splitlines()]
        raise NoDaemon(
            f"The daemon did not start. {reason}".rstrip(),
            f"To see more, read {paths.log_path()} or run: tuios daemon",
        )


def warn_of_config() -> None:
    """A daemon has no terminal, so the command that starts it says what is wrong with the file."""
    from tuios_py.config.settings import load_settings

    problems = load_settings().problems
    lines = [str(problem) for problem in problems[:_PROBLEMS_SHOWN]]
    if rest := problems[_PROBLEMS_SHOWN:]:
        lines.append(f"And {len(rest)} more. See: tuios config check")
    for line in lines if sys.stderr else []:
        print(f"tuios: warning: {line}", file=sys.stderr)
