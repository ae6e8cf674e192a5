"""A glyph is a cell of the painter: one integer, equal to another if the two look the same.

| Bits  | Meaning                                                                       |
|-------|-------------------------------------------------------------------------------|
| 0-20  | the first code point; a blank is a space                                      |
| 21    | DOUBTFUL                                                                      |
| 22-23 | NARROW, WIDE or TAIL, as in vt; a tail repeats all the other bits of its head |
| 24-62 | the number of its Detail, 0 for none                                          |
"""

from typing import Final, final
from unicodedata import ucd_3_2_0

from librt.vecs import vec
from mypy_extensions import i64

from tuios_py.vt.cell import CODE, KIND, TAIL, WIDE, Link
from tuios_py.vt.unicode import (
    CLASS,
    CONSONANT,
    HANGUL_LV,
    HANGUL_LVT,
    OTHER,
    PICTOGRAPH,
    advance,
    char_width,
    cluster_state,
    joins,
    properties,
)

# Some hosts will give this glyph another width than we do.
DOUBTFUL: Final = 1 << 21
DETAIL_SHIFT: Final = 24
BLANK: Final = 0x20
# What the host shows where we cannot tell. It equals no glyph.
UNKNOWN: Final = 0
# A cell that an image takes. It is erased once and then left alone. No row holds this control.
RESERVED: Final = 0x9F

_BASIC_PLANE: Final = 0x10000
_NOT_LOOKED_UP: Final = 0
_DISPUTED: Final = 3
_AGREED_WIDTHS: Final = vec[i64]([_NOT_LOOKED_UP] * _BASIC_PLANE)


@final
class Line:
    """One row of the screen."""

    def __init__(self, cols: i64) -> None:
        self.cols = cols
        self.glyphs = vec[i64]([BLANK] * cols)
        self.styles = vec[i64]([0] * cols)

    def clear(self) -> None:
        for x in range(self.cols):
            self.glyphs[x] = BLANK
            self.styles[x] = 0


@final
class Detail:
    """What few cells have, and a glyph has no room for."""

    def __init__(self, cluster: str, underline_color: i64, link: Link | None) -> None:
        self.cluster = cluster
        self.underline_color = underline_color
        self.link = link


@final
class Details:
    """Numbers each distinct Detail."""

    def __init__(self) -> None:
        self._details = [Detail("", 0, None)]
        self._numbers: dict[tuple[str, int, Link | None], int] = {("", 0, None): 0}
        # Roughly the bytes that they hold.
        self.size: i64 = 0

    def bits(self, cluster: str, underline_color: i64, link: Link | None) -> i64:
        number: i64 = self._numbers.setdefault((cluster, underline_color, link), len(self._details))
        if number == len(self._details):
            self._details.append(Detail(cluster, underline_color, link))
            self.size += 256 + (0 if link is None else len(link.uri) + len(link.id))
        return number << DETAIL_SHIFT

    def of(self, glyph: i64) -> Detail:
        return self._details[glyph >> DETAIL_SHIFT]

    def keep_only(self, lines: list[Line]) -> None:
        """Forget the details that these lines do not use, and renumber the rest."""
        old = self._details
        self._details, self._numbers, self.size = old[:1], {("", 0, None): 0}, 0
        for line in lines:
            for x in range(line.cols):
                number = line.glyphs[x] >> DETAIL_SHIFT
                if number:
                    detail = old[number]
                    bits = self.bits(detail.cluster, detail.underline_color, detail.link)
                    line.glyphs[x] ^= number << DETAIL_SHIFT ^ bits

    def reach(self, glyph: i64) -> i64:
        """The most cells that any host might cover with a doubtful glyph."""
        cluster = self.of(glyph).cluster
        cells: i64 = 0
        for at in range(len(cluster)):
            code: i64 = ord(cluster[at])
            cells += 2 if code >= _BASIC_PLANE or char_width(code) == 2 else 1
        return max(cells, 2)

    def would_fuse(self, left: i64, right: i64) -> bool:
        """Whether a host that is sent `right` would add it to the cluster `left` before it."""
        if not (left | right) & DOUBTFUL or left == RESERVED or right == RESERVED:
            return False
        cluster = self.of(left).cluster
        state = cluster_state(cluster) if cluster else advance(0, left & CODE)
        return joins(state, right & CODE) or char_width(right & CODE) == 0


def doubt(code: i64, width: i64) -> i64:
    """DOUBTFUL, unless all hosts give `width` cells to this code point."""
    if code >= _BASIC_PLANE:
        return DOUBTFUL
    widths = _AGREED_WIDTHS
    if widths[code] == _NOT_LOOKED_UP:
        widths[code] = _agreed_width(code)
    return 0 if widths[code] == width else DOUBTFUL


def _agreed_width(code: i64) -> i64:
    """Hosts agree on a character that stands alone and has had one width since Unicode 3.2."""
    category = ucd_3_2_0.category(chr(code))
    width: i64 = 2 if ucd_3_2_0.east_asian_width(chr(code)) in ("W", "F") else 1
    is_known = category == "Co" or category[0] not in "CM"
    stands_alone = properties(code) & CLASS in (OTHER, PICTOGRAPH, CONSONANT, HANGUL_LV, HANGUL_LVT)
    return width if is_known and stands_alone and width == char_width(code) else _DISPUTED


def width_of(glyph: i64) -> i64:
    return 2 if glyph & KIND == WIDE else 1


def tail_of(head: i64) -> i64:
    return head & ~KIND | TAIL
