"""How a line from one of the user's commands looks in the dock. Of its escapes, only SGR counts."""

import re
from functools import lru_cache
from itertools import pairwise

from rich.color import Color, ColorParseError
from rich.segment import Segment
from rich.style import Style

from tuios_py.config.dock import Cell
from tuios_py.ui.drawing.look import Look
from tuios_py.wording import printable

# Every escape sequence but SGR.
_OTHER_ESCAPES = re.compile(
    r"\x1b(?!\[[0-9;]*m)(?:[]PX^_][^\x07\x1b]*(?:\x07|\x1b\\)?|\[[0-?]*[ -/]*[@-~]?|[ -/]*[0-~]?)"
)


def custom_segments(line: str, cell: Cell, look: Look) -> list[Segment]:
    return _segments(line, cell, look.on_surface(), look.glyphs.ellipsis)


@lru_cache(maxsize=64)
def _segments(line: str, cell: Cell, plain: Style, ellipsis: str) -> list[Segment]:
    from rich.text import Text

    base = plain + Style(color=_color(cell.fg), bgcolor=_color(cell.bg), bold=cell.bold)
    text = Text.from_ansi(_OTHER_ESCAPES.sub("", line).replace("\t", " "))
    segments = []
    edges = sorted({0, len(text), *(at for span in text.spans for at in span[:2])})
    for start, stop in pairwise(edges):
        styles = (s.style for s in text.spans if s.start <= start < s.end)
        style = Style.chain(base, *(each for each in styles if isinstance(each, Style)))
        segments.append(Segment(printable(text.plain[start:stop], ""), style))
    if Segment.get_line_length(segments) > cell.max_width:
        segments = [
            *Segment.adjust_line_length(segments, cell.max_width - 1),
            Segment(ellipsis, base),
        ]
    cap = plain + Style(color=_color(cell.bg))
    left, right = (
        Segment(printable(each, ""), cap) if each else Segment(" ", base)
        for each in (cell.cap_left, cell.cap_right)
    )
    return [left, *segments, right]


def _color(name: str) -> Color | None:
    try:
        return Color.parse(f"color({name})" if name.isdigit() else name) if name else None
    except ColorParseError:
        return None
