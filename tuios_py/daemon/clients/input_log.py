"""How much of a client's input has been delivered, and what state it has left that client in.

It is a small file in the runtime folder, so that the next daemon finds it even after a crash.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from tuios_py.config import paths
from tuios_py.history.copy_mode import CopyMode, CopyState
from tuios_py.protocol.frames import KeysReturned, Resumed
from tuios_py.protocol.framing import GarbledStream, Unpacker, pack
from tuios_py.protocol.messages import Resume

if TYPE_CHECKING:
    from tuios_py.daemon.clients.client import Client

# The logs of clients that vanished without a goodbye.
_MOST_KEPT = 256
# The target of keys that no new connection could take the same way.
_NOWHERE = -1


class _Entry(Struct, frozen=True):
    received: int
    is_delivered: bool = True
    """False while a crash would lose some of what was received."""
    target: int = 0
    """The pid of the program that keys go to, or 0 if there is none."""
    copy_modes: dict[str, CopyState] = {}


class InputLog:
    def __init__(self, client: "Client", resume: Resume) -> None:
        """Puts the client back where it was, and tells it what to send again."""
        self.id = resume.client
        self._client = client
        self._path = paths.runtime_folder() / f"input-{self.id}"
        self._file: int | None = None
        old = _read(self._path)
        self._entry = old or _Entry(resume.sent, resume.confirmed == resume.sent, _NOWHERE)
        self.received = self._entry.received
        for window, state in self._entry.copy_modes.items():
            if window in client.session.windows:
                view = client.feed.view(window)
                view.copy_mode = CopyMode.restored(view, state)
                client.feed.view_changed(window)
        focused = client.session.focused
        if not (focused and focused.id in self._entry.copy_modes):
            client.send(KeysReturned())
        moved = self._entry.target != self._target()
        client.send(Resumed(self.received, not self._entry.is_delivered, moved))
        with suppress(OSError):
            _prune(self._path.parent)
            self._file = os.open(self._path, os.O_WRONLY | os.O_CREAT, 0o600)
        self._write(self._now())

    @contextmanager
    def delivering(self) -> Iterator[None]:
        self.received += 1
        self._write(replace(self._entry, received=self.received, is_delivered=False))
        try:
            yield
        finally:
            self.update()

    def update(self) -> None:
        if self._file is not None and (entry := self._now()) != self._entry:
            self._write(entry)

    def close(self) -> None:
        """The client may come back."""
        if self._file is not None:
            # This daemon goes on, and with it the input that waits for a program to read it.
            self._write(replace(self._entry, is_delivered=True))
        self._close_file()

    def delete(self) -> None:
        self._close_file()
        with suppress(OSError):
            self._path.unlink()

    def _close_file(self) -> None:
        if self._file is not None:
            os.close(self._file)
            self._file = None

    def _now(self) -> _Entry:
        client = self._client
        focused = client.session.focused
        modes = {
            id: view.copy_mode.state() for id, view in client.feed.views.items() if view.copy_mode
        }
        return _Entry(
            self.received, not (focused and focused.pane.is_behind), self._target(), modes
        )

    def _target(self) -> int:
        focused = self._client.session.focused
        if self._client.reader.shows_hints:
            return _NOWHERE
        return focused.pane.pid if focused and not focused.pane.has_exited else 0

    def _write(self, entry: _Entry) -> None:
        self._entry = entry
        if self._file is not None:
            try:
                os.pwrite(self._file, pack(entry), 0)
            except OSError:
                self.delete()  # a stale count would have keys sent twice


def _read(path: Path) -> _Entry | None:
    """Only the first entry counts: behind it may lie the end of an older, longer one."""
    with suppress(OSError, GarbledStream):
        entries: Unpacker[_Entry] = Unpacker(_Entry)
        return next(entries.feed(path.read_bytes()), None)
    return None


def _prune(folder: Path) -> None:
    logs = sorted(folder.glob("input-*"), key=lambda path: path.stat().st_mtime)
    for path in logs[:-_MOST_KEPT]:
        path.unlink()
