"""A window that is alive: its pane, its title, and what has happened there unseen."""

import asyncio
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tuios_py.commands.events import EventType
from tuios_py.commands.verbs.sessions import OFFERED_COMMAND
from tuios_py.daemon.core.agent import Agent
from tuios_py.daemon.core.shell_commands import Commands
from tuios_py.daemon.core.transcript import screen_rows, text_of
from tuios_py.errors import TuiosError
from tuios_py.panes.children import Program
from tuios_py.panes.pane import Pane
from tuios_py.protocol.frames import Copy, Notify, Ring, WindowLabel
from tuios_py.vt import Terminal
from tuios_py.vt.events import Bell, ClipboardWrite, Event, Notification, Progress, PromptMark
from tuios_py.wm import Window
from tuios_py.wording import REPLACEMENT, ending, printable

if TYPE_CHECKING:
    from tuios_py.daemon.core.session import LiveSession

# Nothing announces a new foreground process, so we look a moment after any output.
_LOOK_SECONDS = 0.15
# A command may end, or change folder, in silence. With a round of saving this is under 2 s.
_WATCH_SECONDS = 0.75
# A pane gets at most one bell, and one notification, through to the host in this time.
_ALERT_SECONDS = 0.5
# A shell that fails this soon did so in its start-up files, whatever was typed ahead.
_START_UP_SECONDS = 5
_UNKNOWN_STATUS = -1
_OFFER = ("TUIOS_RESTORED", OFFERED_COMMAND)


