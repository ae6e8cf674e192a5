"""The files of saved sessions. Whenever a write is cut off, the save before it is still whole.

    SESSION_ID/session.json
    SESSION_ID/WINDOW_ID.N.screen     replaced
    SESSION_ID/WINDOW_ID.N.history    appended to

A history that is written afresh takes the next N, and the old pair goes once the new one is whole.
Only the holder of the folder's lock may write.
"""

import os
import re
import shutil
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from tuios_py.saved.format import SavedSession, Unreadable, read_session

_RECORD = "session.json"
_ASIDE = ".set-aside"
_ID = "[0-9a-f-]{36}"
_SCREEN_FILE = re.compile(rf"({_ID})\.(\d+)\.screen")


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def ids(self) -> list[str]:
        with suppress(OSError):
            return sorted(p.name for p in self.folder.iterdir() if re.fullmatch(_ID, p.name))
        return []

    def read(self, session: str) -> SavedSession | None:
        """None if its first save was cut off. Raises Unreadable."""
        try:
            saved = read_session((self.folder / session / _RECORD).read_bytes())
        except FileNotFoundError:
            return None
        except OSError as error:
            raise Unreadable(f"cannot be read ({error.strerror})") from None
        if saved.model.id != session or saved.model.windows.keys() != saved.windows.keys():
            raise Unreadable("is damaged (its ids disagree)")
        return saved

    def survey(self, but: Collection[str] = ()) -> tuple[list[SavedSession], list[str]]:
        """The sessions that can be read, oldest first, and what is wrong with the others."""
        found, faults = [], []
        for session in self.ids():
            try:
                if session not in but and (saved := self.read(session)):
                    found.append(saved)
            except Unreadable as fault:
                faults.append(f"{self.folder / session / _RECORD} {fault}.")
        return sorted(found, key=lambda saved: saved.created), faults

    def read_screen(self, session: str, window: str) -> tuple[bytes, bytes] | None:
        """The snapshot and the history."""
        if number := self._latest(session, window):
            screen, history = self._pair(session, window, number)
            return screen.read_bytes(), history.read_bytes()
        return None

    def write(self, session: str, record: bytes) -> None:
        _replace(self.folder / session / _RECORD, record)

    def write_screen(
        self, session: str, window: str, snapshot: bytes, history: bytes, whole: bool
    ) -> None:
        """`history` is all of it if `whole`, and else what is new."""
        screen, log = self._pair(session, window, self._latest(session, window) + whole)
        if not whole:
            _write(log, history, os.O_APPEND)
            _replace(screen, snapshot)
            return
        try:
            _replace(log, history)
            _replace(screen, snapshot)
        finally:
            current = self._pair(session, window, self._latest(session, window))
            for path in self._files(session):
                if path.name.startswith(window) and path.suffix != _ASIDE and path not in current:
                    path.unlink()

    def keep_only(self, session: str, windows: Collection[str]) -> None:
        """Delete the screens of all other windows, and what a write that was cut off left."""
        for path in self._files(session):
            if path.name != _RECORD and (path.name[:36] not in windows or path.suffix == ".draft"):
                path.unlink(missing_ok=True)

    def delete(self, session: str) -> None:
        with suppress(FileNotFoundError):
            (self.folder / session / _RECORD).unlink(missing_ok=True)
            shutil.rmtree(self.folder / session)
            _sync(self.folder)

    def set_aside(self, session: str) -> Path:
        aside = self.folder / "set-aside" / time.strftime("%Y%m%d-%H%M%S")
        for folder in (aside.parent, aside):
            folder.mkdir(mode=0o700, exist_ok=True)
        return (self.folder / session).rename(aside / session)

    def set_screen_aside(self, session: str, window: str) -> None:
        """It stays in the session's folder, so as to be deleted with the rest."""
        for path in self._pair(session, window, self._latest(session, window)):
            with suppress(OSError):
                path.rename(f"{path}{_ASIDE}")

    def _files(self, session: str) -> Iterator[Path]:
        with suppress(FileNotFoundError):
            yield from (self.folder / session).iterdir()

    def _latest(self, session: str, window: str) -> int:
        names = (_SCREEN_FILE.fullmatch(path.name) for path in self._files(session))
        return max((int(name[2]) for name in names if name and name[1] == window), default=0)

    def _pair(self, session: str, window: str, number: int) -> tuple[Path, Path]:
        stem = self.folder / session / f"{window}.{number}"
        return Path(f"{stem}.screen"), Path(f"{stem}.history")


def _replace(path: Path, data: bytes) -> None:
    if not path.parent.is_dir():
        path.parent.mkdir(mode=0o700)
        _sync(path.parent.parent)
    draft = Path(f"{path}.draft")
    try:
        _write(draft, data, os.O_CREAT | os.O_TRUNC)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    _sync(path.parent)


def _write(path: Path, data: bytes, flags: int) -> None:
    with os.fdopen(os.open(path, os.O_WRONLY | flags, 0o600), "wb") as file:
        if data:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
