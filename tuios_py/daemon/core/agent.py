"""The state of the agent in a window, and which of several sources gets to say what it is."""

import asyncio
import os
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Protocol

from msgspec import Struct
from msgspec.structs import replace

from tuios_py.commands.events import EventType
from tuios_py.commands.verbs.agents import AgentState
from tuios_py.config.options import Config
from tuios_py.timers import Timer
from tuios_py.wording import REPLACEMENT, printable, shorten

# From the least trusted source to the most.
_TRUST = ["", "stall", "detect", "bell", "prompt", "screen", "osc", "hook", "program", "report"]
_LONGEST_MESSAGE = 4096


class Claim(Struct, frozen=True):
    """What one source says."""

    state: AgentState
    message: str = ""
    kind: str = ""
    progress: int | None = None
    harness: str = ""
    was_working: bool = False
    """Then it works again once its question is answered."""


class AgentNote(Struct):
    state: AgentState
    message: str
    source: str
    harness: str
    since: int
    detected: str
    alert_from: AgentState | None = None
    """The state before this one, while the alert about the change is still due."""
    claims: dict[str, Claim] = {}
    is_read: bool = False


class AgentWindow(Protocol):
    printed_at: float

    @property
    def config(self) -> Config: ...
    def publish(self, type: EventType, **fields: Any) -> None: ...
    def agent_changed(self) -> None: ...
    def agent_settled(self, previous: AgentState) -> None: ...


