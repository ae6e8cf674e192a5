"""The variables of formats. One that is not here is empty, as an unknown one is in tmux."""

import os
import signal
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING

from tuios_py.commands.verbs.overview import Area, WindowState
from tuios_py.config import paths
from tuios_py.tmux import options
from tuios_py.tmux.context import Context
from tuios_py.tmux.model import VERSION, Pane, Window
from tuios_py.tmux.quoting import quoted

if TYPE_CHECKING:
    from tuios_py.commands.verbs.clients import ClientRow


class Subject:
    """A pane with its window and session, if there is one, and whatever else a listing adds."""

    def __init__(self, call: Context, pane: Pane | None, extra: Mapping[str, str] = {}) -> None:
        self.call, self.pane, self.extra = call, pane, extra

    def value(self, name: str) -> str | None:
        call, pane = self.call, self.pane
        found: object = None
        if name in self.extra:
            found = self.extra[name]
        elif name in _OF_SERVER:
            found = _OF_SERVER[name](call)
        elif name in _OF_PANE:
            found = pane and _OF_PANE[name](pane)
        elif name in _OF_PANE_AND_SERVER:
            found = pane and _OF_PANE_AND_SERVER[name](call, pane)
        elif name in _OF_CLIENT:
            client = call.client(self.extra.get("client_name")) if call.server.clients else None
            found = client and _OF_CLIENT[name](call, client)
        elif name.startswith("@") or name in options.SCOPES:
            value = options.in_force(call, name, pane)
            found = value == "on" if value and name in options.SWITCHES else value
        elif not name.islower():
            from tuios_py.tmux.environment import variables_of

            found = variables_of(call, pane.session if pane else None).get(name)
        return None if found is None else str(int(found) if isinstance(found, bool) else found)

    def members(self, kind: str) -> Iterator[tuple["Subject", bool]]:
        call, pane = self.call, self.pane
        if kind == "S":
            for session in sorted(call.state.sessions, key=lambda each: each.state.serial):
                yield Subject(call, session.active.active), False
        elif kind == "L":
            for client in call.server.clients:
                yield Subject(call, pane, {"client_name": name_of(client)}), False
        elif pane and kind == "W":
            for window in pane.session.windows:
                yield Subject(call, window.active), window is pane.session.active
        elif pane:
            for each in sorted(pane.window.panes, key=lambda each: each.state.serial):
                yield Subject(call, each), each.is_active

    def lines(self) -> list[str]:
        from tuios_py.commands.verbs.panes import CapturePane

        if not self.pane:
            return []
        return self.call.do(CapturePane(**self.pane.address)).content.split("\n")


def name_of(client: "ClientRow") -> str:
    return client.tty or client.client_id


def _layout(window: Window, is_visible: bool = False) -> str:
    from tuios_py.tmux.layouts import Cell, layout_string

    root, space = window.layout, window.state
    if not root or (is_visible and space.zoomed):
        root = Cell(Area(0, 0, space.width + 1, space.height + 1), pane=window.active.state.serial)
    return layout_string(root)


def _any_in(window: Window, mode: str) -> bool:
    return any(mode in pane.state.modes for pane in window.panes)


def _flags(call: Context, pane: Pane) -> str:
    window, marked = pane.window, call.state.marked
    flags = {
        "!": _any_in(window, "bell"),
        "*": window is pane.session.active,
        "-": window is pane.session.last,
        "M": marked in window.panes,
        "Z": window.state.zoomed,
    }
    return "".join(flag for flag, is_set in flags.items() if is_set)


def _fresh(call: Context, pane: Pane) -> WindowState:
    return call.server.fresh_state.panes.get(pane.id, pane).state


def _attached(call: Context, pane: Pane) -> list["ClientRow"]:
    names = (pane.session.name, pane.session.state.first_name)
    return [client for client in call.server.clients if client.session in names]


def _start_command(pane: Pane) -> str:
    argv = pane.state.command
    is_script = argv[:2] == [pane.session.state.shell, "-c"]
    return " ".join(map(quoted, argv[2:] if is_script else argv))


def _death(pane: Pane, by_signal: bool) -> object:
    status = pane.state.exit_status
    if status is None or (status < 0) != by_signal:
        return None
    return -status if -status in signal.valid_signals() else status


