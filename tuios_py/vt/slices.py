"""What a row holds of an image. Since rows hold them, images go wherever their rows go.

The pixels are elsewhere, under the number of the placement. A row's list of slices is never changed
in place, and is None rather than empty.
"""

import struct
from typing import Final, NamedTuple

MAX_SLICES: Final = 255
_FIELDS: Final = struct.Struct("<QHHHHH?")


class Slice(NamedTuple):
    """Cells of one row of a placement. After a resize they may lie past the row's end."""

    placement: int
    x: int
    cols: int
    column: int
    """The first of the placement's columns that it shows."""
    row: int
    below: int
    """How many more rows are to follow it, if it scrolls up from the bottom of the screen."""
    is_text: bool
    """Whether it is overwritten, erased and shifted as text is, or is a layer of its own."""


def _part(whole: Slice, start: int, stop: int, distance: int) -> list[Slice]:
    start, stop = max(start, whole.x), min(stop, whole.x + whole.cols)
    if start >= stop:
        return []
    column = whole.column + start - whole.x
    x, cols = start + distance, stop - start
    return [Slice(whole.placement, x, cols, column, whole.row, whole.below, whole.is_text)]


def outside(slices: list[Slice] | None, start: int, stop: int, layers_too: bool) -> list[Slice]:
    """What is left once these columns are erased."""
    kept: list[Slice] = []
    for each in slices or []:
        if start < stop and (layers_too or each.is_text):
            kept += _part(each, 0, start, 0) + _part(each, stop, each.x + each.cols, 0)
        else:
            kept.append(each)
    return kept


def inside(
    slices: list[Slice] | None, start: int, stop: int, layers_too: bool, distance: int
) -> list[Slice]:
    """What `outside` leaves out, moved `distance` columns to the right."""
    taken: list[Slice] = []
    for each in slices or []:
        if layers_too or each.is_text:
            taken += _part(each, start, stop, distance)
    return taken


def continued(slices: list[Slice] | None) -> list[Slice]:
    """The slices of a new row under these: more of each image that hung over the bottom."""
    return [
        Slice(each.placement, each.x, each.cols, each.column, each.row + 1, each.below - 1, False)
        for each in slices or []
        if each.below
    ]


def pack_slices(slices: list[Slice]) -> bytes:
    return b"".join([_FIELDS.pack(*each) for each in slices]) + bytes([len(slices)])


def packed_size(packed: bytes) -> int:
    """How many bytes at the end of a packed row are its slices."""
    return packed[-1] * _FIELDS.size + 1


def unpack_slices(packed: bytes) -> list[Slice]:
    """From the end of a packed row that has some. Raises ValueError."""
    start = len(packed) - packed_size(packed)
    if start < 1 or packed[-1] == 0:
        raise ValueError("malformed row: its images are cut short")
    slices = [
        Slice(placement, x, cols, column, row, below, is_text)
        for placement, x, cols, column, row, below, is_text in _FIELDS.iter_unpack(packed[start:-1])
    ]
    for each in slices:
        if max(max(each.x, each.column) + each.cols, each.row + each.below) > 0xFFFF:
            raise ValueError("malformed row: an image lies outside any screen")
    return slices
