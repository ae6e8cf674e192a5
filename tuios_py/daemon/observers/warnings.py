"""What the user has to be told, though nobody may be attached when it happens."""

import logging

from tuios_py.daemon.core.sessions import Sessions
from tuios_py.daemon.core.views import SessionClient
from tuios_py.protocol.frames import Notice
from tuios_py.wording import REPLACEMENT, printable

log = logging.getLogger(__name__)


class Warnings:
    def __init__(self, sessions: Sessions) -> None:
        self.trouble = ""
        """Why sessions are not being saved. Every client is told, for as long as it lasts."""
        self._sessions = sessions
        self._unread: list[str] = []
        sessions.shared.signals.joined.connect(self._greet)
        sessions.warnings = self.current

    def current(self) -> tuple[str, ...]:
        return (*self._unread, *filter(None, [self.trouble]))

    def post(self, text: str) -> None:
        """Tell the clients or, if there is none, the next one."""
        text = printable(text, REPLACEMENT)
        log.warning("%s", text)
        self._sessions.tell_everyone(Notice(text, "warning"))
        if not any(session.clients for session in self._sessions):
            self._unread.append(text)

    def set_problem(self, text: str) -> None:
        text = printable(text, REPLACEMENT)
        if text != self.trouble:
            self.trouble = text
            notice = Notice(text, "error") if text else Notice("Sessions are being saved again.")
            log.warning("%s", notice.text)
            self._sessions.tell_everyone(notice)

    def _greet(self, client: SessionClient) -> None:
        while self._unread:
            client.send(Notice(self._unread.pop(0), "warning"))
        if self.trouble:
            client.send(Notice(self.trouble, "error"))
