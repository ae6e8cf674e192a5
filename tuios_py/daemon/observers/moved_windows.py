"""A program that was moved to another session still has the old one in its environment.

So a link in the runtime folder tells the commands that it runs which session it is in now, and the
old session's link to the ssh-agent leads to the new one's once the old session has ended.
"""

from contextlib import suppress

from tuios_py.config import paths
from tuios_py.daemon.core.environment import point_link
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.sessions import Sessions
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.errors import TuiosError


class MovedWindows:
    def __init__(self, sessions: Sessions) -> None:
        self._sessions = sessions
        sessions.shared.signals.window_moved.connect(self._moved)
        sessions.shared.signals.ended.connect(self._ended)

    def _moved(self, source: LiveSession, window: LiveWindow) -> None:
        with suppress(TuiosError):
            link = paths.session_link(window.id)
            window.files = list(dict.fromkeys([*window.files, str(link)]))
            point_link(link, window.session.model.name)

    def _ended(self, ended: LiveSession) -> None:
        if new_session := self._sessions.now_holding("", ended.name):
            point_link(ended.environment.agent_link, new_session.environment.agent_link)
