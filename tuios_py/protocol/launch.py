"""Starting the daemon on demand."""

import subprocess
import sys
from collections.abc import Sequence

from tuios_py.config import paths
from tuios_py.protocol.client import Client, NoDaemon


class Launch:
    """Starts a daemon if none runs, and lets the caller load the frontend meanwhile.

    Two may race: the loser of `rendezvous.claim` just exits.
    """

    def __init__(self, lifeline: int | None = None) -> None:
        """A daemon that is given a `lifeline` ends when that pipe's other end is closed."""
        self._client: Client | None = None
        try:
            self._client = Client.connect()
        except NoDaemon:
            self._starter = _spawn([] if lifeline is None else [lifeline])

    def connect(self) -> Client:
        if self._client:
            return self._client
        # The daemon closes its standard error as soon as it listens.
        _, complaint = self._starter.communicate()
        try:
            return Client.connect()
        except NoDaemon:
            *_, reason = ["", *complaint.decode(errors="replace").splitlines()]
            raise NoDaemon(
                f"The daemon did not start. {reason}".rstrip(),
                f"To see more, read {paths.log_path()} or run: tuios daemon",
            ) from None


def _spawn(lifeline: Sequence[int]) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        # -P: a folder named like one of our imports must not be imported in its place.
        [sys.executable, "-P", "-m", "tuios_py.daemon", *map(str, lifeline)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        pass_fds=lifeline,
        start_new_session=True,
    )
