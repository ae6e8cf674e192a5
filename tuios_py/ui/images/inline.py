"""Images on a host that draws them into its cells, with sixel or iTerm2's protocol.

The painter leaves those cells alone. Text that is drawn there later erases the pixels.
"""

import time
from base64 import b64encode
from io import BytesIO

from PIL import Image

from tuios_py.images.geometry import Size
from tuios_py.paint.sixel import sixel_band
from tuios_py.ui.images.blocks import BlockOutput
from tuios_py.ui.images.output import Context, move_to
from tuios_py.ui.images.probe import Probe
from tuios_py.ui.images.tiles import TileOutput
from tuios_py.ui.images.visible import Visible, cropped
from tuios_py.vt.sixel import BAND
from tuios_py.wm import Rect

# Nothing can come between the bytes of a tile, so a slow link gets one row at a time.
_NEAR_PIXELS = 128_000
# A palette is chosen from this many pixels, which takes a fraction of the time for them all.
_SAMPLE = (96, 48)


class InlineOutput(TileOutput[bytes]):
    def __init__(self, context: Context, last_row: BlockOutput, probe: Probe) -> None:
        super().__init__(context)
        self._last_row = last_row
        self._largest = probe.largest
        self._colors = probe.colors
        self._pixels = _NEAR_PIXELS if probe.is_near else 0
        self._reserved: set[Rect] = set()

    def largest_tile(self, cols: int, cell: Size) -> Size:
        most = max(self._largest[0] // cell[0], 1)
        height = min(self._pixels // (min(cols, most) * cell[0]), self._largest[1])
        return most, max(height // cell[1], 1)

    def arrange(self, patches: list[Visible], host: Rect, cell: Size) -> list[Rect]:
        """An image on the last row would scroll some hosts, so that row gets blocks."""
        above = Rect(0, 0, host.width, host.height - 1)
        last = Rect(0, host.height - 1, host.width, 1)
        freed = super().arrange(_within(patches, above), host, cell)
        return freed + self._last_row.arrange(_within(patches, last), host, cell)

    def before_text(self) -> bytes:
        painter = self.context.painter
        painter.scrolls = not (self.wanted or self._reserved)
        for rect in self.wanted:
            for y in range(rect.y, rect.bottom):
                painter.reserve(rect.x, y, rect.width)
        return self._last_row.before_text() + self._release(set(self.wanted))

    def _release(self, kept: set[Rect]) -> bytes:
        """With spaces, since xterm only paints over an image that is erased, and may redraw it."""
        before, self._reserved = self._reserved, kept
        if before <= kept:
            return b""
        cells = sorted(_cells(before - kept) - _cells(kept - before))
        out = [self.context.painter.lend_cursor()]
        for last, (y, x) in zip([None, *cells], cells, strict=False):
            out.append(b" " if last == (y, x - 1) else move_to(x, y) + b" ")
        return b"".join(out)

    def after_text(self) -> bytes:
        if erased := [Rect(x, y, cols, 1) for x, y, cols in self.context.painter.take_erased()]:
            for rect in list(self.drawn):
                if any(not rect.intersection(each).is_empty for each in erased):
                    del self.drawn[rect]
            self.worker.start()
        return b""

    async def ready(self) -> None:
        await self.context.channel.room()

    def draw(self, rect: Rect, encoded: bytes) -> None:
        hide = self.context.painter.lend_cursor()
        self.context.channel.write(hide + move_to(rect.x, rect.y) + encoded)
        self.context.repaint()

    def close(self) -> bytes:
        self.context.painter.scrolls = True
        return super().close() + self._last_row.close() + self._release(set())


class SixelOutput(InlineOutput):
    def encode(self, image: Image.Image) -> bytes:
        if image.getcolors(self._colors):
            indexed = image.quantize(self._colors, Image.Quantize.MEDIANCUT)  # which is then exact
        else:
            sample = image.resize(_SAMPLE, Image.Resampling.NEAREST)
            dither = Image.Dither.FLOYDSTEINBERG if self._colors < 256 else Image.Dither.NONE
            indexed = image.quantize(palette=sample.quantize(self._colors), dither=dither)
        pixels, width = indexed.tobytes(), image.width
        percents = [round(value * 100 / 255) for value in indexed.getpalette() or ()]
        used = [n for n, count in enumerate(indexed.histogram()) if count]
        registers = b"".join(b"#%d;2;%d;%d;%d" % (n, *percents[3 * n : 3 * n + 3]) for n in used)
        bands = []
        for at in range(0, len(pixels), BAND * width):
            bands.append(sixel_band(pixels[at : at + BAND * width], width))
            time.sleep(0)  # the event loop's turn
        return b'\x1bP0;1q"1;1;%d;%d%b%b\x1b\\' % (*image.size, registers, b"-".join(bands))


class Iterm2Output(InlineOutput):
    def encode(self, image: Image.Image) -> bytes:
        image.save(file := BytesIO(), "PNG", compress_level=1)
        return b"size=%d:%b\a" % (file.tell(), b64encode(file.getvalue()))

    def draw(self, rect: Rect, encoded: bytes) -> None:
        size = b"width=%d;height=%d;preserveAspectRatio=0;" % (rect.width, rect.height)
        super().draw(rect, b"\x1b]1337;File=inline=1;" + size + encoded)


def _cells(rects: set[Rect]) -> set[tuple[int, int]]:
    """Each as its row and its column."""
    return {(y, x) for r in rects for y in range(r.y, r.bottom) for x in range(r.x, r.right)}


def _within(patches: list[Visible], area: Rect) -> list[Visible]:
    parts = ((each, Rect(*each.patch.cells).intersection(area)) for each in patches)
    return [
        Visible(cropped(each.patch, rect), each.place) for each, rect in parts if not rect.is_empty
    ]
