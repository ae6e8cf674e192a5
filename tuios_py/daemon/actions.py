"""The handlers of those actions that change a session. The frontend has the others."""

import shlex
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial

from tuios_py.commands.envelope import ErrorCode, Hint, VerbError
from tuios_py.daemon import history_actions
from tuios_py.daemon.clients import pane_input
from tuios_py.daemon.clients.client import Client
from tuios_py.daemon.core.session import UNDO_SECONDS, LiveSession
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.daemon.observers import alerts
from tuios_py.errors import TuiosError
from tuios_py.protocol.frames import Goodbye, Notice
from tuios_py.protocol.messages import Act
from tuios_py.wm import Direction, LayoutMode, Session, Snap, Split

_CORNERS = (Snap.TOP_LEFT, Snap.TOP_RIGHT, Snap.BOTTOM_LEFT, Snap.BOTTOM_RIGHT)
_COLUMNS_A_STEP = 4
_ROWS_A_STEP = 2


@dataclass(frozen=True)
class Invocation:
    source: Client | LiveSession  # a tape needs no client
    number: int
    target: str

    @property
    def client(self) -> Client:
        if isinstance(self.source, Client):
            return self.source
        hint = Hint(command=shlex.join(["tuios", "attach", self.source.name]))
        raise VerbError(ErrorCode.NEEDS_CLIENT, "That needs an attached client.", hint)

    @property
    def session(self) -> LiveSession:
        return self.source.session if isinstance(self.source, Client) else self.source

    @property
    def model(self) -> Session:
        return self.session.model

    @property
    def window(self) -> LiveWindow:
        """The window that was clicked, else the focused one."""
        id = self.target or self.model.workspace.focus
        if id is None or id not in self.model.windows:
            raise TuiosError("There is no window to do that to.")
        return self.session.windows[id]


def run(client: Client, act: Act) -> None:
    handler = HANDLERS.get(act.action)
    if handler is None:
        raise TuiosError(f"The daemon knows no action {act.action[:80]!r}.")
    client.session.follow(client)
    client.reader.end_hints()
    recorder = client.session.tapes.recorder
    with recorder.acting(act) if recorder else nullcontext():
        handler(Invocation(client, act.number, act.window))
    if client.session.clients:
        client.session.settle()


def _split(split: Split, it: Invocation) -> None:
    if it.model.focused is None:
        it.session.open_window()
    else:
        it.session.open_window(split=split, beside=it.window)


def _close_window(it: Invocation) -> None:
    label = it.window.label
    it.session.close_with_undo(it.window)
    if client := it.session.active_client:
        client.offer(Notice(f"Closed {label}. Undo within {UNDO_SECONDS} s:", action="undo_close"))


def _toggle_zoom(it: Invocation) -> None:
    it.model.focus(it.window.id)
    it.model.toggle_zoom()


def _select(it: Invocation, minimized_only: bool) -> None:
    windows = it.model.windows_in(it.model.current)
    windows = [window for window in windows if window.minimized or not minimized_only]
    if 1 <= it.number <= len(windows):
        it.model.focus(windows[it.number - 1].id)


def _toggle_broadcast(it: Invocation) -> None:
    it.window.broadcast = not it.window.broadcast


def _toggle_broadcast_all(it: Invocation) -> None:
    starting = not any(window.broadcast for window in it.session.listed())
    shown = {placement.window for placement in it.model.placements()}
    for window in it.session.listed():
        window.broadcast = starting and window.id in shown


def _jump_to_notice(it: Invocation) -> None:
    window = alerts.next_in_need(it.session, it.client.origin)
    it.client.switch_to(window.session)
    it.model.focus(window.id)


def _next_layout(it: Invocation) -> None:
    modes = list(LayoutMode)
    it.model.set_mode(modes[(modes.index(it.model.workspace.mode) + 1) % len(modes)])


def _grow(edge: Direction, sign: int, it: Invocation) -> None:
    it.model.grow(edge, sign * (_COLUMNS_A_STEP if edge.axis is Split.VERTICAL else _ROWS_A_STEP))


def _scroll(sign: int, it: Invocation) -> None:
    pane_input.scroll(it.client, it.window.id, sign * it.session.config.appearance.scroll_lines)


def _in_window(handler: Callable[[Client, str], object], it: Invocation) -> None:
    handler(it.client, it.window.id)


def _paste_buffer(it: Invocation) -> None:
    if not (data := it.session.sessions.paste_buffer.data):
        raise TuiosError("Nothing has been copied yet.")
    pane_input.paste(it.client, data)


def _new_session(it: Invocation) -> None:
    client = it.client
    client.switch_to(it.session.sessions.create("", client.origin, client.viewport, on_show=True))


