"""What a page in a browser and its frontend say to each other, as JSON, through `tuios web`.

`tuios_py/web/static/messages.d.ts` declares the same messages for the page.
"""

import asyncio
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from tuios_py.input import Button, KeyAction, Mod, MouseAction
from tuios_py.protocol.attach import Count
from tuios_py.protocol.messages import Rgb

_HEADER = 4

Side = Annotated[int, Meta(ge=1, le=1000)]
Word = Annotated[str, Meta(max_length=256)]


class Message(Struct, frozen=True, tag=str.lower):
    pass


# From the page


class Size(Message, frozen=True):
    cols: Side
    rows: Side
    cell: tuple[Side, Side]  # in the device's pixels
    phone: bool


class Hello(Message, frozen=True):
    """The first message on each of a page's connections."""

    tab: Word  # the same for all of them
    session: Word
    create: bool
    window: Word  # the one that had the focus, for a frontend that is new to the page
    confirmed: Count  # how many of its inputs the page knows to have arrived
    size: Size


class Presence(Message, frozen=True):
    visible: bool
    focused: bool


class Colors(Message, frozen=True):
    foreground: Rgb
    background: Rgb
    palette: Annotated[list[Rgb], Meta(max_length=16)]


class Drawn(Message, frozen=True):
    frame: Count


class Taken(Message, frozen=True):
    """A `Part` has arrived, so there is room for another."""


class Ping(Message, frozen=True):
    """The server answers with `Received`."""


class Keystroke(Message, frozen=True):
    """`key` and `code` are those of a KeyboardEvent. The key may also be "Leader"."""

    key: Word
    code: Word = ""
    mods: Mod = Mod.NONE
    action: KeyAction = KeyAction.PRESS


class Typed(Message, frozen=True):
    """Text from an input method or, with `line`, from the box in which a line is composed."""

    text: Annotated[str, Meta(max_length=4096)]
    line: bool = False


class Pasted(Message, frozen=True):
    """A long paste comes in pieces, each but the last with `more`."""

    text: str
    more: bool = False


class Pointed(Message, frozen=True):
    action: MouseAction
    button: Button
    x: Annotated[int, Meta(ge=0, le=1000)]
    y: Annotated[int, Meta(ge=0, le=1000)]
    mods: Mod = Mod.NONE


class Chosen(Message, frozen=True):
    """A button of the key bar stands for this action."""

    action: Literal["command_palette", "new_window", "window_switcher"]


# Both ends count these, so that each takes effect once and in order across a reconnect.
Input = Keystroke | Typed | Pasted | Pointed | Chosen
FromPage = Input | Hello | Size | Presence | Colors | Drawn | Taken | Ping


# From the server


class Start(Message, frozen=True):
    """A frontend's first message. What it may do is the server's word, never the page's."""

    hello: Hello
    read_only: bool
    is_private: bool  # its session has a daemon of its own, and ends with it


class Welcome(Message, frozen=True):
    """The answer to `Hello`. With another `record` than before, the count may be too low."""

    record: str
    received: int


class Received(Message, frozen=True):
    received: int


# From the frontend


class Ready(Message, frozen=True):
    """It follows `Welcome`. `moved` says that this frontend could not go back to `Hello.window`."""

    frontend: str
    moved: bool


class Run(Struct, frozen=True, array_like=True, omit_defaults=True):
    """Cells that look alike. Colours are as in `vt.style`, and attributes are its top bits."""

    text: str
    width: int = 1  # the cells of each code point, or of the whole if it is a cluster
    foreground: int = 0
    background: int = 0
    attributes: int = 0
    is_cluster: bool = False
    underline_color: int = 0
    link: str = ""


class Placed(Struct, frozen=True, array_like=True):
    """The `source` pixels of a picture fill `box`, as far as it lies in `clip`. Those are cells."""

    picture: str
    source: tuple[int, int, int, int]
    box: tuple[float, float, float, float]
    clip: tuple[int, int, int, int]
    is_under_text: bool


class Images(Struct, frozen=True, array_like=True):
    placed: list[Placed]  # from back to front
    dropped: list[str]  # the pictures that the page may forget


class Part(Message, frozen=True):
    """Bytes from `start` of a PNG of `size`, which no frame places before its last."""

    picture: str
    data: bytes
    start: int
    size: int


class Rows(Message, frozen=True):
    """The rows that changed. The page answers with `Drawn`."""

    frame: int
    height: int
    rows: list[tuple[int, list[Run]]]
    cursor: tuple[int, int, bool, int]  # column, row, whether it shows, and its DECSCUSR shape
    images: Images | None  # if they have changed


class Look(Message, frozen=True):
    """CSS variables. Without a theme there are none, and the page uses its own."""

    variables: dict[str, str]


class About(Message, frozen=True):
    session: str
    window: str
    title: str
    cursor_color: int | None
    leader: str
    is_after_leader: bool
    scroll_lines: int
    wants_mouse: bool
    wants_motion: bool
    wants_releases: bool


class Alert(Message, frozen=True):
    """A notification or, without text, the bell."""

    text: str = ""


class Copy(Message, frozen=True):
    text: str


class AskPaste(Message, frozen=True):
    pass


class Open(Message, frozen=True):
    url: str


class End(Message, frozen=True):
    """The page does not reconnect after this."""

    text: str


def pack(message: Message) -> bytes:
    """For the pipes between the server and a frontend."""
    body = msgspec.json.encode(message)
    return len(body).to_bytes(_HEADER) + body


async def read(pipe: asyncio.StreamReader) -> bytes | None:
    """The JSON of the next message, or None at the end."""
    try:
        return await pipe.readexactly(int.from_bytes(await pipe.readexactly(_HEADER)))
    except asyncio.IncompleteReadError:
        return None
