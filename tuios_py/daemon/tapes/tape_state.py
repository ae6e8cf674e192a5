"""What a session's tapes are doing: playing, paused, recording, or on offer."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine
from typing import TYPE_CHECKING, ClassVar

from tuios_py.automation.trust import ProjectTape
from tuios_py.daemon.tapes.recorder import Recorder
from tuios_py.errors import TuiosError
from tuios_py.protocol.frames import Notice, TapeStatus

if TYPE_CHECKING:
    from tuios_py.daemon.core.session import LiveSession

_DAEMON_STARTED = time.time()

log = logging.getLogger(__name__)


class TapeState:
    # Told of each folder that a session's focused shell enters. It says whether there is a tape.
    on_entering: ClassVar[Callable[["LiveSession", str], bool]]

    def __init__(self, session: "LiveSession") -> None:
        self._session = session
        self.recorder: Recorder | None = None
        self.reviewed: ProjectTape | None = None
        # Once is enough: the panes that a project tape opens are in its folder too.
        self.noticed: set[ProjectTape] = set()
        self.ran: set[ProjectTape] = set()
        # Where its windows were under an earlier daemon, which may have run the tapes there.
        self.old_folders: set[str] = set()
        self.is_offering = False
        self.is_closed = False
        self.unpaused = asyncio.Event()
        self._folder = ""
        self._playing: asyncio.Task[None] | None = None
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def status(self) -> TapeStatus:
        if self._playing:
            return "playing" if self.unpaused.is_set() else "paused"
        return "recording" if self.recorder else "offered" if self.is_offering else ""

    def play(self, playback: Callable[[], Coroutine[None, None, None]]) -> asyncio.Task[None]:
        if self.is_closed:
            raise TuiosError("The session has ended.")
        if self._playing:
            raise TuiosError(
                f"Session {self._session.name!r} is playing a tape already.",
                "Wait for it, or run: tuios tape stop",
            )
        self.unpaused.set()
        self._playing = self.start(playback())
        self._playing.add_done_callback(self._played)
        self._session.scene_changed()
        return self._playing

    def start(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        """Work that ends with the session, and whose failure its clients are told of."""
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._finished)
        return task

    def toggle_pause(self) -> None:
        if not self._playing:
            raise TuiosError("No tape is playing.")
        self.unpaused.clear() if self.unpaused.is_set() else self.unpaused.set()

    def record(self, name: str) -> None:
        if self.recorder:
            raise TuiosError("This session is being recorded already.", "Stop that first.")
        self.recorder = Recorder(self._session, name)
        self._session.tell(Notice("Recording. To stop:", action="stop_recording"))
        self._session.scene_changed()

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
            self._session.scene_changed()

    def look_around(self) -> None:
        window = self._session.focused if self._session.clients else None
        if window and window.cwd != self._folder and not window.pane.running():
            if not self._folder and self._session.created < _DAEMON_STARTED:
                self.old_folders = {each.pane.cwd() for each in self._session.listed()}
            self._folder = window.cwd
            self.is_offering = TapeState.on_entering(self._session, window.pane.cwd())

    def close(self) -> None:
        self.is_closed = True
        for task in self._tasks:
            task.cancel()
        try:
            self.save_recording()
        except TuiosError as error:
            log.warning("lost a recording: %s", error)

    def _played(self, task: asyncio.Task[None]) -> None:
        self._playing = None
        self._session.scene_changed()

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            if not isinstance(error, TuiosError):
                log.error("a tape failed", exc_info=error)
            self._session.tell(Notice(str(error), "error"))
