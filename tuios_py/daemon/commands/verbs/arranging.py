from tuios_py.commands.envelope import ErrorCode, Hint, VerbError
from tuios_py.commands.verb import Ok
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
from tuios_py.errors import TuiosError
from tuios_py.wm import Direction, Rect, Share
from tuios_py.wm.layouts.arrangements import Arrangement


@handle.register
def arrange_windows(verb: ArrangeWindows, caller: Caller) -> Ok:
    model = caller.session(verb).model
    space = model.workspace_at(verb.workspace or None)
    desk = model.desk_of(space.number)
    if verb.tiles:
        tiles = {id: Rect(t.x, t.y, t.width, t.height) for id, t in verb.tiles.items()}
        if tiles.keys() != set(space.tiles) or any(each.is_empty for each in tiles.values()):
            problem = "tiles needs an area for each tiled window of the workspace, and no other."
            raise VerbError(ErrorCode.INVALID_PARAMS, problem, Hint(param="tiles"))
        space.retile(tiles, desk)
    else:
        ring = list(Arrangement)
        after = ring[(ring.index(space.arrangement) + 1) % len(ring) if space.arrangement else 0]
        space.arrange(Arrangement(verb.arrangement or after), verb.main, desk)
    return Ok()


@handle.register
def join_window(verb: JoinWindow, caller: Caller) -> Ok:
    session, window = caller.session(verb), caller.window(verb)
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
        target.model.focus(window.id)
        target.settle()
    return Ok()


@handle.register
def move_divider(verb: MoveDivider, caller: Caller) -> Ok:
    model, window, way = caller.session(verb).model, caller.window(verb), Direction(verb.direction)
    space = model.workspace_of(window.id)
    space.zoomed = False
    frame, area = model.placement_of(window.id).frame, model.desk_of(space.number).area
    edge = way.axis.forward
    edge = edge if frame.end(way.axis) < area.end(way.axis) else edge.opposite
    model.nudge_edge(window.id, edge, verb.cells * way.step)
    return Ok()


@handle.register
def raise_window(verb: RaiseWindow, caller: Caller) -> Ok:
    model, window = caller.session(verb).model, caller.window(verb).id
    model.restore(window)
    if model.workspace_of(window).is_focus_zoomed != verb.zoomed:
        model.workspace_of(window).toggle_zoom()
    return Ok()


@handle.register
def move_workspace(verb: MoveWorkspace, caller: Caller) -> Ok:
    session = caller.session(verb)
    target = caller.sessions.find(verb.to_session) if verb.to_session else session
    space = session.model.workspace_at(verb.workspace or None)
    other, number = target.model.workspace_at(verb.number), space.number
    if other is space:
        return Ok()
    if target.model.windows_in(verb.number) and not verb.swap:
        raise TuiosError(f"Workspace {verb.number} has windows.", "Add --swap, or name another.")
    if not (verb.swap or other.name):
        other.is_temporary = space.is_temporary  # it takes the place that is left
    if target is session:
        session.workspaces.trade(number, verb.number, verb.follow)
        session.workspaces.tidy(may_renumber=False)
        return Ok()
    leaving = [session.windows[id] for id in space.floating.floats]
    coming = [target.windows[id] for id in other.floating.floats]
    with exchange(caller.sessions, session, leaving, target, coming):
        session.model.trade_workspaces(number, target.model, verb.number)
        for each in (session, target):
            each.workspaces.tidy(may_renumber=False)
    return Ok()


@handle.register
def renumber_workspaces(verb: RenumberWorkspaces, caller: Caller) -> Ok:
    caller.session(verb).workspaces.renumber()
    return Ok()


@handle.register
def resize_session(verb: ResizeSession, caller: Caller) -> Ok:
    session = caller.session(verb)
    if verb.width or verb.height:
        if session.clients:
            raise TuiosError("A session has the size of its client.", "Resize that terminal.")
        session.take_size(verb.width, verb.height)
    shown = {session.views.workspace_of(client).number for client in session.clients}
    for number in session.model.occupied() - shown:
        for placed in session.model.placements(number):
            if not placed.content.is_empty:
                window = session.windows[placed.window]
                session.resize_window(window, placed.content.width, placed.content.height)
    return Ok()
