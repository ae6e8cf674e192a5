"""Reading the file or the shared memory that a program names.

The program may run on another machine. It can have only what is the user's own and regular, and
whoever calls these must give the same reply for every failure. They raise OSError or ValueError.
"""

import _posixshmem
import errno
import mmap
import os
import stat
from contextlib import suppress
from pathlib import Path

from tuios_py.images.limits import MAX_BYTES

_SYSTEM_FOLDERS = ("/proc", "/sys", "/dev")
_SHARED_MEMORY = "/dev/shm"
_TEMPORARY_FOLDERS = ("/tmp", "/var/tmp", _SHARED_MEMORY)
_TEMPORARY_MARK = "tty-graphics-protocol"


def read_file(name: bytes, offset: int, length: int, is_temporary: bool) -> bytes:
    """A length of 0 is all the rest. A temporary file is deleted if it is named as one."""
    named = Path(os.fsdecode(name))
    _require(named.is_absolute())
    path = Path(os.path.realpath(named, strict=True))
    _require(not (_is_the_systems(named) or _is_the_systems(path)))
    # Before opening too, since merely opening a device can act on it.
    _require(_is_own_file(path.lstat()))
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW | os.O_NOCTTY)
    try:
        _require(_is_own_file(status := os.fstat(descriptor)))
        if is_temporary and _is_temporary(path):
            with suppress(OSError):
                path.unlink()
        return os.pread(descriptor, _amount(status, offset, length), offset)
    finally:
        os.close(descriptor)


def read_shared_memory(name: bytes, offset: int, length: int) -> bytes:
    """The object is deleted, as the protocol demands."""
    text = name.decode()
    _require("/" not in text.removeprefix("/") and "\0" not in text)
    descriptor = _posixshmem.shm_open(text, os.O_RDONLY | _shared_memory_flags())
    try:
        status = os.fstat(descriptor)
        _require(status.st_uid == os.geteuid())
        # macOS gives such an object no type, and lets it be mapped but neither read nor shrunk.
        _require(stat.S_IFMT(status.st_mode) in (0, stat.S_IFREG))
        with suppress(OSError):
            _posixshmem.shm_unlink(text)
        amount = _amount(status, offset, length)
        if stat.S_ISREG(status.st_mode):
            return os.pread(descriptor, amount, offset)
        with mmap.mmap(descriptor, status.st_size, prot=mmap.PROT_READ) as memory:
            return memory[offset : offset + amount]
    finally:
        os.close(descriptor)


def _shared_memory_flags() -> int:
    """Where these objects are files, one may be a pipe that would never open."""
    return os.O_NONBLOCK if Path(_SHARED_MEMORY).is_dir() else 0


def _amount(status: os.stat_result, offset: int, length: int) -> int:
    amount = min(status.st_size - offset, length or status.st_size)
    _require(0 < amount <= MAX_BYTES)
    return amount


def _is_own_file(status: os.stat_result) -> bool:
    return stat.S_ISREG(status.st_mode) and status.st_uid == os.geteuid()


def _is_the_systems(path: Path) -> bool:
    is_inside = any(map(path.is_relative_to, _SYSTEM_FOLDERS))
    return is_inside and not path.is_relative_to(_SHARED_MEMORY)


def _is_temporary(path: Path) -> bool:
    folders = filter(None, [*_TEMPORARY_FOLDERS, os.environ.get("TMPDIR")])
    is_inside = any(path.is_relative_to(os.path.realpath(folder)) for folder in folders)
    return is_inside and _TEMPORARY_MARK in str(path)


def _require(condition: bool) -> None:
    if not condition:
        raise OSError(errno.EPERM, os.strerror(errno.EPERM))
