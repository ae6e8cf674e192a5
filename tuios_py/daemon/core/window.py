"""A window that is alive: its pane, its title, and what has happened there unseen."""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

from msgspec.structs import replace

from tuios_py.commands.events import EventType
from tuios_py.commands.verbs.agents import AgentState
from tuios_py.commands.verbs.sessions import OFFERED_COMMAND, Origin
from tuios_py.commands.verbs.windows import Keep
from tuios_py.config.options import Config
from tuios_py.daemon.core.agent import Agent
from tuios_py.daemon.core.agent_watch import AgentWatch
from tuios_py.daemon.core.environment import ACTIVE_PANE
from tuios_py.daemon.core.holding import Hold, command_name, is_held
from tuios_py.daemon.core.looks import Looks
from tuios_py.daemon.core.notifications import Notifications
from tuios_py.daemon.core.pipe import Pipe
from tuios_py.daemon.core.shell_commands import ShellCommands
from tuios_py.daemon.core.transcript import screen_rows, text_of
from tuios_py.daemon.core.unread import Unread
from tuios_py.errors import TuiosError
from tuios_py.git import branch_of
from tuios_py.installation import changed_after
from tuios_py.panes.children import Children, Program
from tuios_py.panes.pane import Pane
from tuios_py.protocol.frames import DaemonMessage, Notice, WindowLabel
from tuios_py.timers import Timer
from tuios_py.vt import Terminal
from tuios_py.vt.events import (
    Bell,
    ClipboardWrite,
    Event,
    Notification,
    NotificationPart,
    PromptMark,
)
from tuios_py.wm import Session, Window
from tuios_py.wording import REPLACEMENT, ending, printable

# A command may end, or change folder, in silence. With a round of saving this is under 2 s.
_WATCH_SECONDS = 0.75
# For this long after input, a window does not wait behind other busy ones for its look.
_IN_USE_SECONDS = 2
# A pane gets at most one bell, and one notification, through to the host in this time.
_ALERT_SECONDS = 0.5
# A shell that fails this soon did so in its start-up files, whatever was typed ahead.
_START_UP_SECONDS = 5
_UNKNOWN_STATUS = -1
_OFFER = ("TUIOS_RESTORED", OFFERED_COMMAND)


class WindowSession(Protocol):
    """All that a window knows of its session, and tells it."""

    model: Session

    @property
    def config(self) -> Config: ...
    @property
    def children(self) -> Children: ...
    @property
    def looks(self) -> Looks: ...
    def publish(self, type: EventType, window: str = "", **fields: Any) -> None: ...
    def tell(self, message: DaemonMessage) -> None: ...
    def scene_changed(self) -> None: ...
    def window_printed(self, window: "LiveWindow") -> None: ...
    def window_retitled(self, window: "LiveWindow") -> None: ...
    def window_asked(self, window: "LiveWindow", event: Event) -> None: ...
    def window_exited(self, window: "LiveWindow") -> None: ...
    def agent_settled(self, window: "LiveWindow", previous: AgentState) -> None: ...


