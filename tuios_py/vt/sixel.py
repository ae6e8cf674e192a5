"""Sixel data to pixels. It is compiled, and so takes small steps that let other threads run.

As in xterm, pixels are square, an image grows past the size that it declares, and each has a
palette of its own. A pixel that is never painted is transparent.
"""

import colorsys
from typing import Final, final

from librt.strings import BytesWriter, write_u32_le
from librt.vecs import vec
from mypy_extensions import i64, u32

REGISTERS: Final = 1024
BAND: Final = 6
# In bytes read and pixels written: a tenth of a millisecond.
_STEP: Final = 30_000
_LARGEST_NUMBER: Final = 1 << 24
_MOST_NUMBERS: Final = 5
_HLS: Final = 1
_RGB: Final = 2
# The VT340's, in percent.
_DEFAULT_COLORS: Final = [
    (0, 0, 0), (20, 20, 80), (80, 13, 13), (20, 80, 20), (80, 20, 80), (20, 80, 80), (80, 80, 20),
    (53, 53, 53), (26, 26, 26), (33, 33, 60), (60, 26, 26), (33, 60, 33), (60, 33, 60),
    (33, 60, 60), (60, 60, 33), (80, 80, 80),
]  # fmt: skip


def _channel(percent: i64) -> i64:
    return (min(percent, 100) * 255 + 50) // 100


def _pixel(red: i64, green: i64, blue: i64) -> i64:
    return _channel(red) | _channel(green) << 8 | _channel(blue) << 16 | 0xFF << 24


def _from_hls(hue: int, lightness: int, saturation: int) -> i64:
    """DEC's circle of hues starts at blue."""
    turn = (hue + 240) % 360 / 360
    rgb = colorsys.hls_to_rgb(turn, min(lightness, 100) / 100, min(saturation, 100) / 100)
    return _pixel(round(rgb[0] * 100), round(rgb[1] * 100), round(rgb[2] * 100))


@final
class SixelReader:
    """Without a size it only measures. With the size that it measured, it draws."""

    def __init__(self, data: bytes, width: i64 = 0, height: i64 = 0) -> None:
        self.width = width
        self.height = height
        # Columns that were painted, however often over each other: the cost of drawing.
        self.painted: i64 = 0
        # The top of the band that the data ends in.
        self.y: i64 = 0
        self.is_done = False
        self._draws = width > 0
        self._data = data
        self._at: i64 = 0
        self._x: i64 = 0
        self._repeat: i64 = 1
        self._numbers = vec[i64]([0] * (_MOST_NUMBERS + 1))
        self._palette = vec[i64]([_pixel(0, 0, 0)] * REGISTERS)
        for register, (red, green, blue) in enumerate(_DEFAULT_COLORS):
            self._palette[register] = _pixel(red, green, blue)
        self._color = self._palette[15]
        self._band = vec[i64]([0] * (BAND * width))

    def step(self) -> bytes:
        """Read a little more. Returns the rows that this finished, as RGBA."""
        data, out = self._data, BytesWriter()
        size: i64 = len(data)
        work: i64 = 0
        while work < _STEP and self._at < size:
            start = self._at
            byte: i64 = data[start]
            self._at += 1
            if byte >= 0x3F:
                work += self._paint(byte - 0x3F) if byte < 0x7F else 0
            elif byte == ord("-"):
                work += self._next_band(out)
            elif byte == ord("$"):
                self._x = 0
            elif ord("!") <= byte <= ord("#"):
                self._command(byte, self._read_numbers())
            work += self._at - start
        while work < _STEP and self._draws and self.y < self.height:
            work += self._next_band(out)
        self.is_done = self._at == size and not (self._draws and self.y < self.height)
        return out.getvalue()

    def _paint(self, bits: i64) -> i64:
        start, count = self._x, self._repeat
        self._x, self._repeat = start + count, 1
        if bits == 0:
            return 0
        self.painted += count
        band, color, width = self._band, self._color, self.width
        for row in range(i64(BAND)):
            if bits >> row & 1 == 0:
                continue
            if self._draws:
                for x in range(start, min(start + count, width)):
                    band[row * width + x] = color
            else:
                self.height = max(self.height, self.y + row + 1)
        if not self._draws:
            self.width = max(width, self._x)
        return count if self._draws else 0

    def _next_band(self, out: BytesWriter) -> i64:
        count = min(i64(BAND), self.height - self.y) * self.width if self._draws else i64(0)
        band = self._band
        for at in range(count):
            write_u32_le(out, u32(band[at]))
            band[at] = 0
        self._x = 0
        self.y += BAND
        return max(count, 0)

    def _read_numbers(self) -> i64:
        """Returns how many there are. Encoders break their lines anywhere."""
        data, numbers = self._data, self._numbers
        stop = min(i64(len(data)), self._at + _STEP)
        current: i64 = 0
        numbers[0] = 0
        while self._at < stop:
            byte: i64 = data[self._at]
            if 0x30 <= byte <= 0x39:
                numbers[current] = min(numbers[current] * 10 + byte - 0x30, i64(_LARGEST_NUMBER))
            elif byte == ord(";"):
                current = min(current + 1, i64(_MOST_NUMBERS))
                numbers[current] = 0
            elif byte > 0x20:
                break
            self._at += 1
        return current + 1

    def _command(self, name: i64, count: i64) -> None:
        numbers = self._numbers
        if name == ord("!"):
            self._repeat = max(numbers[0], 1)
        elif name == ord("#"):
            register = numbers[0] % REGISTERS
            if count >= 5 and numbers[1] == _RGB:
                self._palette[register] = _pixel(numbers[2], numbers[3], numbers[4])
            elif count >= 5 and numbers[1] == _HLS and self._draws:
                self._palette[register] = _from_hls(numbers[2], numbers[3], numbers[4])
            self._color = self._palette[register]
        elif count >= 4 and not self._draws:
            self.width = max(self.width, numbers[2])
            self.height = max(self.height, numbers[3])
