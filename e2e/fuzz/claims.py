"""What the frontend says of the screen that it has just painted.

From outside, a dialog over a pane looks like a wrong pane. So the oracles take the frontend's
word for what covers what. What must be seen in the rest, they ask the daemon.
"""

from msgspec import Struct

from tuios_py.protocol.frames import PaneStatus, Scene
from tuios_py.protocol.roster import RosterSession
from tuios_py.wm import Rect

FILE, SECOND_FILE, PAGE_FILE = "claims", "claims-of-second", "claims-of-page"
VIEWER_FILE = "claims-of-viewer"
FILE_VARIABLE = "FUZZ_CLAIMS_FILE"
# What asks a frontend for a slow link, and the file that it locks while a message is on its way.
SLOW_VARIABLE, SLOW_LOCK = "FUZZ_SLOW_LINK", "slow-link"
# The session that a run starts in, and the titles of the actions in the world's config.
SESSION = "session-0"
OWN_TITLES = ("own binding", "click on own cell")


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
    # Whether the dock shows a remark or gauges, which come and go.
    dock_is_lively: bool
    # How images are drawn: as in `host.images`, or "page". Empty until the first one.
    image_form: str
    roster: list[RosterSession]
    # The mark before the dock's count of questions. Empty while the sidebar lists them instead.
    asking_mark: str
    # The settings page may have chosen another program's keys.
    has_own_keys: bool
    # The sidebar's rows that tell an agent's age.
    ageing: list[Rect]
    # The token and the text of each reply from its inbox that the daemon has accepted.
    replies: list[tuple[str, str]]
    # The overlays, modes, layouts and features that this client has ever painted.
    reached: set[str]

    @property
    def agents(self) -> set[tuple[str, str, bool]]:
        """Each window that has a state, with that and whether it is unread."""
        windows = (each for session in self.roster for each in session.windows)
        return {(each.id, each.state, each.is_unread) for each in windows if each.state != "none"}

    def on_host(self, rect: Rect) -> Rect:
        return Rect(rect.x + self.origin[0], rect.y + self.origin[1], rect.width, rect.height)
