"""The commands of kitty's protocol that put a patch on a host. No I/O.

They use only what every such host has: no placeholders, and no side that is left to the host to
work out.
"""

from collections.abc import Iterator
from typing import NamedTuple

from pybase64 import b64encode

from tuios_py.images import decoding
from tuios_py.images.geometry import Fit, Patch, Size
from tuios_py.images.limits import MAX_SIDE
from tuios_py.images.picture import Picture

CHUNK = 3072  # 4,096 in base64
ABORT = b"\x1b_Gm=0,q=2;\x1b\\"
_FORMATS = {"rgb": 24, "rgba": 32, "png": 100}
# A crop is rounded to the picture's pixels, which must not show.
_LARGEST_PIXEL = 4
# A tiny picture is drawn about this large, so that its edges fall where they should.
_SMALL_CANVAS = 512


class Source(NamedTuple):
    """A picture as it is, or, with a fit, drawn on a canvas of whole cells of this size."""

    key: str
    fit: Fit | None = None
    cell: Size = (0, 0)


def _describe(id: int, picture: Picture) -> bytes:
    keys = b"a=t,i=%d,f=%d,s=%d,v=%d," % (id, _FORMATS[picture.header.format], *picture.size)
    return keys + b"o=z," if picture.header.is_deflated else keys


def transmit_shared(id: int, picture: Picture, name: str) -> bytes:
    keys = _describe(id, picture) + b"t=s,S=%d" % len(picture.data)
    return b"\x1b_G%b,q=2;%b\x1b\\" % (keys, b64encode(name.encode()))


def transmit(id: int, picture: Picture) -> Iterator[bytes]:
    keys, data = _describe(id, picture), picture.data
    for at in range(0, len(data), CHUNK):
        text = b64encode(data[at : at + CHUNK])
        yield b"\x1b_G%bm=%d,q=2;%b\x1b\\" % (keys, at + CHUNK < len(data), text)
        keys = b""


def place(id: int, number: int, keys: bytes) -> bytes:
    return b"\x1b_Ga=p,i=%d,p=%d,%b,C=1,q=2\x1b\\" % (id, number, keys)


def unplace(id: int, number: int) -> bytes:
    return b"\x1b_Ga=d,d=i,i=%d,p=%d,q=2\x1b\\" % (id, number)


def delete(id: int) -> bytes:
    return b"\x1b_Ga=d,d=I,i=%d,q=2\x1b\\" % id


def _is_unscaled(fit: Fit, cell: Size) -> bool:
    return fit.source[2:] == fit.box[2:] and fit.cell == cell


def source_of(patch: Patch, cell: Size) -> Source:
    """The host can show a picture at its own size, or stretch it over whole cells."""
    fit = patch.fit
    grid = fit.cols, fit.rows
    # How many of the picture's pixels lie in a cell.
    density = [fit.source[n + 2] * fit.cell[n] / fit.box[n + 2] for n in (0, 1)]
    fills = fit.box == (0, 0, fit.cols * fit.cell[0], fit.rows * fit.cell[1])
    is_fine = all(density[n] * _LARGEST_PIXEL >= cell[n] for n in (0, 1))
    if _is_unscaled(fit, cell) or (fills and (is_fine or (patch.cols, patch.rows) == grid)):
        return Source(patch.picture)
    width, height = (
        max(min(cell[n], max(round(density[n]), _SMALL_CANVAS // grid[n]), largest), 1)
        for n, largest in enumerate(MAX_SIDE // 2 // side for side in grid)
    )
    return Source(patch.picture, fit, (width, height))


def placement_keys(patch: Patch, source: Source, cell: Size) -> bytes:
    """Empty if none of the picture lies in the patch's cells."""
    fit = patch.fit
    first, count = (patch.column, patch.row), (patch.cols, patch.rows)
    corner, size, offset = [], [], []
    is_unscaled = source.cell == cell if source.fit else _is_unscaled(fit, cell)
    for n in (0, 1):
        if source.fit:
            start, stop, shift = (
                first[n] * source.cell[n],
                (first[n] + count[n]) * source.cell[n],
                0,
            )
        elif is_unscaled:
            edge = first[n] * cell[n] - fit.box[n]
            start, stop = max(edge, 0), min(edge + count[n] * cell[n], fit.box[n + 2])
            start, stop, shift = start + fit.source[n], stop + fit.source[n], start - edge
        else:
            step = fit.source[n + 2] / (fit.rows if n else fit.cols)
            start = fit.source[n] + min(round(first[n] * step), fit.source[n + 2] - 1)
            stop, shift = max(fit.source[n] + round((first[n] + count[n]) * step), start + 1), 0
        if start >= stop:
            return b""
        corner.append(start)
        size.append(stop - start)
        offset.append(shift)
    keys = b"x=%d,y=%d,w=%d,h=%d" % (*corner, *size)
    return keys + (b",X=%d,Y=%d" % (*offset,) if is_unscaled else b",c=%d,r=%d" % count)


def prepare(picture: Picture, source: Source) -> Picture:
    """Runs on a thread."""
    if fit := source.fit:
        from tuios_py.images.rendering import render  # and with it Pillow, which most need not

        whole = Patch(picture.key, fit, 0, 0, 0, fit.cols, fit.rows, 0, 0)
        return decoding.from_image(render(picture, whole, source.cell))
    header = picture.header
    if header.format == "png":
        return decoding.from_png(picture.data)
    return decoding.from_pixels(picture.data, picture.size, header.format, header.is_deflated)
