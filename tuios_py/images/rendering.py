"""The pixels of patches, for cells of any size. Slow, so for a thread. Raises Refused."""

import math
from collections.abc import Iterable
from functools import lru_cache

from PIL import Image

from tuios_py.images.decoding import to_image
from tuios_py.images.geometry import Patch, Size
from tuios_py.images.picture import Picture

# By this factor or more, a plain mean is the sharper and the faster.
_SHRUNK = 3

decoded = lru_cache(maxsize=2)(to_image)


def render(picture: Picture, patch: Patch, cell: Size) -> Image.Image:
    """RGB or RGBA, of exactly the patch's cells."""
    size = patch.cols * cell[0], patch.rows * cell[1]
    image = decoded(picture)
    (left, right, x0, x1), (top, bottom, y0, y1) = (
        _span(patch, axis, cell[axis], image.size[axis]) for axis in (0, 1)
    )
    if left >= right or top >= bottom or x0 >= x1 or y0 >= y1:
        return Image.new("RGBA", size)
    # Cut out first, or Pillow goes over all of a transparent image for each part of it.
    reach = math.ceil(max((x1 - x0) / (right - left), (y1 - y0) / (bottom - top)))
    x, y, width, height = patch.fit.source
    near = max(int(x0) - reach, x), max(int(y0) - reach, y)
    far = min(math.ceil(x1) + reach, x + width), min(math.ceil(y1) + reach, y + height)
    part = image.crop((*near, min(far[0], image.width), min(far[1], image.height)))
    box = x0 - near[0], y0 - near[1], x1 - near[0], y1 - near[1]
    wanted = right - left, bottom - top
    if wanted == (x1 - x0, y1 - y0):
        part = part.crop(box)  # `resize` would round the colours of translucent pixels
    else:
        method = Image.Resampling.BOX if reach > _SHRUNK else Image.Resampling.BILINEAR
        part = part.resize(wanted, method, box)
    if part.size == size:
        return part
    canvas = Image.new("RGBA", size)
    canvas.paste(part, (left, top))
    return canvas


def flattened(layers: Iterable[Image.Image], size: Size, background: int) -> Image.Image:
    """From back to front, over a colour."""
    canvas = Image.new("RGB", size, tuple(background.to_bytes(3)))
    for layer in layers:
        canvas.paste(layer, mask=layer if layer.mode == "RGBA" else None)
    return canvas


def _span(patch: Patch, axis: int, cell: int, extent: int) -> tuple[int, int, float, float]:
    """Along one axis: which of the patch's pixels show the picture, and which of the picture's."""
    fit = patch.fit
    first, count = (patch.row, patch.rows) if axis else (patch.column, patch.cols)
    scale = cell / fit.cell[axis]
    start = round(fit.box[axis] * scale) - first * cell
    stop = max(round((fit.box[axis] + fit.box[axis + 2]) * scale) - first * cell, start + 1)
    near, far = max(start, 0), min(stop, count * cell)
    origin, length = fit.source[axis], fit.source[axis + 2]
    ends = (origin + (end - start) * length / (stop - start) for end in (near, far))
    return near, far, next(ends), min(next(ends), extent)
