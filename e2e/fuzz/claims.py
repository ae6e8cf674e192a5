"""What the frontend says of the screen that it has just painted.

From outside, a dialog over a pane looks like a wrong pane. So the oracles take the frontend's
word for what covers what. What must be seen in the rest, they ask the daemon.
"""

from msgspec import Struct

from tuios_py.protocol.frames import PaneStatus, Scene
from tuios_py.wm import Rect

FILE, SECOND_FILE = "claims", "claims-of-second"
FILE_VARIABLE = "FUZZ_CLAIMS_FILE"


class Claims(Struct):
    tty: str
    size: tuple[int, int]
    scene: Scene
    panes: dict[str, PaneStatus]
    # The first cell that shows of each pane, and whether a click or a drag keeps that still.
    pans: dict[str, tuple[int, int]]
    holds_still: bool
    # The host's cell of the desk's corner. `dock` and `covers` are in the host's cells too.
    origin: tuple[int, int]
    dock: Rect
    sidebar: Rect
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

    def on_host(self, rect: Rect) -> Rect:
        return Rect(rect.x + self.origin[0], rect.y + self.origin[1], rect.width, rect.height)
