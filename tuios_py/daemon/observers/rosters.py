"""Keeps each client told of the agents, and for a sidebar the windows, of every session."""

import asyncio
import re

from tuios_py.daemon.clients.client import clients_of
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.sessions import Sessions
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.git import branch_of
from tuios_py.protocol.roster import RosterSession, RosterWindow

_INTERVAL_SECONDS = 0.2
_LONGEST_TEXT = 200
# Agents put spinners and marks of their own into titles: shapes, dingbats, Braille and emoji.
_ORNAMENTS = re.compile(
    r"^\[ . \]|[\u2300-\u23ff\u25a0-\u28ff\ue000-\uf8ff\ufe0f\u200d\U0001f000-\U0010ffff]"
)


class Rosters:
    def __init__(self, sessions: Sessions) -> None:
        self._sessions = sessions
        self._loop = asyncio.get_running_loop()
        self._is_due = self._has_told = False
        self._sent_at = 0.0
        sessions.shared.signals.changed.connect(self._changed)
        sessions.shared.signals.ended.connect(self._changed)

    def _changed(self, _: LiveSession) -> None:
        if not self._is_due and (self._has_told or self._is_wanted()):
            self._is_due = True
            self._loop.call_at(self._sent_at + _INTERVAL_SECONDS, self._send)

    def _is_wanted(self) -> bool:
        clients = [client for session in self._sessions for client in session.clients]
        states = (w.agent.source for session in self._sessions for w in session.windows.values())
        return bool(clients) and (any(c.viewport.sidebar_cols for c in clients) or any(states))

    def _send(self) -> None:
        self._is_due, self._sent_at = False, self._loop.time()
        self._has_told = self._is_wanted()
        for client in clients_of(*self._sessions):
            if not client.read_only:
                is_whole = client.viewport.sidebar_cols > 0
                # A client inside a pane would otherwise report that pane's state back to it.
                others = (
                    s for s in self._sessions if not self._sessions.would_mirror(client.origin, s)
                )
                described = (_session(each, is_whole) for each in others)
                client.feed.show_roster([each for each in described if is_whole or each.windows])


def _session(session: LiveSession, is_whole: bool) -> RosterSession:
    windows = [_window(each) for each in session.listed() if is_whole or each.agent.source]
    windows.sort(key=lambda window: window.workspace)
    return RosterSession(
        session.name, session.label, session.model.accent, session.restored, windows
    )


def _window(window: LiveWindow) -> RosterWindow:
    agent, model = window.agent, window.model
    # An interpreter's name says less than that of the agent that it runs.
    title = model.name or " ".join(_ORNAMENTS.sub("", window.program_title).split())
    return RosterWindow(
        window.id,
        (title or agent.detected or window.title)[:_LONGEST_TEXT],
        model.accent,
        model.workspace,
        window.session.model.workspace_at(model.workspace).name,
        agent.state,
        agent.is_unread,
        agent.since / 1e9,
        agent.harness,
        agent.message[:_LONGEST_TEXT],
        agent.shown.kind,
        agent.shown.progress,
        branch_of(window.cwd) if agent.source else "",
    )
