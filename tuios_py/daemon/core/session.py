"""A session that is alive: the window manager's model, kept in step with panes and clients."""

import asyncio
import os
import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import msgspec

from tuios_py.commands.events import EventType
from tuios_py.commands.verbs.agents import AgentState
from tuios_py.commands.verbs.sessions import Origin
from tuios_py.config import paths
from tuios_py.config.options import Config
from tuios_py.config.settings import require_shell
from tuios_py.config.watch import WatchedSettings
from tuios_py.daemon.core.changes import Changes
from tuios_py.daemon.core.environment import Environment
from tuios_py.daemon.core.events import Events
from tuios_py.daemon.core.looks import Looks
from tuios_py.daemon.core.paste_buffer import PasteBuffers
from tuios_py.daemon.core.serials import Serials
from tuios_py.daemon.core.signal import Signal
from tuios_py.daemon.core.variables import VariableChanges
from tuios_py.daemon.core.views import SessionClient, Views, desk_for, is_narrow
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.daemon.core.workspaces import Workspaces
from tuios_py.errors import TuiosError
from tuios_py.images.limits import DEFAULT_CELL
from tuios_py.input import Key
from tuios_py.panes.children import Children
from tuios_py.panes.keeper_client import KeeperClient
from tuios_py.protocol.attach import Viewport
from tuios_py.protocol.frames import DaemonMessage, Goodbye, Notice, SessionOptions, TapeStatus
from tuios_py.protocol.messages import HostColors
from tuios_py.protocol.tmux_link import tmux_variables
from tuios_py.shells import Shell, integrated, with_default_arguments
from tuios_py.vt import Terminal
from tuios_py.vt.events import Event
from tuios_py.wm import LayoutMode, Rect, Removed, Session

UNDO_SECONDS = 10
# Output this soon after a resize is taken for the program drawing itself again.
_REDRAW_SECONDS = 0.5


class Signals:
    """What happens in sessions, for the daemon's own observers. Scripts get `Events`."""

    def __init__(self) -> None:
        self.changed: Signal[LiveSession] = Signal()
        self.ending: Signal[LiveSession] = Signal()
        self.ended: Signal[LiveSession] = Signal()
        self.joined: Signal[SessionClient] = Signal()
        self.typed: Signal[LiveSession, Key | bytes] = Signal()
        self.pane_changed: Signal[LiveWindow] = Signal()
        # For a bell, a notification or the clipboard.
        self.pane_asked: Signal[LiveSession, LiveWindow, Event] = Signal()
        self.pane_exited: Signal[LiveWindow] = Signal()
        self.window_closed: Signal[LiveWindow] = Signal()
        # From this session. The window has its new one, and neither has settled yet.
        self.window_moved: Signal[LiveSession, LiveWindow] = Signal()
        self.agent_settled: Signal[LiveSession, LiveWindow, AgentState] = Signal()
        self.alerted: Signal[LiveSession, LiveWindow, AgentState] = Signal()


class Shared:
    """What all of a daemon's sessions have in common."""

    def __init__(self, keeper_client: KeeperClient) -> None:
        self.children = Children(keeper_client)
        self.keeper_client = keeper_client
        self.paste_buffers = PasteBuffers(keeper_client)
        self.serials = Serials(keeper_client)
        self.variable_changes = VariableChanges(keeper_client)
        self.looks = Looks()
        self.events = Events()
        self.signals = Signals()


