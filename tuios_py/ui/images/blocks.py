"""Images as text, for any host: two pixels a cell, in the colours of a half block."""

from PIL import Image

from tuios_py.images.geometry import Size
from tuios_py.paint import ColorDepth
from tuios_py.ui.drawing.display import Display
from tuios_py.ui.drawing.strips import RowStrip
from tuios_py.ui.host.abilities import Abilities
from tuios_py.ui.images.output import Context
from tuios_py.ui.images.tiles import TileOutput
from tuios_py.ui.images.visible import Visible
from tuios_py.vt.row import MAX_COLUMNS, Row
from tuios_py.vt.style import COLOR_BITS, RGB
from tuios_py.wm import Rect

_UPPER_HALF = ord("▀")
# From dark to light, for a host without colours.
_SHADES = b" .:-=+*#%@"


class BlockOutput(TileOutput[Row]):
    def __init__(self, context: Context, display: Display, abilities: Abilities) -> None:
        super().__init__(context)
        self._display = display
        self._has_colors = abilities.depth != ColorDepth.NONE
        self._cell = (1, 2) if self._has_colors and abilities.font != "ascii" else (1, 1)

    def largest_tile(self, cols: int, cell: Size) -> Size:
        return MAX_COLUMNS, 1

    def arrange(self, patches: list[Visible], host: Rect, cell: Size) -> list[Rect]:
        freed = super().arrange(patches, host, self._cell)
        for rect, tile in self.wanted.items():
            if tile in self.cache:  # it has only moved, and so moves with the text
                self.drawn[rect] = tile, self.cache[tile]
        return freed

    def encode(self, image: Image.Image) -> Row:
        row = Row(image.width)
        if self._has_colors:
            data = image.tobytes()
            colors = [RGB | int.from_bytes(data[at : at + 3]) for at in range(0, len(data), 3)]
            for x, (upper, lower) in enumerate(zip(colors, colors[-row.cols :], strict=False)):
                row.cells[x] = ord(" ") if upper == lower else _UPPER_HALF
                row.styles[x] = (0 if upper == lower else upper) | lower << COLOR_BITS
        else:
            for x, grey in enumerate(image.convert("L").tobytes()):
                row.cells[x] = _SHADES[grey * len(_SHADES) // 256]
        row.touch(row.cols)
        return row

    def before_text(self) -> bytes:
        drawn = self.drawn.items()
        self._display.draw((at.x, at.y, RowStrip(b"", row, 0, at.width)) for at, (_, row) in drawn)
        return b""
