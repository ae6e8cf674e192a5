"""Arithmetic on colours, each a 0xRRGGBB integer."""

import re

BLACK = 0x000000
WHITE = 0xFFFFFF

# The contrast that WCAG 2 asks of text, and of lines and other marks.
TEXT_CONTRAST = 4.5
MARK_CONTRAST = 3.0


def parse_color(text: str) -> int | None:
    """Read #rrggbb, #rgb, 0xrrggbb, rrggbb or rgb:rr/gg/bb, as terminals' files have them."""
    digits = re.sub("^(?:#|0x|rgb:)|/", "", text.strip().lower())
    if re.fullmatch("[0-9a-f]{3}", digits):
        digits = "".join(digit * 2 for digit in digits)
    # A terminal has no use for the alpha of #rrggbbaa.
    return int(digits[:6], 16) if re.fullmatch("[0-9a-f]{6}(?:[0-9a-f]{2})?", digits) else None


def to_hex(color: int) -> str:
    return f"#{color:06x}"


def channels(color: int) -> tuple[int, int, int]:
    return color >> 16, color >> 8 & 0xFF, color & 0xFF


def mix(base: int, other: int, share: float) -> int:
    """`base` moved `share` of the way to `other`."""
    pairs = zip(channels(base), channels(other), strict=True)
    return int.from_bytes(round(start + (end - start) * share) for start, end in pairs)


def _luminance(color: int) -> float:
    red, green, blue = (
        level / 12.92 if level <= 0.04045 else ((level + 0.055) / 1.055) ** 2.4
        for level in (channel / 255 for channel in channels(color))
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def contrast(one: int, other: int) -> float:
    """The WCAG 2 ratio, from 1 to 21."""
    darker, lighter = sorted([_luminance(one), _luminance(other)])
    return (lighter + 0.05) / (darker + 0.05)


def is_dark(color: int) -> bool:
    return contrast(color, WHITE) > contrast(color, BLACK)


def legible(color: int, *grounds: int, ratio: float = TEXT_CONTRAST) -> int:
    """`color`, made just enough lighter or darker to stand out from each ground."""
    pole = WHITE if is_dark(grounds[0]) else BLACK
    steps = (mix(color, pole, step / 50) for step in range(50))
    return next((c for c in steps if all(contrast(c, g) >= ratio for g in grounds)), pole)
