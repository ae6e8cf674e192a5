"""The state of the agent in a window, and which of several sources gets to say what it is."""

import asyncio
import os
import time
from contextlib import suppress
from typing import Any, Protocol

from msgspec import Struct

from tuios_py.commands.events import EventType
from tuios_py.commands.verbs.agents import AgentState
from tuios_py.config.options import Config
from tuios_py.wording import REPLACEMENT, printable

# From the least trusted source to the most.
_TRUST = ["", "stall", "detect", "screen", "osc", "report"]
_BY_PROGRESS: list[AgentState] = ["idle", "working", "errored", "working", "needs_input"]
_PROGRAMS = {"aider", "amp", "claude", "codex", "crush", "gemini", "goose", "opencode", "qwen"}


class AgentNote(Struct):
    state: AgentState
    message: str
    source: str
    harness: str
    since: int
    detected: str
    alert_from: AgentState | None = None
    """The state before this one, while the alert about the change is still due."""


class AgentWindow(Protocol):
    printed_at: float

    @property
    def config(self) -> Config: ...
    def publish(self, type: EventType, **fields: Any) -> None: ...
    def agent_changed(self) -> None: ...
    def agent_settled(self, previous: AgentState) -> None: ...


class Agent:
    def __init__(self, window: AgentWindow) -> None:
        self.state: AgentState = "none"
        self.message = self.source = self.harness = ""
        self.since = 0
        self._window = window
        self._loop = asyncio.get_running_loop()
        self._detected = ""
        self._claimed_at = 0.0
        self._stall: asyncio.TimerHandle | None = None
        self._alert: asyncio.TimerHandle | None = None
        self._alert_from: AgentState | None = None

    def claim(self, state: AgentState, source: str, message: str = "", harness: str = "") -> bool:
        """Returns False if a more trusted source has set the state."""
        if _TRUST.index(source) < _TRUST.index(self.source):
            return False
        self._set(
            state,
            source,
            printable(" ".join(message.split()), REPLACEMENT),
            harness or self.harness,
        )
        return True

    def take_progress(self, state: int) -> None:
        self.claim(_BY_PROGRESS[state], "osc")

    def take_foreground(self, program: str) -> None:
        """A known agent works when it prints, and its state goes when it does."""
        options = self._window.config.daemon
        looking = _MAY_LOOK and options.agent_autodetect and options.agent_detect_seconds >= 0
        if looking and program in (*_PROGRAMS, *_MORE_PROGRAMS, *options.agent_binaries):
            self._detected = program
            self.claim("working", "detect", harness=program)
        elif self._detected:
            self._detected = ""
            if self.state not in ("done", "errored"):
                self._set("none", "", "", "")

    def take_prompt(self) -> None:
        """A command has ended. A progress bar that it finished says nothing of the next one."""
        if (self.state, self.source) == ("idle", "osc"):
            self._set("none", "", "", "")

    def note(self) -> AgentNote:
        said = self.state, self.message, self.source, self.harness
        return AgentNote(*said, self.since, self._detected, self._alert_from)

    def resume(self, note: AgentNote) -> None:
        """Go on from another daemon's note, without a second alert."""
        self.state, self.message, self.source = note.state, note.message, note.source
        self.harness, self.since, self._detected = note.harness, note.since, note.detected
        self._claimed_at = self._loop.time()
        self._watch_for_stall()
        if note.alert_from:
            self._alert_once_settled(note.alert_from)

    def close(self) -> None:
        for timer in (self._stall, self._alert):
            if timer:
                timer.cancel()

    def _set(self, state: AgentState, source: str, message: str, harness: str) -> None:
        window, previous, old_message = self._window, self.state, self.message
        if state == "none":
            source = message = harness = ""
        self.state, self.source, self.message, self.harness = state, source, message, harness
        self._claimed_at = self._loop.time()
        if state == "working" and not self._stall:
            self._watch_for_stall()
        if (state, message) == (previous, old_message):
            return
        window.publish(EventType.AGENT_STATE, state=state)
        if state != previous:
            self.since = time.time_ns() if state != "none" else 0
            self._alert_once_settled(previous)
        window.agent_changed()

    def _alert_once_settled(self, previous: AgentState) -> None:
        if self._alert:
            self._alert.cancel()
        settling = self._window.config.notifications.agent.settle_seconds
        self._alert = self._loop.call_later(settling, self._raise_alert, previous)
        self._alert_from = previous

    def _raise_alert(self, previous: AgentState) -> None:
        self._alert_from = None
        self._window.agent_settled(previous)

    def _watch_for_stall(self) -> None:
        self._stall = None
        if self.state != "working" or _STALL_SECONDS <= 0:
            return
        due = max(self._claimed_at, self._window.printed_at) + _STALL_SECONDS
        if self._loop.time() < due:
            self._stall = self._loop.call_at(due, self._watch_for_stall)
        else:
            self._set("idle", "stall", "", self.harness)


def _variable(name: str) -> str:
    return os.environ.get(f"TUIOS_AGENT_{name}", "").strip()


def _seconds(name: str, default: float) -> float:
    with suppress(ValueError):
        return float(_variable(name))
    return default


_STALL_SECONDS = _seconds("STALL_SECONDS", 30)
_MORE_PROGRAMS = {name.strip() for name in _variable("BINARIES").split(",") if name.strip()}
_MAY_LOOK = (
    _variable("AUTODETECT").lower() not in ("0", "false", "no", "off")
    and _seconds("DETECT_SECONDS", 0) >= 0
)
