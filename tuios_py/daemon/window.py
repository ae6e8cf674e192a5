"""A window that is alive: its pane, its title, and what has happened there unseen."""

import asyncio
from contextlib import ExitStack
from typing import TYPE_CHECKING

from tuios_py.panes.children import Program
from tuios_py.panes.pane import Pane, printable
from tuios_py.protocol.frames import Copy, Notify, Ring, WindowLabel
from tuios_py.vt import Terminal
from tuios_py.vt.events import Bell, ClipboardWrite, Event, Notification
from tuios_py.wm import Window

if TYPE_CHECKING:
    from tuios_py.daemon.session import LiveSession

# Nothing announces a new foreground process, so we look a moment after any output.
_LOOK_SECONDS = 0.15
# A pane gets at most one bell, and one notification, through to the host in this time.
_ALERT_SECONDS = 0.5


class LiveWindow:
    def __init__(
        self, session: "LiveSession", id: str, program: Program, terminal: Terminal, shell: bool
    ) -> None:
        self.session = session
        self.id = id
        self.bell = False
        self.alerted_at = 0.0
        self.activity = False
        self.broadcast = False
        self.pane = Pane(self.id, program, terminal, session.sessions.children, self, shell)
        self.title = self.pane.foreground_name()
        self.cwd = printable(program.cwd)
        self._loop = asyncio.get_running_loop()
        self._looking: asyncio.TimerHandle | None = None
        self._last_alert: dict[type, float] = {}
        self._titled_by = ""
        self._given_title = ""

    @property
    def model(self) -> Window:
        return self.session.model.windows[self.id]

    @property
    def label(self) -> str:
        return self.model.name or self.title

    def describe(self) -> WindowLabel:
        return WindowLabel(
            self.id,
            self.label,
            self.cwd,
            self.model.minimized,
            self.bell,
            self.activity,
            self.broadcast,
            self.model.accent,
        )

    def resize(self, cols: int, rows: int) -> None:
        """Whoever is reading its history keeps their place."""
        if (cols, rows) == (self.pane.terminal.cols, self.pane.terminal.rows):
            return
        with ExitStack() as stack:
            for client in self.session.clients + self.session.viewers:
                if view := client.feed.views.get(self.id):
                    client.reader.end_hints()
                    stack.enter_context(view.keeping_place())
            self.pane.resize(cols, rows)

    def close(self) -> None:
        self.pane.close()
        if self._looking:
            self._looking.cancel()

    def pane_changed(self, pane: Pane) -> None:
        for client in self.session.clients + self.session.viewers:
            client.feed.pane_changed(self.id)
        if not self._looking:
            self._looking = self._loop.call_later(_LOOK_SECONDS, self._look)
        if not self.activity and not self.session.is_watched(self):
            self.activity = True
            self.session.scene_changed()

    def pane_event(self, pane: Pane, event: Event) -> None:
        if not self.session.is_listed(self):
            return
        match event:
            case Bell() if self._may_alert(event):
                self.session.tell(Ring())
                self._mark()
            case Notification(title, body) if self._may_alert(event):
                self.session.sessions.tell_everyone(Notify(title or self.label, body))
                self._mark()
            case ClipboardWrite(_, data) if self.session.config.clipboard.pane_writes:
                self.session.sessions.paste_buffer = data
                if self.session.driver:
                    self.session.driver.offer(Copy(data, from_pane=True))

    def pane_exited(self, pane: Pane) -> None:
        self.session.close_window(self)

    def _mark(self) -> None:
        if self.session.focused is not self or not self.session.clients:
            self.bell = True
            self.alerted_at = self._loop.time()
            self.session.scene_changed()

    def _may_alert(self, event: Event) -> bool:
        now = self._loop.time()
        if now < self._last_alert.get(type(event), 0) + _ALERT_SECONDS:
            return False
        self._last_alert[type(event)] = now
        return True

    def _look(self) -> None:
        self._looking = None
        seen = (self._current_title(), printable(self.pane.cwd()))
        if seen != (self.title, self.cwd):
            self.title, self.cwd = seen
            self.session.scene_changed()

    def _current_title(self) -> str:
        """The title that the foreground program gave, else that program's name."""
        name = self.pane.foreground_name()
        if self.pane.terminal.title != self._given_title:
            self._given_title, self._titled_by = self.pane.terminal.title, name
        return self._given_title if self._given_title and self._titled_by == name else name
