"""How much of a client's input has been delivered, and what state it has left that client in.

It is a small file in the runtime folder, so that the next daemon finds it even after a crash.
"""

import os
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from tuios_py.config import paths
from tuios_py.daemon.clients.channel import Channel
from tuios_py.daemon.clients.copy_controller import CopyController
from tuios_py.daemon.clients.feed import Feed
from tuios_py.history.copy_mode import CopyMode, CopyState
from tuios_py.protocol.attach import Resume, Resumed
from tuios_py.protocol.framing import GarbledStream, Unpacker, pack
from tuios_py.wm.view import View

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
    session: str = ""
    view: View | None = None
    used_at: float = 0


class InputLog:
    def __init__(self, client: Channel, feed: Feed, copier: CopyController) -> None:
        self._client, self._feed, self._copier = client, feed, copier
        self._path = paths.runtime_folder() / f"input-{client.token}"
        self._file: int | None = None
        self._entry = _Entry(0)
        self._view: View | None = None  # as it was when the scene last changed

    def open(self, resume: Resume) -> Resumed:
        """Put the client back where it was. The result tells it what to send again."""
        client = self._client
        old = _read(self._path) or _Entry(resume.sent, resume.confirmed == resume.sent, _NOWHERE)
        client.received = old.received
        if old.session == client.session.model.id:
            client.view, client.used_at = old.view, old.used_at
        for window, state in old.copy_modes.items():
            if window in client.session.windows:
                view = self._feed.view(window)
                view.copy_mode = CopyMode.restored(view, state)
        with suppress(OSError):
            _prune(self._path.parent)
            self._file = os.open(self._path, os.O_WRONLY | os.O_CREAT, 0o600)
        self._write(self._now())
        return Resumed(old.received, not old.is_delivered, old.target != self._entry.target)

    def receive(self) -> None:
        """Call this before a message takes effect, and `update` afterwards."""
        self._client.received += 1
        self._write(replace(self._entry, received=self._client.received, is_delivered=False))

    def scene_changed(self) -> None:
        self._view = None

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
        client, session = self._client, self._client.session
        window = session.focused_by(client)
        pane = window.pane if window and not window.pane.has_exited else None
        views = self._feed.views.items()
        if not (self._view or client.follows):
            self._view = client.view or View.of(session.model)
        return _Entry(
            client.received,
            is_delivered=not (pane and pane.is_behind),
            target=_NOWHERE if self._copier.shows_hints else pane.pid if pane else 0,
            copy_modes={id: view.copy_mode.state() for id, view in views if view.copy_mode},
            session=session.model.id,
            view=self._view,
            used_at=client.used_at,
        )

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
