"""Select Graphic Rendition: the pen's colours and attributes."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from tuios_py.vt.cell import UNDERLINE_COLOR, UNDERLINE_COLOR_SHIFT
from tuios_py.vt.params import Params
from tuios_py.vt.screen import Cursor
from tuios_py.vt.state import State
from tuios_py.vt.style import (
    BACKGROUND,
    BLINK,
    BOLD,
    COLOR_BITS,
    COLOR_VALUE,
    FAINT,
    FOREGROUND,
    INVERSE,
    INVISIBLE,
    ITALIC,
    MAX_UNDERLINE,
    OVERLINE,
    PALETTE,
    RGB,
    STRIKETHROUGH,
    UNDERLINE,
    UNDERLINE_SHIFT,
    background,
    foreground,
    underline,
)

# In the order that DECRQSS reports them.
_ATTRIBUTES: Final = {
    1: BOLD,
    2: FAINT,
    3: ITALIC,
    53: OVERLINE,
    5: BLINK,
    7: INVERSE,
    8: INVISIBLE,
    9: STRIKETHROUGH,
}

# For each code that needs no argument: the bits of the style that it clears, and that it sets.
_EFFECTS: Final[dict[int, tuple[int, int]]] = {
    **{code: (bit, bit) for code, bit in _ATTRIBUTES.items()},
    4: (UNDERLINE, 1 << UNDERLINE_SHIFT),
    6: (BLINK, BLINK),
    21: (UNDERLINE, 2 << UNDERLINE_SHIFT),
    22: (BOLD | FAINT, 0),
    23: (ITALIC, 0),
    24: (UNDERLINE, 0),
    25: (BLINK, 0),
    27: (INVERSE, 0),
    28: (INVISIBLE, 0),
    29: (STRIKETHROUGH, 0),
    39: (FOREGROUND, 0),
    49: (BACKGROUND, 0),
    55: (OVERLINE, 0),
    **{30 + n: (FOREGROUND, PALETTE | n) for n in range(8)},
    **{40 + n: (BACKGROUND, (PALETTE | n) << COLOR_BITS) for n in range(8)},
    **{90 + n: (FOREGROUND, PALETTE | 8 + n) for n in range(8)},
    **{100 + n: (BACKGROUND, (PALETTE | 8 + n) << COLOR_BITS) for n in range(8)},
}
_CODES: Final = 108
_CLEARS: Final = vec[i64]([_EFFECTS.get(code, (0, 0))[0] for code in range(_CODES)])
_SETS: Final = vec[i64]([_EFFECTS.get(code, (0, 0))[1] for code in range(_CODES)])


def select_rendition(vt: State, params: Params) -> None:
    cursor = vt.screen.cursor
    at: i64 = 0
    while at == 0 or at < params.count:
        code = params.get(at)
        # The parameters from `at` to `last` are joined by colons.
        last = at
        while params.colons >> last & 1 != 0 and last + 1 < params.count:
            last += 1
        if code in (38, 48, 58):
            last = _select_color(cursor, params, at, last)
        elif last > at:
            if code == 4 and last == at + 1:
                kind = params.get(last)
                kind = kind if kind <= MAX_UNDERLINE else i64(1)
                cursor.style = cursor.style & ~UNDERLINE | kind << UNDERLINE_SHIFT
        elif code == 0:
            reset_pen(cursor)
        elif code == 59:
            cursor.extras &= ~UNDERLINE_COLOR
        elif code < _CODES and _CLEARS[code] != 0:
            cursor.style = cursor.style & ~_CLEARS[code] | _SETS[code]
        else:
            vt.note_unhandled(f"SGR {code}")
        at = last + 1


def reset_pen(cursor: Cursor) -> None:
    cursor.style = 0
    cursor.extras &= ~UNDERLINE_COLOR


def _select_color(cursor: Cursor, params: Params, at: i64, last: i64) -> i64:
    """Apply the 38, 48 or 58 at `at`, and return the index of its last argument."""
    kind = params.get(at + 1)
    if last == at and kind in (2, 5):
        last = at + 4 if kind == 2 else at + 2
        if last >= params.count:
            return at
    if kind == 5 and last >= at + 2:
        color = PALETTE | params.get(at + 2) & 255
    elif kind == 2 and last >= at + 4:
        # The colon form may name a colour space first.
        red = at + 2 if last == at + 4 else at + 3
        color = i64(RGB)
        for channel in range(i64(3)):
            color |= (params.get(red + channel) & 255) << 16 - 8 * channel
    else:
        return last
    code = params.get(at)
    if code == 38:
        cursor.style = cursor.style & ~FOREGROUND | color
    elif code == 48:
        cursor.style = cursor.style & ~BACKGROUND | color << COLOR_BITS
    else:
        cursor.extras = cursor.extras & ~UNDERLINE_COLOR | color << UNDERLINE_COLOR_SHIFT
    return last


def describe_style(style: i64) -> str:
    """The parameters of an SGR that selects this style."""
    codes = [str(code) for code, bit in _ATTRIBUTES.items() if style & bit]
    kind = underline(style)
    if kind:
        before = len([code for code in codes if int(code) < 4])
        codes.insert(before, "4" if kind == 1 else f"4:{kind}")
    colors = [(30, foreground(style)), (40, background(style))]
    codes.extend([_describe_color(base, color) for base, color in colors if color])
    return ";".join(["0", *codes])


def _describe_color(base: int, color: i64) -> str:
    value = color & COLOR_VALUE
    if color & RGB:
        return f"{base + 8}:2::{value >> 16}:{value >> 8 & 255}:{value & 255}"
    if value >= 16:
        return f"{base + 8}:5:{value}"
    return str(base + value if value < 8 else base + 52 + value)
