"""A picture of a screen."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from html import escape
from io import BytesIO
from itertools import groupby

from tuios_py.harness.emulators import BACKGROUND, FOREGROUND
from tuios_py.harness.images import ScreenImage
from tuios_py.harness.screen import Cell, Color, Screen, Style, without_placeholder
from tuios_py.vt.colors import XTERM_PALETTE

_WIDTH, _HEIGHT, _BASELINE, _MARGIN = 9, 18, 14, 9
_FONT = "'DejaVu Sans Mono', Menlo, Consolas, monospace"
_NORMAL = ["1d1f21", "d75f5f", "87af5f", "d7af5f", "5f87d7", "af87d7", "5fafaf", "c5c8c6"]
_BRIGHT = ["6c6c6c", "ff8787", "afd787", "ffd787", "87afff", "d7afff", "87d7d7", "ffffff"]
_PALETTE = [*_NORMAL, *_BRIGHT, *(f"{color:06x}" for color in XTERM_PALETTE[16:])]


def render_svg(screen: Screen) -> str:
    width = len(screen.cells[0]) * _WIDTH + 2 * _MARGIN
    height = len(screen.cells) * _HEIGHT + 2 * _MARGIN
    # All backgrounds come first, so that none covers a glyph that leans out of its cell.
    shapes = [shape for y, row in enumerate(screen.cells) for shape in _backgrounds(row, y)]
    shapes += [_image(image) for image in screen.images if image.z < 0]
    shapes += [shape for y, row in enumerate(screen.cells) for shape in _texts(row, y)]
    shapes += [_image(image) for image in screen.images if image.z >= 0]
    if (cursor := screen.cursor).visible:
        shapes.append(_box(cursor.x, cursor.y, 1, _hex(FOREGROUND), ' opacity="0.5"'))
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="{-_MARGIN} {-_MARGIN} {width} {height}" font-family="{_FONT}" '
            'font-size="15">',
            f'<rect x="{-_MARGIN}" y="{-_MARGIN}" width="{width}" height="{height}" rx="6" '
            f'fill="{_hex(BACKGROUND)}"/>',
            *shapes,
            "</svg>\n",
        ]
    )


def _hex(color: int | tuple[int, int, int]) -> str:
    return "#" + (_PALETTE[color] if isinstance(color, int) else bytes(color).hex())


def resolve_colors(style: Style) -> tuple[str, str]:
    """The foreground and the background as #rrggbb, swapped for reverse video."""

    def resolve(color: Color, default: tuple[int, int, int]) -> str:
        return _hex(default if color is None else color)

    fg, bg = resolve(style.fg, FOREGROUND), resolve(style.bg, BACKGROUND)
    return (bg, fg) if style.reverse else (fg, bg)


def _box(x: int, y: int, cells: int, fill: str, extra: str = "") -> str:
    return (
        f'<rect x="{x * _WIDTH}" y="{y * _HEIGHT}" width="{cells * _WIDTH}" height="{_HEIGHT}" '
        f'fill="{fill}" shape-rendering="crispEdges"{extra}/>'
    )


def _image(image: ScreenImage) -> str:
    image.pixels.save(file := BytesIO(), "PNG")
    return (
        f'<image x="{image.x * _WIDTH}" y="{image.y * _HEIGHT}" width="{image.cols * _WIDTH}" '
        f'height="{image.rows * _HEIGHT}" preserveAspectRatio="none" '
        f'href="data:image/png;base64,{b64encode(file.getvalue()).decode()}"/>'
    )


def _backgrounds(row: Sequence[Cell], y: int) -> Iterator[str]:
    x = 0
    for bg, run in groupby(row, lambda cell: resolve_colors(cell.style)[1]):
        length = len(list(run))
        if bg != _hex(BACKGROUND):
            yield _box(x, y, length, bg)
        x += length


def _texts(row: Sequence[Cell], y: int) -> Iterator[str]:
    # Only ASCII is sure to advance by one cell in any font; the rest is placed cell by cell.
    runs = groupby(range(len(row)), lambda x: (row[x].style, row[x].text.isascii() or -x - 1))
    for (style, _), run in runs:
        columns = [x for x in run if row[x].width]
        text = "".join(without_placeholder(row[x]).text for x in columns).translate(
            {0xFFFE: 0xFFFD, 0xFFFF: 0xFFFD}
        )
        decorations = {"underline": style.underline, "line-through": style.strike}
        lines = [name for name, is_set in decorations.items() if is_set]
        if style.conceal or not (text.strip(" ") or (text and lines)):
            continue
        attributes = {
            "x": columns[0] * _WIDTH,
            "y": y * _HEIGHT + _BASELINE,
            "fill": resolve_colors(style)[0],
            "textLength": len(columns) > 1 and len(columns) * _WIDTH,
            "font-weight": style.bold and "bold",
            "font-style": style.italic and "italic",
            "opacity": style.faint and "0.6",
            "text-decoration": bool(lines) and " ".join(lines),
            # Chromium ignores this on an ancestor, and would stretch the letters over the spaces.
            "xml:space": " " in text and "preserve",
        }
        listed = " ".join(f'{k}="{value}"' for k, value in attributes.items() if value is not False)
        yield f"<text {listed}>{escape(text, quote=False)}</text>"
