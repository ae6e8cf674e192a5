"""Styles and links as SGR and OSC 8."""

from typing import Final, final

from librt.strings import BytesWriter
from librt.vecs import vec
from mypy_extensions import i64, u8

from tuios_py.vt.cell import Link
from tuios_py.vt.style import (
    BACKGROUND,
    BLINK,
    BOLD,
    COLOR_VALUE,
    DEFAULT,
    FAINT,
    FOREGROUND,
    INVERSE,
    INVISIBLE,
    ITALIC,
    OVERLINE,
    RGB,
    STRIKETHROUGH,
    background,
    foreground,
    underline,
)

# Each attribute, the code that sets it and the code that clears it. Bold and faint end together.
_ATTRIBUTES: Final = [
    (BOLD, 1, 22),
    (FAINT, 2, 22),
    (ITALIC, 3, 23),
    (BLINK, 5, 25),
    (INVERSE, 7, 27),
    (INVISIBLE, 8, 28),
    (STRIKETHROUGH, 9, 29),
    (OVERLINE, 53, 55),
]
_BITS: Final = vec[i64]([bit for bit, _, _ in _ATTRIBUTES])
_ON: Final = vec[i64]([code for _, code, _ in _ATTRIBUTES])
_OFF: Final = vec[i64]([code for _, _, code in _ATTRIBUTES])
_SEMICOLON: Final = 0x3B
_COLON: Final = 0x3A


def write_number(out: BytesWriter, number: i64) -> None:
    if number >= 1000:
        write_number(out, number // 1000)
    if number >= 100:
        out.append(u8(0x30 + number // 100 % 10))
    if number >= 10:
        out.append(u8(0x30 + number // 10 % 10))
    out.append(u8(0x30 + number % 10))


@final
class Pen:
    """What a terminal draws with, and the shortest way to change it."""

    def __init__(self, out: BytesWriter) -> None:
        self._out = out
        self.style: i64 = 0
        self._underline_color: i64 = DEFAULT
        self._link: Link | None = None

    def is_bare(self) -> bool:
        """Whether `style` is all there is to it."""
        return self._link is None and self._underline_color == DEFAULT

    def set_link(self, link: Link | None) -> None:
        if link is self._link or link == self._link:
            return
        self._link = link
        target = ";" if link is None else f"id={link.id};{link.uri}" if link.id else f";{link.uri}"
        self._out.write(f"\x1b]8;{target}\x1b\\".encode())

    def set_style(self, style: i64, underline_color: i64 = DEFAULT) -> None:
        old, old_color = self.style, self._underline_color
        if style == old and underline_color == old_color:
            return
        self.style, self._underline_color = style, underline_color
        out = self._out
        start: i64 = len(out)
        _write_change(out, old, old_color, style, underline_color, False)
        # Starting afresh can only be shorter where something ends.
        if _ends_something(old, style) or (old_color and not underline_color):
            middle: i64 = len(out)
            _write_change(out, 0, DEFAULT, style, underline_color, True)
            if len(out) - middle < middle - start:
                out.truncate(start)
                _write_change(out, 0, DEFAULT, style, underline_color, True)
            else:
                out.truncate(middle)

    def reset(self) -> None:
        """Return to the default style from one that is not known."""
        self._out.write(b"\x1b[m")
        self.style = self._underline_color = 0


def _ends_something(old: i64, new: i64) -> bool:
    return (
        old & ~new & ~(FOREGROUND | BACKGROUND) != 0
        or (old & FOREGROUND != 0 and new & FOREGROUND == 0)
        or (old & BACKGROUND != 0 and new & BACKGROUND == 0)
    )


def _write_change(
    out: BytesWriter, old: i64, old_color: i64, new: i64, new_color: i64, afresh: bool
) -> None:
    """Every code is written with a semicolon, and the last one in a sequence becomes the `m`."""
    start: i64 = len(out)
    out.write(b"\x1b[")
    if afresh:
        out.write(b"0;" if new or new_color else b";")
    if (old ^ new) & ~(FOREGROUND | BACKGROUND):
        _write_attributes(out, old, new)
    if foreground(new) != foreground(old):
        _write_color(out, 30, foreground(new))
    if background(new) != background(old):
        _write_color(out, 40, background(new))
    if len(out) == start + 2:
        out.truncate(start)
    else:
        _end(out)
    # A host that lacks a code may drop its whole sequence, as mosh does at a colon.
    if underline(new) != underline(old) and underline(new) > 1:
        out.write(b"\x1b[4:")
        _write_code(out, underline(new))
        _end(out)
    if new_color != old_color:
        out.write(b"\x1b[")
        _write_underline_color(out, new_color)
        _end(out)


def _end(out: BytesWriter) -> None:
    out[len(out) - 1] = u8(ord("m"))


def _write_code(out: BytesWriter, code: i64, separator: i64 = _SEMICOLON) -> None:
    write_number(out, code)
    out.append(u8(separator))


def _write_attributes(out: BytesWriter, old: i64, new: i64) -> None:
    for at in range(len(_BITS)):
        if old & ~new & _BITS[at]:
            _write_code(out, _OFF[at])
            old &= ~(BOLD | FAINT) if _BITS[at] & (BOLD | FAINT) else ~_BITS[at]
    for at in range(len(_BITS)):
        if new & ~old & _BITS[at]:
            _write_code(out, _ON[at])
    # A plain underline stands in for a kind that the host lacks.
    if underline(new) != underline(old) and (underline(new) <= 1 or underline(old) == 0):
        _write_code(out, 4 if underline(new) else 24)


def _write_color(out: BytesWriter, first: i64, color: i64) -> None:
    """`first` is the code for black: 30 for the foreground, 40 for the background."""
    value = color & COLOR_VALUE
    if color == DEFAULT:
        _write_code(out, first + 9)
    elif color & RGB or value >= 16:
        _write_code(out, first + 8)
        out.write(b"2;" if color & RGB else b"5;")
        _write_value(out, color, _SEMICOLON)
    else:
        _write_code(out, first + value if value < 8 else first + 60 + value - 8)


def _write_underline_color(out: BytesWriter, color: i64) -> None:
    # With semicolons, a host that lacks code 58 would take the channels for attributes.
    out.write(b"59;" if color == DEFAULT else b"58:2::" if color & RGB else b"58:5:")
    if color != DEFAULT:
        _write_value(out, color, _COLON)


def _write_value(out: BytesWriter, color: i64, separator: i64) -> None:
    if color & RGB:
        _write_code(out, color >> 16 & 255, separator)
        _write_code(out, color >> 8 & 255, separator)
    _write_code(out, color & 255)
