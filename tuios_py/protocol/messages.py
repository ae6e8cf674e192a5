"""What an attached client sends to the daemon."""

from typing import Annotated

from msgspec import Meta, Struct

from tuios_py.input import Key, Mouse, Paste
from tuios_py.protocol.attach import Viewport

Rgb = Annotated[int, Meta(ge=0, le=0xFFFFFF)]


class _Message(Struct, frozen=True, array_like=True, tag=True):
    pass


class Shown(_Message, frozen=True):
    """A frame has reached the host, so there is room for another."""


class PartTaken(_Message, frozen=True):
    """A part of a picture has arrived, so there is room for another."""


class Pressed(_Message, frozen=True):
    """The keys of the oldest unanswered `Press` have had their effect, or were refused."""

    refusal: str = ""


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


class Run(_Message, frozen=True):
    """A command's request line. Nothing waits for it, so a failure comes back as a `Notice`."""

    line: bytes


class Call(_Message, frozen=True):
    """The same, for which the client wants an `Answer`."""

    number: int
    line: bytes


HostMessage = Shown | PartTaken | Pressed | Resized | HostFocus | HostColors
# Both ends count these, so that each takes effect once and in order across a reconnect.
Input = Key | Paste | Pointer | Run
ClientMessage = Input | Call | HostMessage
