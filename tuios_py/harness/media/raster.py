"""A screen as pixels."""

from io import BytesIO

from PIL import Image, ImageDraw

from tuios_py.harness.emulators import BACKGROUND
from tuios_py.harness.images import ScreenImage
from tuios_py.harness.media.fonts import font_for, monospace_faces
from tuios_py.harness.screen import Cell, Screen, without_placeholder
from tuios_py.harness.svg import resolve_colors

_MARGIN = 16
_FAINT = 0.6
# Fonts leave seams between block elements, so these are drawn: left, top, right and bottom eighths.
_BLOCKS = {
    "▀": (0, 0, 8, 4),
    "▐": (4, 0, 8, 8),
    "▔": (0, 0, 8, 1),
    "▕": (7, 0, 8, 8),
    **{block: (0, 7 - index, 8, 8) for index, block in enumerate("▁▂▃▄▅▆▇█")},
    **{block: (0, 0, 7 - index, 8) for index, block in enumerate("▉▊▋▌▍▎▏")},
}


def render_png(screen: Screen) -> bytes:
    image = Rasterizer().draw(screen, (len(screen.cells[0]), len(screen.cells)))
    image.save(file := BytesIO(), "PNG")
    return file.getvalue()


class Rasterizer:
    """Draws each distinct cell once."""

    def __init__(self) -> None:
        self._faces = monospace_faces()
        self._baseline, descent = self._faces[0].getmetrics()
        # A pixel less than the font's line, so that box drawing joins up.
        self._width, self._height = (
            round(self._faces[0].getlength("M")),
            self._baseline + descent - 1,
        )
        self._tiles: dict[Cell, Image.Image] = {}

    def draw(self, screen: Screen, size: tuple[int, int]) -> Image.Image:
        """The screen at the top left of a picture of `size` cells."""
        pixels = size[0] * self._width + 2 * _MARGIN, size[1] * self._height + 2 * _MARGIN
        image, cursor = Image.new("RGB", pixels, BACKGROUND), screen.cursor
        for y, row in enumerate(screen.cells):
            for x, cell in enumerate(map(without_placeholder, row)):
                if cursor.visible and (x, y) == cursor[:2]:
                    cell = cell._replace(style=cell.style._replace(reverse=not cell.style.reverse))
                if cell.width and cell != Cell():
                    if cell not in self._tiles:
                        self._tiles[cell] = self._tile(cell)
                    corner = _MARGIN + x * self._width, _MARGIN + y * self._height
                    image.paste(self._tiles[cell], corner)
        for shown in screen.images:
            self._lay_over(image, shown, screen)
        return image

    def _lay_over(self, canvas: Image.Image, shown: ScreenImage, screen: Screen) -> None:
        width, height = self._width, self._height
        left, top = _MARGIN + shown.x * width, _MARGIN + shown.y * height
        pixels = shown.drawn((width, height))
        canvas.paste(pixels, (left, top), pixels)
        pen = ImageDraw.Draw(canvas)
        for y, row in enumerate(screen.cells[shown.y :][: shown.rows if shown.z < 0 else 0]):
            for x, cell in enumerate(map(without_placeholder, row[shown.x :][: shown.cols])):
                if cell.text.strip() and not cell.style.conceal:
                    middle = left + (x + cell.width / 2) * width
                    self._write(pen, middle, top + y * height, cell)

    def _write(self, pen: ImageDraw.ImageDraw, middle: float, top: int, cell: Cell) -> None:
        font = font_for(cell.text[0], self._faces[cell.style.bold + 2 * cell.style.italic])
        color = resolve_colors(cell.style)[0]
        pen.text((middle, top + self._baseline), cell.text, color, font, anchor="ms")

    def _tile(self, cell: Cell) -> Image.Image:
        style, (fg, bg) = cell.style, resolve_colors(cell.style)
        width, height = cell.width * self._width, self._height
        blank = Image.new("RGB", (width, height), bg)
        if style.conceal:
            return blank
        pen = ImageDraw.Draw(tile := blank.copy())
        if eighths := _BLOCKS.get(cell.text):
            left, top, right, bottom = (
                round(part * side / 8)
                for part, side in zip(eighths, (width, height) * 2, strict=True)
            )
            pen.rectangle((left, top, max(left, right - 1), max(top, bottom - 1)), fg)
        else:
            self._write(pen, width / 2, 0, cell)
        rules = {height - 2: style.underline, height // 2 + 1: style.strike, 0: style.overline}
        for y in filter(rules.get, rules):
            pen.line((0, y, width, y), fg)
        return Image.blend(blank, tile, _FAINT) if style.faint else tile
