"""Whether a session that was read from a file can be used. Our own always can."""

from tuios_py.wm.geometry import Desk
from tuios_py.wm.layouts.base import Stage
from tuios_py.wm.session import MAX_WINDOWS, WORKSPACE_NUMBERS, Session, Window
from tuios_py.wm.workspace import Workspace

# The saved desk gives way to a client's, so any will do.
_DESK = Desk(80, 24)


def check_session(session: Session) -> None:
    """Raises ValueError."""
    numbers, windows = list(WORKSPACE_NUMBERS), session.windows
    _require([each.number for each in session.workspaces] == numbers, "a workspace is missing")
    _require(sorted(session.workspace_order) == numbers, "the workspaces have no order")
    _require(session.current in numbers, "no workspace is current")
    _require(len(windows) <= MAX_WINDOWS, "it has too many windows")
    for id, window in windows.items():
        _require(window.id == id and window.workspace in numbers, "a window is astray")
    for workspace in session.workspaces:
        _check_workspace(workspace, session.windows_in(workspace.number))


def _check_workspace(workspace: Workspace, windows: list[Window]) -> None:
    name, ids = f"workspace {workspace.number}", sorted(window.id for window in windows)
    shown = sorted(window.id for window in windows if not window.minimized)
    _require(sorted(workspace.shown) == shown, f"{name} shows the wrong windows")
    _require(bool(shown) or not workspace.zoomed, f"{name} zooms in on nothing")
    stacked = [slot for column in workspace.scrolling.columns for slot in column.slots]
    for slots in (workspace.master.slots, stacked):
        _require(sorted(slot.window for slot in slots) == ids, f"{name} has other windows' places")
        _require(all(0 < slot.weight < 1e9 for slot in slots), f"{name} has a window of no size")
    for layout in (workspace.bsp, workspace.master, workspace.scrolling, workspace.floating):
        try:
            placed = sorted(layout.frames(Stage(_DESK, ids)))
        except (LookupError, ArithmeticError, RecursionError) as error:
            raise ValueError(f"{name} cannot be laid out: {error!r}") from None
        _require(placed == ids, f"{name} has no place for a window")


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise ValueError(fault)
