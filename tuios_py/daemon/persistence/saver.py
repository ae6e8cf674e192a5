"""Keeping the keeper's notes and the files on disk in step with the sessions.

A note follows a change at once. Files are written in rounds, by a thread, and a round holds only
what has changed. No timer runs unless something is unsaved.
"""

import asyncio
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from msgspec import Struct, field
from msgspec.structs import replace

from tuios_py.config import paths
from tuios_py.config.settings import Settings, load_settings
from tuios_py.config.watch import WatchedSettings
from tuios_py.daemon.core import pipe
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.sessions import Sessions
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.daemon.observers.closed_windows import ClosedWindows
from tuios_py.daemon.observers.warnings import Warnings
from tuios_py.daemon.persistence import snapshots
from tuios_py.daemon.persistence.screen_changes import ScreenChange, ScreenChanges
from tuios_py.daemon.persistence.state_lock import StateLock
from tuios_py.panes.keeper_client import KeeperClient
from tuios_py.protocol.ownership import Owned
from tuios_py.saved.format import Encoder, SavedSession, SavedWindow, Unreadable, pack
from tuios_py.saved.store import ScreenUpdate, Store

_FIRST_SECONDS = 0.2
_ROUND_SECONDS = 1.0
# Each screen costs two synced files, so after a round with many the next one waits longer.
_SECONDS_A_SCREEN = 0.002
_LONGEST_ROUND_SECONDS = 1.4
_RETRY_SECONDS = 3.0
# A program that is killed may be the first of all, as at a shutdown. Its window stays in the save
# until the daemon has outlived it by this long.
_GRACE_SECONDS = 0.7
_SAVE_HISTORY = "daemon.save_history"


class _Progress(Struct):
    """How much of a session is on disk."""

    record: bytes = b""
    encoder: Encoder = field(default_factory=Encoder)
    windows: dict[str, SavedWindow] = field(default_factory=dict)
    followers: dict[str, ScreenChanges] = field(default_factory=dict)
    is_scrubbed: bool = False


class _Batch(Struct):
    session: str
    record: bytes
    screens: dict[str, ScreenChange]
    keep: set[str]


