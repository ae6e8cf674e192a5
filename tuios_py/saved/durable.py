"""Writing files so that they are whole on the disk, even if the power then fails."""

import errno
import fcntl
import os
from contextlib import suppress
from pathlib import Path
from typing import Self

DRAFT = ".draft"
_UNSUPPORTED = (errno.ENOTSUP, errno.EINVAL, errno.ENOTTY)


class Batch:
    """Writes to the files of one folder that share their waits for the disk.

    Use it in a `with` block. No file is replaced until all that was written has been synced.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # Strings, since making paths is a large part of a round with hundreds of panes.
        self._written: list[str] = []
        self._replaced: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        try:
            if kind is None:
                self.commit()
        finally:
            for path in self._replaced:
                with suppress(OSError):
                    Path(path + DRAFT).unlink()

    def append(self, name: str, data: bytes) -> None:
        self._write(f"{self._folder}/{name}", data, os.O_APPEND)

    def replace(self, name: str, data: bytes) -> None:
        if not (self._replaced or self._folder.is_dir()):
            self._folder.mkdir(mode=0o700)
            sync(self._folder.parent)
        self._replaced.append(path := f"{self._folder}/{name}")
        self._write(path + DRAFT, data, os.O_CREAT | os.O_TRUNC)

    def commit(self) -> None:
        while self._written:
            sync(self._written.pop(0))
        if self._replaced:
            for path in self._replaced:
                os.replace(path + DRAFT, path)  # noqa: PTH105
            self._replaced.clear()
            sync(self._folder)

    def _write(self, path: str, data: bytes, flags: int) -> None:
        descriptor = os.open(path, os.O_WRONLY | flags, 0o600)
        try:
            rest = memoryview(data)
            while rest:
                rest = rest[os.write(descriptor, rest) :]
            if self._written and hasattr(os, "posix_fadvise"):
                # On Linux this starts the writing, so that the first sync commits all the files.
                os.posix_fadvise(descriptor, 0, 0, os.POSIX_FADV_DONTNEED)
        finally:
            os.close(descriptor)
        if data:
            self._written.append(path)


def replace(path: Path, data: bytes) -> None:
    with Batch(path.parent) as batch:
        batch.replace(path.name, data)


def sync(path: Path | str) -> None:
    """A file or a folder."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        _sync_descriptor(descriptor)
    finally:
        os.close(descriptor)


def _sync_descriptor(descriptor: int) -> None:
    """On macOS, fsync leaves the data in the drive's cache. Not every file system can do more."""
    if full_sync := getattr(fcntl, "F_FULLFSYNC", None):
        try:
            fcntl.fcntl(descriptor, full_sync)
            return
        except OSError as error:
            if error.errno not in _UNSUPPORTED:
                raise
    os.fsync(descriptor)
