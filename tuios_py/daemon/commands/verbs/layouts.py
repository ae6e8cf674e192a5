import msgspec

from tuios_py.commands.verbs.layouts import (
    ChangeColumn,
    DragWindow,
    GrowWindow,
    Layout,
    MoveEdges,
    PanColumns,
    Preselect,
    Resize,
    SetLayout,
    SnapWindow,
    SwapWindow,
    WindowResized,
    ZoomWindow,
)
from tuios_py.daemon.clients.client import Client
from tuios_py.daemon.commands.caller import Caller, find_window, handle
from tuios_py.daemon.commands.moving import exchange
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.wm import Direction, LayoutMode, Session, Snap, Split, Workspace

_COLUMNS_A_STEP = 4
_ROWS_A_STEP = 2


@handle.register
def set_layout(verb: SetLayout, model: Session) -> Layout:
    space, desk = model.workspace, model.desk_of()
    if verb.mode:
        space.set_layout(True, LayoutMode(verb.mode), desk)
    if verb.next:
        modes = list(LayoutMode)
        space.set_layout(True, modes[(modes.index(space.mode) + 1) % len(modes)], desk)
    if verb.toggle:
        space.set_layout(not space.tiling, space.mode, desk)
    if verb.tiling is not None:
        space.set_layout(verb.tiling, space.mode, desk)
    if verb.rotate:
        space.rotate(desk)
    if verb.equalize:
        space.equalize(desk)
    return layout_of(space)


@handle.register
def zoom_window(verb: ZoomWindow, model: Session, window: LiveWindow) -> None:
    model.focus(window.id)
    if verb.zoomed != model.workspace.is_focus_zoomed:
        model.workspace.toggle_zoom()


@handle.register
def swap_window(verb: SwapWindow, session: LiveSession, window: LiveWindow, caller: Caller) -> None:
    if verb.direction:
        session.model.focus(window.id)
        session.model.workspace.swap_toward(Direction(verb.direction), session.model.desk_of())
    elif verb.relative:
        session.model.swap_next(window.id, 1 if verb.relative == "next" else -1)
    elif verb.to_session and (target := caller.sessions.find(verb.to_session)) is not session:
        other = find_window(target, verb.other)
        with exchange(caller.sessions, session, [window], target, [other]):
            session.model.swap(window.id, other.id, target.model)
    else:
        session.model.swap(window.id, find_window(session, verb.other).id)


@handle.register
def preselect(verb: Preselect, model: Session) -> None:
    model.workspace.preselect(Direction(verb.direction))


@handle.register
def resize(verb: Resize, session: LiveSession, window: LiveWindow) -> WindowResized:
    model = session.model
    if not session.clients:
        space, old = model.workspace_of(window.id), session.viewport
        cols, rows = verb.width, verb.height + old.dock_rows
        if not (space.tiling and space.shown == [window.id]):
            cols, rows = max(cols, old.cols), max(rows, old.rows)
        session.take_viewport(msgspec.structs.replace(old, cols=cols, rows=rows))
    model.resize(window.id, verb.width, verb.height)
    placement = model.placement_of(window.id)
    # `settle` leaves out the panes that are not on show.
    session.resize_window(window, placement.content)
    return WindowResized(placement.frame.width, placement.frame.height)


@handle.register
def grow_window(verb: GrowWindow, model: Session) -> None:
    edge = Direction(verb.edge)
    cells = verb.cells or (_COLUMNS_A_STEP if edge.axis is Split.VERTICAL else _ROWS_A_STEP)
    model.workspace.grow(edge, -cells if verb.shrink else cells, model.desk_of())


@handle.register
def move_edges(verb: MoveEdges, model: Session, window: LiveWindow) -> None:
    places = {"left": verb.left, "right": verb.right, "up": verb.top, "down": verb.bottom}
    for edge, position in places.items():
        if position is not None:
            model.move_edge(window.id, Direction(edge), position)


@handle.register
def drag_window(
    verb: DragWindow, model: Session, window: LiveWindow, client: Client | None
) -> None:
    x, y = verb.x, verb.y
    space, desk = model.workspace_of(window.id), model.desk_of(window.model.workspace)
    if space.floats(window.id):
        space.move_to(window.id, x - verb.grip_x, y - verb.grip_y, desk)
        # A window that was snapped has just shrunk, maybe out from under the pointer.
        if verb.grip_x >= (width := space.placement(window.id, desk).frame.width):
            space.move_to(window.id, x - width // 2, y - verb.grip_y, desk)
    if client:
        client.feed.drop_target = None if verb.drop else space.drop_target(window.id, x, y, desk)
    if verb.drop:
        space.drop(window.id, x, y, desk)


@handle.register
def snap_window(verb: SnapWindow, model: Session, window: LiveWindow) -> None:
    model.snap(window.id, None if verb.place == "none" else Snap(verb.place.replace("-", "_")))


@handle.register
def change_column(verb: ChangeColumn, model: Session) -> None:
    model.workspace.change_column(verb.change, model.desk_of())


@handle.register
def pan_columns(verb: PanColumns, model: Session) -> None:
    model.workspace.pan(-verb.cells if verb.direction == "left" else verb.cells, model.desk_of())


def layout_of(workspace: Workspace) -> Layout:
    tiling_mode = "tiling" if workspace.tiling else "floating"
    return Layout(tiling_mode, workspace.mode.value, workspace.master.ratio)
