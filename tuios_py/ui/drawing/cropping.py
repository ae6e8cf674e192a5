"""Which part shows of a desk that is larger than the screen, or of a pane larger than its frame.

Either has another client's size. The part that shows follows the cursor.
"""

from tuios_py.protocol.frames import PaneStatus
from tuios_py.ui.drawing.state import State
from tuios_py.wm import Placement, Rect
from tuios_py.wm.geometry import clamp

Pair = tuple[int, int]
# Columns and rows that stay in sight around the cursor.
_MARGINS = (4, 1)


def is_cropped(state: State) -> bool:
    return any(_desk_excess(state)) or any(any(_excess(state, p)) for p in state.placements)


def has_own_size(state: State) -> bool:
    """Whether all that it shows would keep its size if this client were used."""
    if state.scene and (state.scene.desk.width, state.scene.desk.height) != state.room:
        return False
    sizes = ((state.panes[p.window].status, p.content) for p in state.placements)
    return all((pane.width, pane.height) == (box.width, box.height) for pane, box in sizes)


def follow_cursor(state: State) -> bool:
    """Pan as little as it takes, and say whether anything moved."""
    before = [state.pan, *(pane.pan for pane in state.panes.values())]
    for placement in state.placements:
        pane, content = state.panes[placement.window], placement.content
        room = content.width, content.height
        if not state.holds_still:
            pane.pan = _reveal(pane.pan, room, _interest(pane.status, pane.pan, room))
        pane.pan = _within(pane.pan, _excess(state, placement))
        if placement.window == state.focus and not state.holds_still:
            state.pan = _reveal(state.pan, state.room, placement.frame)
            left, top = content.x - pane.pan[0], content.y - pane.pan[1]
            corner = state.pan[0] - left, state.pan[1] - top
            if spot := _interest(pane.status, corner, state.room):
                on_desk = Rect(spot.x + left, spot.y + top, spot.width, spot.height)
                state.pan = _reveal(state.pan, state.room, on_desk.intersection(placement.frame))
    state.pan = _within(state.pan, _desk_excess(state))
    return before != [state.pan, *(pane.pan for pane in state.panes.values())]


def pane_arrows(state: State, placement: Placement) -> str:
    """One for each side on which some of a pane is out of its frame."""
    return _arrows(state, state.panes[placement.window].pan, _excess(state, placement))


def crop_label(state: State) -> str:
    """Says on which sides some of the desk, or of the focused pane, is out of sight."""
    found = _arrows(state, state.pan, _desk_excess(state))
    found += "".join(pane_arrows(state, p) for p in state.placements if p.window == state.focus)
    arrows = "".join(arrow for arrow in state.look.glyphs.arrows if arrow in found)
    return f"CROPPED {arrows}" if arrows else ""


def _desk_excess(state: State) -> Pair:
    if state.scene is None:
        return 0, 0
    desk, (cols, rows) = state.scene.desk, state.room
    return max(0, desk.width - cols), max(0, desk.height - rows)


def _excess(state: State, placement: Placement) -> Pair:
    status, content = state.panes[placement.window].status, placement.content
    if content.is_empty:
        return 0, 0
    return max(0, status.width - content.width), max(0, status.height - content.height)


def _interest(status: PaneStatus, corner: Pair, room: Pair) -> Rect | None:
    """The cells of a pane to keep in sight. `corner` is the first that shows now."""
    cursor = status.cursor
    columns, rows = (min(most, (side - 1) // 2) for most, side in zip(_MARGINS, room, strict=True))
    if cursor.visible:
        return Rect(cursor.x - columns, cursor.y - rows, 2 * columns + 1, 2 * rows + 1)
    if status.scrollback and status.scrollback.offset == status.scrollback.history:
        return Rect(max(corner[0], 0), 0, 1, 1)  # or the oldest lines could never be seen
    return None


def _reveal(pan: Pair, room: Pair, target: Rect | None) -> Pair:
    """The nearest pan that shows all of the target or, if that is too large, only the target."""
    if target is None or target.is_empty:
        return pan
    left = sorted([target.x, pan[0], target.right - room[0]])[1]
    top = sorted([target.y, pan[1], target.bottom - room[1]])[1]
    return left, top


def _within(pan: Pair, excess: Pair) -> Pair:
    return clamp(pan[0], 0, excess[0]), clamp(pan[1], 0, excess[1])


def _arrows(state: State, pan: Pair, excess: Pair) -> str:
    sides = (pan[0] > 0, pan[0] < excess[0], pan[1] > 0, pan[1] < excess[1])
    return "".join(a for a, is_cut in zip(state.look.glyphs.arrows, sides, strict=True) if is_cut)
