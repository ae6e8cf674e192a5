"""How clients and the one daemon find each other in the runtime folder.

The daemon holds a lock on its pid file for as long as it lives, so neither a stale socket nor
a stale pid is ever taken for a daemon.
"""

import errno
import fcntl
import os
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tuios_py.config import paths

# sockaddr_un holds 104 bytes on macOS and 108 on Linux.
_ADDRESS_LIMIT = 100


def dial(path: Path | None = None) -> socket.socket | None:
    """A connection, by default to the daemon, or None if there is none to be had."""
    try:
        return connect(path or paths.socket_path())
    except OSError:
        return None


def connect(path: Path) -> socket.socket | None:
    """None only if it is certain that nothing listens. Raises OSError."""
    connection = socket.socket(socket.AF_UNIX)
    try:
        _at_address(path, connection.connect)
    except OSError as error:
        connection.close()
        if error.errno in (errno.ENOENT, errno.ECONNREFUSED, errno.ENOTSOCK):
            return None
        raise
    return connection


def listen() -> socket.socket:
    """Bind the daemon's socket, in place of whatever was left there."""
    path = paths.socket_path()
    path.unlink(missing_ok=True)
    listener = socket.socket(socket.AF_UNIX)
    _at_address(path, listener.bind)
    path.chmod(0o600)
    listener.listen(socket.SOMAXCONN)
    return listener


def claim() -> tuple[int, socket.socket] | None:
    """Become the daemon: the descriptor that holds the lock, and the socket. None if one runs."""
    with _folder_locked():
        lock = _lock_pid_file()
        if lock is None:
            return None
        _write_pid(lock, os.getpid())
        return lock, listen()


def sign(lock: int, pid: int) -> None:
    """Name the daemon that the lock has been handed to. It is too late to fail over that."""
    with suppress(OSError), _folder_locked():
        _write_pid(lock, pid)


def is_ours(lock: int) -> bool:
    """If our files were deleted, any that are there now are another's."""
    try:
        return os.path.samestat(os.fstat(lock), paths.pid_path().stat())
    except FileNotFoundError:
        return False


def release_lock(lock: int) -> None:
    """Stop being the daemon."""
    with _folder_locked():
        if is_ours(lock):
            paths.pid_path().unlink()
            paths.socket_path().unlink(missing_ok=True)


def running_pid() -> int | None:
    with _folder_locked():
        if not paths.pid_path().exists():
            return None
        lock = _lock_pid_file()
        if lock is None:
            return int(paths.pid_path().read_text())
        os.close(lock)
        return None


def _write_pid(lock: int, pid: int) -> None:
    os.ftruncate(lock, os.pwrite(lock, f"{pid}\n".encode(), 0))


def _lock_pid_file() -> int | None:
    lock = os.open(paths.pid_path(), os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(lock)
        return None
    return lock


@contextmanager
def _folder_locked() -> Iterator[None]:
    """Makes taking the lock, writing the pid and binding one step, as others see it."""
    folder = os.open(paths.runtime_folder(), os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)


def _at_address(path: Path, use: Callable[[str], None]) -> None:
    """A path too long for a socket address is reached by its name, from inside its folder."""
    if len(os.fsencode(path)) <= _ADDRESS_LIMIT:
        use(str(path))
        return
    previous = os.open(".", os.O_RDONLY)
    try:
        os.chdir(path.parent)
        use(path.name)
    finally:
        os.fchdir(previous)
        os.close(previous)
