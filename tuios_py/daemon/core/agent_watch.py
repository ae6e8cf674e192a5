"""Turns what a pane prints, and what is typed into it, into claims about its agent's state.

All of it is driven by output. A timer is set only while a new reading waits to be believed.
"""

import asyncio
import re
from typing import Protocol, cast

from msgspec import Struct
from msgspec.structs import replace

from tuios_py.agents import screens, status
from tuios_py.agents.conversation import Conversation
from tuios_py.agents.screens import Reading, Screen
from tuios_py.commands.verbs.agents import AgentState
from tuios_py.config.options import Config
from tuios_py.daemon.core.agent import Agent, Claim
from tuios_py.daemon.core.foreground import Foreground, may_look
from tuios_py.daemon.core.shell_commands import ShellCommands
from tuios_py.panes.pane import Pane
from tuios_py.timers import Timer
from tuios_py.vt.events import Bell, Event, Notification, ProgramStatus, Progress, PromptMark
from tuios_py.vt.packing import joined_text, packed_flags, packed_text
from tuios_py.vt.row import WRAPPED

_BY_PROGRESS: list[AgentState] = ["idle", "working", "errored", "working", "needs_input"]
# How long a reading must last: a question, and anything calmer than the state on show.
_ASKING_SECONDS = 0.3
_CALM_SECONDS = 0.7
# An agent that works keeps a spinner going, so output this old says that it has stopped.
_QUIET_SECONDS = 2.0
_ECHO_SECONDS = 0.5
_PROMPT_ROWS = 8
# The mouse, arrows and other keys that move about, and the release of any key.
_MOVES = re.compile(rb"\x1b(\[[<M]|O|\[[\d;:]*[A-Z]|\[[1-8](;[\d:]+)?~|\[[\d:]+;\d+:3)|\t")
_ENDS_LINE = re.compile(rb"[\r\n\x03\x04]|\x1b\[13[;u]")
_LIKE_A_PROMPT = re.compile(r"\w\w.{0,80}[:?\])]$")


class WatchNote(Struct):
    records: list[status.Record] = []
    has_worked: bool = False
    reading: Reading = Reading()
    conversation: Conversation | None = None
    is_offered: bool = False


class Watched(Protocol):
    agent: Agent
    pane: Pane
    commands: ShellCommands
    printed_at: float

    @property
    def config(self) -> Config: ...
    @property
    def program_title(self) -> str: ...
    def agent_changed(self) -> None: ...


