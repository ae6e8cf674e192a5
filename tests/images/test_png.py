"""Our check of PNG files, against Pillow's decoder."""

import itertools
import random
import struct
import zlib
from io import BytesIO

import pytest
from PIL import Image

from tests.images.steps import file_of
from tuios_py.images import png
from tuios_py.images.decoding import to_image
from tuios_py.images.limits import Refused

# Each pixel's pass, as the specification draws it.
ADAM7 = ["16462646", "77777777", "56565656", "77777777"]
ADAM7 += ["36463646", "77777777", "56565656", "77777777"]
KINDS = [(0, 1, depth) for depth in (1, 2, 4, 8, 16)] + [(3, 1, depth) for depth in (1, 2, 4, 8)]
KINDS += [
    (type, channels, depth) for type, channels in ((2, 3), (4, 2), (6, 4)) for depth in (8, 16)
]


def chunk(kind, data=b""):
    return len(data).to_bytes(4) + kind + data + zlib.crc32(kind + data).to_bytes(4)


def head(width=1, height=1, depth=8, type=0, interlacing=0):
    return chunk(b"IHDR", struct.pack(">II5B", width, height, depth, type, 0, 0, interlacing))


def pixels(rows=b"\0\0"):
    return chunk(b"IDAT", zlib.compress(rows))


def file(*chunks):
    return b"".join([png.SIGNATURE, *chunks, chunk(b"IEND")])


def row_widths(width, height, interlacing):
    if not interlacing:
        return [width] * height
    lines = [(ADAM7[y % 8] * width)[:width] for y in range(height)]
    return [line.count(step) for step in "1234567" for line in lines if step in line]


@pytest.mark.parametrize("interlacing", [0, 1])
def test_every_kind_is_taken_whole_and_refused_with_a_byte_more_or_less(interlacing):
    rng = random.Random(0)
    for (type, channels, depth), size in itertools.product(KINDS, [(1, 1), (3, 5), (21, 9)]):
        rows = b"".join(
            bytes([rng.randrange(5)]) + rng.randbytes((width * channels * depth + 7) // 8)
            for width in row_widths(*size, interlacing)
        )
        start = head(*size, depth, type, interlacing) + chunk(b"PLTE", bytes(6)) * (type == 3)
        picture = png.checked(data := file(start, pixels(rows)))
        assert (picture.data, to_image(picture).size) == (data, size)
        for wrong, reason in ((rows[:-1], "EBADPNG"), (rows + b"\0", "EFBIG")):
            with pytest.raises(Refused, match=reason):
                png.checked(file(start, pixels(wrong)))


def test_it_is_opaque_just_if_its_pixels_are():
    opaque = 0
    values = (0, 128, 255)
    for top, below in itertools.product(itertools.product(range(5), values, values), repeat=2):
        rows = b"".join(bytes([filter, 9, a, 9, b]) for filter, a, b in (top, below))
        data = file(head(2, 2, type=4), pixels(rows))
        is_opaque = Image.open(BytesIO(data)).getextrema()[1][0] == 255
        assert png.checked(data).header.is_opaque == is_opaque, rows
        opaque += is_opaque
    assert opaque == 25


@pytest.mark.parametrize("alpha", [254, 255])
def test_the_last_pixel_of_a_large_one_counts(alpha):
    image = Image.frombytes("RGB", (400, 300), random.Random(0).randbytes(360_000)).convert("RGBA")
    image.putpixel((399, 299), (0, 0, 0, alpha))
    assert png.checked(file_of(image, compress_level=1)).header.is_opaque == (alpha == 255)


def test_only_chunks_that_hold_pixels_and_are_in_their_place_are_kept():
    start, colors, alpha = head(type=3), chunk(b"PLTE", bytes(3)), chunk(b"tRNS", b"\0")
    text = chunk(b"tEXt", b"a\0b")
    picture = png.checked(file(start, alpha, colors, text, colors, alpha, pixels(), alpha) + b"x")
    assert (picture.data, picture.header.is_opaque) == (file(start, colors, alpha, pixels()), False)


DAMAGED = {
    "no pixels": file(head()),
    "an unknown filter": file(head(), pixels(b"\5\0")),
    "a depth that its type lacks": file(head(depth=4, type=2), pixels(bytes(3))),
    "an unknown interlacing": file(head(interlacing=2), pixels()),
    "a second header": file(head(), head(9000, 9000), pixels()),
    "no palette": file(head(type=3), pixels()),
    "a wrong checksum": file(head(), pixels()[:-1] + b"\0"),
    "not zlib": file(head(), chunk(b"IDAT", b"abcd")),
    "zlib with no end": file(head(), chunk(b"IDAT", zlib.compress(b"\0\0")[:-4])),
    "more after zlib's end": file(head(), chunk(b"IDAT", zlib.compress(b"\0\0") + b"x")),
    "a chunk after zlib's end": file(head(), pixels(), pixels()),
}


@pytest.mark.parametrize("name", DAMAGED)
def test_damage_is_refused(name):
    with pytest.raises(Refused, match="EBADPNG"):
        png.checked(DAMAGED[name])
