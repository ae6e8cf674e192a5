"""Character sets: four slots, G0 to G3, and which of them text is drawn from."""

from typing import Final, final

from mypy_extensions import i64

# A set is known by the final byte that designates it.
ASCII: Final = 0x42
BRITISH: Final = 0x41
LINE_DRAWING: Final = 0x30

NO_SHIFT: Final = -1

_FIRST_DRAWING: Final = 0x60
_DRAWINGS: Final = "◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·"


@final
class Charsets:
    def __init__(self) -> None:
        # A byte for each slot, G0 lowest.
        self.slots: i64 = ASCII * 0x01010101
        self.left: i64 = 0
        # Kept for DECSC only: in UTF-8 no byte is drawn from the right half.
        self.right: i64 = 2
        self.single_shift: i64 = NO_SHIFT

    def copy(self) -> "Charsets":
        other = Charsets()
        other.slots = self.slots
        other.left = self.left
        other.right = self.right
        other.single_shift = self.single_shift
        return other

    def in_slot(self, slot: i64) -> i64:
        return (self.slots >> 8 * slot) & 0xFF

    def designate(self, slot: i64, charset: i64) -> None:
        self.slots ^= (self.in_slot(slot) ^ charset) << 8 * slot

    def are_plain(self) -> bool:
        return self.single_shift == NO_SHIFT and self.in_slot(self.left) == ASCII

    def translate(self, code: i64) -> i64:
        """What to draw for a code point. This uses up a single shift."""
        charset = self.in_slot(self.left if self.single_shift == NO_SHIFT else self.single_shift)
        self.single_shift = NO_SHIFT
        if charset == LINE_DRAWING and _FIRST_DRAWING <= code < 0x7F:
            return ord(_DRAWINGS[code - _FIRST_DRAWING])
        if charset == BRITISH and code == ord("#"):
            return ord("£")
        return code