class AgentWatch:
    def __init__(self, window: Watched) -> None:
        self.foreground = Foreground()
        self.reading = Reading()
        self.inputs = 0  # counted so that an answer cannot land on a later, identical question
        self.is_touched = False  # by keys or the mouse, since the question appeared
        self._window, self._agent = window, window.agent
        self._loop = asyncio.get_running_loop()
        self._records = status.Records()
        self._progress: int | None = None
        self._rang: str | None = None
        self._pending = (Reading(), 0.0)
        self._timer = Timer()
        self._ending = Timer()
        self._was_running = self._has_worked = False
        self._typed = b""  # the end of the line that the user is typing
        self._asking_modes = (False, False)  # the terminal's, before a prompt's answer began
        self._answered = ("", 0.0)  # a prompt that the cursor may never leave, and when
        self.typed_at = self._read_at = self._printing_since = self._printed_at = 0.0
        self._hooked_at = 0

    # What the pane tells it

    def take_event(self, event: Event) -> None:
        """Floods of these are cheap: they take effect at the next look."""
        match event:
            case ProgramStatus(report) if record := status.parse(report):
                self._records.take(record)
            case PromptMark("A"):
                self._records.end("working", "blocked", "idle")
            case Progress(state) if not self._records.by_id:
                self._progress = state
            # A beep at a wrong key asks for nothing.
            case Bell() if not self._typed or self._loop.time() > self.typed_at + _ECHO_SECONDS:
                self._rang = self._rang or ""
            case Notification(title, body):
                self._rang = f"{title}: {body}" if title and body else title or body

    def take_output(self) -> None:
        if self._progress is not None:
            self._agent.claim(_BY_PROGRESS[self._progress], "osc")
            self._progress = None

    def take_input(self, data: bytes) -> bool:
        """Says whether it was typing, rather than moving about."""
        self.is_touched |= bool(data)
        if not data or _MOVES.match(data):
            return False
        agent, ends_line = self._agent, _ENDS_LINE.search(data[-64:])
        self.inputs += 1
        self.typed_at = self._loop.time()
        self._typed = _ENDS_LINE.split(self._typed + data[-64:])[-1][-16:]
        self.foreground.take_input()
        if not agent.claims:
            return True
        if self.reading.line:
            self._take_answer(bool(ends_line))
        if agent.state == "done":
            self._ending.cancel()
        if agent.state == "needs_input" and agent.is_read:
            agent.is_read = False  # the next question may have the very words of the dismissed one
            self._window.agent_changed()
        if agent.state in ("done", "errored") and self.reading.state == "working":
            self._believe(Reading("idle"))  # a better source knew sooner than the screen
        self._records.end("done", "error")
        self._show_records()
        agent.end(("done", "errored"), "hook")
        if self._has_worked and self.reading.state == "idle":
            self._has_worked = False
            self._believe(self.reading)
        # While the question is in sight, its going will tell. A line counts once it is entered.
        if self.reading.state != "needs_input" and (ends_line or not self._window.pane.reads_lines):
            agent.answered()
        return True

    def _take_answer(self, ends_line: bool) -> None:
        """`read -s` and `read -n1` print no newline, or nothing at all, when they are answered."""
        if ends_line and self._asking_modes[0]:
            self._answered = (self.screen(whole=False).prompt, self.typed_at)
        self._read_later(self.typed_at + _ASKING_SECONDS)

    def take_hook(self, harness: str, claim: Claim | None, id: str, at: int) -> bool:
        """Returns False for one that is late, or from an agent that the pane's own has started."""
        window = self._window
        self._identify(window.pane.running())
        is_another = self.foreground.found is not None and harness != self._agent.detected
        if is_another or 0 < at < self._hooked_at:
            return False
        self._hooked_at = at
        self.foreground.take_id(id)
        self._ending.cancel()
        if claim and claim.state != "idle":
            self.foreground.take_turn()
        if claim and claim.state == "done" and self.reading.state == "working":
            # aider's hook says the same when it is about to ask.
            self._ending.start(_CALM_SECONDS, self._end_turn, claim)
        elif claim:
            self._agent.update({"hook": claim})
        else:
            self._agent.end(("working", "needs_input", "idle"), "hook")
        window.agent_changed()
        self._read_later(self._loop.time() + _QUIET_SECONDS)
        return True

    def look(self) -> None:
        """Shortly after output, or a change of the foreground job."""
        agent, running = self._agent, self._window.pane.running()
        self._identify(running)
        pane = self._window.pane
        # A shell that has replaced itself with another is at a prompt too.
        has_job = bool(running) and not (pane.is_shell and pane.foreground_group == pane.pid)
        if self._was_running and not has_job:
            self._take_end_of_command()
        self._was_running = has_job
        self._show_records()
        manifest = self.foreground.found and self.foreground.found.manifest
        if agent.detected and not (manifest and manifest.knows_working):
            agent.update({"detect": Claim("working")})
        self._read()
        if self._rang is not None and (agent.detected or (running and "hook" in agent.claims)):
            agent.update({"bell": Claim("needs_input", self._rang, "question")})
        self._rang = None

    def note(self) -> WatchNote:
        records, foreground = list(self._records.by_id.values()), self.foreground
        return WatchNote(
            records, self._has_worked, self.reading, foreground.conversation, foreground.is_offered
        )

    def resume(self, note: WatchNote) -> None:
        self._records = status.Records(note.records)
        self._has_worked, self.reading = note.has_worked, note.reading
        self._was_running = bool(self._agent.detected)
        self.foreground.resume(note.conversation, note.is_offered)
        if self._agent.detected:
            self._timer.start(0, self._identify, self._window.pane.running())

    def close(self) -> None:
        self._ending.cancel()
        self._timer.cancel()

    def _end_turn(self, claim: Claim) -> None:
        self._agent.update({"hook": None if self.read_now().state == "needs_input" else claim})

    # Reading the screen

    def screen(self, whole: bool = True) -> Screen:
        """Without `whole`, only the prompt, which is all that matters where there is no agent."""
        pane = self._window.pane
        frame, prompt = pane.terminal.frame(), ""
        rows, first = frame.rows, frame.cursor_y
        while (
            first > max(0, frame.cursor_y - _PROMPT_ROWS)
            and packed_flags(rows[first - 1]) & WRAPPED
        ):
            first -= 1
        last = packed_text(rows[frame.cursor_y]).rstrip()
        if frame.cursor_visible and not pane.terminal.alternate and frame.cursor_x + 1 >= len(last):
            prompt = joined_text(rows[first : frame.cursor_y + 1]).decode(errors="replace").rstrip()
        lines = joined_text(rows).decode(errors="replace").splitlines() if whole else []
        reads_lines = pane.reads_lines
        echoes = reads_lines and not pane.reads_a_secret()
        return Screen(lines, self._window.program_title, prompt, echoes, reads_lines)

    def read_now(self) -> Reading:
        window, found = self._window, self.foreground.found
        is_busy = window.commands.is_running or window.pane.running()
        if window.pane.has_exited or not (is_busy and may_look(window.config.daemon)):
            return Reading()
        whole = self.screen(whole=found is not None)
        screen, line = self._unanswered(whole), self.reading.line
        modes = window.pane.reads_lines, window.pane.echoes
        if self.typed_at <= self._read_at:
            self._asking_modes = modes
        if line and screen.prompt.strip().startswith(line):
            rest = screen.prompt.strip().removeprefix(line)
            if modes == self._asking_modes and not self._has_moved_on(screen, rest):
                return self.reading  # the answer is being typed
            self._answered = (whole.prompt.removesuffix(rest), self.typed_at)
            screen = self._unanswered(whole)
        self._asking_modes = modes
        reading = screens.read(screen, found.manifest if found else None)
        typed = self._typed.decode(errors="ignore").strip()[-4:]
        is_echo = len(typed) == 4 and reading.line.endswith(typed)
        return Reading() if is_echo else reading

    def _unanswered(self, screen: Screen) -> Screen:
        """Without the part of the cursor's line that has had its answer."""
        answered, at = self._answered
        is_asked_again = screen.prompt == answered and self._window.printed_at > at
        if is_asked_again or not screen.prompt.startswith(answered):
            self._answered = ("", 0.0)
        return replace(screen, prompt=screen.prompt.removeprefix(self._answered[0]))

    def _has_moved_on(self, screen: Screen, rest: str) -> bool:
        """Whether the program is past its prompt, which `rest` follows on the cursor's line."""
        if self.reading.kind == "auth" and screen.echoes:
            return True
        return bool(_LIKE_A_PROMPT.search(rest)) and not self._typed.endswith(rest[-1].encode())

    def _read(self) -> None:
        now, agent = self._loop.time(), self._agent
        reading = self.read_now()
        if not reading.state:
            reading = self._guess(now)
        if reading != self._pending[0]:
            self._pending = (reading, now)
        if reading != self.reading:
            due = self._pending[1] + self._patience(reading)
            if now < due:
                self._read_later(due)
                return
            self._believe(reading)
        elif reading.state == "working" and agent.source == "stall":
            self._believe(reading)
        # No hook tells of an Esc, so work that the screen has long stopped showing is over.
        if (reading.state, reading.source, agent.source) == ("idle", "screen", "hook"):
            due = max(self._window.printed_at, self.typed_at) + _QUIET_SECONDS
            if now >= due:
                agent.end(("working",), "hook")
            elif agent.state == "working":
                self._read_later(due)

    def _guess(self, now: float) -> Reading:
        """Where no rule matches an agent's screen, go by whether it keeps printing."""
        manifest = self.foreground.found and self.foreground.found.manifest
        if not (manifest and manifest.knows_working):
            return Reading()
        printed_at = self._window.printed_at
        if printed_at > self._printed_at + 1 or now < self.typed_at + _ECHO_SECONDS:
            self._printing_since = printed_at
        self._printed_at = printed_at
        was_working = self.reading.state in ("working", "needs_input")
        if was_working and manifest.knows_idle:
            return Reading("working", "detect")
        goes_on = was_working or printed_at > self._printing_since + _QUIET_SECONDS
        if goes_on and now < printed_at + _QUIET_SECONDS:
            self._read_later(printed_at + _QUIET_SECONDS)
            return Reading("working", "detect")
        return Reading("idle", "detect")

    def _patience(self, reading: Reading) -> float:
        was = self.reading.state
        if reading.state == "needs_input":
            return _ASKING_SECONDS
        if was == "needs_input":
            is_answered = self.typed_at > self._read_at
            is_clear = (reading.state, reading.source) in (("working", "screen"), ("", "screen"))
            return 0 if is_answered and is_clear else _CALM_SECONDS
        return _CALM_SECONDS if was == "working" and reading.state != "working" else 0

    def _believe(self, reading: Reading) -> None:
        agent, before, now = self._agent, self.reading, self._loop.time()
        if (before.state, before.source) == ("working", "screen"):
            # An agent's spinner at start-up is no turn.
            self._has_worked |= self.typed_at > 0 or now > self._read_at + 2 * _QUIET_SECONDS
        self._has_worked &= reading.state != ""
        self.reading, self._read_at, self.is_touched = reading, now, False
        state = cast(AgentState, reading.state)
        if state == "idle" and self._has_worked:
            state = "done"
            self.foreground.take_turn()
        changes: dict[str, Claim | None] = {before.source: None} if before.state else {}
        if reading.state:
            changes[reading.source] = Claim(state, reading.question, reading.kind)
        if (reading.state, reading.source) == ("working", "screen"):
            changes["bell"] = None
        agent.update(changes)
        if before.state == "needs_input" and reading.state != "needs_input":
            agent.answered()

    def _read_later(self, due: float) -> None:
        self._timer.start(due + 0.01 - self._loop.time(), self._read)

    # The programs that come and go

    def _identify(self, running: str) -> None:
        window, agent = self._window, self._agent
        name = self.foreground.identify(window.pane, running, window.config.daemon)
        if name == agent.detected:
            return
        if agent.detected:
            self.reading, self._has_worked = Reading(), False
            agent.end(("working", "needs_input", "idle"), "report", "hook", "osc")
            agent.update(dict.fromkeys(["screen", "prompt", "bell", "detect", "stall"]))
        agent.detected, self.typed_at = name, 0.0

    def _take_end_of_command(self) -> None:
        window, agent = self._window, self._agent
        if window.pane.has_exited or window.pane.running() or not window.commands.has_marks:
            self._records.end("working", "blocked", "idle")
        agent.end(("working", "needs_input", "idle"), "hook", "bell")
        agent.end(("idle",), "osc")  # a finished progress bar says nothing of the next command

    def _show_records(self) -> None:
        claim = None
        if record := self._records.most_urgent():
            state = cast(AgentState, status.STATES[record.state])
            text = ": ".join(filter(None, [record.title, record.message]))
            app = self._agent.detected or self._records.app_of(record)
            claim = Claim(state, text, record.kind, record.progress, app)
        if claim or "program" in self._agent.claims:
            self._agent.update({"program": claim})
