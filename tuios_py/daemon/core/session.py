"""A session that is alive: the window manager's model, kept in step with panes and clients."""

import asyncio
import time
import uuid
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec

from tuios_py.commands.verbs.sessions import Origin
from tuios_py.config.options import Config
from tuios_py.config.settings import require_shell
from tuios_py.config.watch import WatchedSettings
from tuios_py.daemon.core.changes import Changes
from tuios_py.daemon.core.environment import Environment
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.daemon.tapes.tape_state import TapeState
from tuios_py.errors import TuiosError
from tuios_py.protocol.attach import LARGEST_SIDE, Viewport
from tuios_py.protocol.frames import DaemonMessage, Goodbye, Notice, SessionOptions
from tuios_py.protocol.messages import HostColors
from tuios_py.vt import Terminal
from tuios_py.wm import Borders, Desk, LayoutMode, Placement, Removed, Session, Split

if TYPE_CHECKING:
    from tuios_py.daemon.clients.client import Client
    from tuios_py.daemon.core.sessions import Sessions

UNDO_SECONDS = 10
# A smaller terminal crops the desk instead. Rewrapping to a column or two would push most of
# the history over its limit, for good.
_SMALLEST_DESK = (20, 4)


class LiveSession:
    """Whoever changes `model` calls `settle` afterwards."""

    def __init__(
        self,
        sessions: "Sessions",
        name: str,
        origin: Origin | None,
        viewport: Viewport,
        model: Session | None = None,
    ) -> None:
        """Whoever gives a `model` supplies its windows too."""
        self.sessions = sessions
        self.settings = WatchedSettings(origin.overrides if origin else {})
        self.options: dict[str, str] = {}  # from set-option; clients follow these too
        self.viewport = viewport
        self.model = model or Session(str(uuid.uuid4()), name, _desk(viewport))
        for workspace in [] if model else self.model.workspaces:
            startup = self.config.startup
            workspace.set_layout(startup.tiled, LayoutMode(startup.layout), self.model.desk)
        self.environment = Environment(self.model.id, name, origin)
        self.windows: dict[str, LiveWindow] = {}
        self.clients: list[Client] = []  # the one used last comes last
        self.viewers: list[Client] = []  # read-only: they get frames, and count for nothing else
        self.created = self.last_active = time.time()
        self.tapes = TapeState(self)
        self.restored = False
        self._visible: set[str] = set()
        self._told_of_focus: LiveWindow | None = None
        self.colors: HostColors | None = None
        self._undoable: dict[str, tuple[Removed, asyncio.TimerHandle]] = {}
        self.changes = Changes(self)

    @property
    def name(self) -> str:
        return self.model.name

    @property
    def label(self) -> str:
        return self.model.display_name or self.model.name

    @property
    def config(self) -> Config:
        return self.settings.current.config

    @property
    def focused(self) -> LiveWindow | None:
        return self.windows[window.id] if (window := self.model.focused) else None

    @property
    def driver(self) -> "Client | None":
        """The client used last, whose size, colours and ssh-agent the session has."""
        return self.clients[-1] if self.clients else None

    @property
    def shell(self) -> str:
        if preferred := self.config.appearance.preferred_shell:
            with suppress(TuiosError):  # the settings report it
                return require_shell(preferred, self.environment.search_path())
        return self.environment.shell()

    @property
    def closing(self) -> dict[str, Removed]:
        """The windows that are closed and only wait for an undo."""
        return {id: removed for id, (removed, _) in self._undoable.items()}

    def listed(self) -> list[LiveWindow]:
        """Every window but those that are closed and only wait for an undo."""
        return [self.windows[id] for id in self.model.windows]

    def is_listed(self, window: LiveWindow) -> bool:
        return window.id in self.model.windows

    def is_watched(self, window: LiveWindow) -> bool:
        return window.id in self._visible

    def in_sight(self) -> list[Placement]:
        """Back to front, without the columns that have scrolled off the desk."""
        width = self.model.desk.width
        return [p for p in self.model.placements() if p.frame.right > 0 and p.frame.x < width]

    def open_window(
        self,
        argv: Sequence[str] = (),
        *,
        cwd: str = "",
        name: str = "",
        workspace: int | None = None,
        split: Split | None = None,
        beside: LiveWindow | None = None,
        focus: bool = True,
        history: int = 0,
    ) -> LiveWindow:
        """Run `argv`, or a shell, in `cwd` or else where the user is now."""
        self.settings.refresh()
        neighbour = beside or self.focused
        id = str(uuid.uuid4())
        program = self.environment.program(
            id, argv or [self.shell], cwd or (neighbour.pane.cwd() if neighbour else "")
        )
        before = msgspec.msgpack.encode(self.model)
        self.model.add(
            id,
            name=name,
            workspace=workspace,
            split=split,
            beside=beside.id if beside else None,
            focus=focus,
        )
        terminal = self.blank_terminal(id, history)
        try:
            window = LiveWindow(self, id, program, terminal, shell=not argv)
        except (OSError, ValueError, TuiosError) as error:
            self.model = msgspec.msgpack.decode(before, type=Session)
            raise _cannot_start(program.argv[0], error, is_shell=not argv) from None
        self.windows[id] = window
        self._give_colors(window)
        self.settle()
        return window

    def blank_terminal(self, window: str, history: int = 0) -> Terminal:
        model = self.model
        content = model.placement_of(window).content if window in model.windows else model.desk.area
        history = max(history, self.config.appearance.scrollback_lines)
        return Terminal(max(content.width, 1), max(content.height, 1), history)

    def close_window(self, window: LiveWindow, failure: str = "") -> None:
        if self.windows.pop(window.id, None) is None:
            return
        window.close()
        if undoable := self._undoable.pop(window.id, None):
            undoable[1].cancel()
            self.scene_changed()
            return
        self.model.remove(window.id)
        if not self.model.windows and not window.is_guest:
            farewell = failure or f"[session {self.label} ended]"
            self.sessions.end(self, Goodbye(farewell, 1 if failure else 0))
            return
        if failure:
            self.tell(Notice(failure, "warning"))
        self.settle()

    def close_with_undo(self, window: LiveWindow) -> None:
        """Take the window away now, and hang up on its program only a while later."""
        if len(self.model.windows) == 1:
            self.close_window(window)
            return
        self.await_undo(window, self.model.remove(window.id))
        self.settle()

    def await_undo(self, window: LiveWindow, removed: Removed) -> None:
        timer = asyncio.get_running_loop().call_later(UNDO_SECONDS, self.close_window, window)
        self._undoable[window.id] = (removed, timer)

    def undo_close(self) -> None:
        if not self._undoable:
            raise TuiosError(f"No window was closed in the last {UNDO_SECONDS} seconds.")
        id, (removed, timer) = next(reversed(self._undoable.items()))
        self.model.put_back(removed)
        timer.cancel()
        del self._undoable[id]
        self.settle()

    def join(self, client: "Client") -> None:
        if client.read_only:
            self.viewers.append(client)
            client.feed.scene_changed()
            return
        self.clients.insert(0, client)
        client.send(SessionOptions(self.options))
        self.follow(client, again=True)

    def leave(self, client: "Client") -> None:
        if client in self.viewers:
            self.viewers.remove(client)
        elif client in self.clients:
            self.clients.remove(client)
            if self.active_client:
                self.follow(self.active_client, again=True)
            self.settle()

    def follow(self, client: "Client", again: bool = False) -> None:
        """Make `client` the driver. With `again`, take on its size and colours even if it is."""
        self.last_active = time.time()
        if client is self.active_client and not again:
            return
        self.clients.remove(client)
        self.clients.append(client)
        self.take_viewport(client.viewport)
        self.environment.follow(client.origin)
        self.take_colors()
        self.settle()

    def take_viewport(self, viewport: Viewport) -> None:
        self.viewport = viewport
        self.model.desk = _desk(viewport)

    def take_colors(self) -> None:
        if self.active_client and self.active_client.colors not in (None, self.colors):
            self.colors = self.active_client.colors
            for window in self.windows.values():
                self._give_colors(window)

    def settle(self) -> None:
        """Bring pane sizes, focus reports and clients in line with the model."""
        self._visible = {placement.window for placement in self.in_sight()}
        for placement in self.model.placements():
            window = self.windows[placement.window]
            if not placement.content.is_empty:
                window.resize(placement.content.width, placement.content.height)

        focused = self.focused if any(client.has_focus for client in self.clients) else None
        if focused is not self._told_of_focus:
            if self._told_of_focus:
                self._told_of_focus.pane.report_focus(False)
            if focused:
                focused.pane.report_focus(True)
            self._told_of_focus = focused
        self.changes.announce()
        self.scene_changed()

    def clear_marks(self, client: "Client") -> None:
        """The client is being sent a frame. No mark goes any sooner, or it could go unseen."""
        windows = [self.windows[id] for id in self._visible]
        focused = self.focused if client.has_focus else None
        if any(window.activity for window in windows) or (focused and focused.bell):
            for window in windows:
                window.activity = False
                window.bell &= window is not focused
            self.scene_changed()

    def scene_changed(self) -> None:
        self.tapes.look_around()
        self.sessions.saver.session_changed(self)
        for client in self.clients + self.viewers:
            client.feed.scene_changed()

    def tell(self, message: DaemonMessage) -> None:
        for client in self.clients:
            client.offer(message)

    def close(self, goodbye: Goodbye) -> None:
        self.tapes.close()
        for _, timer in self._undoable.values():
            timer.cancel()
        clients, self.clients = self.clients + self.viewers, []
        for client in clients:
            client.dismiss(goodbye)
        self.close_windows()
        self.changes.announce_end()

    def close_windows(self) -> None:
        while self.windows:
            self.windows.popitem()[1].close()
        self.environment.close()

    def _give_colors(self, window: LiveWindow) -> None:
        if colors := self.colors:
            window.pane.set_colors(colors.foreground, colors.background, colors.palette)


def _desk(viewport: Viewport) -> Desk:
    least_width, least_height = _SMALLEST_DESK
    width = min(max(viewport.cols, least_width), LARGEST_SIDE)
    height = min(max(viewport.rows - viewport.dock_rows, least_height), LARGEST_SIDE)
    return Desk(width, height, Borders(viewport.borders), viewport.zoom_max_width)


def _cannot_start(command: str, error: Exception, is_shell: bool) -> Exception:
    if isinstance(error, TuiosError):
        return error
    reason = error.strerror if isinstance(error, OSError) else error
    if is_shell:
        return TuiosError(
            f"Cannot start the shell {command!r}: {reason}.",
            "Point SHELL (or appearance.preferred_shell in config.toml) at one that exists.",
        )
    return TuiosError(f"Cannot start {command!r}: {reason}.", "Check its name and PATH.")