def _next_session(step: int, it: Invocation) -> None:
    sessions = it.session.sessions
    ring = [each for each in sessions if not sessions.would_mirror(it.client.origin, each)]
    it.client.switch_to(ring[(ring.index(it.session) + step) % len(ring)])


def _kill_session(it: Invocation) -> None:
    session = it.session
    it.client.dismiss(Goodbye(f"[session {session.label} ended]"))
    session.sessions.kill(session)


def _toward(move: Callable[[Session, Direction], None], way: Direction, it: Invocation) -> None:
    move(it.model, way)


HANDLERS: dict[str, Callable[[Invocation], object]] = {
    # Windows
    "new_window": lambda it: it.session.open_window(),
    "smart_split": lambda it: it.session.open_window(beside=it.window),
    "split_vertical": partial(_split, Split.VERTICAL),
    "split_horizontal": partial(_split, Split.HORIZONTAL),
    "close_window": _close_window,
    "undo_close": lambda it: it.session.undo_close(),
    "toggle_zoom": _toggle_zoom,
    "minimize_window": lambda it: it.model.minimize(it.window.id),
    "restore_minimized": partial(_select, minimized_only=True),
    "restore_all": lambda it: it.model.restore_all(),
    "toggle_broadcast": _toggle_broadcast,
    "toggle_broadcast_all": _toggle_broadcast_all,
    # Focus
    "next_window": lambda it: it.model.focus_next(1),
    "prev_window": lambda it: it.model.focus_next(-1),
    "select_window": partial(_select, minimized_only=False),
    "jump_to_notice": _jump_to_notice,
    **{f"focus_{way}": partial(_toward, Session.focus_toward, way) for way in Direction},
    # Tiling
    "toggle_tiling": lambda it: it.model.set_tiling(not it.model.workspace.tiling),
    "next_layout": _next_layout,
    "layout_bsp": lambda it: it.model.set_mode(LayoutMode.BSP),
    "layout_master_stack": lambda it: it.model.set_mode(LayoutMode.MASTER_STACK),
    "layout_scrolling": lambda it: it.model.set_mode(LayoutMode.SCROLLING),
    "rotate_split": lambda it: it.model.rotate(),
    "equalize_splits": lambda it: it.model.equalize(),
    **{f"swap_{way}": partial(_toward, Session.swap_toward, way) for way in Direction},
    **{f"preselect_{way}": partial(_toward, Session.preselect, way) for way in Direction},
    "resize_master_shrink": partial(_grow, Direction.RIGHT, -1),
    "resize_master_grow": partial(_grow, Direction.RIGHT, 1),
    "resize_master_shrink_left": partial(_grow, Direction.LEFT, -1),
    "resize_master_grow_left": partial(_grow, Direction.LEFT, 1),
    "resize_height_shrink": partial(_grow, Direction.DOWN, -1),
    "resize_height_grow": partial(_grow, Direction.DOWN, 1),
    "resize_height_shrink_top": partial(_grow, Direction.UP, -1),
    "resize_height_grow_top": partial(_grow, Direction.UP, 1),
    "scroll_cycle_width": lambda it: it.model.cycle_column_width(),
    "scroll_consume": lambda it: it.model.consume(),
    "scroll_expel": lambda it: it.model.expel(),
    "scroll_move_left": lambda it: it.model.move_column(-1),
    "scroll_move_right": lambda it: it.model.move_column(1),
    # Floating
    "snap_left": lambda it: it.model.snap(it.window.id, Snap.LEFT),
    "snap_right": lambda it: it.model.snap(it.window.id, Snap.RIGHT),
    "snap_corner": lambda it: it.model.snap(it.window.id, _CORNERS[(it.number - 1) % 4]),
    "snap_fullscreen": lambda it: it.model.snap(it.window.id, Snap.FULLSCREEN),
    "unsnap": lambda it: it.model.unsnap(it.window.id),
    # History
    "scroll_up": partial(_scroll, 1),
    "scroll_down": partial(_scroll, -1),
    "paste_buffer": _paste_buffer,
    **{name: partial(_in_window, each) for name, each in history_actions.HANDLERS.items()},
    # Workspaces and sessions
    "switch_workspace": lambda it: it.model.switch_workspace(it.number),
    "move_and_follow": lambda it: it.model.move_to_workspace(it.window.id, it.number, follow=True),
    "move_to_workspace": lambda it: it.model.move_to_workspace(it.window.id, it.number),
    "new_session": _new_session,
    "next_session": partial(_next_session, 1),
    "prev_session": partial(_next_session, -1),
    "kill_session": _kill_session,
    "detach": lambda it: it.client.dismiss(Goodbye(f"[detached from {it.session.label}]")),
    "stop_recording": lambda it: it.session.tapes.stop(),
    "pause_tape": lambda it: it.session.tapes.toggle_pause(),
    "reload_config": lambda it: it.session.settings.reload(),
}
