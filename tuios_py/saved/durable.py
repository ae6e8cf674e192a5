"""Writing files so that they are whole on the disk, even if the power then fails."""

import errno
import fcntl
import os
from contextlib import suppress
from pathlib import Path

DRAFT = ".draft"
_UNSUPPORTED = (errno.ENOTSUP, errno.EINVAL, errno.ENOTTY)


def replace(path: Path, data: bytes) -> None:
    if not path.parent.is_dir():
        path.parent.mkdir(mode=0o700)
        sync_folder(path.parent.parent)
    swap(path, data)
    sync_folder(path.parent)


def swap(path: Path, data: bytes) -> None:
    """Until its folder is synced, a power cut may bring the old content back."""
    draft = Path(f"{path}{DRAFT}")
    try:
        _write(draft, data, os.O_CREAT | os.O_TRUNC)
        draft.replace(path)
    except OSError:
        with suppress(OSError):
            draft.unlink()
        raise


def append(path: Path, data: bytes) -> None:
    _write(path, data, os.O_APPEND)


def sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        _sync(descriptor)
    finally:
        os.close(descriptor)


def _write(path: Path, data: bytes, flags: int) -> None:
    with os.fdopen(os.open(path, os.O_WRONLY | flags, 0o600), "wb") as file:
        if data:
            file.write(data)
            file.flush()
            _sync(file.fileno())


def _sync(descriptor: int) -> None:
    """On macOS, fsync leaves the data in the drive's cache. Not every file system can do more."""
    if full_sync := getattr(fcntl, "F_FULLFSYNC", None):
        try:
            fcntl.fcntl(descriptor, full_sync)
            return
        except OSError as error:
            if error.errno not in _UNSUPPORTED:
                raise
    os.fsync(descriptor)
