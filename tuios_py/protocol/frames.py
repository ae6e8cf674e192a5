"""What the daemon sends to an attached client."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from tuios_py.images.geometry import Patch
from tuios_py.images.limits import VIEW_PATCHES
from tuios_py.images.picture import Header
from tuios_py.input import Key
from tuios_py.protocol.roster import RosterSession
from tuios_py.wm import Desk, Direction, LayoutMode, Placement, Rect


class _Data(Struct, frozen=True, array_like=True):
    pass


class _Message(_Data, frozen=True, tag=True):
    pass


class WindowLabel(_Data, frozen=True):
    id: str
    title: str
    cwd: str
    minimized: bool
    bell: bool
    activity: bool
    broadcast: bool
    accent: str
    agent_state: str = "none"
    is_plain_shell: bool = False  # at its prompt, with no other title than its own name
    is_piped: bool = False


class WorkspaceLabel(_Data, frozen=True):
    number: int
    name: str
    bell: bool
    activity: bool
    agent_state: str = "none"  # the most urgent of its windows'
    # Of the window in front: its name or else what runs in it, and its folder.
    program: str = ""
    cwd: str = ""


TapeStatus = Literal["", "offered", "playing", "paused", "recording"]


class Scene(_Data, frozen=True):
    """All that a client shows except the panes' contents."""

    session: str
    display_name: str
    accent: str
    desk: Desk
    workspace: int
    workspaces: list[WorkspaceLabel]  # those in use, in display order
    windows: list[WindowLabel]  # this workspace's, in the order that numbers them
    placements: list[Placement]  # back to front
    focus: str | None
    tiling: bool
    layout: LayoutMode
    zoomed: bool
    preselection: Direction | None
    drop_target: Rect | None  # where the window that this client drags would land
    tape: TapeStatus = ""
    single: bool = False  # a narrow client shows only the focused window
    popups: list[WindowLabel] = []  # this workspace's; a scratch terminal only while it shows
    branch: str = ""  # of the focused pane's folder


class Cursor(_Data, frozen=True):
    x: int = 0
    y: int = 0
    visible: bool = False
    shape: int = 0


class Scrollback(_Data, frozen=True):
    """How far a view stands above the live screen, and how far it could."""

    offset: int
    history: int


class Reading(_Data, frozen=True):
    """Copy mode or hints are on: the mode's name, and what is being typed in it."""

    name: str
    detail: str = ""

    @property
    def is_hints(self) -> bool:
        return self.name in ("HINTS", "OPEN")


Ink = Literal["selection", "match", "current", "label"]
Place = Annotated[int, Meta(ge=0, le=1 << 16)]


class Highlight(_Data, frozen=True):
    """Columns of a row to colour, and maybe to write over."""

    y: Place
    start: Place
    stop: Place
    ink: Ink
    label: str = ""


class PaneStatus(_Data, frozen=True):
    width: int = 0
    height: int = 0
    cursor: Cursor = Cursor()
    scrollback: Scrollback | None = None
    alternate: bool = False
    mouse_tracking: int = 0
    kitty_flags: int = 0
    application_keypad: bool = False
    reading: Reading | None = None
    highlights: list[Highlight] = []
    cursor_color: Annotated[int, Meta(ge=0, le=0xFFFFFF)] | None = None
    unread: int | None = None  # the row where unread output starts; -1 if that is above the view
    images: Annotated[list[Patch], Meta(max_length=VIEW_PATCHES)] = []  # from back to front

    @property
    def chrome(self) -> tuple[object, ...]:
        """The part that shows beside the pane's rows, or over them."""
        return self.width, self.height, self.scrollback, self.reading, self.highlights, self.unread

    @property
    def modes(self) -> tuple[object, ...]:
        """The part that the host is set up for."""
        return self.mouse_tracking, self.kitty_flags, self.application_keypad, self.cursor_color


class PaneUpdate(_Data, frozen=True):
    window: str
    status: PaneStatus
    rows: dict[int, bytes]  # the packed rows that changed, by their number


class Frame(_Message, frozen=True):
    """The change since the last frame. A pane that leaves the scene is forgotten by both sides."""

    scene: Scene | None
    panes: list[PaneUpdate]
    received: int = 0  # how many input messages the daemon has had from this client
    roster: list[RosterSession] | None = None  # if it has changed


class PicturePart(_Message, frozen=True):
    """The next bytes of a picture, which no frame names before its last. Send `PartTaken`."""

    header: Header
    data: bytes
    is_last: bool


class PicturesDropped(_Message, frozen=True):
    """No frame names these again without sending them again."""

    keys: list[str]


# A failure is a remark in the dock, like info. The last two get a box.
Level = Literal["info", "failure", "warning", "error"]


class Notice(_Message, frozen=True):
    text: str
    level: Level = "info"
    action: str = ""  # the client adds the keys that it has for this action


class Ring(_Message, frozen=True):
    """A pane rang the bell."""


class Notify(_Message, frozen=True):
    """A pane asked for a desktop notification, or its agent's state is worth one."""

    title: str
    body: str
    to_host: bool = True
    in_dock: bool = True


class Copy(_Message, frozen=True):
    """Put this on the host's clipboard."""

    data: bytes
    source: str | None = None  # the pane whose program asked for it; None if the user did
    target: Annotated[str, Meta(pattern=r"\A[cpqs0-7]{1,12}\Z")] = "c"  # as in OSC 52


class OpenUrl(_Message, frozen=True):
    """The user asked for this. The client decides whether it is safe to open."""

    url: str
    is_disguised: bool = False  # the text that it lay behind says something else


class Happened(_Message, frozen=True):
    """For the dock's cells: the name of a hook, or `refresh-dock` for one cell or for all."""

    event: str
    cell: str = ""


class ConfirmPaste(_Message, frozen=True):
    """A program put this text on the clipboard, and pasting it could run it."""

    excerpt: str


class KeysTaken(_Message, frozen=True):
    """Copy mode or hints have begun in this window, and want the keys."""

    window: str


class KeysReturned(_Message, frozen=True):
    start_typing: bool = False


class SessionOptions(_Message, frozen=True):
    """What set-option has set in the session on show, by path."""

    options: dict[str, str]


class ConfigReloaded(_Message, frozen=True):
    """reload-config was run, so the client reads its own file again too."""


class Press(_Message, frozen=True):
    """Run the command and act as if these keys were typed, then send `Pressed`."""

    keys: list[Key]
    line: bytes = b""  # the request of a command that runs in the client


class Answer(_Message, frozen=True):
    """The reply line to a `Call`."""

    number: int
    line: bytes


class Goodbye(_Message, frozen=True):
    """The daemon's last word, to be printed once the terminal is restored."""

    text: str
    exit_code: int = 0


DaemonMessage = (
    Frame
    | PicturePart
    | PicturesDropped
    | Notice
    | Ring
    | Notify
    | Copy
    | OpenUrl
    | Happened
    | ConfirmPaste
    | ConfigReloaded
    | SessionOptions
    | Press
    | Answer
    | Goodbye
    | KeysTaken
    | KeysReturned
)
