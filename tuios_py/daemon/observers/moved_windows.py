"""A program that was moved to another session still has the old one in its environment.

So a link in the runtime folder tells the commands that it runs which session it is in now, and the
old session's link to the ssh-agent leads to the new one's once the old session has ended.
"""

import logging
from contextlib import suppress
from pathlib import Path

from tuios_py.config import paths
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.sessions import Sessions
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.errors import TuiosError

log = logging.getLogger(__name__)


class MovedWindows:
    def __init__(self, sessions: Sessions) -> None:
        self._sessions = sessions
        sessions.shared.signals.window_moved.connect(self._moved)
        sessions.shared.signals.ended.connect(self._ended)

    def _moved(self, source: LiveSession, window: LiveWindow) -> None:
        with suppress(TuiosError):
            link = paths.session_link(window.id)
            window.files = list(dict.fromkeys([*window.files, str(link)]))
            _point(link, window.session.model.name)

    def _ended(self, ended: LiveSession) -> None:
        if new_session := self._sessions.now_holding("", ended.name):
            _point(ended.environment.agent_link, str(new_session.environment.agent_link))


def _point(link: Path, target: str) -> None:
    draft = link.with_name("link-draft")
    try:
        draft.unlink(missing_ok=True)
        draft.symlink_to(target)
        draft.replace(link)
    except OSError as error:
        log.warning("cannot make %s: %s", link, error)
