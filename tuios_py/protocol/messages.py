"""What an attached client sends to the daemon."""

from typing import Annotated

from msgspec import Meta, Struct

from tuios_py.input import Key, Mouse, Paste
from tuios_py.protocol.attach import Viewport
from tuios_py.wm import Direction

Rgb = Annotated[int, Meta(ge=0, le=0xFFFFFF)]
Count = Annotated[int, Meta(ge=0, le=1 << 60)]
Row = Annotated[int, Meta(ge=-(1 << 60), le=1 << 60)]


class _Message(Struct, frozen=True, array_like=True, tag=True):
    pass


class Shown(_Message, frozen=True):
    """A frame has reached the host, so there is room for another."""


class Pressed(_Message, frozen=True):
    """The keys of the oldest unanswered `Press` have had their effect, or were refused."""

    refusal: str = ""


class Resume(_Message, frozen=True):
    """A connection's first message. It counts the input of the client's earlier connections."""

    client: Annotated[str, Meta(pattern=r"\A[0-9a-f]{32}\Z")]
    sent: Count = 0
    confirmed: Count = 0


class PasteConfirmed(_Message, frozen=True):
    """The user has agreed to a `ConfirmPaste`."""


class Resized(_Message, frozen=True):
    viewport: Viewport


class HostFocus(_Message, frozen=True):
    focused: bool


class HostColors(_Message, frozen=True):
    """What panes are told when they ask for the terminal's colours."""

    foreground: Rgb
    background: Rgb
    palette: Annotated[list[Rgb], Meta(max_length=256)]


class Pointer(_Message, frozen=True):
    """The mouse over a pane, counted from that pane's corner. A drag may leave it."""

    window: str
    mouse: Mouse
    beyond: tuple[int, int] = (0, 0)  # how far outside the pane the pointer really is


class Act(_Message, frozen=True):
    """Run an action, on the focused window unless one is named."""

    action: str
    number: int = 0
    window: str = ""


class FocusWindow(_Message, frozen=True):
    window: str


class DragWindow(_Message, frozen=True):
    """A window is held `grip` cells from its corner, by a pointer that is now on x, y."""

    window: str
    grip: tuple[int, int]
    x: int
    y: int
    dropped: bool


class MoveEdges(_Message, frozen=True):
    window: str
    edges: dict[Direction, int]


class Pan(_Message, frozen=True):
    cells: int


class ScrollTo(_Message, frozen=True):
    """From 0, the live screen, to 1, the start of the history."""

    window: str
    height: Annotated[float, Meta(ge=0, le=1)]


class Visit(_Message, frozen=True):
    """Enter copy mode at a place in any pane's history, as if `match` had been searched for."""

    session: str
    window: str
    row: Row
    x: Annotated[int, Meta(ge=0)] = 0
    alternate: bool = False
    match: str = ""


class CopyOutput(_Message, frozen=True):
    """Of the command whose prompt is on this row."""

    window: str
    row: Row


class SwitchSession(_Message, frozen=True):
    session: str
    window: str = ""


class Call(_Message, frozen=True):
    """Any verb's request line. Its default session is the one that the client shows."""

    number: int
    line: bytes


WindowMessage = Pointer | FocusWindow | DragWindow | MoveEdges | ScrollTo | CopyOutput
HostMessage = Shown | Pressed | Resized | HostFocus | HostColors
# Both ends count these, so that each takes effect once and in order across a reconnect.
Input = Key | Paste | PasteConfirmed | Act | Pan | SwitchSession | Visit | WindowMessage
ClientMessage = Input | Call | Resume | HostMessage
