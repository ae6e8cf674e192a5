"""Telling people that an agent wants them, in the ways that `[notifications.agent]` chooses."""

import os
import shutil
import time
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from tuios_py.commands.verbs.sessions import Origin
from tuios_py.config.options import AgentAlerts
from tuios_py.config.paths import expanded
from tuios_py.errors import TuiosError
from tuios_py.protocol.frames import Notify, Ring

if TYPE_CHECKING:
    from tuios_py.daemon.core.session import LiveSession
    from tuios_py.daemon.core.window import LiveWindow

_WORDING = {
    "working": "is working",
    "needs_input": "needs input",
    "idle": "is idle",
    "done": "is done",
    "errored": "has failed",
}
_PLAYERS = ("afplay", "pw-play", "paplay", "aplay")
_silent_until: WeakKeyDictionary["LiveSession", float] = WeakKeyDictionary()


def raise_alert(window: "LiveWindow", previous: str) -> None:
    session, agent = window.session, window.agent
    session.settings.refresh()
    options = session.config.notifications.agent
    in_front = window is session.focused and any(client.has_focus for client in session.clients)
    if (
        not (options.enabled and session.is_listed(window))
        or not getattr(options.states, agent.state, False)
        or (in_front and options.suppress_focused)
        or is_within(options.quiet_hours, time.localtime())
    ):
        return

    window.mark()
    news = Notify(
        f"{window.label} {_WORDING[agent.state]}", agent.message, options.notify, options.dock
    )
    session.sessions.tell_everyone(news)
    if options.sound:
        _make_sound(session, agent.state, options)
    values = {
        "window_id": window.id,
        "window_name": window.label,
        "workspace": window.model.workspace,
        "agent_state": agent.state,
        "agent_prev_state": previous,
        "agent_harness": agent.harness,
        "agent_message": agent.message,
    }
    session.sessions.hooks.fire(session, "after-agent-state", values, also=[options.command])


def next_in_need(session: "LiveSession", origin: Origin) -> "LiveWindow":
    """Round the agents that wait for input, the longest first; else the latest bell or alert."""
    sessions, here = session.sessions, session.focused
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


def _make_sound(session: "LiveSession", state: str, options: AgentAlerts) -> None:
    """The bell stands in where there is no file, or nothing to play it with."""
    if time.monotonic() < _silent_until.get(session, 0):
        return
    _silent_until[session] = time.monotonic() + options.sound_cooldown_seconds
    file = options.sounds.done if state == "done" else options.sounds.needs_input
    path = os.pathsep.join(session.environment.search_path())
    player = next(filter(None, (shutil.which(name, path=path) for name in _PLAYERS)), None)
    playing = file and player and options.sound_mode != "bell"
    if playing:
        argv = [str(player), str(expanded(file).absolute())]
        session.sessions.hooks.run(f"sound {file!r}", session.environment.program("", argv, ""))
    if not playing or options.sound_mode == "both":
        session.sessions.tell_everyone(Ring())
