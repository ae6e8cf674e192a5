"""The table of modes. What setting one does, beyond being remembered, is in switching.py."""

from enum import IntEnum
from typing import Final

# Added to the number of an ANSI mode, to tell it from the DEC private mode of that number.
ANSI: Final = 2100


class Mode(IntEnum):
    APPLICATION_CURSOR = 1
    COLUMNS_132 = 3
    SMOOTH_SCROLL = 4
    REVERSE_VIDEO = 5
    ORIGIN = 6
    AUTOWRAP = 7
    AUTOREPEAT = 8
    MOUSE_PRESSES = 9
    CURSOR_BLINKS = 12
    CURSOR_VISIBLE = 25
    ALLOW_COLUMNS_132 = 40
    REVERSE_WRAP = 45
    ALTERNATE_SCREEN = 47
    APPLICATION_KEYPAD = 66
    BACKARROW_SENDS_BACKSPACE = 67
    SIDE_MARGINS = 69
    MOUSE_CLICKS = 1000
    MOUSE_DRAGS = 1002
    MOUSE_MOTION = 1003
    FOCUS_EVENTS = 1004
    MOUSE_UTF8 = 1005
    MOUSE_SGR = 1006
    ALTERNATE_SCROLL = 1007
    MOUSE_URXVT = 1015
    MOUSE_SGR_PIXELS = 1016
    NUM_LOCK_OVERRIDES_KEYPAD = 1035
    META_SENDS_ESCAPE = 1036
    ALT_SENDS_ESCAPE = 1039
    REVERSE_WRAP_ANYWHERE = 1045
    ALTERNATE_SCREEN_CLEARED = 1047
    SAVED_CURSOR = 1048
    ALTERNATE_SCREEN_AND_CURSOR = 1049
    BRACKETED_PASTE = 2004
    SYNCHRONIZED_OUTPUT = 2026
    CLUSTERS = 2027
    COLOR_SCHEME_REPORTS = 2031
    SIZE_REPORTS = 2048

    KEYBOARD_LOCKED = ANSI + 2
    INSERT = ANSI + 4
    NO_LOCAL_ECHO = ANSI + 12
    NEWLINE = ANSI + 20


ON_BY_DEFAULT: Final = frozenset(
    {
        Mode.AUTOWRAP,
        Mode.CURSOR_VISIBLE,
        Mode.ALTERNATE_SCROLL,
        Mode.NUM_LOCK_OVERRIDES_KEYPAD,
        Mode.META_SENDS_ESCAPE,
        Mode.CLUSTERS,
        Mode.NO_LOCAL_ECHO,
    }
)

# One byte for each number, 1 where that mode is on.
DEFAULTS: Final = bytes([number in ON_BY_DEFAULT for number in range(max(Mode) + 1)])

_BY_NUMBER: Final = {(mode % ANSI, mode > ANSI): mode for mode in list(Mode)}


def find_mode(number: int, ansi: bool) -> Mode | None:
    return _BY_NUMBER.get((number, ansi))
