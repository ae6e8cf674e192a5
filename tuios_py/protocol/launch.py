"""Starting the daemon on demand."""

import subprocess
import sys

from tuios_py.config import paths
from tuios_py.protocol.client import Client, NoDaemon


class Launch:
    """Starts a daemon if none runs, and lets the caller load the frontend meanwhile.

    Two may race: the loser of `rendezvous.claim` just exits.
    """

    def __init__(self, lifeline: int | None = None, restore: bool = True) -> None:
        """A daemon that is given a `lifeline` ends when that pipe's other end is closed."""
        self._client = Client.if_running()
        if not self._client:
            self._starter = subprocess.Popen(
                [*daemon_command(sys.executable, lifeline), *["--no-restore"] * (not restore)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                pass_fds=[] if lifeline is None else [lifeline],
                start_new_session=True,
            )

    def connect(self) -> Client:
        if self._client:
            return self._client
        # The daemon closes its standard error as soon as it listens.
        _, complaint = self._starter.communicate()
        if client := Client.if_running():
            return client
        *_, reason = ["", *complaint.decode(errors="replace").splitlines()]
        raise NoDaemon(
            f"The daemon did not start. {reason}".rstrip(),
            f"To see more, read {paths.log_path()} or run: tuios daemon",
        )


def daemon_command(python: str, lifeline: int | None) -> list[str]:
    # -P: a folder named like one of our imports must not be imported in its place.
    command = [python, "-P", "-m", "tuios_py.daemon"]
    return command if lifeline is None else [*command, f"--lifeline={lifeline}"]
