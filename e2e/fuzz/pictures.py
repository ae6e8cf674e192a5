"""Which part of the fixture's chart a cell shows, told by its colour."""

from functools import lru_cache

from tuios_py.harness import Cell, ScreenImage, Terminal
from tuios_py.images.geometry import Patch

from .pane import CHART, color_of

Rgb = tuple[int, ...]

# Scaling blurs a cell with its neighbours. This is under half the step from one to the next.
_TOLERANCE = (9, 29, 9)


def colors_on(terminal: Terminal) -> dict[tuple[int, int], Rgb]:
    """The colour in the middle of each cell that shows an image."""
    return {at: color for image in terminal.images for at, color in _colors_of(image).items()}


@lru_cache(256)
def _colors_of(image: ScreenImage) -> dict[tuple[int, int], Rgb]:
    pixels = image.drawn((8, 16))
    return {
        (image.x + x, image.y + y): tuple(pixels.crop((left, top, left + 1, top + 1)).tobytes()[:3])
        for y, top in enumerate(range(8, pixels.height, 16))
        for x, left in enumerate(range(4, pixels.width, 8))
    }


def block_color(cell: Cell) -> Rgb | None:
    """The mean of a half block's two pixels, if the cell is one."""
    upper, lower = {" ": cell.style.bg, "▀": cell.style.fg}.get(cell.text), cell.style.bg
    if isinstance(upper, tuple) and isinstance(lower, tuple):
        return tuple((a + b) // 2 for a, b in zip(upper, lower, strict=True))
    return None


def is_color_of(color: Rgb, patch: Patch, column: int, row: int) -> bool:
    """Any colour will do for a sixel that came while its pane had cells of another size."""
    pairs = zip(color, color_of(column, row), _TOLERANCE, strict=True)
    return (patch.fit.cols, patch.fit.rows) != CHART or all(abs(a - b) <= n for a, b, n in pairs)
