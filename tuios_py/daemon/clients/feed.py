"""The frames for one client: what it lacks, and when it gets it.

Frames are skipped, never queued. A client has at most two that it has not yet shown, and the
next one is built only when there is room, from the state at that time.
"""

import asyncio
import math
from typing import TYPE_CHECKING

from tuios_py.daemon.clients.channel import Channel
from tuios_py.daemon.clients.pane_view import PaneView
from tuios_py.daemon.clients.scene import scene_of
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.protocol.frames import Frame, Scene
from tuios_py.protocol.roster import RosterSession
from tuios_py.wm import Rect

if TYPE_CHECKING:
    from tuios_py.daemon.clients.image_feed import ImageFeed

_IN_FLIGHT = 2
# A quiet pane gets this many updates at once (say an echo, the output and a prompt) before it
# is held to max_fps.
_BURST = 3


class Feed:
    def __init__(self, client: Channel) -> None:
        self._client = client
        self._loop = asyncio.get_running_loop()
        self._in_flight = 0
        self._sent = 0
        self._wake: asyncio.Handle | None = None
        self._wake_time = math.inf
        self._stopped = False
        self._roster: list[RosterSession] = []
        self._sent_roster: list[RosterSession] = []
        self._images: ImageFeed | None = None
        self._refuses_images = False
        self.reset()

    def reset(self) -> None:
        """The client shows another session."""
        self.drop_target: Rect | None = None
        self._scene: Scene | None = None
        self._scene_is_stale = True
        self.views: dict[str, PaneView] = {}
        self._visible: set[str] = set()
        self._stale: set[str] = set()
        self._busy_until: dict[str, float] = {}
        self._echo_from = ""
        self._focus: str | None = None
        # After another client has moved this one's focus: where it was, and the frame that says so.
        self._old_focus: tuple[str, int] | None = None

    def view(self, window: str) -> PaneView:
        if window not in self.views:
            self.views[window] = PaneView(self._client.session.windows[window].pane.terminal)
        return self.views[window]

    def images(self, window: str) -> "ImageFeed | None":
        """None after an upgrade, when only the text gets through."""
        if not (self._images or self._refuses_images):
            try:
                from tuios_py.daemon.clients.image_feed import ImageFeed  # most sessions have none
            except ImportError:
                self._refuses_images = True
                self._client.session.windows[window].image_refused()
            else:
                self._images = ImageFeed(self._client, on_arrived=self._send_soon)
        return self._images

    def part_taken(self) -> None:
        if self._images:
            self._images.part_taken()

    def focused(self) -> LiveWindow | None:
        """The window that the client's keys are for: the one that its user sees as focused."""
        session = self._client.session
        if not self._old_focus:
            return session.focused_by(self._client)
        window = self._old_focus[0]
        return session.windows[window] if window in session.model.windows else None

    def scene_changed(self) -> None:
        self._note_focus()
        self._scene_is_stale = True
        self._schedule()

    def show_roster(self, roster: list[RosterSession]) -> None:
        if roster != self._roster:
            self._roster = roster
            self.scene_changed()

    def pane_changed(self, window: str) -> None:
        if window in self._visible and window not in self._stale:
            self._stale.add(window)
            if window == self._echo_from and self._has_room and not self._scene_is_stale:
                self._echo_from = ""
                self._send(None, [window])  # without waiting for the next turn of the loop
            else:
                self._schedule()

    def view_changed(self, window: str) -> None:
        """The user did this, so it is never held back."""
        self.expect_echo(window)
        self._send_soon(window)

    def expect_echo(self, window: str) -> None:
        self._busy_until.pop(window, None)
        self._echo_from = window
        if self._images:
            self._images.expect_echo()

    def frame_shown(self) -> None:
        self._in_flight = max(0, self._in_flight - 1)
        if self._old_focus and self._sent - self._in_flight >= self._old_focus[1]:
            self._old_focus = None
        self._schedule()

    def stop(self) -> None:
        self._stopped = True
        if self._wake:
            self._wake.cancel()

    def _send_soon(self, window: str) -> None:
        """Whatever max_fps says: the user, or the link that a picture crossed, sets the pace."""
        self._busy_until.pop(window, None)
        if window in self._visible:
            self._stale.add(window)
            self._schedule()

    def _note_focus(self) -> None:
        client, views = self._client, self._client.session.views
        before, self._focus = self._focus, views.workspace_of(client).focus
        if self._focus == before:
            return
        seen = self._old_focus[0] if self._old_focus else before
        # Keys that follow its own command, or a script's for it, are meant for the new window.
        actor = views.active if views.in_place is views.leader else views.in_place
        is_unaware = client is not actor and seen != self._focus
        self._old_focus = (seen, self._sent + 1) if seen and is_unaware else None

    def _due(self, window: str) -> float:
        return self._busy_until.get(window, 0) - (_BURST - 1) * self._interval

    @property
    def _interval(self) -> float:
        return 1 / self._client.session.config.appearance.max_fps

    @property
    def _has_room(self) -> bool:
        return not self._stopped and self._in_flight < _IN_FLIGHT

    def _schedule(self) -> None:
        if not self._has_room or not (self._stale or self._scene_is_stale):
            return
        due = 0 if self._scene_is_stale else min(map(self._due, self._stale), default=math.inf)
        if due >= self._wake_time:
            return
        if self._wake:
            self._wake.cancel()
        if due <= self._loop.time():
            self._wake, self._wake_time = self._loop.call_soon(self._flush), -math.inf
        else:
            self._wake, self._wake_time = self._loop.call_at(due, self._flush), due

    def _flush(self) -> None:
        self._wake, self._wake_time = None, math.inf
        if not self._has_room:
            return
        now = self._loop.time()
        scene = self._next_scene()
        # Busy panes go together, or eight of them would make eight times the frames.
        horizon = math.inf if scene else now + self._interval / 2
        due = [window for window in self._stale if self._due(window) <= horizon]
        # An echo goes ahead of a neighbour's whole screen, if that can follow at once.
        if not scene and self._in_flight + 1 < _IN_FLIGHT:
            due = [window for window in due if window not in self._busy_until] or due
        self._send(scene, due)
        self._schedule()

    def _send(self, scene: Scene | None, windows: list[str]) -> None:
        updates = []
        for window in windows:
            self._stale.remove(window)
            unread = self._client.session.windows[window].unread.line
            if update := self.view(window).update(window, self.images, unread):
                updates.append(update)
        roster = None if self._roster is self._sent_roster else self._roster
        self._sent_roster = self._roster
        if scene or updates or roster is not None:
            self._in_flight += 1
            self._sent += 1
            self._client.send(Frame(scene, updates, self._client.received, roster))
        now, interval = self._loop.time(), self._interval
        for window in windows:
            busy_until = max(self._busy_until.get(window, 0), now) + interval
            self._busy_until[window] = min(busy_until, now + _BURST * interval)
        if self._images:
            self._images.frame_sent(self._visible)

    def _next_scene(self) -> Scene | None:
        if not self._scene_is_stale:
            return None
        if not self._client.read_only:
            self._client.session.clear_marks(self._client)
        self._scene_is_stale = False
        scene = scene_of(self._client.session, self._client, self.drop_target)
        visible = {placement.window for placement in scene.placements}
        for window in self._visible - visible:
            self._busy_until.pop(window, None)
            if window in self.views:
                self.views[window].forget()
        for window in self.views.keys() - self._client.session.windows.keys():
            del self.views[window]
        self._visible = visible
        self._stale = set(visible)
        if scene == self._scene:
            return None
        self._scene = scene
        return scene
