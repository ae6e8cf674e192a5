"""Alerts for somebody who is away from every client, as `[notify]` sets them up."""

import asyncio
import sys
import tempfile
import time
from collections import deque
from weakref import WeakKeyDictionary

import msgspec

from tuios_py.agents.alert import VARIABLE, Alert
from tuios_py.commands.verbs.agents import WORDING
from tuios_py.config.notify import Notify
from tuios_py.daemon.core.sessions import Sessions
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.daemon.observers import unseen
from tuios_py.daemon.observers.warnings import Warnings
from tuios_py.shells import Shell

_HOUR = 3600
_POSTING = [sys.executable, "-P", "-m", "tuios_py.agents.push"]


class AwayAlerts:
    """One that cannot go yet is held, and goes later if the pane still waits."""

    def __init__(self, sessions: Sessions, warnings: Warnings) -> None:
        self._sessions, self._warnings = sessions, warnings
        self._sent: deque[float] = deque(maxlen=_HOUR)
        self._sent_for: WeakKeyDictionary[LiveWindow, float] = WeakKeyDictionary()
        self._held: dict[str, asyncio.TimerHandle] = {}
        self._failure = ""
        sessions.shared.signals.agent_settled.connect(lambda _, window, __: self._consider(window))

    def _consider(self, window: LiveWindow) -> None:
        if held := self._held.pop(window.id, None):
            held.cancel()
        session = self._sessions.get(window.session.model.name)
        agent = window.agent
        # A result counts as read once it is drawn, even if nobody sits at that terminal.
        is_unattended = agent.state in ("done", "errored") and self._used_at() < agent.since / 1e9
        if not (session and window.is_listed and (agent.is_unread or is_unattended)):
            return
        session.settings.refresh()
        options, event = session.config.notify, _event(window)
        if not (options.is_on and getattr(options.triggers, event)):
            return
        now = time.time()
        if (wait := self._earliest(window, options) - now) > 0:
            loop = asyncio.get_running_loop()
            self._held[window.id] = loop.call_later(wait, self._consider, window)
            return
        self._sent.append(now)
        self._sent_for[window] = now
        given = msgspec.json.encode((options, _alert(window, session.label, event, options)))
        program = session.environment.program("", Shell(_POSTING, {VARIABLE: given.decode()}), "/")
        errors = tempfile.TemporaryFile()  # noqa: SIM115  (closed when the program has ended)

        def report(_: object) -> None:
            with errors:
                errors.seek(0)
                self._report(errors.read().decode(errors="replace").strip()[-300:])

        try:
            unseen.start(program, errors).add_done_callback(report)
        except OSError as error:
            errors.close()
            self._report(str(error.strerror))

    def _used_at(self) -> float:
        return max((c.used_at for session in self._sessions for c in session.clients), default=0)

    def _earliest(self, window: LiveWindow, options: Notify) -> float:
        is_full = len(self._sent) >= options.max_per_hour
        return max(
            self._used_at() + options.quiet_active_seconds,
            self._sent_for.get(window, 0) + options.cooldown_seconds,
            self._sent[-options.max_per_hour] + _HOUR if is_full else 0,
        )

    def _report(self, failure: str) -> None:
        if failure not in ("", self._failure):
            self._warnings.post(f"An alert was not sent ({failure}) Try: tuios notify test")
        self._failure = failure


def _event(window: LiveWindow) -> str:
    shown = window.agent.shown
    if shown.state == "needs_input":
        return "approval" if shown.kind in ("permission", "auth") else "question"
    return "finished" if shown.state == "done" else "errored"


def _alert(window: LiveWindow, session: str, event: str, options: Notify) -> Alert:
    """A window's title, and the name that a program gives itself, are pane text too."""
    agent = window.agent
    may_quote = options.content == "summary"
    harness = agent.harness if may_quote else agent.detected
    name = window.model.name or harness or (window.title if may_quote else "A window")
    title = f"{name} in {session} {WORDING[agent.state]}"
    message = agent.message[:500] if may_quote else ""
    return Alert(event, title, message, session, window.id, harness, agent.state)
