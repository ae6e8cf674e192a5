"""Telling people what panes ask for: bells, notifications, the clipboard, and agents' alerts."""

import os
import shutil
import time
from weakref import WeakKeyDictionary

from tuios_py.commands.verbs.agents import WORDING, AgentState
from tuios_py.commands.verbs.sessions import Origin
from tuios_py.config.options import AgentAlerts
from tuios_py.config.paths import expanded
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.sessions import Sessions
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.daemon.observers.unseen import Queues
from tuios_py.errors import TuiosError
from tuios_py.protocol.frames import Copy, Notify, Ring
from tuios_py.vt.events import Bell, ClipboardWrite, Event, Notification

_PLAYERS = ("afplay", "pw-play", "paplay", "aplay")


class Alerts:
    def __init__(self, sessions: Sessions) -> None:
        self._sessions = sessions
        self._sounds = Queues()
        self._silent_until: WeakKeyDictionary[LiveSession, float] = WeakKeyDictionary()
        sessions.shared.signals.pane_asked.connect(self._pass_on)
        sessions.shared.signals.agent_settled.connect(self._raise_alert)

    def _pass_on(self, session: LiveSession, window: LiveWindow, event: Event) -> None:
        match event:
            case Bell():
                session.tell(Ring())
                session.mark(window)
            case Notification(title, body):
                self._sessions.tell_everyone(Notify(title or window.label, body))
                session.mark(window)
            case ClipboardWrite(target, data) if session.config.clipboard.pane_writes:
                if client := session.active_client:
                    if "c" in target:
                        session.shared.paste_buffers.add(data, "pane")
                    client.offer(Copy(data, window.label, target))

    def _raise_alert(self, session: LiveSession, window: LiveWindow, previous: AgentState) -> None:
        """In the ways that `[notifications.agent]` chooses."""
        session.settings.refresh()
        agent, options = window.agent, session.config.notifications.agent
        if (
            not (options.enabled and window.is_listed)
            or not getattr(options.states, agent.state, False)
            or (session.is_in_front(window) and options.suppress_focused)
            or is_within(options.quiet_hours, time.localtime())
        ):
            return
        session.mark(window)
        title = f"{window.label} {WORDING[agent.state]}"
        self._sessions.tell_everyone(Notify(title, agent.message, options.notify, options.dock))
        if options.sound:
            self._make_sound(session, agent.state, options)
        session.shared.signals.alerted.emit(session, window, previous)

    def _make_sound(self, session: LiveSession, state: str, options: AgentAlerts) -> None:
        """The bell stands in where there is no file, or nothing to play it with."""
        if time.monotonic() < self._silent_until.get(session, 0):
            return
        self._silent_until[session] = time.monotonic() + options.sound_cooldown_seconds
        file = options.sounds.done if state == "done" else options.sounds.needs_input
        path = os.pathsep.join(session.environment.search_path())
        player = next(filter(None, (shutil.which(name, path=path) for name in _PLAYERS)), None)
        playing = file and player and options.sound_mode != "bell"
        if playing:
            argv = [str(player), str(expanded(file).absolute())]
            self._sounds.run(f"sound {file!r}", session.environment.program("", argv, ""))
        if not playing or options.sound_mode == "both":
            self._sessions.tell_everyone(Ring())


def next_in_need(sessions: Sessions, here: LiveWindow | None, origin: Origin) -> LiveWindow:
    """Round the agents that wait for input, the longest first; else the latest bell or alert."""
    reachable = [each for each in sessions if not sessions.would_mirror(origin, each)]
    windows = [window for each in reachable for window in each.listed()]
    waiting = [window for window in windows if window.agent.state == "needs_input"]
    waiting.sort(key=lambda window: window.agent.since)
    if waiting not in ([], [here]):
        return waiting[(waiting.index(here) + 1) % len(waiting) if here in waiting else 0]
    if alerted := [window for window in windows if window.bell]:
        return max(alerted, key=lambda window: (window is not here, window.alerted_at))
    raise TuiosError("No window is asking for attention.")


def is_within(span: str, now: time.struct_time) -> bool:
    """`span` is HH:MM-HH:MM, and may cross midnight."""
    if not span:
        return False
    start, end = (tuple(map(int, each.split(":"))) for each in span.split("-"))
    clock = (now.tm_hour, now.tm_min)
    return start <= clock < end if start <= end else not end <= clock < start
