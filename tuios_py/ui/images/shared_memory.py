"""Handing a picture to a host on this machine, which spares both sides the base64 and the PTY."""

import _posixshmem
import mmap
import os
from contextlib import suppress


class SharedMemory:
    """The host deletes an object that it has read. We delete the rest."""

    def __init__(self) -> None:
        self._names: set[str] = set()

    def offer(self, data: bytes) -> str | None:
        """Returns the object's name, unless there is no room for it."""
        name = f"/tuios-{os.urandom(8).hex()}"
        try:
            descriptor = _posixshmem.shm_open(name, os.O_CREAT | os.O_EXCL | os.O_RDWR, 0o600)
        except OSError:
            return None
        self._names.add(name)
        try:
            if hasattr(os, "posix_fallocate"):  # or writing to a full /dev/shm would be a SIGBUS
                os.posix_fallocate(descriptor, 0, len(data))
            else:
                os.ftruncate(descriptor, len(data))
            with mmap.mmap(descriptor, len(data)) as memory:
                memory[:] = data
        except OSError:
            self.withdraw(name)
            return None
        finally:
            os.close(descriptor)
        return name

    def withdraw(self, name: str) -> None:
        self._names.discard(name)
        with suppress(OSError):
            _posixshmem.shm_unlink(name)

    def withdraw_all(self) -> None:
        for name in list(self._names):
            self.withdraw(name)
