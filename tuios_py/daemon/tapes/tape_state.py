"""What a session's tapes are doing: playing, paused, recording, or on offer."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from typing import Any

from tuios_py.automation.trust import ProjectTape
from tuios_py.commands.verb import Verb
from tuios_py.daemon.commands.services import Services
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.tapes.recorder import Recorder
from tuios_py.errors import TuiosError
from tuios_py.input import Key
from tuios_py.protocol.frames import Notice, TapeStatus

log = logging.getLogger(__name__)


class TapeState:
    def __init__(self, session: LiveSession) -> None:
        self._session = session
        self.recorder: Recorder | None = None
        self.reviewed: ProjectTape | None = None
        # Once is enough: the panes that a project tape opens are in its folder too.
        self.noticed: set[ProjectTape] = set()
        self.ran: set[ProjectTape] = set()
        # Where its windows were under an earlier daemon, which may have run the tapes there.
        self.old_folders: set[str] = set()
        self.is_offering = False
        self.unpaused = asyncio.Event()
        self.folder = ""  # of the focused shell, when it was last looked at
        self._playing: asyncio.Task[None] | None = None
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def status(self) -> TapeStatus:
        if self._playing:
            return "playing" if self.unpaused.is_set() else "paused"
        return "recording" if self.recorder else "offered" if self.is_offering else ""

    def play(self, playback: Callable[[], Coroutine[None, None, None]]) -> asyncio.Task[None]:
        if self._session.is_closed:
            raise TuiosError("The session has ended.")
        if self._playing:
            raise TuiosError(
                f"Session {self._session.name!r} is playing a tape already.",
                "Wait for it, or run: tuios tape stop",
            )
        self.unpaused.set()
        self._playing = self.start(playback())
        self.show_status()
        return self._playing

    def start(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        """Work that ends with the session, and whose failure its clients are told of."""
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._finished)
        return task

    def toggle_pause(self) -> None:
        if not self._playing:
            raise TuiosError("No tape is playing.")
        if self.unpaused.is_set():
            self.unpaused.clear()
        else:
            self.unpaused.set()
        self.show_status()

    def record(self, name: str) -> None:
        if self.recorder:
            raise TuiosError("This session is being recorded already.", "Stop that first.")
        self.recorder = Recorder(self._session, name, self.save_recording)
        self._session.tell(Notice("Recording. To stop:", action="stop_recording"))
        self.show_status()

    def stop(self) -> None:
        if self._playing:
            self._playing.cancel()
            self._session.tell(Notice("Stopped the tape."))
        elif self.recorder:
            self.save_recording()

    def save_recording(self) -> None:
        """If it cannot be written, the recording goes on."""
        if self.recorder:
            self._session.tell(Notice(self.recorder.save()))
            self.recorder = None
            self.show_status()

    def show_status(self) -> None:
        if self.status != self._session.tape_status:
            self._session.tape_status = self.status
            self._session.scene_changed()

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        try:
            self.save_recording()
        except TuiosError as error:
            log.warning("lost a recording: %s", error)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            if not isinstance(error, TuiosError):
                log.error("a tape failed", exc_info=error)
            self._session.tell(Notice(str(error), "error"))
        if task is self._playing:
            self._playing = None
            self.show_status()


class Tapes:
    """The `TapeState` of each session."""

    def __init__(self, daemon: Services) -> None:
        self._states: dict[LiveSession, TapeState] = {}
        signals = daemon.sessions.shared.signals
        signals.ending.connect(lambda session: self.of(session).close())
        signals.ended.connect(self._states.pop)
        signals.typed.connect(self._typed)
        daemon.witness = self._record_command

    def of(self, session: LiveSession) -> TapeState:
        if session not in self._states:
            self._states[session] = TapeState(session)
        return self._states[session]

    def _typed(self, session: LiveSession, given: Key | bytes) -> None:
        if recorder := self.of(session).recorder:
            recorder.typed(given)

    def _record_command(self, session: LiveSession, verb: Verb[Any]) -> Callable[[], None] | None:
        recorder = self.of(session).recorder
        return recorder.about_to_run(verb) if recorder else None


def tapes_of(daemon: Services, session: LiveSession) -> TapeState:
    return daemon.feature(Tapes).of(session)
