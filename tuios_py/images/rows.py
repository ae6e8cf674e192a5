"""Images in packed rows: whether a row has any, and the row without them."""

from tuios_py.images import placeholders
from tuios_py.vt.packing import HAS_SLICES, pack, unpack


def has_images(packed: bytes) -> bool:
    return bool(packed) and (packed[0] >= HAS_SLICES or placeholders.IN_UTF8 in packed)


def text_only(packed: bytes, cols: int) -> bytes:
    """A row without its slices and placeholders, as a client gets it."""
    if packed and packed[0] >= HAS_SLICES:
        row = unpack(packed, cols)
        row.set_slices([])
        packed = pack(row)
    return placeholders.blanked(packed, cols) if placeholders.IN_UTF8 in packed else packed
