"""The bordered box that notices and overlays are drawn in."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment
from rich.text import Text
from textual.strip import Strip

from tuios_py.ui.drawing.look import Look
from tuios_py.ui.drawing.strips import line, shorten

# What the border and the padding add to the size of the body.
EXTRA_WIDTH = 4
EXTRA_HEIGHT = 2


def boxed(
    look: Look,
    body: Sequence[Sequence[Segment]],
    width: int,
    height: int,
    color: int,
    title: str = "",
    footer: str = "",
) -> list[Strip]:
    """Exactly `width` by `height`, whatever the body."""
    fill, border = look.on_surface(), look.on_surface(color)
    outline = look.lines.outline

    def rail(first: str, middle: str, last: str, text: str, bold: bool) -> Strip:
        label = f" {shorten(text, width - 6, look.glyphs.ellipsis)} " if text and width > 8 else ""
        style = look.on_surface(color if bold else look.colors.muted, bold)
        rest = middle * (width - 3 - cell_len(label)) + last
        parts = [Segment(first + middle, border), Segment(label, style), Segment(rest, border)]
        return line(parts, width, fill)

    def row(segments: Sequence[Segment]) -> Strip:
        inside = line(segments, max(0, width - EXTRA_WIDTH), fill)
        parts = [Segment(f"{outline[7]} ", border), *inside, Segment(f" {outline[3]}", border)]
        return line(parts, width, fill)

    rows = [row(body[y] if y < len(body) else []) for y in range(height - EXTRA_HEIGHT)]
    top = rail(outline[0], outline[1], outline[2], title, bold=True)
    return [top, *rows, rail(outline[6], outline[5], outline[4], footer, bold=False)][:height]


def wrapped(text: str, width: int) -> list[str]:
    return [each.plain.rstrip() for each in Text(text).wrap(Console(), max(1, width))]
