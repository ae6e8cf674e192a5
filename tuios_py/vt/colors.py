"""The colours that a program can ask for and redefine, as 0xRRGGBB."""

import re
from typing import Final, final

# Slots 0 to 255 are the palette. These follow it, in the order of OSC 10, 11 and 12.
FOREGROUND_SLOT: Final = 256
BACKGROUND_SLOT: Final = 257
CURSOR_SLOT: Final = 258

_CUBE: Final = [0, 95, 135, 175, 215, 255]
XTERM_PALETTE: Final = [
    *[0x000000, 0xCD0000, 0x00CD00, 0xCDCD00, 0x0000EE, 0xCD00CD, 0x00CDCD, 0xE5E5E5],
    *[0x7F7F7F, 0xFF0000, 0x00FF00, 0xFFFF00, 0x5C5CFF, 0xFF00FF, 0x00FFFF, 0xFFFFFF],
    *[red << 16 | green << 8 | blue for red in _CUBE for green in _CUBE for blue in _CUBE],
    *[0x010101 * (8 + 10 * step) for step in range(24)],
]

_NAMES: Final = {
    "black": 0x000000,
    "blue": 0x0000FF,
    "cyan": 0x00FFFF,
    "gray": 0xBEBEBE,
    "green": 0x00FF00,
    "grey": 0xBEBEBE,
    "magenta": 0xFF00FF,
    "orange": 0xFFA500,
    "purple": 0xA020F0,
    "red": 0xFF0000,
    "white": 0xFFFFFF,
    "yellow": 0xFFFF00,
}
_SLASHED: Final = re.compile(r"rgb:([0-9a-f]{1,4})/([0-9a-f]{1,4})/([0-9a-f]{1,4})")
_HASHED: Final = re.compile(r"#(?:[0-9a-f]{3}){1,4}")


def parse_color(spec: str) -> int | None:
    """Read `rgb:r/g/b`, `#rgb` (both with one to four digits a channel) or a basic name."""
    spec = spec.strip(" ").lower()
    slashed = _SLASHED.fullmatch(spec)
    if slashed:
        channels: list[str] = list(slashed.groups())
    elif _HASHED.fullmatch(spec):
        size = len(spec) // 3
        channels = [spec[at : at + size] for at in range(1, len(spec), size)]
    else:
        return _NAMES.get(spec)
    color = 0
    for digits in channels:
        color = color << 8 | int(digits, 16) * 255 // ((1 << 4 * len(digits)) - 1)
    return color


def format_color(color: int) -> str:
    return "rgb:" + "/".join([f"{(color >> shift & 255) * 257:04x}" for shift in (16, 8, 0)])


@final
class Colors:
    def __init__(self) -> None:
        self.defaults = [*XTERM_PALETTE, 0xFFFFFF, 0x000000]
        self.redefined: dict[int, int] = {}

    def get(self, slot: int) -> int:
        if slot in self.redefined:
            return self.redefined[slot]
        return self.get(FOREGROUND_SLOT) if slot == CURSOR_SLOT else self.defaults[slot]

    def is_dark(self) -> bool:
        color = self.get(BACKGROUND_SLOT)
        return 299 * (color >> 16) + 587 * (color >> 8 & 255) + 114 * (color & 255) < 127_500
