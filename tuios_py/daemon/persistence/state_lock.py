"""This daemon's hold on the folder of saved sessions."""

import os
import time
from pathlib import Path

from tuios_py.config import paths
from tuios_py.daemon.persistence.snapshots import LOCK
from tuios_py.panes.keeper_client import KeeperClient
from tuios_py.protocol import ownership

# A keeper that has just lost its daemon and has no programs takes a moment to end.
_TRIES = 50


class StateLock:
    def __init__(self, keeper_client: KeeperClient) -> None:
        self._keeper_client = keeper_client
        # The command that brings a daemon back may have another environment than the first had.
        inherited = keeper_client.held.get(LOCK)
        self.folder = Path(os.fsdecode(inherited.note)) if inherited else paths.saved_folder()
        self._lock = inherited.fd if inherited else None
        keeper_client.on_new_keeper.append(self.sign)

    @property
    def is_held(self) -> bool:
        return self._lock is not None and ownership.is_current(self._lock, self.folder)

    def acquire(self, patiently: bool = False) -> None:
        """Raises Owned or OSError."""
        self.release()
        for left in reversed(range(_TRIES if patiently else 1)):
            try:
                self._lock = ownership.acquire(self.folder)
                break
            except ownership.Owned as error:
                if not left or error.owner.socket not in ("", ownership.own_socket()):
                    raise
                time.sleep(0.01)
        self._keeper_client.hold(LOCK, bytes(self.folder), self._lock)
        self.sign()

    def sign(self) -> None:
        if self._lock is not None:
            ownership.sign(self._lock, [os.getpid(), self._keeper_client.keeper_pid])

    def release(self) -> None:
        if self._lock is not None:
            self._keeper_client.drop(LOCK)
            ownership.release(self._lock)
            self._lock = None
