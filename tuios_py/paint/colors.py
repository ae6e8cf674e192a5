"""Turn the styles that panes ask for into styles that this host can show."""

from enum import IntEnum
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from tuios_py.vt.colors import XTERM_PALETTE
from tuios_py.vt.style import (
    BACKGROUND,
    BOLD,
    COLOR_BITS,
    COLOR_VALUE,
    DEFAULT,
    FOREGROUND,
    INVERSE,
    PALETTE,
    RGB,
    UNDERLINE,
    UNDERLINE_SHIFT,
    background,
    foreground,
)

_XTERM: Final = vec[i64](XTERM_PALETTE)
_BLACK: Final = PALETTE
_WHITE: Final = PALETTE | 7
_BRIGHT: Final = 8
_CUBE_START: Final = 16
_GREY_START: Final = 232


class ColorDepth(IntEnum):
    NONE = 0
    BASIC = 1  # eight colours, which bold brightens
    INDEXED = 2
    TRUECOLOR = 3


def make_style(foreground: i64 = DEFAULT, background: i64 = DEFAULT, attributes: i64 = 0) -> i64:
    """A style from the colours and attribute bits of vt/style.py."""
    return foreground | background << COLOR_BITS | attributes


@final
class HostColors:
    """A host's depth, and the theme, if any, that stands in for its own colours."""

    def __init__(self, depth: ColorDepth, theme: list[int]) -> None:
        """`theme` is empty, or the foreground, the background and a palette, as 0xRRGGBB."""
        self.depth: i64 = depth.value
        self.theme = theme
        self._palette = vec[i64]([RGB | color for color in theme[2:]])
        self.foreground: i64 = _reduce(RGB | theme[0], self.depth) if theme else DEFAULT
        self.background: i64 = _reduce(RGB | theme[1], self.depth) if theme else DEFAULT

    def style(self, style: i64) -> i64:
        if self.depth == ColorDepth.TRUECOLOR and not self.theme:
            return style
        attributes = style & ~(FOREGROUND | BACKGROUND)
        ink = self._color(foreground(style), self.foreground)
        ground = self._color(background(style), self.background)
        if attributes & UNDERLINE and self.depth < ColorDepth.TRUECOLOR:
            # Such hosts misread a colon. GNU screen takes 4:3 for italics, and 58:5 for blinking.
            attributes = attributes & ~UNDERLINE | 1 << UNDERLINE_SHIFT
        if self.depth > ColorDepth.BASIC:
            return make_style(ink, ground, attributes)
        if self.depth == ColorDepth.BASIC:
            return _in_eight_colors(ink, ground, attributes, foreground(style) != background(style))
        # Without colours, only reverse video can mark a selection or a bar.
        is_marked = _reduce(background(style), ColorDepth.BASIC) & COLOR_VALUE & ~_BRIGHT != 0
        return attributes | INVERSE if is_marked else attributes

    def underline_color(self, color: i64) -> i64:
        return self._color(color, DEFAULT) if self.depth == ColorDepth.TRUECOLOR else DEFAULT

    def is_erased_look(self, style: i64) -> bool:
        """Whether erasing in this style looks the same as writing spaces in it."""
        # Some older hosts erase to their default background, whatever the pen's.
        if style & BACKGROUND and self.depth < ColorDepth.TRUECOLOR:
            return False
        return style & ~BACKGROUND == self.foreground

    def _color(self, color: i64, default: i64) -> i64:
        if color == DEFAULT:
            return default
        if color & PALETTE and color & COLOR_VALUE < len(self._palette):
            color = self._palette[color & COLOR_VALUE]
        return _reduce(color, self.depth)


def _in_eight_colors(ink: i64, ground: i64, attributes: i64, is_legible: bool) -> i64:
    """The Linux console has no bright backgrounds, and stays bold after a bright foreground."""
    ground &= ~_BRIGHT
    is_on_black = ground & COLOR_VALUE == 0
    if ink & _BRIGHT:
        ink, attributes = ink & ~_BRIGHT, attributes | BOLD
    elif ink == _BLACK and not is_on_black:
        attributes &= ~BOLD  # it would be dark grey
    if is_legible and ink == ground and not attributes & BOLD:
        ink = _WHITE if is_on_black else _BLACK
    return make_style(ink, ground, attributes)


def _reduce(color: i64, depth: i64) -> i64:
    value = color & COLOR_VALUE
    if depth == ColorDepth.NONE:
        return DEFAULT
    if depth == ColorDepth.INDEXED and color & RGB:
        return PALETTE | _nearest_indexed(value)
    if depth == ColorDepth.BASIC and (color & RGB or value >= _CUBE_START):
        return PALETTE | _nearest_basic(value if color & RGB else _XTERM[value])
    return color


def _nearest_basic(rgb: i64) -> i64:
    best: i64 = 0
    for index in range(i64(1), _CUBE_START):
        if _distance(rgb, index) < _distance(rgb, best):
            best = index
    return best


def _nearest_indexed(rgb: i64) -> i64:
    """Never one of the first sixteen, which users redefine."""
    red, green, blue = rgb >> 16, rgb >> 8 & 255, rgb & 255
    cube = _CUBE_START + 36 * _cube_step(red) + 6 * _cube_step(green) + _cube_step(blue)
    grey = _GREY_START + min(max(red + green + blue - 9, 0) // 30, 23)
    return grey if _distance(rgb, grey) < _distance(rgb, cube) else cube


def _cube_step(channel: i64) -> i64:
    """The nearest of the levels 0, 95, 135, 175, 215 and 255."""
    return 0 if channel < 48 else max((channel - 35) // 40, 1)


def _distance(rgb: i64, index: i64) -> i64:
    other = _XTERM[index]
    red = (rgb >> 16) - (other >> 16)
    green = (rgb >> 8 & 255) - (other >> 8 & 255)
    blue = (rgb & 255) - (other & 255)
    return red * red + green * green + blue * blue