class Saver:
    def __init__(
        self,
        sessions: Sessions,
        keeper_client: KeeperClient,
        warnings: Warnings,
        closed_windows: ClosedWindows,
    ) -> None:
        self.warnings = warnings
        self.children = sessions.shared.children
        self.closed_windows = closed_windows
        self.lock = StateLock(keeper_client)
        self.store = Store(self.lock.folder)
        self.kept = snapshots.KeptScreens(keeper_client)
        self.ended: set[str] = set()
        """Sessions whose files are yet to be deleted."""
        self.between_rounds = asyncio.Lock()
        self.sessions = sessions
        self.keeper_client = keeper_client
        self._uses_disk = not paths.is_private()
        self._running = False
        self._changed: set[LiveSession] = set()
        self._had_output: set[LiveWindow] = set()
        self._killed: set[str] = set()
        self._failed: set[LiveSession] = set()
        self._on_disk: dict[str, _Progress] = {}
        self._in_keeper: dict[str, ScreenChanges] = {}
        self._cleared: set[str] = set()  # windows whose set-aside copies are yet to be deleted
        # The windows that are not yet on disk in their new session, with the ids of the old ones.
        self._moved: dict[LiveWindow, set[str]] = {}
        self._settings: WatchedSettings | None = None  # of the sessions that are not running
        self._dormant_are_scrubbed = False
        self._loop = asyncio.get_running_loop()
        self._thread = ThreadPoolExecutor(1)
        self._timer: asyncio.TimerHandle | None = None
        self._rounds: set[asyncio.Task[None]] = set()
        self._last_round = 0.0
        self._pause = _ROUND_SECONDS
        sessions.inactive = self.inactive
        signals = sessions.shared.signals
        signals.changed.connect(self._session_changed)
        signals.ended.connect(self._session_ended)
        signals.pane_changed.connect(self._pane_changed)
        signals.pane_exited.connect(self._pane_exited)
        signals.window_closed.connect(self._window_closed)
        signals.window_moved.connect(self._window_moved)

    def inactive(self) -> list[SavedSession]:
        return self.store.survey(but=self.active_ids())[0] if self.lock.is_held else []

    def active_ids(self) -> set[str]:
        """The ids of the sessions that are running, or whose files are about to be deleted."""
        return self.ended | {session.model.id for session in self.sessions}

    def claim_folder(self, patiently: bool = False) -> bool:
        """Whether the saved sessions are ours. If they cannot be, the user is told why."""
        if self._uses_disk and not self.lock.is_held:
            self._on_disk.clear()
            self._changed.update(self.sessions)
            try:
                self.lock.acquire(patiently)
            except (Owned, OSError) as error:
                self._report(error)
                if isinstance(error, OSError):
                    self._loop.call_later(_RETRY_SECONDS, self._schedule)
                else:
                    self.ended.clear()  # their files are the other daemon's now
                return False
        return self._uses_disk

    def start(self) -> None:
        self._running = True
        self.lock.sign()
        for session in self.sessions:
            self._session_changed(session)
        if self._uses_disk:
            self._schedule()  # the sessions that are only saved may need scrubbing

    def drop_stale_notes(self) -> None:
        """Of windows that an earlier daemon was closing or restoring when it died."""
        live = {id for session in self.sessions for id in session.windows}
        for key in list(self.keeper_client.held):
            if (
                key.startswith((snapshots.SCREEN, snapshots.REOPENED, pipe.KEY))
                and key.split("/")[1] not in live
            ):
                for fd in self.keeper_client.held[key].fds:
                    os.close(fd)
                self.keeper_client.drop(key)

    def unsaved(self) -> list[LiveSession]:
        """Those that the last round could not save."""
        return [session for session in self.sessions if session in self._failed]

    def update_notes(self, sessions: Iterable[LiveSession]) -> None:
        """With what changes too often, or too quietly, to be noted at once."""
        for session in sessions:
            self._note(session)
        daemon = snapshots.DaemonNote(self.sessions.events.seq, list(self.closed_windows))
        self.keeper_client.hold(snapshots.DAEMON, pack(daemon))

    def _session_changed(self, session: LiveSession) -> None:
        if self._running and self.sessions.has(session):
            self._note(session)
            self._changed.add(session)
            self._schedule()

    def _pane_changed(self, window: LiveWindow) -> None:
        self._had_output.add(window)
        if not self._timer:
            self._schedule()

    def _pane_exited(self, window: LiveWindow) -> None:
        self._had_output.add(window)
        if window.pane.exit_status != 0:
            if not self._killed:
                self._schedule(postpone=_GRACE_SECONDS)
            self._killed.add(window.session.model.id)

    def _window_moved(self, source: LiveSession, window: LiveWindow) -> None:
        """After a crash, its screen would be looked for in the new session's folder."""
        self._moved[window] = {source.model.id, *self._moved.get(window, ())}
        self._had_output.add(window)
        self._leave_with_keeper([window], {window})

    def _window_closed(self, window: LiveWindow) -> None:
        self._moved.pop(window, None)
        self._had_output.discard(window)
        self._in_keeper.pop(window.id, None)
        self.kept.drop(window.id)
        self.keeper_client.drop(snapshots.REOPENED + window.id)

    def _session_ended(self, session: LiveSession) -> None:
        self._changed.discard(session)
        self._failed.discard(session)
        self.forget(session.model.id)

    def forget(self, session: str) -> None:
        if self._running:
            self.keeper_client.drop(snapshots.SESSION + session)
            self._on_disk.pop(session, None)
            if self._uses_disk:
                self.ended.add(session)
                self._schedule()

    async def flush(self, look: bool = True, may_lag: bool = False) -> None:
        """Save now. Without `look`, windows keep the folders and commands that they last had.

        With `may_lag`, a history that is flooded or being resized waits for a later round.
        """
        async with self.between_rounds:
            if self._timer:
                self._timer.cancel()
            self._timer, self._last_round = None, self._loop.time()
            self._killed.clear()
            if self._running and self._uses_disk:
                await self._round(look, may_lag)

    async def flush_all(self) -> None:
        """Also what no output has announced, such as a change of folder."""
        for session in self.sessions:
            self._had_output.update(session.windows.values())
        await self.flush()

    async def last_round(self) -> list[LiveSession]:
        """Returns the unsaved. A signal may have stopped us, and be ending the programs too."""
        self.ended -= self._killed
        spared = {session for session in self.sessions if session.model.id in self._killed}
        self._changed -= spared
        self._failed -= spared
        self._had_output = {
            window for window in self._had_output if window.session.model.id not in self._killed
        }
        await self.flush(look=False)
        return self.unsaved()

    async def finish(self) -> None:
        await self.last_round()
        self._running = False
        self.keeper_client.hold(snapshots.STOPPING, b"")
        self.lock.release()

    def _note(self, session: LiveSession) -> None:
        note = pack(snapshots.note_on(session))
        self.keeper_client.hold(snapshots.SESSION + session.model.id, note)

    def _schedule(self, postpone: float = 0) -> None:
        now = self._loop.time()
        due = max(now + _FIRST_SECONDS, self._last_round + self._pause)
        if self._timer:
            if self._timer.when() >= now + postpone or not postpone:
                return
            self._timer.cancel()
        self._timer = self._loop.call_at(max(due, now + postpone), self._begin_round)

    def _begin_round(self) -> None:
        task = self._loop.create_task(self.flush(may_lag=True))
        self._rounds.add(task)
        task.add_done_callback(self._rounds.discard)

    async def _round(self, look: bool, may_lag: bool) -> None:
        ours = self.claim_folder()
        had_output, self._had_output = self._had_output, set()
        printed = {window.session for window in had_output}
        longer = _ROUND_SECONDS + len(had_output) * _SECONDS_A_SCREEN
        self._pause = min(longer, _LONGEST_ROUND_SECONDS)
        changed = self._changed | self._failed | {each for each in self.sessions if each in printed}
        for session in self.sessions:
            session.settings.refresh()
            progress = self._on_disk.get(session.model.id)
            if progress and progress.is_scrubbed != _forbids_history(session.settings.current):
                changed.add(session)
        live = [session for session in self.sessions if session in changed]
        self._changed.clear()
        self.update_notes(live)
        for session in live:
            if not ours or session in self._failed or not session.config.daemon.save_history:
                self._leave_with_keeper(session.windows.values(), had_output)
        if not ours:
            self._failed = set(self.sessions)
            self.ended.intersection_update(self.store.ids())
            return

        batches, errors = [], {}
        for session in live:
            try:
                batches.append(self._collect(session, had_output, look, may_lag))
            except OSError as error:  # too few descriptors to look at a process
                errors[session.model.id] = error
        ended, running = set(self.ended), self.active_ids()
        moved = {window: (window.session.model.id, left) for window, left in self._moved.items()}
        work = partial(self._write, ended, batches, list(moved.values()), dict(errors))
        errors |= await self._loop.run_in_executor(self._thread, work)
        for window, (target, left) in moved.items():
            if target not in errors and self._moved.get(window) is left:
                del self._moved[window]
        self.ended -= ended - errors.keys()
        self._failed = {s for s in self.sessions if s in live and s.model.id in errors}
        for session in live:
            if session in self._failed:
                self._on_disk.pop(session.model.id, None)
                self._leave_with_keeper(session.windows.values(), had_output)
            elif session.config.daemon.save_history:
                for id in [id for id, each in session.windows.items() if each not in self._moved]:
                    self._in_keeper.pop(id, None)
                    self.kept.drop(id)
        for batch in batches:
            for id in () if batch.session in errors else batch.screens:
                self.keeper_client.drop(snapshots.REOPENED + id)
        try:
            self._scrub_inactive(running)
        except OSError as error:
            errors[""] = error
        self._report(next(iter(errors.values()), None))
        if errors:
            self._loop.call_later(_RETRY_SECONDS, self._schedule)

    def _collect(
        self, session: LiveSession, had_output: set[LiveWindow], look: bool, may_lag: bool
    ) -> _Batch:
        progress = self._on_disk.setdefault(session.model.id, _Progress())
        saves_history = session.config.daemon.save_history
        known = progress.windows
        progress.windows = {
            window.id: SavedWindow(window.pane.cwd(), window.command(), window.pane.running())
            if window.id not in known or (look and window in had_output)
            else known[window.id]
            for window in session.listed()
        }
        for window in session.listed():
            progress.windows[window.id] = replace(
                progress.windows[window.id], conversation=window.watch.foreground.conversation
            )
        described = {
            id: replace(
                window if saves_history else window.without_arguments(),
                log_file=session.windows[id].log_file,
            )
            for id, window in progress.windows.items()
        }
        windows = session.windows if saves_history else {}
        progress.followers = {
            id: progress.followers.get(id) or ScreenChanges(window.pane.terminal)
            for id, window in windows.items()
        }
        screens = {
            id: change
            for id, follower in progress.followers.items()
            if (change := follower.take(windows[id] in had_output, may_lag))
        }
        for id, follower in progress.followers.items():
            if follower.is_behind:
                self._pane_changed(windows[id])
        self._cleared.update(id for id, change in screens.items() if change.was_cleared)
        before, progress.record = (
            progress.record,
            progress.encoder.encode(snapshots.describe(session, described)),
        )
        record = b"" if progress.record == before else progress.record
        progress.is_scrubbed = _forbids_history(session.settings.current)
        keep = set() if progress.is_scrubbed else set(session.windows)
        return _Batch(session.model.id, record, screens, keep)

    def _write(
        self,
        ended: set[str],
        batches: list[_Batch],
        moves: list[tuple[str, set[str]]],
        errors: dict[str, OSError],
    ) -> dict[str, OSError]:
        """Runs on the thread. Deleting comes early, since it may make the room for the rest.

        But a window's old session keeps its files until the one that it moved to has been written.
        """
        targets = {target for target, _ in moves}
        jobs = [(session, partial(self.store.delete, session)) for session in ended]
        jobs += [(batch.session, partial(self._write_batch, batch)) for batch in batches]
        for session, job in sorted(jobs, key=lambda each: each[0] not in targets):
            try:
                for target, left in moves:
                    if session in left and target in errors:
                        raise errors[target]
                job()
            except OSError as error:
                errors[session] = error
        return errors

    def _write_batch(self, batch: _Batch) -> None:
        store, session, record = self.store, batch.session, batch.record
        if not batch.keep:
            store.keep_only(session, ())
        if record and not store.has_record(session):
            store.write(session, record)  # screens without one would count as damaged
            record = b""
        updates = (
            ScreenUpdate(window, change.snapshot, *change.history(), change.pictures)
            for window, change in batch.screens.items()
        )
        store.write_screens(session, updates)
        for window in self._cleared & batch.screens.keys():
            store.delete_set_aside_screens(session, window)
            self._cleared.remove(window)
        if record:
            store.write(session, record)
        store.keep_only(session, batch.keep)

    def _scrub_inactive(self, running: set[str]) -> None:
        """Once each time that save_history goes off. Not on the thread, lest a restore race it."""
        if self._settings is None:
            self._settings = WatchedSettings({})
        self._settings.refresh()
        if not _forbids_history(self._settings.current):
            self._dormant_are_scrubbed = False
        elif not self._dormant_are_scrubbed:
            for id in set(self.store.ids()) - running - self.active_ids():
                overrides = {}
                with suppress(Unreadable):
                    overrides = saved.overrides if (saved := self.store.read(id)) else {}
                if _SAVE_HISTORY not in overrides or _forbids_history(load_settings(overrides)):
                    self.store.scrub(id)
            self.store.scrub_set_aside()
            self._dormant_are_scrubbed = True

    def _leave_with_keeper(
        self, windows: Iterable[LiveWindow], had_output: set[LiveWindow]
    ) -> None:
        for window in windows:
            id = window.id
            if id not in self._in_keeper:
                self._in_keeper[id] = ScreenChanges(window.pane.terminal)
            if change := self._in_keeper[id].take(window in had_output):
                self.kept.write(id, change.snapshot, *change.history(), change.pictures)
                self.keeper_client.drop(snapshots.REOPENED + id)

    def _report(self, error: Owned | OSError | None) -> None:
        if isinstance(error, OSError):
            reason = f"{error.strerror} in {self.store.folder}. Saving resumes once that is fixed."
        else:
            reason = str(error or "")
        self.warnings.set_problem(reason and f"Sessions are not being saved: {reason}")


def _forbids_history(settings: Settings) -> bool:
    """A faulty config may turn the option off to be safe, which is no reason to delete anything."""
    in_doubt = any("save_history" in str(problem) for problem in settings.problems)
    return not settings.config.daemon.save_history and not in_doubt