class Agent:
    def __init__(self, window: AgentWindow) -> None:
        self.claims: dict[str, Claim] = {}
        self.shown = Claim("none")
        self.source = ""
        self.since = 0
        self.detected = ""  # the agent that is in the foreground
        self.is_read = False  # its end has been seen, or its question dismissed
        self._window = window
        self._loop = asyncio.get_running_loop()
        self._claimed_at = 0.0
        self._stall = Timer()
        self._alert = Timer()
        self._alert_from: AgentState | None = None

    @property
    def state(self) -> AgentState:
        return self.shown.state

    @property
    def message(self) -> str:
        return self.shown.message

    @property
    def harness(self) -> str:
        return self.shown.harness

    @property
    def is_unread(self) -> bool:
        """Whether it belongs in the inbox."""
        return self.state in ("needs_input", "done", "errored") and not self.is_read

    @property
    def is_waiting(self) -> bool:
        return self.state == "needs_input" and not self.is_read

    def claim(self, state: AgentState, source: str, message: str = "", harness: str = "") -> bool:
        """Returns False if a more trusted source has set the state."""
        rank = _TRUST.index(source)
        if rank < _TRUST.index(self.source):
            return False
        if state == "none":
            self.update(dict.fromkeys(_TRUST[: rank + 1]))
        else:
            self.update({source: Claim(state, message, harness=harness or self.harness)})
        return True

    def update(self, changes: Mapping[str, Claim | None]) -> None:
        """What these sources say now. It shows unless a more trusted one stands in the way."""
        for source, claim in changes.items():
            before = self.claims.pop(source, None)
            if claim:
                self.claims.pop("stall", None)
                self._claimed_at = self._loop.time()
                self.claims[source] = replace(
                    claim,
                    message=printable(_one_line(claim.message), REPLACEMENT),
                    was_working=claim.state == "needs_input"
                    and before is not None
                    and (before.state == "working" or before.was_working),
                )
        self._resolve()

    def end(self, states: tuple[AgentState, ...], *sources: str) -> None:
        """Take back those claims of these sources that are in one of the states."""
        if ended := [s for s in sources if s in self.claims and self.claims[s].state in states]:
            self.update(dict.fromkeys(ended))

    def answered(self) -> None:
        """These sources tell when a question comes, but not when it goes."""
        self.update(
            {
                source: Claim("working", harness=claim.harness) if claim.was_working else None
                for source in ("report", "hook", "osc", "bell")
                if (claim := self.claims.get(source)) and claim.state == "needs_input"
            }
        )

    def mark_read(self) -> None:
        if self.is_unread:
            self.is_read = True
            self._window.agent_changed()

    def note(self) -> AgentNote:
        said = self.state, self.message, self.source, self.harness
        return AgentNote(
            *said, self.since, self.detected, self._alert_from, self.claims, self.is_read
        )

    def resume(self, note: AgentNote) -> None:
        """Go on from another daemon's note, without a second alert."""
        said = Claim(note.state, note.message, harness=note.harness)
        self.claims = note.claims or ({note.source: said} if note.source else {})
        self.shown = replace(self.claims.get(note.source, said), harness=note.harness)
        self.source, self.since, self.detected = note.source, note.since, note.detected
        self.is_read = note.is_read
        self._claimed_at = self._loop.time()
        self._watch_for_stall()
        if note.alert_from:
            self._alert_once_settled(note.alert_from)

    def close(self) -> None:
        self._stall.cancel()
        self._alert.cancel()

    def _resolve(self) -> None:
        window, before = self._window, self.shown
        self.source = _prevailing(self.claims)
        shown = self.claims.get(self.source, Claim("none"))
        if self.source and not shown.harness:
            shown = replace(shown, harness=self.detected)
        seen = self.claims.get("screen")
        if seen and seen.state == shown.state == "needs_input" and not shown.message:
            shown = replace(shown, message=seen.message)
        self.shown = shown
        if shown.state == "working" and not self._stall.is_set:
            self._watch_for_stall()
        if shown == before:
            return
        if (shown.state, shown.message) != (before.state, before.message):
            window.publish(EventType.AGENT_STATE, state=shown.state)
            self.is_read &= shown.state == before.state != "needs_input"
        if shown.state != before.state:
            self.since = time.time_ns() if shown.state != "none" else 0
            self._alert_once_settled(before.state)
        window.agent_changed()

    def _alert_once_settled(self, previous: AgentState) -> None:
        self._alert.cancel()
        settling = self._window.config.notifications.agent.settle_seconds
        self._alert.start(settling, self._raise_alert, previous)
        self._alert_from = previous

    def _raise_alert(self, previous: AgentState) -> None:
        self._alert_from = None
        self._window.agent_settled(previous)

    def _watch_for_stall(self) -> None:
        # A program that reports for itself may well work in silence.
        if self.state != "working" or self.source == "program" or _STALL_SECONDS <= 0:
            return
        due = max(self._claimed_at, self._window.printed_at) + _STALL_SECONDS
        if self._loop.time() < due:
            self._stall.start(due - self._loop.time(), self._watch_for_stall)
        else:
            stale = [source for source, claim in self.claims.items() if claim.state == "working"]
            self.update(dict.fromkeys(stale) | {"stall": Claim("idle", harness=self.harness)})


def _prevailing(claims: Mapping[str, Claim]) -> str:
    """The most trusted source, but for two things that it may have missed."""
    source = max(claims, key=_TRUST.index, default="")
    state = claims[source].state if source else "none"
    if state == "needs_input" or (state == "working" and source in ("report", "program")):
        return source
    # A question that is on the screen now is newer than whatever came before it.
    for lower in ("screen", "prompt"):
        if lower in claims and claims[lower].state == "needs_input":
            return lower
    # Having nothing to report does not rule out what others see.
    if state == "idle" and source in ("hook", "osc", "screen"):
        seen = (s for s in ("osc", "screen", "bell") if s in claims and claims[s].state != "idle")
        return next(seen, source)
    return source


def _one_line(text: str) -> str:
    return shorten(" ".join(text.split()), _LONGEST_MESSAGE)


def variable(name: str) -> str:
    return os.environ.get(f"TUIOS_AGENT_{name}", "").strip()


def seconds(name: str, default: float) -> float:
    with suppress(ValueError):
        return float(variable(name))
    return default


_STALL_SECONDS = seconds("STALL_SECONDS", 30)
