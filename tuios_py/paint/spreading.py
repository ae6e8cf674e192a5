"""Lay a row out for a host on which some cluster takes more cells than it has in the pane.

Otherwise the next one would overwrite its end. The text after it moves right, into cells that show
nothing. Lines of boxes stay in their columns, unless that would cost a letter.
"""

from typing import Final, final
from unicodedata import ucd_3_2_0

from mypy_extensions import i64

from tuios_py.vt.cell import CLUSTER, CODE, KIND, TAIL, TEXT, WIDE
from tuios_py.vt.row import Row
from tuios_py.vt.unicode import (
    CLASS,
    REGIONAL,
    char_width,
    cluster_width,
    overflows,
    properties,
    summed_width,
)

_JOINER: Final = "\u200d"
_BLANK: Final = " "
# What can be a cell shorter, where it repeats, with nothing lost.
_FILLERS: Final = (_BLANK, "─", "━", "═")


@final
class Piece:
    """What is drawn in one or two cells, with the look of column `source`."""

    def __init__(self, text: str, width: i64, source: i64) -> None:
        self.text = text
        self.width = width
        self.source = source


@final
class Spread:
    """The `row` to draw, and in `columns` where each column of the original went."""

    def __init__(
        self, original: Row, splits_clusters: bool, splits_flags: bool, splits_new_marks: bool
    ) -> None:
        self.row = Row(original.cols)
        self.columns = list(range(original.cols))
        self._original = original
        pieces: list[Piece] = []
        start: i64 = 0
        for x in range(original.cols):
            kind = original.cells[x] & KIND
            text = original.text_of(x) or _BLANK
            is_line = "\u2500" <= text < "\u25a0" and len(text) == 1 and text not in _FILLERS
            if is_line and (x == original.cols - 1 or _can_fit(pieces, x - start)):
                self._put(_fitted(pieces, x - start), start, x)
                self.row.copy_cell(x, original, x)
                pieces, start = [], x + 1
            elif kind != TAIL:
                width: i64 = 2 if kind == WIDE else 1
                if splits_clusters:
                    pieces += _split(text, width, x, splits_flags, splits_new_marks)
                else:
                    pieces.append(Piece(text, max(width, cluster_width(text)), x))
        self._put(_fitted(pieces, original.cols - start), start, original.cols)

    def _put(self, pieces: list[Piece], x: i64, stop: i64) -> None:
        row = self.row
        mapped = x
        for piece in pieces:
            for column in range(mapped, piece.source + 1):
                self.columns[column] = x
            mapped = piece.source + 1
            row.copy_cell(x, self._original, piece.source)
            text = ord(piece.text) if len(piece.text) == 1 else row.cluster_bits(piece.text)
            row.cells[x] = row.cells[x] & ~(TEXT | KIND) | text
            if piece.width == 2:
                row.cells[x] |= WIDE
                row.cells[x + 1] = TAIL
            x += piece.width
            row.touch(x)
        for column in range(mapped, stop):
            self.columns[column] = min(x, stop - 1)


def needs_spreading(row: Row, splits_clusters: bool, splits_new_marks: bool) -> bool:
    """Where the host joins clusters, only one that was printed with mode 2027 off is too small."""
    for x in range(row.end if row.clusters else 0):
        cell = row.cells[x]
        if cell & CLUSTER and (splits_clusters or cell & KIND != WIDE):
            cluster = row.clusters[cell & CODE]
            width: i64 = 2 if cell & KIND == WIDE else 1
            if cluster_width(cluster) > width:
                return True
            if splits_clusters and (summed_width(cluster) > width or cluster.endswith(_JOINER)):
                return True
            if splits_new_marks and any(map(_is_new_mark, cluster)):
                return True
    return False


def _is_new_mark(character: str) -> bool:
    """Python has no tables between Unicode 3.2 and today's, and a needless cell loses nothing."""
    is_selector = character >= "\U000e0000"
    return not (char_width(ord(character)) or is_selector) and ucd_3_2_0.category(character) == "Cn"


def _split(
    cluster: str, width: i64, source: i64, splits_flags: bool, splits_new_marks: bool
) -> list[Piece]:
    if len(cluster) == 1:
        return [Piece(cluster, width, source)]
    parts = [cluster[0]]
    for character in cluster[1:]:
        code: i64 = ord(character)
        # A new mark has a cell to itself, so whatever takes a cell after it starts a part too.
        is_beside_new_mark = splits_new_marks and (
            _is_new_mark(character) or (char_width(code) > 0 and _is_new_mark(parts[-1][0]))
        )
        if (
            overflows(parts[-1], code)
            or (splits_flags and properties(code) & CLASS == REGIONAL)
            or is_beside_new_mark
        ):
            parts.append(character)
        else:
            parts[-1] += character
    pieces: list[Piece] = []
    for part in parts:
        least = max(width if len(parts) == 1 else 1, cluster_width(part))
        # After a joiner, tmux swallows whatever is drawn next.
        text = part.rstrip(_JOINER) or _BLANK
        pieces.append(Piece(text, min(max(summed_width(part), least, 1), 2), source))
    return pieces


def _can_fit(pieces: list[Piece], room: i64) -> bool:
    last = _BLANK
    for piece in pieces:
        if piece.text != _BLANK and not (piece.text == last and last in _FILLERS):
            room -= piece.width
        last = piece.text
    return room >= 0


def _fitted(pieces: list[Piece], room: i64) -> list[Piece]:
    """Give up repeated fillers, then the spaces between words, and only then the end."""
    excess: i64 = sum([piece.width for piece in pieces]) - room
    if excess <= 0:
        return pieces
    kept: list[Piece] = []
    x = pieces[0].source
    for piece in pieces:
        if x > piece.source and piece.text in _FILLERS and piece.text == kept[-1].text:
            excess -= 1
        else:
            kept.append(piece)
            x += piece.width
    for only_repeats in (True, False):
        for at in range(len(kept) - 1, -1, -1):
            text = kept[at].text
            repeats = at > 0 and text in _FILLERS and text == kept[at - 1].text
            if excess > 0 and (repeats if only_repeats else text == _BLANK):
                del kept[at]
                excess -= 1
    if excess > 0:
        while excess >= 0:
            last = kept.pop()
            excess -= last.width
        kept.append(Piece("…", 1, last.source))
    return kept
