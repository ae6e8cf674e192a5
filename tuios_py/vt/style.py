"""A style is one integer: foreground, background, attributes and kind of underline.

Zero is the default style. A colour is DEFAULT, `PALETTE | index` or `RGB | 0xRRGGBB`. The
underline's own colour does not fit, and lives in the cell (see cell.py).
"""

from typing import Final

from mypy_extensions import i64

DEFAULT: Final = 0
PALETTE: Final = 1 << 24
RGB: Final = 2 << 24
COLOR_VALUE: Final = (1 << 24) - 1
COLOR_BITS: Final = 26
COLOR: Final = (1 << COLOR_BITS) - 1

FOREGROUND: Final = COLOR
BACKGROUND: Final = COLOR << COLOR_BITS

BOLD: Final = 1 << 52
FAINT: Final = 1 << 53
ITALIC: Final = 1 << 54
BLINK: Final = 1 << 55
INVERSE: Final = 1 << 56
INVISIBLE: Final = 1 << 57
STRIKETHROUGH: Final = 1 << 58
OVERLINE: Final = 1 << 59

UNDERLINE_SHIFT: Final = 60
UNDERLINE: Final = 7 << UNDERLINE_SHIFT
# Numbered as in SGR 4:n: none, single, double, curly, dotted, dashed.
MAX_UNDERLINE: Final = 5


def foreground(style: i64) -> i64:
    return style & COLOR


def background(style: i64) -> i64:
    return (style >> COLOR_BITS) & COLOR


def underline(style: i64) -> i64:
    return style >> UNDERLINE_SHIFT


def is_color(color: i64) -> bool:
    return color == DEFAULT or color >> 8 == PALETTE >> 8 or color >> 24 == RGB >> 24


def is_style(style: i64) -> bool:
    return (
        0 <= underline(style) <= MAX_UNDERLINE
        and is_color(foreground(style))
        and is_color(background(style))
    )
