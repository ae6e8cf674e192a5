"""The lock on the folder of saved sessions, which names the socket of the daemon that has it.

That daemon's keeper shares the lock, so it holds for as long as the sessions live.
"""

import fcntl
import os
import signal
from contextlib import suppress
from pathlib import Path

import msgspec

from tuios_py.config import paths
from tuios_py.errors import TuiosError


class Owner(msgspec.Struct):
    socket: str = ""
    pids: list[int] = []
    """The daemon, then its keeper."""


class Owned(TuiosError):
    def __init__(self, folder: Path) -> None:
        self.owner = owner_of(folder)
        where = self.owner.socket or "another socket"
        super().__init__(
            f"The daemon at {where} has the saved sessions in {folder}.",
            "Use that daemon's XDG_RUNTIME_DIR, or another XDG_STATE_HOME.",
        )


def acquire(folder: Path) -> int:
    """The descriptor that holds the lock. Raises Owned or OSError."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = os.open(folder / "lock", os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        os.close(lock)
        raise Owned(folder) if isinstance(error, BlockingIOError) else error from None
    return lock


def is_current(lock: int, folder: Path) -> bool:
    """Not if the file has been deleted since."""
    try:
        return os.path.samestat(os.fstat(lock), (folder / "lock").stat())
    except OSError:
        return False


def sign(lock: int, pids: list[int]) -> None:
    text = msgspec.json.encode(Owner(own_socket(), pids)) + b"\n"
    with suppress(OSError):  # on a full disk it locks all the same
        os.ftruncate(lock, os.pwrite(lock, text, 0))


def release(lock: int) -> None:
    with suppress(OSError):
        os.ftruncate(lock, 0)
    fcntl.flock(lock, fcntl.LOCK_UN)
    os.close(lock)


def own_socket() -> str:
    return bytes(paths.socket_path()).decode(errors="replace")


def owner_of(folder: Path) -> Owner:
    try:
        return msgspec.json.decode((folder / "lock").read_bytes(), type=Owner)
    except (OSError, ValueError):
        return Owner()


def wake_owner() -> bool:
    """Have a daemon or keeper whose runtime folder was deleted, as at a logout, come back."""
    folder = paths.saved_folder()
    owner = owner_of(folder)
    return owner.socket == own_socket() and any(wake(pid, folder / "lock") for pid in owner.pids)


def wake(pid: int, lock: Path) -> bool:
    """Send SIGUSR1 if it has `lock` open. A pid from a file may be another program's by now."""
    import psutil

    with suppress(psutil.Error):
        process = psutil.Process(pid)
        if str(lock.resolve()) in [file.path for file in process.open_files()]:
            process.send_signal(signal.SIGUSR1)
            return True
    return False
