"""Verbs that list and arrange windows."""

from msgspec import Struct

from tuios_py.protocol.verb import Result, SessionVerb


class WindowRow(Struct, omit_defaults=True):
    window_id: str
    index: int
    title: str
    display_name: str
    workspace: int
    focused: bool
    minimized: bool
    x: int
    y: int
    width: int
    height: int
    pty_id: str
    agent_state: str
    pid: int
    custom_name: str = ""
    running: str = ""


class WindowList(Result, tag="window_list"):
    windows: list[WindowRow]
    total: int
    focused_index: int
    focused_window_id: str
    current_workspace: int
    workspace_windows: list[int]


class ListWindows(SessionVerb[WindowList]):
    """List a session's windows, oldest first."""

    verb = "list-windows"
