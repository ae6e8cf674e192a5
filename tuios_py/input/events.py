"""What a host terminal can tell us. Keys, mouse and paste also travel to the daemon."""

from enum import STRICT, IntEnum, IntFlag
from typing import Annotated, Literal

from msgspec import Meta, Struct

PASTE_LIMIT = 32 * 1024 * 1024
TEXT_LIMIT = 256
LAST_CELL = 0xFFFF

# Colour slots after the 256 of the palette.
FOREGROUND = 256
BACKGROUND = 257

CodePoint = Annotated[int, Meta(ge=0, le=0x10FFFF)]
Coordinate = Annotated[int, Meta(ge=0, le=LAST_CELL)]
Text = Annotated[str, Meta(max_length=TEXT_LIMIT, pattern=r"\A[^\x00-\x1f\x7f-\x9f]*\Z")]


class Mod(IntFlag, boundary=STRICT):
    """The bits are those of the kitty protocol; xterm shares the first four."""

    NONE = 0
    SHIFT = 1
    ALT = 2
    CTRL = 4
    SUPER = 8
    HYPER = 16
    META = 32
    CAPS_LOCK = 64
    NUM_LOCK = 128


LOCKS = Mod.CAPS_LOCK | Mod.NUM_LOCK


class NamedKey(IntEnum):
    """Keys that are not characters, numbered as in the kitty protocol."""

    TAB = 9
    ENTER = 13
    ESCAPE = 27
    BACKSPACE = 127
    INSERT, DELETE, LEFT, RIGHT, UP, DOWN, PAGE_UP, PAGE_DOWN, HOME, END = range(57348, 57358)
    CAPS_LOCK, SCROLL_LOCK, NUM_LOCK, PRINT_SCREEN, PAUSE, MENU = range(57358, 57364)
    F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12 = range(57364, 57376)
    F13, F14, F15, F16, F17, F18, F19, F20 = range(57376, 57384)
    KP_0, KP_1, KP_2, KP_3, KP_4, KP_5, KP_6, KP_7, KP_8, KP_9 = range(57399, 57409)
    KP_DECIMAL, KP_DIVIDE, KP_MULTIPLY, KP_SUBTRACT, KP_ADD = range(57409, 57414)
    KP_ENTER, KP_EQUAL, KP_SEPARATOR, KP_LEFT, KP_RIGHT, KP_UP, KP_DOWN = range(57414, 57421)
    KP_PAGE_UP, KP_PAGE_DOWN, KP_HOME, KP_END, KP_INSERT, KP_DELETE, KP_BEGIN = range(57421, 57428)
    LEFT_SHIFT, LEFT_CTRL, LEFT_ALT, LEFT_SUPER, LEFT_HYPER, LEFT_META = range(57441, 57447)
    RIGHT_SHIFT, RIGHT_CTRL, RIGHT_ALT, RIGHT_SUPER, RIGHT_HYPER, RIGHT_META = range(57447, 57453)
    ISO_LEVEL3_SHIFT, ISO_LEVEL5_SHIFT = range(57453, 57455)


class KeyAction(IntEnum):
    PRESS = 1
    REPEAT = 2
    RELEASE = 3


class MouseAction(IntEnum):
    PRESS = 1
    RELEASE = 2
    MOVE = 3


class Button(IntEnum):
    """The values are xterm's button codes."""

    LEFT = 0
    MIDDLE = 1
    RIGHT = 2
    NONE = 3
    WHEEL_UP = 64
    WHEEL_DOWN = 65
    WHEEL_LEFT = 66
    WHEEL_RIGHT = 67
    BACK = 128
    FORWARD = 129

    @property
    def is_wheel(self) -> bool:
        return Button.WHEEL_UP <= self <= Button.WHEEL_RIGHT


class Event(Struct, frozen=True, tag=True, array_like=True):
    pass


class Key(Event, frozen=True):
    """All that the host said about a key, so that a pane can be told in any protocol."""

    code: CodePoint
    """A NamedKey, or the key's unshifted character; 0 for text that came from no key."""
    mods: Mod = Mod.NONE
    shifted: CodePoint = 0
    """The key's character under Shift, where Shift is held and the host said."""
    base: CodePoint = 0
    """The key in the same place on a US keyboard, where that is another one."""
    text: Text = ""
    """What it types. Shortcuts and releases type nothing."""
    action: KeyAction = KeyAction.PRESS
    raw: Annotated[bytes, Meta(max_length=4)] = b""
    """Bytes that a pane gets as they came: those that are not UTF-8, or that the user mapped."""

    @property
    def held(self) -> Mod:
        """The modifiers without Caps Lock and Num Lock."""
        return self.mods & ~LOCKS

    @property
    def is_modifier(self) -> bool:
        return (
            NamedKey.LEFT_SHIFT <= self.code <= NamedKey.ISO_LEVEL5_SHIFT
            or NamedKey.CAPS_LOCK <= self.code <= NamedKey.NUM_LOCK
        )

    @property
    def is_release(self) -> bool:
        return self.action is KeyAction.RELEASE


class Mouse(Event, frozen=True):
    """Cells count from 0. A turn of the wheel is a press; a drag is a move with a button."""

    action: MouseAction
    button: Button
    x: Coordinate
    y: Coordinate
    mods: Mod = Mod.NONE


class Paste(Event, frozen=True):
    data: Annotated[bytes, Meta(max_length=PASTE_LIMIT)]


class PasteRefused(Event, frozen=True):
    """A paste passed PASTE_LIMIT. None of it is delivered."""


class Focus(Event, frozen=True):
    focused: bool


class ColorReport(Event, frozen=True):
    """The host's colour, as 0xRRGGBB, for a palette index, FOREGROUND or BACKGROUND."""

    slot: Annotated[int, Meta(ge=0, le=BACKGROUND)]
    rgb: Annotated[int, Meta(ge=0, le=0xFFFFFF)]


class StatusUnderstood(Event, frozen=True):
    """The host's answer to the query of OSC 7501."""


class ColorSchemeChanged(Event, frozen=True):
    """The notice of mode 2031: the host's colours are worth asking for again."""


class ModeReport(Event, frozen=True):
    """DECRPM for a private mode: 0 unknown, 1 set, 2 reset, 3 always set, 4 never set."""

    mode: int
    state: int


class DeviceAttributes(Event, frozen=True):
    """Every terminal answers DA1, so this marks the end of the replies asked for before it."""

    has_sixel: bool = False


class GraphicsReport(Event, frozen=True):
    """The host takes kitty's or iTerm2's images, or has this limit for sixel."""

    subject: Literal["kitty", "iterm2", "colors", "geometry"]
    numbers: tuple[int, ...] = ()


class CellSizeReport(Event, frozen=True):
    """The reply to `CSI 16 t`, in pixels."""

    width: int
    height: int


class CursorReport(Event, frozen=True):
    """The reply to `CSI 6 n`, counted from 0. One for the top row cannot be told from F3."""

    x: int
    y: int


class KeyboardFlagsReport(Event, frozen=True):
    flags: int


HostEvent = (
    Key
    | Mouse
    | Paste
    | PasteRefused
    | Focus
    | ColorReport
    | ColorSchemeChanged
    | StatusUnderstood
    | ModeReport
    | DeviceAttributes
    | GraphicsReport
    | CellSizeReport
    | CursorReport
    | KeyboardFlagsReport
)