class LiveWindow:
    def __init__(
        self, session: WindowSession, id: str, program: Program, terminal: Terminal, shell: bool
    ) -> None:
        self.session = session
        self.id = id
        self.bell = False
        self.alerted_at = 0.0
        self.activity = False
        self.broadcast = False
        self.is_broadcast_local = False  # it shares typing only within its workspace
        self.agent = Agent(self)
        self.watch: AgentWatch = AgentWatch(self)
        self.unread = Unread(terminal)
        self.commands = ShellCommands()
        self.printed_at = 0.0
        self.outlives_program = False
        # `run` opened it in an empty session, which must outlive it.
        self.keeps_session_open = False
        self.is_unused_restore = False  # it shows saved text, and nobody has typed in it yet
        self._was_restored = False
        self.is_closed = False
        self.ticket = ""  # of the `run` or `popup` that waits for its program
        self.hold: Hold = ""
        self.keep: Keep = None  # it beats `hold`
        self.was_typed_in = False
        self.files: list[str] = []  # temporary ones, which go when it closes
        self.former_sessions: list[str] = []
        self.pipe: Pipe | None = None
        self.pane = Pane(self.id, program, terminal, session.children, self, shell)
        self.title = self.pane.foreground_name()
        self.cwd = printable(program.cwd, REPLACEMENT)
        self.running = "" if shell else self.title  # as `Pane.running` was at the last look
        self._branch = ""
        self._loop = asyncio.get_running_loop()
        self._looks = session.looks
        self._watching = Timer()
        self._last_alert: dict[type, float] = {}
        self._notifications = Notifications()
        self._rang = False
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
    def program_title(self) -> str:
        """The one that the foreground program gave, and not one that another left behind."""
        return self.given_title if self.title == self.given_title else ""

    @property
    def exit_code(self) -> int | None:
        """As a shell gives it."""
        status = self.pane.exit_status
        return 128 - status if status and status < 0 else status

    @property
    def config(self) -> Config:
        return self.session.config

    @property
    def is_listed(self) -> bool:
        """Not so once it is closed, even while it waits for an undo."""
        return not self.is_closed and self.id in self.session.model.windows

    @property
    def has_ended(self) -> bool:
        return self.pane.has_exited or not self.is_listed

    def publish(self, type: EventType, **fields: Any) -> None:
        if self.is_listed:
            self.session.publish(type, self.id, **fields)

    def describe(self) -> WindowLabel:
        title = self.label
        if self.pane.has_exited:
            title += " [exited]" if self.exit_code is None else f" [exited {self.exit_code}]"
        return WindowLabel(
            self.id,
            title,
            self.cwd,
            self.model.minimized,
            self.bell,
            self.activity,
            self.broadcast,
            self.model.accent,
            self.agent.state,
            is_plain_shell=not self.running and title == self.pane.first_name != self.model.name,
            is_piped=bool(self.piped_to),
        )

    def hosts(self, origin: Origin) -> bool:
        """Whether a command runs inside it, going by that command's terminal."""
        return self.pane.tty == origin.tty or self.pane.unit_id == origin.unit_id

    def as_variables(self) -> dict[str, str]:
        """For a command of the user's that is about this window."""
        return dict(zip(ACTIVE_PANE, (self.id, self.pane.cwd()), strict=True))

    @property
    def piped_to(self) -> str:
        return self.pipe.target.label if self.pipe and self.pipe.is_open else ""

    @property
    def log_file(self) -> str:
        return self.pipe.target.file if self.pipe and self.pipe.is_open else ""

    def stop_piping(self) -> None:
        if self.pipe:
            self.pipe.close()
        self.pipe = self.pane.on_output = None

    def close(self) -> None:
        self.is_closed = True
        self.pane.close()
        self.agent.close()
        self.watch.close()
        self.stop_piping()
        for file in self.files:
            with suppress(OSError):
                Path(file).unlink()
        self._looks.cancel(self._look)
        self._watching.cancel()

    def agent_changed(self) -> None:
        self.session.scene_changed()

    def agent_settled(self, previous: AgentState) -> None:
        self.session.agent_settled(self, previous)

    def pane_changed(self, pane: Pane) -> None:
        self.session.window_printed(self)
        self._announce_output()
        self._looks.schedule(self._look, self.printed_at < self.watch.typed_at + _IN_USE_SECONDS)

    def pane_event(self, pane: Pane, event: Event) -> None:
        if not self.is_listed:
            return
        self._rang |= isinstance(event, Bell)
        self.watch.take_event(event)
        match event:
            case PromptMark() if (status := self.commands.take_mark(event)) is not None:
                self.publish(EventType.COMMAND_END, exit_code=status)
            case Bell() | Notification() if self._may_alert(type(event)):
                self.session.window_asked(self, event)
            case NotificationPart() if whole := self._notifications.take(event):
                self.pane_event(pane, whole)
            case ClipboardWrite():
                self.session.window_asked(self, event)

    def pane_input(self, pane: Pane, data: bytes) -> None:
        if self.watch.take_input(data) and self.unread.clear():
            self.session.scene_changed()
        if self.hold and data and not self.was_typed_in:
            self.was_typed_in = True
            self.session.scene_changed()
        # Enter alone ends no shell, and may be a second try at starting one.
        if self.is_unused_restore and data.strip():
            self.is_unused_restore, self._was_restored = False, True
            self.session.scene_changed()

    def image_refused(self) -> None:
        if self._may_alert(Notice):
            advice = "To see images, run: tuios restart-server"
            self.session.tell(Notice(f"{changed_after('the daemon')}. {advice}", "warning"))

    def pane_exited(self, pane: Pane) -> None:
        status = _UNKNOWN_STATUS if self.exit_code is None else self.exit_code
        self.publish(EventType.WINDOW_EXIT, exit_code=status)
        self.watch.look()
        is_to_close = self.is_listed and not self.outlives_program
        if is_to_close and self._ended_by_accident():
            self.outlives_program = True
            shell = Path(pane.program.argv[0]).name
            pane.announce([f"[{shell} {ending(pane.exit_status)}] Enter starts a shell again."])
        elif is_to_close and (
            self.is_kept if self.keep else is_held(self.hold, self.exit_code, self.was_typed_in)
        ):
            self.outlives_program, self.title = True, command_name(pane.program.argv)
            pane.announce([f"[{ending(pane.exit_status)}] Enter runs it again, q closes."])
        self.session.window_exited(self)

    @property
    def is_kept(self) -> bool:
        """Whether its program has ended, and `keep` says that it stays."""
        has_failed = self.keep == "failed" and self.exit_code != 0
        return self.pane.has_exited and (self.keep == "always" or has_failed)

    @property
    def awaits_respawn(self) -> bool:
        """Whether Enter starts its program again."""
        return self.pane.has_exited and (self.pane.is_shell or bool(self.hold or self.keep))

    def command(self) -> list[str]:
        """What to offer after a reboot: what runs in it, or what Enter would run again."""
        has_ended = self.awaits_respawn and not self.pane.is_shell
        return [*self.pane.program.argv] if has_ended else self.pane.command()

    def respawn(self, program: Program, is_shell: bool) -> None:
        pane = self.pane
        offer = {name: value for name, value in pane.program.environment.items() if name in _OFFER}
        if not pane.has_exited:
            # Should the new program not start, or the daemon die first, the window stays.
            pane.has_exited = self.outlives_program = True
            self.hold = self.hold or ("" if pane.is_shell else "start")
            pane.announce(["[respawned]"])
            self.session.scene_changed()
        try:
            pane.respawn(replace(program, environment={**program.environment, **offer}))
        except (OSError, ValueError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            what = f"the shell {program.argv[0]!r}" if is_shell else repr(program.argv[0])
            problem = f"Cannot start {what}: {reason}."
            raise TuiosError(problem, "Fix that, and press Enter again.") from None
        pane.is_shell = self.is_unused_restore = is_shell
        self.hold = "" if is_shell else self.hold
        self.outlives_program = self.was_typed_in = False
        self._look()
        self.session.scene_changed()

    def _ended_by_accident(self) -> bool:
        """Whether closing now would delete text that the user never chose to give up."""
        pane, status = self.pane, self.pane.exit_status
        if not (pane.is_shell and self.is_listed):
            return False
        failed_early = status != 0 and self._loop.time() < pane.started_at + _START_UP_SECONDS
        was_killed = status is not None and status < 0
        return self.is_unused_restore or (self._was_restored and failed_early) or was_killed

    def failure_to_start(self) -> str:
        """What a shell said if it gave up before anything was typed, since its pane now goes."""
        pane = self.pane
        if not pane.is_shell or pane.was_written_to or (pane.exit_status or 0) <= 0:
            return ""
        lines = text_of(pane.terminal, screen_rows(pane.terminal)).decode().strip().splitlines()
        said = f": {lines[-1][:200]}" if lines else "."
        return f"The shell {pane.program.argv[0]} exited with status {pane.exit_status}{said}"

    def _announce_output(self) -> None:
        """Once for each read, however many bells and progress reports it held."""
        pane = self.pane
        self.watch.take_output()
        if self._rang:
            self._rang = False
            self.publish(EventType.BELL)
        if pane.terminal.alternate != self._was_alternate:
            self._was_alternate = not self._was_alternate
            self.publish(EventType.MODE_CHANGED, mode="alt-screen", enabled=self._was_alternate)
            if not self._was_alternate:
                pane.suspension.expect(by_key=False)
        if count := pane.bytes_read - self._bytes_announced:
            self._bytes_announced = pane.bytes_read
            self.printed_at = self._loop.time()
            self.publish(EventType.OUTPUT, bytes=count)

    def _may_alert(self, kind: type) -> bool:
        now = self._loop.time()
        if now < self._last_alert.get(kind, 0) + _ALERT_SECONDS:
            return False
        self._last_alert[kind] = now
        return True

    def _watch(self, seen: tuple[int, str]) -> None:
        """Look again if anything has changed; go on only while a command is at work."""
        if self._looks.is_due(self._look):
            return
        if self.pane.foreground_job() != seen:
            self._look()
        elif self.pane.is_at_work():
            self._watch_later(seen)

    def _watch_later(self, seen: tuple[int, str]) -> None:
        self._watching.start(_WATCH_SECONDS, self._watch, seen)

    def _look(self) -> None:
        self._looks.cancel(self._look)
        self._watch_later(self.pane.foreground_job())
        name = self.pane.foreground_name()
        running, folder = self.pane.running(), self.pane.cwd()
        title = self.title if self.pane.has_exited and self.hold else self._current_title(name)
        seen = (title, printable(folder, REPLACEMENT), running, branch_of(folder))
        if seen != (self.title, self.cwd, self.running, self._branch):
            self.title, self.cwd, self.running, self._branch = seen
            self.session.window_retitled(self)
        self.watch.look()

    def _current_title(self, name: str) -> str:
        """The title that the foreground program gave, else that program's name."""
        if self.pane.terminal.title != self.given_title:
            self.given_title, self.titled_by = self.pane.terminal.title, name
        return self.given_title if self.given_title and self.titled_by == name else name
