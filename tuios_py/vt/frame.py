"""What a terminal shows at one moment."""

from typing import NamedTuple, final

from mypy_extensions import i64

from tuios_py.vt.cell import UNDERLINE_COLOR_SHIFT, underline_color
from tuios_py.vt.colors import BACKGROUND_SLOT, FOREGROUND_SLOT
from tuios_py.vt.packing import pack, unpack
from tuios_py.vt.style import (
    BACKGROUND,
    COLOR_BITS,
    COLOR_VALUE,
    DEFAULT,
    FOREGROUND,
    INVERSE,
    PALETTE,
    RGB,
    background,
    foreground,
)


class Frame(NamedTuple):
    rows: list[bytes]
    """Packed, with the colours that the program has redefined spelled out."""
    cursor_x: int
    cursor_y: int
    cursor_visible: bool
    cursor_shape: int
    """As in DECSCUSR; 0 leaves it to the user."""


@final
class Recolorer:
    """Applies redefined colours and reverse video, of which the host terminal knows nothing."""

    def __init__(self, redefined: dict[int, int], reverse: bool, cols: i64) -> None:
        self.redefined = redefined.copy()
        self.reverse = reverse
        self.cols = cols
        self._last_frame: dict[bytes, bytes] = {}

    def is_for(self, redefined: dict[int, int], reverse: bool, cols: i64) -> bool:
        return self.redefined == redefined and self.reverse == reverse and self.cols == cols

    def recolor(self, rows: list[bytes]) -> list[bytes]:
        if not self.redefined and not self.reverse:
            return rows
        known = self._last_frame
        self._last_frame = {row: known.get(row) or self._recolor_row(row) for row in rows}
        return [self._last_frame[row] for row in rows]

    def _recolor_row(self, packed: bytes) -> bytes:
        row = unpack(packed, self.cols)
        for x in range(self.cols):
            style = row.styles[x]
            row.styles[x] = (
                (style ^ INVERSE if self.reverse else style) & ~(FOREGROUND | BACKGROUND)
                | self._resolve(foreground(style), FOREGROUND_SLOT)
                | self._resolve(background(style), BACKGROUND_SLOT) << COLOR_BITS
            )
            line = underline_color(row.cells[x])
            if line != DEFAULT:
                row.cells[x] ^= (line ^ self._resolve(line, 0)) << UNDERLINE_COLOR_SHIFT
        row.touch(self.cols)
        return pack(row)

    def _resolve(self, color: i64, default_slot: i64) -> i64:
        if color & RGB:
            return color
        redefined = self.redefined.get(color & COLOR_VALUE if color & PALETTE else default_slot)
        return color if redefined is None else RGB | redefined