class LiveWindow:
    def __init__(
        self, session: "LiveSession", id: str, program: Program, terminal: Terminal, shell: bool
    ) -> None:
        self.session = session
        self.id = id
        self.bell = False
        self.alerted_at = 0.0
        self.activity = False
        self.broadcast = False
        self.agent = Agent(self)
        self.commands = Commands()
        self.printed_at = 0.0
        self.outlives_program = False
        self.is_guest = False  # of a session that was empty, and does not end with it
        self.is_unused_restore = False  # it shows saved text, and nobody has typed in it yet
        self._was_restored = False
        self.ticket = ""  # of the `run` that waits for its program
        self.pane = Pane(self.id, program, terminal, session.sessions.children, self, shell)
        self.title = self.pane.foreground_name()
        self.cwd = printable(program.cwd, REPLACEMENT)
        self._loop = asyncio.get_running_loop()
        self._looking: asyncio.TimerHandle | None = None
        self._watching: asyncio.TimerHandle | None = None
        self._last_alert: dict[type, float] = {}
        self._rang = False
        self._is_running = False
        self._progress: int | None = None
        self._bytes_announced = 0
        self._was_alternate = terminal.alternate
        self.titled_by = ""
        self.given_title = ""

    @property
    def model(self) -> Window:
        return self.session.model.windows[self.id]

    @property
    def label(self) -> str:
        return self.model.name or self.title

    @property
    def exit_code(self) -> int | None:
        """As a shell gives it."""
        status = self.pane.exit_status
        return 128 - status if status and status < 0 else status

    @property
    def has_ended(self) -> bool:
        is_open = self.id in self.session.windows and self.session.is_listed(self)
        return self.pane.has_exited or not is_open

    def publish(self, type: EventType, **fields: Any) -> None:
        if self.session.is_listed(self):
            self.session.sessions.events.publish(type, self.session.name, self.id, **fields)

    def describe(self) -> WindowLabel:
        status = "" if self.exit_code is None else f" {self.exit_code}"
        return WindowLabel(
            self.id,
            self.label + f" [exited{status}]" * self.pane.has_exited,
            self.cwd,
            self.model.minimized,
            self.bell,
            self.activity,
            self.broadcast,
            self.model.accent,
            self.agent.state,
        )

    def resize(self, cols: int, rows: int) -> None:
        """Whoever is reading its history keeps their place."""
        if (cols, rows) == (self.pane.terminal.cols, self.pane.terminal.rows):
            return
        with ExitStack() as stack:
            for client in self.session.clients + self.session.viewers:
                if view := client.feed.views.get(self.id):
                    client.reader.end_hints()
                    stack.enter_context(view.keeping_place())
            self.pane.resize(cols, rows)

    def close(self) -> None:
        self.pane.close()
        self.agent.close()
        self.session.sessions.saver.window_closed(self)
        for timer in filter(None, (self._looking, self._watching)):
            timer.cancel()

    def pane_changed(self, pane: Pane) -> None:
        self.session.sessions.saver.pane_changed(self)
        for client in self.session.clients + self.session.viewers:
            client.feed.pane_changed(self.id)
        self._announce_output()
        if not self._looking:
            self._looking = self._loop.call_later(_LOOK_SECONDS, self._look)
        if not self.activity and not self.session.is_watched(self):
            self.activity = True
            self.session.scene_changed()

    def pane_event(self, pane: Pane, event: Event) -> None:
        if not self.session.is_listed(self):
            return
        self._rang |= isinstance(event, Bell)
        match event:
            case Progress(state):
                self._progress = state
            case PromptMark() if (status := self.commands.take_mark(event)) is not None:
                self.publish(EventType.COMMAND_END, exit_code=status)
            case Bell() if self._may_alert(event):
                self.session.tell(Ring())
                self.mark()
            case Notification(title, body) if self._may_alert(event):
                self.session.sessions.tell_everyone(Notify(title or self.label, body))
                self.mark()
            case ClipboardWrite(_, data) if self.session.config.clipboard.pane_writes:
                if driver := self.session.active_client:
                    self.session.sessions.paste_buffer.set(data, from_pane=True)
                    driver.offer(Copy(data, source=self.label))

    def pane_input(self, pane: Pane, data: bytes) -> None:
        # Enter alone ends no shell, and may be a second try at starting one.
        if self.is_unused_restore and data.strip():
            self.is_unused_restore, self._was_restored = False, True
            self.session.sessions.saver.session_changed(self.session)

    def pane_exited(self, pane: Pane) -> None:
        session = self.session
        session.sessions.saver.pane_exited(self)
        if self.id in session.windows and session.is_listed(self):
            session.sessions.departures.note(session.name, self.id, self.label, self.exit_code)
            status = _UNKNOWN_STATUS if self.exit_code is None else self.exit_code
            self.publish(EventType.WINDOW_EXIT, exit_code=status)
        if not self.outlives_program and self._ended_by_accident():
            self.outlives_program = True
            shell = Path(pane.program.argv[0]).name
            pane.announce([f"[{shell} {ending(pane.exit_status)}] Enter starts a shell again."])
        if self.outlives_program:
            session.scene_changed()
        else:
            session.close_window(self, self._failure_to_start())

    @property
    def awaits_new_shell(self) -> bool:
        return self.pane.has_exited and self.pane.is_shell

    def start_new_shell(self) -> None:
        session, pane = self.session, self.pane
        shell = session.environment.program(self.id, [session.shell], pane.cwd())
        offer = {name: value for name, value in pane.program.environment.items() if name in _OFFER}
        try:
            pane.respawn(replace(shell, environment={**shell.environment, **offer}))
        except OSError as error:
            problem = f"Cannot start the shell {session.shell!r}: {error.strerror}."
            raise TuiosError(problem, "Fix that, and press Enter again.") from None
        self.outlives_program, self.is_unused_restore = False, True
        session.scene_changed()

    def _ended_by_accident(self) -> bool:
        """Whether closing now would delete text that the user never chose to give up."""
        pane, status = self.pane, self.pane.exit_status
        if not (pane.is_shell and self.session.is_listed(self)):
            return False
        failed_early = status != 0 and self._loop.time() < pane.started_at + _START_UP_SECONDS
        was_killed = status is not None and status < 0
        return self.is_unused_restore or (self._was_restored and failed_early) or was_killed

    def _failure_to_start(self) -> str:
        """What a shell said if it gave up before anything was typed, since its pane now goes."""
        pane = self.pane
        if not pane.is_shell or pane.was_written_to or (pane.exit_status or 0) <= 0:
            return ""
        lines = text_of(pane.terminal, screen_rows(pane.terminal)).decode().strip().splitlines()
        said = f": {lines[-1][:200]}" if lines else "."
        return f"The shell {pane.program.argv[0]} exited with status {pane.exit_status}{said}"

    def mark(self) -> None:
        """Ask for the user's attention, until they come here."""
        if self.session.focused is not self or not self.session.clients:
            self.bell = True
            self.alerted_at = self._loop.time()
            self.session.scene_changed()

    def _announce_output(self) -> None:
        """Once for each read, however many bells and progress reports it held."""
        pane = self.pane
        if self._progress is not None:
            self.agent.take_progress(self._progress)
            self._progress = None
        if self._rang:
            self._rang = False
            self.publish(EventType.BELL)
        if pane.terminal.alternate != self._was_alternate:
            self._was_alternate = not self._was_alternate
            self.publish(EventType.MODE_CHANGED, mode="alt-screen", enabled=self._was_alternate)
        if count := pane.bytes_read - self._bytes_announced:
            self._bytes_announced = pane.bytes_read
            self.printed_at = self._loop.time()
            self.publish(EventType.OUTPUT, bytes=count)

    def _may_alert(self, event: Event) -> bool:
        now = self._loop.time()
        if now < self._last_alert.get(type(event), 0) + _ALERT_SECONDS:
            return False
        self._last_alert[type(event)] = now
        return True

    def _watch(self, seen: tuple[int, str]) -> None:
        """Look again if anything has changed; go on only while a command is at work."""
        if self.pane.glance() != seen:
            self._look()
        elif self.pane.is_at_work():
            self._watch_later(seen)

    def _watch_later(self, seen: tuple[int, str]) -> None:
        if self._watching:
            self._watching.cancel()
        self._watching = self._loop.call_later(_WATCH_SECONDS, self._watch, seen)

    def _look(self) -> None:
        if self._looking:
            self._looking.cancel()
        self._looking = None
        self._watch_later(self.pane.glance())
        name = self.pane.foreground_name()
        self.agent.take_foreground(name)
        was_running, self._is_running = self._is_running, bool(self.pane.running())
        if was_running and not self._is_running:
            self.agent.take_prompt()
        seen = (self._current_title(name), printable(self.pane.cwd(), REPLACEMENT))
        if seen != (self.title, self.cwd):
            self.title, self.cwd = seen
            self.session.changes.announce()
            self.session.sessions.saver.pane_changed(self)
            self.session.scene_changed()

    def _current_title(self, name: str) -> str:
        """The title that the foreground program gave, else that program's name."""
        if self.pane.terminal.title != self.given_title:
            self.given_title, self.titled_by = self.pane.terminal.title, name
        return self.given_title if self.given_title and self.titled_by == name else name
