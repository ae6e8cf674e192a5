"""What the frontend says of the screen that it has just painted.

From outside, a dialog over a pane looks like a wrong pane. So the oracles take the frontend's
word for what covers what. What must be seen in the rest, they ask the daemon.
"""

from msgspec import Struct

from tuios_py.protocol.frames import PaneStatus, Scene
from tuios_py.wm import Rect

FILE = "claims"


class Claims(Struct):
    size: tuple[int, int]
    scene: Scene
    panes: dict[str, PaneStatus]
    # The host's row of the desk's row 0. `dock` and `covers` are in the host's cells.
    top: int
    dock: Rect
    covers: list[Rect]
    # How many overlays have the keyboard, and whether keys go to the pane.
    overlays: int
    typing: bool
    # The glyphs of a border, clockwise from the top left, and those where borders meet.
    outline: str
    junctions: str
    # In zen mode they are hidden, or soon will be.
    borders_rest: bool
    borders_will_rest: bool
    themed: bool
    # Whether the dock shows a remark or readings, which come and go.
    dock_is_lively: bool
    # The overlays, modes and layouts that this client has ever painted.
    reached: set[str]
