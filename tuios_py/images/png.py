"""Checking a PNG file without Pillow, which would take as long to import as to decode it.

Any bytes are valid pixels once each row is whole and names a filter, so none is unfiltered.
"""

import struct
import zlib
from collections.abc import Iterator

from tuios_py.images.geometry import Size
from tuios_py.images.limits import Refused, check_size
from tuios_py.images.picture import Header, Picture, key_of

SIGNATURE = b"\x89PNG\r\n\x1a\n"
HEAD = 24
_END = b"\0\0\0\0IEND\xaeB`\x82"
_KINDS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT")
# A chunk's length, kind and checksum.
_FRAMING = 12
_DAMAGED = "EBADPNG:the PNG file is damaged"
_STEP = 1 << 16
_GREY, _RGB, _INDEXED, _GREY_ALPHA, _RGBA = 0, 2, 3, 4, 6
# For each colour type: its channels, and the bits that one may have.
_TYPES = {
    _GREY: (1, (1, 2, 4, 8, 16)),
    _RGB: (3, (8, 16)),
    _INDEXED: (1, (1, 2, 4, 8)),
    _GREY_ALPHA: (2, (8, 16)),
    _RGBA: (4, (8, 16)),
}
# Without and with interlacing, each pass's first column and row, and its steps across and down.
_PASSES = (
    [(0, 0, 1, 1)],
    [
        (0, 0, 8, 8),
        (4, 0, 8, 8),
        (0, 4, 4, 8),
        (2, 0, 4, 4),
        (0, 2, 2, 4),
        (1, 0, 2, 2),
        (0, 1, 1, 2),
    ],
)
# What each filter makes of full alpha, in a row's first pixel and its others: in a pass's top
# row, and below an opaque one.
_OPAQUE = (
    ((255, 255), (255, 255)),
    ((255, 0), (255, 0)),
    ((255, 255), (0, 0)),
    ((255, 128), (128, 0)),
    ((255, 0), (0, 0)),
)


def size_of(head: bytes) -> Size:
    if len(head) < HEAD or not head.startswith(SIGNATURE) or head[12:16] != b"IHDR":
        raise Refused("EBADPNG:the data is not a PNG file")
    width, height = struct.unpack_from(">II", head, 16)
    check_size(width, height)
    return width, height


def checked(data: bytes) -> Picture:
    """With only the chunks that hold pixels. Raises Refused."""
    size, chunks = size_of(data), _chunks(data)
    _, header = next(chunks, (b"", memoryview(b"")))
    if len(header) != _FRAMING + 13:
        raise Refused(_DAMAGED)
    rows, colors = _Rows(size, *header[16:21]), 0
    kept, seen = [header], {b"IHDR"}
    for kind, chunk in chunks:
        length, is_first = len(chunk) - _FRAMING, kind not in seen and b"IDAT" not in seen
        if kind == b"IDAT" and (colors or rows.type != _INDEXED):
            for at in range(0, length, _STEP):
                rows.inflate(chunk[8:-4][at : at + _STEP])
        elif kind in (b"IHDR", b"IDAT"):
            raise Refused(_DAMAGED)
        elif kind == b"PLTE" and is_first and rows.type == _INDEXED:
            colors = 0 if length % 3 or length > 3 * 256 else length // 3
        elif kind == b"tRNS" and is_first and length in _alpha_lengths(rows.type, colors):
            rows.is_opaque = False
        else:
            continue
        seen.add(kind)
        kept.append(chunk)
    if not rows.is_whole:
        raise Refused(_DAMAGED)
    parts: list[bytes | memoryview] = [SIGNATURE, *kept, _END]
    if sum(map(len, parts)) != len(data) or not data.endswith(_END):
        data = b"".join(parts)
    return Picture(Header(key_of(data, size, "png"), *size, "png", False, rows.is_opaque), data)


def _chunks(data: bytes) -> Iterator[tuple[bytes, memoryview]]:
    view, at = memoryview(data), len(SIGNATURE)
    while at + _FRAMING <= len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        if kind == b"IEND":
            return
        chunk = view[at : at + length + _FRAMING]
        at += length + _FRAMING
        if kind in _KINDS:
            if at > len(data) or zlib.crc32(chunk[4:-4]) != int.from_bytes(chunk[-4:]):
                raise Refused(_DAMAGED)
            yield kind, chunk


def _alpha_lengths(type: int, colors: int) -> range | tuple[int, ...]:
    """Those that a tRNS chunk may have."""
    return range(1, colors + 1) if type == _INDEXED else {_GREY: (2,), _RGB: (6,)}.get(type, ())


class _Rows:
    def __init__(
        self, size: Size, depth: int, type: int, compression: int, filtering: int, interlacing: int
    ) -> None:
        channels, depths = _TYPES.get(type, (0, ()))
        if depth not in depths or compression or filtering or interlacing >= len(_PASSES):
            raise Refused(_DAMAGED)
        self.size, self.type, self.is_opaque = size, type, True
        self._has_alpha = type in (_GREY_ALPHA, _RGBA)
        self._pixel_bytes, self._channel_bytes = channels * depth // 8, depth // 8
        # Of each row to come, the next one last: its length, and whether its pass has one above.
        self._due: list[tuple[int, bool]] = []
        for x, y, across, down in reversed(_PASSES[interlacing]):
            width, height = len(range(x, size[0], across)), len(range(y, size[1], down))
            if width and height:
                length = 1 + (width * channels * depth + 7) // 8
                self._due += [(length, True)] * (height - 1) + [(length, False)]
        self._stream = zlib.decompressobj()
        self._rest = b""

    @property
    def is_whole(self) -> bool:
        return self._stream.eof and not self._due

    def inflate(self, data: bytes | memoryview) -> None:
        stream = self._stream
        try:
            while rows := stream.decompress(data, 4 * _STEP):
                self._check(self._rest + rows)
                data = stream.unconsumed_tail
        except zlib.error:
            raise Refused(_DAMAGED) from None
        if stream.unused_data:
            raise Refused(_DAMAGED)

    def _check(self, rows: bytes) -> None:
        at, due = 0, self._due
        while due and at + due[-1][0] <= len(rows):
            length, is_below = due.pop()
            if rows[at] >= len(_OPAQUE):
                raise Refused(_DAMAGED)
            if self._has_alpha and self.is_opaque:
                first, others = _OPAQUE[rows[at]][is_below]
                start = at + 1 + self._pixel_bytes - self._channel_bytes
                alphas = rows[start : at + length : self._pixel_bytes]
                self.is_opaque = alphas[0] == first and alphas.count(others, 1) == len(alphas) - 1
            at += length
        self._rest = rows[at:]
        if self._rest and not due:
            raise Refused("EFBIG:the data inflates to more than the image's size")
