"""The files of saved sessions. Whenever a write is cut off, the save before it is still whole.

    SESSION_ID/session.json
    SESSION_ID/WINDOW_ID.N.screen     replaced
    SESSION_ID/WINDOW_ID.N.history    appended to
    SESSION_ID/WINDOW_ID.KEY.image    written before a screen names it, deleted once none does

A history that is written afresh takes the next N, and the old pair goes once the new one is whole.
Only the holder of the folder's lock may write.
"""

import errno
import os
import re
import shutil
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from tuios_py.saved import durable
from tuios_py.saved.format import Newer, SavedSession, Unreadable, encode, read_session

T = TypeVar("T")

_RECORD = "session.json"
_IMAGE = ".image"
_ASIDE = ".set-aside"
_SCREEN_ASIDE = f"screen{_ASIDE}"
_ASIDE_FOLDER = "set-aside"
_ID = "[0-9a-f-]{36}"
_PANE_FILE = re.compile(rf"({_ID})\.(\d+)\.(.+)")
# Also where a damaged record breaks off inside it.
_COMMAND = re.compile(rb'"command": \[("(\\.|[^"\\])*"?(, )?)*\]?')
_READ_TRIES = 3


class Inaccessible(Unreadable):
    """The file may well be sound."""


class ScreenUpdate(NamedTuple):
    window: str
    snapshot: bytes
    history: bytes
    is_whole: bool
    """Whether `history` is all of it, and not only what is new."""
    pictures: Mapping[str, bytes] = {}