_OF_SERVER: dict[str, Callable[[Context], object]] = {
    "host": lambda _: os.uname().nodename,
    "host_short": lambda _: os.uname().nodename.partition(".")[0],
    "pid": lambda call: call.state.pid,
    "server_sessions": lambda call: len(call.state.sessions),
    "socket_path": lambda _: paths.tmux_socket_path(),
    "start_time": lambda call: min((int(s.state.created) for s in call.state.sessions), default=0),
    "uid": lambda _: os.getuid(),
    "version": lambda _: VERSION,
}
_OF_PANE: dict[str, Callable[[Pane], object]] = {
    "session_activity": lambda p: int(p.session.state.last_used),
    "session_created": lambda p: int(p.session.state.created),
    "session_grouped": lambda _: False,
    "session_id": lambda p: p.session.id,
    "session_last_attached": lambda p: int(p.session.state.last_used),
    "session_name": lambda p: p.session.name,
    "session_path": lambda p: p.session.state.cwd,
    "session_windows": lambda p: len(p.session.windows),
    "active_window_index": lambda p: p.session.active.index,
    "last_window_index": lambda p: p.session.windows[-1].index,
    "window_active": lambda p: p.window is p.session.active,
    "window_activity_flag": lambda p: _any_in(p.window, "activity"),
    "window_bell_flag": lambda p: _any_in(p.window, "bell"),
    "window_end_flag": lambda p: p.window is p.session.windows[-1],
    "window_height": lambda p: p.window.state.height,
    "window_id": lambda p: p.window.id,
    "window_index": lambda p: p.window.index,
    "window_last_flag": lambda p: p.window is p.session.last,
    "window_layout": lambda p: _layout(p.window),
    "window_linked": lambda _: False,
    "window_name": lambda p: p.window.name,
    "window_panes": lambda p: len(p.window.panes),
    "window_start_flag": lambda p: p.window is p.session.windows[0],
    "window_visible_layout": lambda p: _layout(p.window, is_visible=True),
    "window_width": lambda p: p.window.state.width,
    "window_zoomed_flag": lambda p: p.window.state.zoomed,
    "alternate_on": lambda p: "alternate" in p.state.modes,
    "cursor_x": lambda p: p.state.cursor[0],
    "cursor_y": lambda p: p.state.cursor[1],
    "history_limit": lambda p: p.state.history_limit,
    "history_size": lambda p: p.state.history,
    "pane_active": lambda p: p.is_active,
    "pane_at_bottom": lambda p: p.area.y + p.area.height >= p.window.state.height,
    "pane_at_left": lambda p: p.area.x <= 0,
    "pane_at_right": lambda p: p.area.x + p.area.width >= p.window.state.width,
    "pane_at_top": lambda p: p.area.y <= 0,
    "pane_bottom": lambda p: p.area.y + p.area.height - 1,
    "pane_dead": lambda p: p.is_dead,
    "pane_dead_signal": lambda p: _death(p, by_signal=True),
    "pane_dead_status": lambda p: _death(p, by_signal=False),
    "pane_height": lambda p: p.area.height,
    "pane_id": lambda p: p.id,
    "pane_in_mode": lambda p: "copy" in p.state.modes,
    "pane_input_off": lambda _: False,
    "pane_last": lambda p: p is p.window.last,
    "pane_left": lambda p: p.area.x,
    "pane_mode": lambda p: "copy-mode" if "copy" in p.state.modes else None,
    "pane_pid": lambda p: p.state.pid,
    "pane_pipe": lambda p: "piped" in p.state.modes,
    "pane_right": lambda p: p.area.x + p.area.width - 1,
    "pane_start_command": _start_command,
    "pane_start_path": lambda p: p.state.start_cwd,
    "pane_synchronized": lambda p: "broadcast" in p.state.modes,
    "pane_title": lambda p: p.state.name or p.state.title or os.uname().nodename,
    "pane_top": lambda p: p.area.y,
    "pane_tty": lambda p: p.state.tty,
    "pane_width": lambda p: p.area.width,
    "tuios_window_id": lambda p: p.state.id,
}
_OF_PANE_AND_SERVER: dict[str, Callable[[Context, Pane], object]] = {
    "session_attached": lambda call, p: len(_attached(call, p)),
    "session_attached_list": lambda call, p: ",".join(map(name_of, _attached(call, p))),
    "session_many_attached": lambda call, p: len(_attached(call, p)) > 1,
    "session_marked": lambda call, p: call.state.marked in p.session.panes,
    "window_flags": _flags,
    "window_marked_flag": lambda call, p: call.state.marked in p.window.panes,
    "window_raw_flags": _flags,
    "pane_current_command": lambda call, p: _fresh(call, p).program,
    "pane_current_path": lambda call, p: _fresh(call, p).cwd,
    "pane_index": lambda call, p: p.window.panes.index(p) + call.first_pane_index(p.window),
    "pane_marked": lambda call, p: p is call.state.marked,
    "pane_marked_set": lambda call, _: call.state.marked is not None,
}
_OF_CLIENT: dict[str, Callable[[Context, "ClientRow"], object]] = {
    "client_activity": lambda _, client: client.last_active,
    "client_control_mode": lambda *_: False,
    "client_height": lambda _, client: client.height,
    "client_name": lambda _, client: name_of(client),
    "client_readonly": lambda _, client: client.read_only,
    "client_session": lambda call, client: (session := call.session_of(client)) and session.name,
    "client_tty": lambda _, client: client.tty,
    "client_utf8": lambda *_: True,
    "client_width": lambda _, client: client.width,
}
NAMES = sorted([*_OF_SERVER, *_OF_PANE, *_OF_PANE_AND_SERVER, *_OF_CLIENT])
