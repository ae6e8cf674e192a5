from tuios_py.commands.envelope import invalid_param
from tuios_py.commands.verbs.arranging import (
    ArrangeWindows,
    JoinWindow,
    MoveDivider,
    MoveWorkspace,
    RaiseWindow,
    RenumberWorkspaces,
    ResizeSession,
)
from tuios_py.daemon.commands.caller import Caller, find_window, handle
from tuios_py.daemon.commands.moving import exchange, move_to_session
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.errors import TuiosError
from tuios_py.wm import Direction, Rect, Session, Share
from tuios_py.wm.layouts.arrangements import Arrangement


@handle.register
def arrange_windows(verb: ArrangeWindows, model: Session) -> None:
    space = model.workspace_at(verb.workspace or None)
    desk = model.desk_of(space.number)
    if verb.tiles:
        tiles = {id: Rect(t.x, t.y, t.width, t.height) for id, t in verb.tiles.items()}
        if tiles.keys() != set(space.tiles) or any(each.is_empty for each in tiles.values()):
            problem = "tiles needs an area for each tiled window of the workspace, and no other."
            raise invalid_param("tiles", problem)
        space.retile(tiles, desk)
    else:
        ring = list(Arrangement)
        after = ring[(ring.index(space.arrangement) + 1) % len(ring) if space.arrangement else 0]
        space.arrange(Arrangement(verb.arrangement or after), verb.main, desk)


@handle.register
def join_window(verb: JoinWindow, session: LiveSession, window: LiveWindow, caller: Caller) -> None:
    target = caller.sessions.find(verb.to_session) if verb.to_session else session
    other, share = (
        find_window(target, verb.other),
        Share(Direction(verb.side), verb.size or "", verb.full),
    )
    if target is session:
        session.model.join(window.id, other.id, share)
    else:
        move_to_session(caller.sessions, window, target, None, None, other.id, share)
    if verb.follow:
        target.focus_window(window.id)


@handle.register
def move_divider(verb: MoveDivider, model: Session, window: LiveWindow) -> None:
    way = Direction(verb.direction)
    space = model.workspace_of(window.id)
    space.zoomed = False
    frame, area = model.placement_of(window.id).frame, model.desk_of(space.number).area
    edge = way.axis.forward
    edge = edge if frame.end(way.axis) < area.end(way.axis) else edge.opposite
    model.nudge_edge(window.id, edge, verb.cells * way.step)


@handle.register
def raise_window(verb: RaiseWindow, model: Session, window: LiveWindow) -> None:
    model.restore(window.id)
    if model.workspace_of(window.id).is_focus_zoomed != verb.zoomed:
        model.workspace_of(window.id).toggle_zoom()


@handle.register
def move_workspace(verb: MoveWorkspace, session: LiveSession, caller: Caller) -> None:
    target = caller.sessions.find(verb.to_session) if verb.to_session else session
    space = session.model.workspace_at(verb.workspace or None)
    other, number = target.model.workspace_at(verb.number), space.number
    if other is space:
        return
    if target.model.windows_in(verb.number) and not verb.swap:
        raise TuiosError(f"Workspace {verb.number} has windows.", "Add --swap, or name another.")
    if not (verb.swap or other.name):
        other.is_temporary = space.is_temporary  # it takes the place that is left
    if target is session:
        session.workspaces.trade(number, verb.number, verb.follow)
        session.workspaces.tidy(may_renumber=False)
        return
    leaving = [session.windows[id] for id in space.floating.floats]
    coming = [target.windows[id] for id in other.floating.floats]
    with exchange(caller.sessions, session, leaving, target, coming):
        session.model.trade_workspaces(number, target.model, verb.number)
        for each in (session, target):
            each.workspaces.tidy(may_renumber=False)


@handle.register
def renumber_workspaces(verb: RenumberWorkspaces, session: LiveSession) -> None:
    session.workspaces.renumber()


@handle.register
def resize_session(verb: ResizeSession, session: LiveSession) -> None:
    if verb.width or verb.height:
        if session.clients:
            raise TuiosError("A session has the size of its client.", "Resize that terminal.")
        session.take_size(verb.width, verb.height)
    shown = {session.views.workspace_of(client).number for client in session.clients}
    for number in session.model.occupied() - shown:
        for placed in session.model.placements(number):
            session.resize_window(session.windows[placed.window], placed.content)