def is_shortage(error: OSError) -> bool:
    """Whether the fault lies with this process or machine, and not with the file."""
    return error.errno in (errno.EMFILE, errno.ENFILE, errno.ENOMEM)


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._to_set_aside: set[tuple[str, str]] = set()

    def ids(self) -> list[str]:
        with suppress(OSError):
            return sorted(p.name for p in _listing(self.folder) if re.fullmatch(_ID, p.name))
        return []

    def read(self, session: str) -> SavedSession | None:
        """None if its first save, or its deletion, was cut off. Raises Unreadable."""
        try:
            try:
                saved = read_session(_retried((self.folder / session / _RECORD).read_bytes))
            except FileNotFoundError:
                if any(name.endswith(".screen") for name in _names(self.folder / session)):
                    raise Unreadable("is damaged (its record is missing)") from None
                return None
        except OSError as error:
            raise Inaccessible(f"cannot be read ({error.strerror})") from None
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
            return _retried(screen.read_bytes), _retried(history.read_bytes)
        return None

    def read_picture(self, session: str, window: str, key: str) -> bytes | None:
        try:
            return _retried(self._picture(session, window, key).read_bytes)
        except OSError as error:
            if is_shortage(error):
                raise
            return None

    def has_record(self, session: str) -> bool:
        return (self.folder / session / _RECORD).exists()

    def write(self, session: str, record: bytes) -> None:
        durable.replace(self.folder / session / _RECORD, record)

    def write_screens(self, session: str, updates: Iterable[ScreenUpdate]) -> None:
        """The folder is listed once for them all, and they share their waits for the disk."""
        self._finish_setting_aside(session)
        folder, names = self.folder / session, defaultdict(list)
        for name in _names(folder):
            names[name[:36]].append(name)
        with durable.Batch(folder) as batch:
            for update in updates:
                old = names[update.window]
                wanted = self._write_screen(batch, session, update, old)
                if unwanted := {name for name in old if not name.endswith(_ASIDE)} - wanted:
                    batch.commit()
                    _unlink(folder / name for name in unwanted)

    def _write_screen(
        self, batch: durable.Batch, session: str, update: ScreenUpdate, old: list[str]
    ) -> set[str]:
        """Returns the names of the files that the window now needs."""
        window = update.window
        pictures = {self._picture(session, window, key): it for key, it in update.pictures.items()}
        for path, data in pictures.items():
            if path.name not in old:
                durable.replace(path, data)
        wanted = {path.name for path in pictures}
        if not update.is_whole:
            stem = f"{window}.{_highest(old)}"
            batch.append(f"{stem}.history", update.history)
            batch.replace(f"{stem}.screen", update.snapshot)
            return wanted | {f"{stem}.history", f"{stem}.screen"}
        screen, log = self._pair(session, window, _highest(old, ("screen", _SCREEN_ASIDE)) + 1)
        try:
            durable.replace(log, update.history)
            durable.replace(screen, update.snapshot)
        except OSError:
            with suppress(OSError):  # a full disk needs the room
                if not screen.exists():
                    log.unlink()
            raise
        return wanted | {screen.name, log.name}

    def keep_only(self, session: str, windows: Collection[str]) -> None:
        """Delete the screens of all other windows, and what a write that was cut off left."""
        self._delete(
            session,
            lambda name: (
                name != _RECORD and (name[:36] not in windows or name.endswith(durable.DRAFT))
            ),
        )

    def delete_set_aside_screens(self, session: str, window: str) -> None:
        self._delete(session, lambda name: name.startswith(window) and name.endswith(_ASIDE))

    def delete(self, session: str) -> None:
        """The record goes last, so that screens without one are a sign of damage."""
        self.keep_only(session, ())
        with suppress(FileNotFoundError):
            shutil.rmtree(self.folder / session)
            durable.sync(self.folder)

    def scrub(self, session: str) -> None:
        """Delete the text of its panes and the arguments of its commands."""
        self.keep_only(session, ())
        try:
            saved = self.read(session)
        except Inaccessible as fault:
            raise OSError(errno.EIO, f"A saved session {fault}") from None
        except Newer:
            return
        except Unreadable:
            record = (self.folder / session / _RECORD).read_bytes()
            if (scrubbed := _COMMAND.sub(b'"command": []', record)) != record:
                self.write(session, scrubbed)
            return
        if saved and any(window.command for window in saved.windows.values()):
            saved.windows = {id: each.without_arguments() for id, each in saved.windows.items()}
            self.write(session, encode(saved))

    def scrub_set_aside(self) -> None:
        for folder in _listing(self.folder / _ASIDE_FOLDER):
            store = Store(folder)
            for session in store.ids():
                store.scrub(session)

    def set_aside(self, session: str) -> Path:
        aside = self.folder / _ASIDE_FOLDER / time.strftime("%Y%m%d-%H%M%S")
        for folder in (aside.parent, aside):
            folder.mkdir(mode=0o700, exist_ok=True)
        return (self.folder / session).rename(aside / session)

    def set_screen_aside(self, session: str, window: str) -> None:
        """It stays in the session's folder, so as to be deleted with the rest.

        If it cannot be renamed now, nothing is written over it until it has been.
        """
        self._to_set_aside.add((session, window))
        with suppress(OSError):
            self._finish_setting_aside(session)

    def _finish_setting_aside(self, session: str) -> None:
        for _, window in [each for each in self._to_set_aside.copy() if each[0] == session]:
            # The screen last, since it gives the number.
            for path in reversed(self._pair(session, window, self._latest(session, window))):
                with suppress(FileNotFoundError):
                    path.rename(f"{path}{_ASIDE}")
            self._to_set_aside.discard((session, window))

    def _delete(self, session: str, is_unwanted: Callable[[str], bool]) -> None:
        folder = self.folder / session
        _unlink(folder / name for name in _names(folder) if is_unwanted(name))

    def _latest(self, session: str, window: str) -> int:
        return _highest(name for name in _names(self.folder / session) if name[:36] == window)

    def _picture(self, session: str, window: str, key: str) -> Path:
        return self.folder / session / f"{window}.{key}{_IMAGE}"

    def _pair(self, session: str, window: str, number: int) -> tuple[Path, Path]:
        stem = f"{self.folder}/{session}/{window}.{number}"
        return Path(f"{stem}.screen"), Path(f"{stem}.history")


def _highest(names: Iterable[str], kinds: Collection[str] = ("screen",)) -> int:
    """The highest N among the names of one window's files."""
    parts = filter(None, map(_PANE_FILE.fullmatch, names))
    return max((int(each[2]) for each in parts if each[3] in kinds), default=0)


def _unlink(paths: Iterable[Path]) -> None:
    """Screens first, since one without its history would count as damaged."""
    for path in sorted(paths, key=lambda path: path.suffix != ".screen"):
        path.unlink(missing_ok=True)


def _listing(folder: Path) -> list[Path]:
    return [folder / name for name in _names(folder)]


def _names(folder: Path) -> list[str]:
    try:
        return _retried(lambda: os.listdir(folder))  # noqa: PTH208
    except FileNotFoundError:
        return []


def _retried(read: Callable[[], T]) -> T:
    """One failed read is too little reason to go on without what was saved."""
    for _ in range(_READ_TRIES - 1):
        with suppress(OSError):
            return read()
    return read()
