"""From what a program sent to a picture. Any thread may run these, and each raises Refused.

Every size is checked before the memory for it is taken. Work that holds the interpreter's lock is
done in small steps, so that the event loop keeps its pace.
"""

import binascii
import time
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from typing import TYPE_CHECKING

from tuios_py.images import png
from tuios_py.images.geometry import Size
from tuios_py.images.limits import MAX_BYTES, MAX_PIXELS, Refused, check_size
from tuios_py.images.picture import Format, Header, Picture, key_of
from tuios_py.vt.sixel import BAND, SixelReader

if TYPE_CHECKING:
    from PIL.Image import Image

_FILE_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF")
# Room for a colour profile and the like, in a PNG that is compressed once more.
_PNG_EXTRAS = 4 << 20
_STEP = 1 << 17
_BLANKS = bytes(range(0x21))
_SAMPLES, _SAMPLE_SIZE = 4, 2048


def from_base64(text: bytes | bytearray) -> bytes:
    """Each chunk may have its own padding, or none, and lines may be broken anywhere."""
    with _refusing("EINVAL:the data is not base64"):
        from pybase64 import b64decode  # the standard one would be half of a video's cost

        with suppress(binascii.Error):
            return b64decode(text, validate=True)  # which lets other threads run

        def unpadded(part: bytes) -> bytes:
            return b64decode(part + b"=" * (-len(part) % 4), validate=True)

        parts, rest = [], b""
        for at in range(0, len(text), _STEP):
            if at:
                time.sleep(0)
            step = text[at : at + _STEP]
            *padded, rest = (rest + step.translate(None, _BLANKS)).split(b"=")
            whole = len(rest) - len(rest) % 4
            parts.append(b"".join(map(unpadded, filter(None, [*padded, rest[:whole]]))))
            rest = rest[whole:]
        return b"".join([*parts, unpadded(rest)])


def inflate(data: bytes, limit: int) -> bytes:
    stream = zlib.decompressobj()
    try:
        result = stream.decompress(data, limit + 1)
    except zlib.error:
        raise Refused("EINVAL:the data is not zlib's") from None
    if len(result) > limit:
        raise Refused("EFBIG:the data inflates to more than the image's size")
    if not stream.eof:
        raise Refused("ENODATA:the compressed data is cut short")
    return result


def from_pixels(data: bytes, size: Size, format: Format, is_deflated: bool = False) -> Picture:
    check_size(*size)
    length = size[0] * size[1] * len(format)
    pixels = inflate(data, length) if is_deflated else data[:length]
    if len(pixels) < length:
        raise Refused("ENODATA:there are fewer pixels than the image's size")
    if not is_deflated:
        is_deflated = _deflates_well(pixels)
        data = zlib.compress(pixels, 1) if is_deflated else pixels
    is_opaque = format == "rgb" or _is_opaque(pixels)
    return Picture(Header(key_of(data, size, format), *size, format, is_deflated, is_opaque), data)


def _deflates_well(pixels: bytes) -> bool:
    """A plot shrinks a hundredfold, and quickly. A photograph does neither."""
    starts = range(0, len(pixels), len(pixels) // _SAMPLES + _SAMPLE_SIZE)
    sample = b"".join(pixels[at : at + _SAMPLE_SIZE] for at in starts)
    return len(pixels) > _SAMPLE_SIZE and 2 * len(zlib.compress(sample, 1)) < len(sample)


def _is_opaque(rgba: bytes) -> bool:
    for at in range(0, len(rgba), 2 * _STEP):
        alphas = rgba[at + 3 : at + 2 * _STEP : 4]
        if alphas.count(0xFF) < len(alphas):
            return False
        time.sleep(0)
    return True


def from_png(data: bytes, is_deflated: bool = False) -> Picture:
    """It stays a PNG, of only the chunks that hold pixels."""
    if is_deflated:
        with _refusing("EINVAL:the data is not zlib's"):
            width, height = png.size_of(zlib.decompressobj().decompress(data, png.HEAD))
        data = inflate(data, min(9 * width * height + _PNG_EXTRAS, MAX_BYTES))
    return png.checked(data)


def from_file(data: bytes) -> Picture:
    """Of an animation, the first frame."""
    if data.startswith(png.SIGNATURE):
        return from_png(data)
    with _refusing("EINVAL:the file is not an image"):
        from PIL import ImageOps

        image = open_file(data)
        ImageOps.exif_transpose(image, in_place=True)
        return from_image(in_colour(image))


def from_image(image: "Image") -> Picture:
    return from_pixels(image.tobytes(), image.size, "rgba" if image.mode == "RGBA" else "rgb")


def open_file(data: bytes) -> "Image":
    """Reads only its header."""
    from PIL import Image, PngImagePlugin  # here, so that a session without images never loads it

    warnings.filterwarnings("ignore", module="PIL")  # a program could fill the log with them
    image: Image.Image
    if data.startswith(png.SIGNATURE):  # `open` would first import the readers of other formats
        image = PngImagePlugin.PngImageFile(BytesIO(data))
    else:
        image = Image.open(BytesIO(data), formats=_FILE_FORMATS)
    check_size(*image.size)
    return image


def in_colour(image: "Image") -> "Image":
    """As RGB or RGBA."""
    if image.mode.startswith("I;16"):  # which `convert` would clip, not scale
        image = image.convert("I").point(lambda value: value / 257)
    mode = "RGBA" if image.has_transparency_data else "RGB"
    image.load()
    return image if image.mode == mode else image.convert(mode)


def to_image(picture: Picture) -> "Image":
    """As RGB or RGBA. The picture may be from another machine, so its header is not believed."""
    from PIL import Image

    header, data = picture.header, picture.data
    with _refusing("EINVAL:the image is damaged"):
        if header.format == "png":
            if png.size_of(data) != picture.size:
                raise ValueError
            return in_colour(open_file(data))
        if header.is_deflated:
            data = inflate(data, header.width * header.height * len(header.format))
        return Image.frombytes(header.format.upper(), picture.size, data)


def from_sixel(data: bytes) -> tuple[Picture, int]:
    """Also returns the top of the band in which the data ends."""
    measure = SixelReader(data)
    for _ in _steps(measure):
        check_size(max(measure.width, 1), max(measure.height, 1))
        # Each colour of a photograph goes over its band once, and most leave gaps.
        if measure.painted > 4 * MAX_PIXELS:
            raise Refused("EFBIG:the image paints over itself too often")
    # One that was interrupted has declared more rows than it has.
    size = measure.width, min(measure.height, measure.y + BAND)
    check_size(*size)
    return from_pixels(b"".join(_steps(SixelReader(data, *size))), size, "rgba"), measure.y


def _steps(reader: SixelReader) -> Iterator[bytes]:
    yield reader.step()
    while not reader.is_done:
        time.sleep(0)
        yield reader.step()


@contextmanager
def _refusing(reason: str) -> Iterator[None]:
    """Pillow meets a damaged file with errors of many kinds."""
    try:
        yield
    except Refused:
        raise
    except ImportError:
        raise Refused("ENOTSUP:a library is gone; reinstall tuios") from None
    except Exception:
        raise Refused(reason) from None
