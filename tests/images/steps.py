"""Images to send, and ways to read them back."""

import zlib
from base64 import b64encode
from io import BytesIO

from PIL import Image

from tuios_py.images.graphics import graphics_of, view_of
from tuios_py.images.rendering import render
from tuios_py.vt import Terminal
from tuios_py.vt.events import Reply

CELL = (8, 16)
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
GRID = (18, 6)


def color_of(column, row):
    """Each cell of `chart` has its own colour, which sixel's percentages hold exactly."""
    number = 1 + row * GRID[0] + column
    return 51 * (number // 36), 51 * (number // 6 % 6), 51 * (number % 6)


_CELLS = {color_of(x, y): (x, y) for x in range(GRID[0]) for y in range(GRID[1])}


def chart(cols=GRID[0], rows=GRID[1], cell=CELL):
    image = Image.new("RGB", (cols, rows))
    image.putdata([color_of(x, y) for y in range(rows) for x in range(cols)])
    return image.resize((cols * cell[0], rows * cell[1]), Image.Resampling.NEAREST)


def chart_at(x, y, cols=GRID[0], rows=GRID[1]):
    """What `cells_of` gives for a whole chart with its corner there."""
    return {(x + column, y + row): (column, row) for column in range(cols) for row in range(rows)}


def cells_of(client):
    """For each of a host's cells that shows a cell of a chart, which one. Blocks count too."""
    found = {}
    # Ghostty is never sent blocks, and reading its cells is slow.
    for y, row in enumerate(() if client.trace.emulator == "ghostty" else client.screen().cells):
        for x, cell in enumerate(row):
            if cell.style.bg in _CELLS and cell.text == " ":
                found[x, y] = _CELLS[cell.style.bg]
    for image in client.images:
        for y in range(image.rows):
            for x in range(image.cols):
                *color, alpha = image.pixels.getpixel((8 * x + 4, 16 * y + 8))
                if alpha:
                    found[image.x + x, image.y + y] = _CELLS.get(tuple(color), color)
    return found


def flat(color, cols=1, rows=1):
    return Image.new("RGBA" if len(color) == 4 else "RGB", (cols * 8, rows * 16), color)


def file_of(image, format="PNG", **options):
    image.save(file := BytesIO(), format, **options)
    return file.getvalue()


def command(keys, data=b""):
    return b"\x1b_G%b;%b\x1b\\" % (keys.encode(), b64encode(data))


def kitty(image, keys="a=T", png=False, deflate=False, chunk=3072):
    data = file_of(image) if png else image.tobytes()
    keys += ",f=100" if png else f",f={8 * len(image.mode)},s={image.width},v={image.height}"
    if deflate:
        keys, data = keys + ",o=z", zlib.compress(data)
    starts = range(0, len(data), chunk)
    heads = [f"{keys}," * (at == 0) + f"m={int(at != starts[-1])}" for at in starts]
    return b"".join(map(command, heads, [data[at : at + chunk] for at in starts]))


def sixel(image):
    """Pixel by pixel, so that it shares nothing with the product's encoder."""
    pixels, bands = image.load(), []
    for top in range(0, image.height, 6):
        bits = {}
        for y in range(top, min(top + 6, image.height)):
            for x in range(image.width):
                bits.setdefault(pixels[x, y], [0] * image.width)[x] |= 1 << (y - top)
        lines = (
            b"#1;2;%d;%d;%d" % tuple(value * 100 // 255 for value in color)
            + bytes(0x3F + each for each in line)
            for color, line in bits.items()
        )
        bands.append(b"$".join(lines))
    return b'\x1bPq"1;1;%d;%d%b\x1b\\' % (*image.size, b"-".join(bands))


def iterm2(image, arguments="", format="PNG"):
    data = b64encode(file_of(image, format))
    return b"\x1b]1337;File=inline=1%b:%b\a" % (arguments.encode(), data)


class Screen:
    """A terminal that takes images."""

    def __init__(self, *output, size=(10, 5), history=100):
        self.terminal = Terminal(*size, history)
        self.terminal.set_cell_size(*CELL)
        self.graphics = graphics_of(self.terminal)
        self.store = self.graphics.store
        self.feed(*output)

    def feed(self, *output):
        """Returns the replies."""
        data = b"".join(each.encode() if isinstance(each, str) else each for each in output)
        events = self.terminal.feed(data)
        return b"".join(event.payload for event in events if isinstance(event, Reply)).decode()

    @property
    def cursor(self):
        return self.terminal.cursor_x, self.terminal.cursor_y

    def rects(self, back=0):
        view = view_of(self.terminal, self.terminal.screen_line - back)
        return [(each.x, each.y, each.cols, each.rows) for each in view.patches]

    def pixels(self, back=0):
        view = view_of(self.terminal, self.terminal.screen_line - back)
        canvas = Image.new("RGBA", (self.terminal.cols * 8, self.terminal.rows * 16))
        for patch in view.patches:
            layer = render(view.pictures[patch.picture], patch, CELL).convert("RGBA")
            canvas.alpha_composite(layer, (patch.x * 8, patch.y * 16))
        return canvas

    def map(self, back=0):
        """A row of digits for each row: which row of a chart each cell shows."""
        pixels, terminal, lines = self.pixels(back), self.terminal, []
        for y in range(terminal.rows):
            row = terminal.row_at(terminal.screen_line - back + y)
            colors = (pixels.getpixel((8 * x + 4, 16 * y + 8)) for x in range(terminal.cols))
            marks = (str(_CELLS[color[:3]][1]) if color[3] else None for color in colors)
            lines.append(
                "".join(mark or row.text_of(x)[:1] or " " for x, mark in enumerate(marks)).rstrip()
            )
        return "|".join(lines).rstrip("|")
