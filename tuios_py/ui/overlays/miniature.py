"""A workspace in small: the frames are scaled, and each shows as much of its pane as fits."""

from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip

from tuios_py.commands.verbs.finding import Picture, PreviewPane
from tuios_py.ui.drawing.look import Look
from tuios_py.ui.drawing.strips import RowStrip, as_row, inlay, line, shorten


def miniature(look: Look, picture: Picture, width: int, height: int) -> list[RowStrip]:
    blank = Strip.blank(width, look.on_desk(look.colors.text))
    canvas = [as_row(blank) for _ in range(height)]
    # Scrolling columns reach past the desk.
    frames = [Region(*pane.frame) for pane in picture.panes]
    whole = Region.from_union([Region(0, 0, picture.width, picture.height), *frames])
    for pane, frame in zip(picture.panes, frames, strict=True):
        left, right = ((x - whole.x) * width // whole.width for x in frame.column_span)
        top, bottom = ((y - whole.y) * height // whole.height for y in frame.line_span)
        if right - left < 2 or bottom - top < 2:
            continue
        for y, strip in enumerate(_outline(look, pane, right - left, bottom - top), top):
            inlay(canvas[y].row, left, as_row(strip))
        cols, rows = right - left - 2, bottom - top - 2
        # What matters in a shell is at the end, and in a full-screen program at the top.
        shown = pane.rows[:rows] if pane.full_screen else pane.rows[max(0, len(pane.rows) - rows) :]
        for y, packed in enumerate(shown, top + 1):
            inlay(canvas[y].row, left + 1, RowStrip.of(packed, cols))
    return canvas


def _outline(look: Look, pane: PreviewPane, width: int, height: int) -> list[Strip]:
    colors, marks = look.colors, look.lines.outline
    style = look.on_desk(colors.border_focused if pane.focused else colors.border)
    title = f" {shorten(pane.title, width - 5, look.glyphs.ellipsis)} " if width > 6 else ""
    title_style = look.on_desk(
        colors.border_focused if pane.focused else colors.muted, pane.focused
    )

    def row(first: str, middle: str, last: str, text: str = "") -> Strip:
        inside = [
            Segment(middle, style),
            Segment(text, title_style),
            Segment(middle * width, style),
        ]
        return Strip([Segment(first, style), *line(inside, width - 2, style), Segment(last, style)])

    sides = [row(marks[7], " ", marks[3])] * (height - 2)
    return [row(marks[0], marks[1], marks[2], title), *sides, row(marks[6], marks[5], marks[4])]
