"""The lines that Textual composites, and how each kind gets to the painter."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from rich.cells import cell_len, set_cell_size
from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from tuios_py.paint import write_text
from tuios_py.vt import style as styles
from tuios_py.vt.cell import KIND, TAIL, WIDE
from tuios_py.vt.packing import unpack
from tuios_py.vt.row import MAX_COLUMNS, Row

_ATTRIBUTES = {
    "bold": styles.BOLD,
    "dim": styles.FAINT,
    "italic": styles.ITALIC,
    "reverse": styles.INVERSE,
    "strike": styles.STRIKETHROUGH,
    "underline": 1 << styles.UNDERLINE_SHIFT,
}


class RowStrip(Strip):
    """Columns of a row, never turned into Rich segments.

    That is faster, and keeps what Rich would drop: our widths and clusters, and curly and
    coloured underlines. The compositor asks no more of a strip than to divide it.
    """

    __slots__ = ("_divided", "packed", "row", "start", "stop")

    def __init__(self, packed: bytes, row: Row, start: int, stop: int) -> None:
        # Not Strip's own, which builds seven caches.
        self.packed = packed
        self.row = row
        self.start = start
        self.stop = stop
        self._divided: tuple[Iterable[int], Sequence[Strip]] = ((), ())

    @classmethod
    def of(cls, packed: bytes, width: int) -> "RowStrip":
        return cls(packed, unpack(packed, max(width, 1)), 0, width)

    @property
    def cell_length(self) -> int:
        return self.stop - self.start

    def crop(self, start: int, end: int | None = None) -> "RowStrip":
        stop = self.stop if end is None else min(self.start + end, self.stop)
        if start == 0 and stop == self.stop:
            return self
        return RowStrip(self.packed, self.row, self.start + start, stop)

    def divide(self, cuts: Iterable[int]) -> Sequence[Strip]:
        if cuts == [self.stop - self.start]:
            return [self]
        if cuts != self._divided[0]:  # one strip is most rows of a border or the backdrop
            edges = [self.start, *[self.start + cut for cut in cuts]]
            self._divided = cuts, [RowStrip(self.packed, self.row, *it) for it in pairwise(edges)]
        return self._divided[1]


def as_row(strip: Strip) -> RowStrip:
    """Chrome is composited as rows too, since Rich blanks a wide character at every seam."""
    if isinstance(strip, RowStrip):
        return strip
    row = Row(min(strip.cell_length, MAX_COLUMNS))
    x = 0
    for text, style, _ in strip:
        start, x = x, x + cell_len(text)
        write_text(row, start, x, text, _style_of(style))
    return RowStrip(b"", row, 0, strip.cell_length)


@lru_cache(maxsize=1024)
def layered(segments: tuple[tuple[int, Segment], ...], width: int) -> RowStrip:
    """Segments at their columns, each over those before it, cut off at both ends.

    Kept, because a dragged window has every border drawn again for each frame.
    """
    row = Row(min(width, MAX_COLUMNS))
    for x, segment in segments:
        strip = as_row(Strip([segment]))
        inlay(row, max(x, 0), strip.crop(max(-x, 0)))
    return RowStrip(b"", row, 0, width)


def inlay(row: Row, x: int, strip: RowStrip) -> None:
    """Copy a strip into a row of chrome. Half of a wide character becomes a blank."""
    source = strip.row
    stop = min(strip.stop, source.cols, strip.start + row.cols - x)
    if stop <= strip.start:
        return
    shift = x - strip.start
    row.fill(x, stop + shift, 0)
    start = strip.start + (source.cells[strip.start] & KIND == TAIL)
    for at in range(start, min(source.end, stop - (source.cells[stop - 1] & KIND == WIDE))):
        row.copy_cell(at + shift, source, at)
    row.touch(stop + shift)


def line(segments: Iterable[Segment], width: int, fill: Style) -> Strip:
    """Exactly `width` cells: cut, or padded in `fill`."""
    return Strip(Segment.adjust_line_length(list(segments), width, fill), width)


def shorten(text: str, width: int, ellipsis: str) -> str:
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1).rstrip() + ellipsis if width > 0 else ""


def to_rich(color: int) -> Color:
    value = color & styles.COLOR_VALUE
    if color == styles.DEFAULT:
        return Color.default()
    return Color.from_ansi(value) if color & styles.PALETTE else Color.from_rgb(*value.to_bytes(3))


def from_rich(color: Color | None) -> int:
    if color is None or color.is_default:
        return styles.DEFAULT
    if color.number is not None:
        return styles.PALETTE | color.number
    return styles.RGB | int.from_bytes(bytes(color.get_truecolor()))


@lru_cache(maxsize=1024)
def _style_of(style: Style | None) -> int:
    if style is None:
        return 0
    attributes = sum(bit for name, bit in _ATTRIBUTES.items() if getattr(style, name))
    return from_rich(style.color) | from_rich(style.bgcolor) << styles.COLOR_BITS | attributes
