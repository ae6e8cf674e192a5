"""Whether a session that was read from a file can be used. Our own always can."""

from tuios_py.wm.geometry import Desk, Layer
from tuios_py.wm.layouts.base import Stage
from tuios_py.wm.session import FIRST_WORKSPACES, MAX_WINDOWS, WORKSPACE_NUMBERS, Session, Window
from tuios_py.wm.workspace import Workspace

# The saved desk gives way to a client's, so any will do.
_DESK = Desk(80, 24)


def check_session(session: Session) -> None:
    """Raises ValueError."""
    numbers, windows = [each.number for each in session.workspaces], session.windows
    wanted = sorted({*FIRST_WORKSPACES, *(n for n in numbers if n in WORKSPACE_NUMBERS)})
    _require(numbers == wanted, "a workspace is missing")
    _require(sorted(session.workspace_order) == numbers, "the workspaces have no order")
    _require(session.current in numbers, "no workspace is current")
    _require(set(session.visited) <= set(WORKSPACE_NUMBERS), "a workspace is astray")
    _require(len(windows) <= MAX_WINDOWS, "it has too many windows")
    for id, window in windows.items():
        _require(window.id == id and window.workspace in numbers, "a window is astray")
    for workspace in session.workspaces:
        _check_workspace(
            workspace, [w for w in windows.values() if w.workspace == workspace.number]
        )


def _check_workspace(workspace: Workspace, windows: list[Window]) -> None:
    name, ids = f"workspace {workspace.number}", sorted(window.id for window in windows)
    spots = workspace.floating.floats
    popups = {id for id, spot in spots.items() if spot.popup}
    _require(sorted(spots) == ids, f"{name} has no place for a window")
    in_layer = {id for id, spot in spots.items() if spot.layer is Layer.POPUP}
    _require(popups == in_layer and popups >= set(workspace.raised), f"{name} has a stray popup")
    shown = sorted(each.id for each in windows if not (each.minimized or each.id in popups))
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
