"""Operations as data, and the invariants that are checked after every one of them.

A step is a method's name and its arguments, with a dict last for keywords. The method is that of
`Session` or else that of a workspace. `desk` assigns the desk, and `set_tiling` and `set_mode`
change one half of the layout.
"""

from itertools import combinations

import msgspec

from tuios_py.errors import TuiosError
from tuios_py.saved.format import decode, encode
from tuios_py.wm import Borders, Desk, Direction, Layer, LayoutMode, Rect, Session
from tuios_py.wm.soundness import check_session

LEFT, RIGHT, UP, DOWN = Direction.LEFT, Direction.RIGHT, Direction.UP, Direction.DOWN
DESK = Desk(80, 24)


def opened(windows):
    """Steps that open one window for each letter."""
    return [("add", window) for window in windows]


def run(steps, desk=DESK):
    session = Session("id", "main", desk)
    for step in steps:
        apply(session, step)
    return session


def apply(session, step):
    name, *args = step
    keywords = args.pop() if name == "add" and isinstance(args[-1], dict) else {}
    before = msgspec.msgpack.encode(session)
    try:
        if name == "desk":
            session.desk = Desk(*args)
        elif hasattr(session, name):
            getattr(session, name)(*args, **keywords)
        elif name in ("set_tiling", "set_mode"):
            space = session.workspace
            tiling, mode = (*args, space.mode) if name == "set_tiling" else (True, *args)
            space.set_layout(tiling, mode, session.desk_of())
        elif name in ("move_to", "drop"):
            space = session.workspace_of(args[0])
            getattr(space, name)(*args, session.desk_of(space.number))
        elif name in ("toggle_zoom", "preselect"):
            getattr(session.workspace, name)(*args)
        else:
            getattr(session.workspace, name)(*args, session.desk_of())
    except TuiosError:
        assert msgspec.msgpack.encode(session) == before, "a refused operation changed something"
        raise
    check(session)


def frames(session, number=None):
    return {p.window: msgspec.structs.astuple(p.frame) for p in session.placements(number)}


def clone(session):
    return msgspec.msgpack.decode(msgspec.msgpack.encode(session), type=Session)


def check(session):
    assert clone(session) == session
    check_session(session)
    assert decode(encode(session), Session) == session
    for workspace in session.workspaces:
        visible = [w.id for w in session.windows_in(workspace.number) if not w.minimized]
        placements = session.placements(workspace.number)
        assert [p.layer for p in placements] == sorted(p.layer for p in placements)
        assert [p.window for p in placements if p.layer is Layer.POPUP] == workspace.raised
        for placement in placements:
            check_content(placement, session.desk)
            assert placement == session.placement_of(placement.window)
            if placement.layer:
                check_within_reach(placement.frame, session.desk)
        placements = [p for p in placements if p.layer is not Layer.POPUP]
        if not visible:
            assert (workspace.front, placements, workspace.zoomed) == (None, [], False)
            continue
        assert workspace.front in visible
        pinned = [id for id in visible if workspace.layer_of(id) is Layer.PINNED]
        expected = {workspace.front, *pinned} if workspace.zoomed else visible
        assert sorted(p.window for p in placements) == sorted(expected)
        layer = next(p.layer for p in placements if p.window == workspace.front)
        assert [p.window for p in placements if p.layer is layer][-1] == workspace.front
        tiles = [p.frame for p in placements if not p.layer]
        if tiles and not workspace.zoomed and min(session.desk.width, session.desk.height) > 1:
            check_arrangement(workspace, tiles, session.desk)


def check_within_reach(frame, desk):
    if min(desk.width, desk.height) > 1:
        title = Rect(frame.x, frame.y, frame.width, 1).intersection(desk.area)
        assert title.height == 1 and title.width >= min(16, frame.width, desk.width)
        assert frame.width <= desk.width and frame.height <= desk.height


def check_content(placement, desk):
    frame, content = placement.frame, placement.content
    assert min(frame.width, frame.height, content.width, content.height) >= 0
    if desk.borders == Borders.NONE and not placement.layer:
        assert content == frame
    elif not content.is_empty:
        assert content == Rect(frame.x + 1, frame.y + 1, frame.width - 2, frame.height - 2)


def check_arrangement(workspace, frames, desk):
    whole = Rect(0, 0, desk.width, desk.height)
    if not workspace.tiling:
        for frame in frames:
            check_within_reach(frame, desk)
        return
    if workspace.mode == LayoutMode.SCROLLING:
        focused = frames[-1]
        least = min(9, focused.width) if workspace.scrolling.viewport.held else focused.width
        assert focused.intersection(whole).width >= least
        left, right = min(f.x for f in frames), max(f.right for f in frames)
        assert left <= 0 or workspace.scrolling.viewport.held
        whole = Rect(left, 0, right - left, desk.height)
    check_covered_once(whole, frames, shared=desk.borders == Borders.SHARED)


def check_covered_once(whole, frames, shared):
    """Where borders are shared, a frame's last column and row are its neighbours' first."""
    whole, *tiles = (Rect(r.x, r.y, r.width - shared, r.height - shared) for r in [whole, *frames])
    assert all(tile.intersection(whole) == tile for tile in tiles)
    assert all(a.intersection(b).is_empty for a, b in combinations(tiles, 2))
    assert sum(tile.width * tile.height for tile in tiles) == whole.width * whole.height