class LiveSession:
    """Whoever changes `model` calls `settle` afterwards."""

    def __init__(
        self,
        shared: Shared,
        name: str,
        origin: Origin | None,
        viewport: Viewport,
        model: Session | None = None,
    ) -> None:
        """Whoever gives a `model` supplies its windows too."""
        self.shared = shared
        self.settings = WatchedSettings(origin.overrides if origin else {})
        self.options: dict[str, str] = {}  # from set-option; clients follow these too
        self.viewport = viewport
        self.model = model or Session(str(uuid.uuid4()), name, desk_for(viewport))
        self.model.desks = {}  # they were those of clients that are gone
        for workspace in [] if model else self.model.workspaces:
            startup = self.config.startup
            workspace.set_layout(startup.tiled, LayoutMode(startup.layout), self.model.desk)
            self.model.tiling, self.model.mode = workspace.tiling, workspace.mode
        self.environment = Environment(
            self.model.id, name, origin, shared.variable_changes, self._tmux_variables
        )
        self.windows: dict[str, LiveWindow] = {}
        self.views = Views(lambda: self.model)
        self.workspaces = Workspaces(self)
        self.created = self.last_active = time.time()
        self.last_used = 0.0  # by a client, where a script counts for `last_active` too
        self.tape_status: TapeStatus = ""
        self.is_closed = False
        self.restored = False
        self._visible: set[str] = set()  # to the client used last, which marks are for
        self._redrawing_until: dict[str, float] = {}
        self._told_of_focus: set[LiveWindow] = set()
        self.colors: HostColors | None = None
        # Programs that show images give up on a terminal that has no pixels.
        self._cell_size = viewport.cell_size if all(viewport.cell_size) else DEFAULT_CELL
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
    def clients(self) -> list[SessionClient]:
        return self.views.clients

    @property
    def active_client(self) -> SessionClient | None:
        """The one used last, whose colours and ssh-agent the session has."""
        return self.views.active

    @property
    def latest_viewport(self) -> Viewport:
        """Unlike `viewport`, which windows are laid out for, it may be a narrow client's."""
        return self.active_client.viewport if self.active_client else self.viewport

    @property
    def children(self) -> Children:
        return self.shared.children

    @property
    def looks(self) -> Looks:
        return self.shared.looks

    @property
    def shell_argv(self) -> Sequence[str]:
        options, environment = self.config.appearance, self.environment
        argv: Sequence[str] = [environment.shell()]
        if options.preferred_shell:
            with suppress(TuiosError):  # the settings report it
                argv = require_shell(options.preferred_shell, environment.search_path())
        return with_default_arguments(argv)

    @property
    def shell(self) -> Shell:
        if self.config.appearance.shell_integration:
            return integrated(self.shell_argv, self.environment.current())
        return Shell(self.shell_argv)

    @property
    def closing(self) -> dict[str, Removed]:
        """The windows that are closed and only wait for an undo."""
        return {id: removed for id, (removed, _) in self._undoable.items()}

    def listed(self) -> list[LiveWindow]:
        """Every window but those that are closed and only wait for an undo."""
        return [self.windows[id] for id in self.model.windows]

    def focused_by(self, client: SessionClient | None) -> LiveWindow | None:
        return self.windows.get(self.views.workspace_of(client).focus or "")

    def is_in_front(self, window: LiveWindow) -> bool:
        """Whether it has the focus of the client used last, whose terminal has the user's."""
        return window in self._told_of_focus and window is self.focused_by(self.active_client)

    # Windows

    def take_window(self, window: LiveWindow) -> None:
        """One that has its place in the model already."""
        window.session, self.windows[window.id] = self, window
        self._give_colors(window)

    def focus_window(self, window: str) -> None:
        """For those whom `execute` does not settle after, or not soon enough."""
        self.model.focus(window)
        self.settle()

    def resize_window(self, window: LiveWindow, content: Rect) -> None:
        """Whoever is reading its history keeps their place."""
        size, terminal = (content.width, content.height), window.pane.terminal
        if not content.is_empty and size != (terminal.cols, terminal.rows):
            with ExitStack() as stack:
                for client in self.views.everyone:
                    stack.enter_context(client.keeping_place(window.id))
                stack.enter_context(window.unread.keeping_place())
                window.pane.resize(*size)
            if len(self.clients) > 1 and window.id not in self._visible:
                self._redrawing_until[window.id] = time.monotonic() + _REDRAW_SECONDS

    def blank_terminal(self, window: str, history: int = 0) -> Terminal:
        model = self.model
        content = model.placement_of(window).content if window in model.windows else model.desk.area
        history = max(history, self.config.appearance.scrollback_lines)
        terminal = Terminal(max(content.width, 1), max(content.height, 1), history)
        terminal.set_cell_size(*self._cell_size)
        terminal.set_host_splits_clusters(self.latest_viewport.splits_clusters)
        return terminal

    def close_window(self, window: LiveWindow, failure: str = "") -> None:
        if self.windows.pop(window.id, None) is None:
            return
        self._hang_up(window)
        if undoable := self._undoable.pop(window.id, None):
            undoable[1].cancel()
            self.scene_changed()
            return
        self.model.remove(window.id)
        self.show_what_is_left()
        if not self.model.windows and not window.keeps_session_open:
            farewell = failure or f"[session {self.label} ended]"
            self.end(Goodbye(farewell, 1 if failure else 0))
            return
        if failure:
            self.tell(Notice(failure, "warning"))
        self.settle()

    def show_what_is_left(self) -> None:
        """A hidden popup that alone keeps the session open must not go unnoticed."""
        model = self.model
        if model.windows and not model.focused and len(model.popups()) == len(model.windows):
            model.move_to_workspace(next(reversed(model.windows)), model.current, follow=True)

    def discard_window(self, window: LiveWindow) -> None:
        """For a caller that puts back a model without it."""
        self._hang_up(self.windows.pop(window.id))

    def close_with_undo(self, window: LiveWindow) -> None:
        """Take the window away now, and hang up on its program only a while later."""
        if len(self.model.windows) == 1:
            self.close_window(window)
            return
        self.await_undo(window, self.model.remove(window.id))
        self.show_what_is_left()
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

    def mark(self, window: LiveWindow) -> None:
        """Ask for the user's attention, until they come there."""
        if not self.clients or window is not self.focused_by(self.active_client):
            window.bell, window.alerted_at = True, asyncio.get_running_loop().time()
            self.scene_changed()

    def clear_marks(self, client: SessionClient) -> None:
        """The client is being sent a frame. No mark goes any sooner, or it could go unseen."""
        if client is not self.active_client:
            return  # nobody may be sitting at it
        windows = [self.windows[p.window] for p in self.views.arrangement_for(client).placements]
        focused = self.focused_by(client) if client.has_focus else None
        if focused and focused.agent.state != "needs_input":
            focused.agent.mark_read()
        if any(window.activity for window in windows) or (focused and focused.bell):
            for window in windows:
                window.activity = False
                window.bell &= window is not focused
            self.scene_changed()

    # Clients

    def join(self, client: SessionClient) -> None:
        """One that comes back, or only follows, does not displace a client that was used later."""
        if client.read_only:
            self.views.viewers.append(client)
            client.scene_changed()
            return
        client.send(SessionOptions(self.options))
        self.views.add(client)
        if all(client.used_at >= other.used_at for other in self.clients):
            self.use(client, again=True, at=client.used_at)
        self._put_in_place(self.views.leader)
        self.settle()
        self.shared.signals.joined.emit(client)

    def leave(self, client: SessionClient) -> None:
        if client in self.views.viewers:
            self.views.viewers.remove(client)
        elif client in self.clients:
            self.views.remove(client)
            self.changes.take_view_as_known()
            if active := self.active_client:
                self.use(active, again=True, at=active.used_at)
            self.settle()

    def use(self, client: SessionClient, again: bool = False, at: float | None = None) -> bool:
        """Make it the client used last, and say whether that changed anything.

        With `again`, take its size and colours even if it is that client already.
        """
        self.last_active = time.time()
        client.used_at = self.last_used = self.last_active if at is None else at
        if client is self.active_client and not again:
            return False
        self.clients.remove(client)
        for other in self.clients:
            other.typed_into = ""
        self.clients.append(client)
        if not is_narrow(client.viewport):
            self.take_viewport(client.viewport)
        self.views.size_workspaces()
        self._put_in_place(client)
        self.environment.follow(client.origin)
        self.take_colors()
        self._take_measures((self.views.host or client).viewport)
        # Not at once: its command may leave these panes, which then need no resize there and back.
        asyncio.get_running_loop().call_soon(self.settle)
        return True

    def put_away(self, client: SessionClient) -> None:
        """Make it the client used longest ago, so that its pane gets the others' size back."""
        client.used_at = 0.0
        self.clients.sort(key=lambda each: each.used_at)
        self.use(self.clients[-1], again=True, at=self.clients[-1].used_at)

    @contextmanager
    def seen_by(self, client: SessionClient | None) -> Iterator[None]:
        """Have the model hold this client's view meanwhile, without making it the one in use."""
        # A tape borrows a view around its commands, each of which may borrow another.
        outer = None if self.views.in_place is self.views.leader else self.views.in_place
        if client in self.clients:
            self._put_in_place(client)
        try:
            yield
        finally:
            if self._put_in_place(outer if outer in self.clients else self.views.leader):
                self.scene_changed()

    def take_viewport(self, viewport: Viewport) -> None:
        self.viewport = viewport
        self.model.desk = desk_for(viewport)

    def take_size(self, width: int, height: int) -> None:
        """That of a pane which fills the session, in place of a client's. 0 leaves it as it is."""
        old, borders = self.viewport, self.config.appearance.borders
        lines = 0 if borders == "none" else 2
        cols = width + lines if width else old.cols
        rows = height + lines + old.dock_rows if height else old.rows
        self.take_viewport(msgspec.structs.replace(old, cols=cols, rows=rows, borders=borders))

    def take_colors(self) -> None:
        if (host := self.views.host) and host.colors not in (None, self.colors):
            self.colors = host.colors
            for window in self.windows.values():
                self._give_colors(window)

    def tell(self, message: DaemonMessage) -> None:
        for client in self.clients:
            client.offer(message)

    # Keeping in step

    def settle(self) -> None:
        """Bring pane sizes, focus reports and clients in line with the model."""
        if self.is_closed:
            return
        views = self.views
        self.workspaces.tidy()
        views.size_workspaces()
        was_in_sight = self._visible if self._told_of_focus else set()
        self._visible = {each.window for each in views.arrangement_for(views.active).placements}
        for id, content in views.size_panes().items():
            self.resize_window(self.windows[id], content)

        watched = (self.focused_by(client) for client in self.clients if client.has_focus)
        focused = set(filter(None, watched))
        for window in focused ^ self._told_of_focus:
            window.pane.report_focus(window in focused)
            if window in focused:
                # What came while it was in plain sight has been read, unless an agent wrote it.
                window.unread.come_back(window.id not in was_in_sight or bool(window.agent.source))
            else:
                window.unread.leave()
        self._told_of_focus = focused
        self.changes.announce(len(self.clients))
        self.scene_changed()

    def scene_changed(self) -> None:
        if not self.is_closed:
            self.shared.signals.changed.emit(self)
            for client in self.views.everyone:
                client.scene_changed()

    def publish(self, type: EventType, window: str = "", **fields: Any) -> None:
        self.shared.events.publish(type, self.name, window, **fields)

    def end(self, goodbye: Goodbye) -> None:
        self.is_closed = True
        self.shared.signals.ending.emit(self)
        for _, timer in self._undoable.values():
            timer.cancel()
        everyone, self.views.clients = self.views.everyone, []
        for client in everyone:
            client.dismiss(goodbye)
        self.close_windows()
        self.shared.variable_changes.replace(self.model.id, {})
        self.changes.announce_end()
        self.shared.signals.ended.emit(self)

    def close_windows(self) -> None:
        while self.windows:
            self._hang_up(self.windows.popitem()[1])
        self.environment.close()

    # What its windows tell it

    def window_printed(self, window: LiveWindow) -> None:
        for client in self.views.everyone:
            client.pane_changed(window.id)
        self.shared.signals.pane_changed.emit(window)
        if window.activity or window.id in self._visible:
            return
        if time.monotonic() > self._redrawing_until.get(window.id, 0):
            window.activity = True
            self.scene_changed()

    def window_retitled(self, window: LiveWindow) -> None:
        self.changes.announce(len(self.clients))
        self.shared.signals.pane_changed.emit(window)
        self.scene_changed()

    def window_asked(self, window: LiveWindow, event: Event) -> None:
        self.shared.signals.pane_asked.emit(self, window, event)

    def window_exited(self, window: LiveWindow) -> None:
        self.shared.signals.pane_exited.emit(window)
        if window.outlives_program:
            self.scene_changed()
        else:
            self.close_window(window, window.failure_to_start())

    def agent_settled(self, window: LiveWindow, previous: AgentState) -> None:
        self.shared.signals.changed.emit(self)
        self.shared.signals.agent_settled.emit(self, window, previous)

    def _tmux_variables(self, window: str, environment: Mapping[str, str]) -> dict[str, str]:
        """For every program if the shim is on, and else for one whose `TMUX` names us."""
        socket = environment.get("TMUX", "").partition(",")[0]
        if not (self.config.tmux.shim or (socket and socket == str(paths.tmux_socket_path()))):
            return {}
        serials = self.shared.serials
        numbers = (
            serials.of("session", self.model.id),
            serials.of("window", window) if window else None,
        )
        serials.save()
        try:
            return tmux_variables(environment, os.getpid(), *numbers)
        except (OSError, TuiosError) as error:  # which must not keep a shell from starting
            self.tell(Notice(f"The tmux shim is off: {error}", "warning"))
            return {}

    def _put_in_place(self, client: SessionClient | None) -> bool:
        if client and self.views.put_in_place(client):
            self.changes.take_view_as_known()
            return True
        return False

    def _hang_up(self, window: LiveWindow) -> None:
        window.close()
        self._redrawing_until.pop(window.id, None)
        self.shared.signals.window_closed.emit(window)

    def _take_measures(self, viewport: Viewport) -> None:
        """A terminal that does not tell its cell size leaves the last one in place."""
        if all(viewport.cell_size):
            self._cell_size = viewport.cell_size
        for window in self.windows.values():
            window.pane.set_cell_size(self._cell_size)
            window.pane.terminal.set_host_splits_clusters(viewport.splits_clusters)

    def _give_colors(self, window: LiveWindow) -> None:
        if colors := self.colors:
            window.pane.set_colors(colors.foreground, colors.background, colors.palette)
