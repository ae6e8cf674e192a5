"""Pixels to sixel data."""

from typing import Final

from librt.strings import BytesWriter
from librt.vecs import vec
from mypy_extensions import i64, u8

from tuios_py.paint.pen import write_number

_COLORS: Final = 256
_EMPTY: Final = 0x3F
_SHORTEST_REPEAT: Final = 4


def sixel_band(pixels: bytes, width: i64) -> bytes:
    """Up to six rows, of one colour register a pixel."""
    bits = vec[u8](bytes(_COLORS * width))
    stops = vec[i64]([0] * _COLORS)
    for row in range(i64(len(pixels)) // width):
        for x in range(width):
            color: i64 = pixels[row * width + x]
            bits[color * width + x] |= u8(1 << row)
            stops[color] = max(stops[color], x + 1)
    out = BytesWriter()
    for color in range(i64(_COLORS)):
        at = color * width
        stop = at + stops[color]
        if at < stop:
            out.write(b"$#" if len(out) else b"#")
            write_number(out, color)
        while at < stop:
            start, value = at, bits[at]
            while at < stop and bits[at] == value:
                at += 1
            count = at - start
            if count >= _SHORTEST_REPEAT:
                out.append(u8(ord("!")))
                write_number(out, count)
                count = 1
            for _ in range(count):
                out.append(u8(_EMPTY + value))
    return out.getvalue()
