"""Selections, matches and hint labels, painted over a pane's rows in this client's colours."""

from collections import defaultdict
from functools import lru_cache

from tuios_py.config.chrome import ChromeColors
from tuios_py.paint import highlighted, write_text
from tuios_py.protocol.frames import Highlight
from tuios_py.ui.drawing.state import PaneState
from tuios_py.ui.drawing.strips import RowStrip
from tuios_py.vt.cell import KIND, TAIL
from tuios_py.vt.packing import unpack
from tuios_py.vt.style import BOLD, COLOR_BITS


def rows_of(pane: PaneState, colors: ChromeColors) -> list[RowStrip]:
    if guess := pane.guess:
        return [*pane.rows[: guess.y], guess.row, *pane.rows[guess.y + 1 :]]
    if not pane.status.highlights:
        return pane.rows
    by_row = defaultdict(list)
    for highlight in pane.status.highlights:
        by_row[highlight.y].append(highlight)
    return [
        _painted(row.packed, pane.width, tuple(by_row[y]), colors) if y in by_row else row
        for y, row in enumerate(pane.rows)
    ]


@lru_cache(maxsize=256)
def _painted(
    packed: bytes, width: int, highlights: tuple[Highlight, ...], colors: ChromeColors
) -> RowStrip:
    styles = {
        "selection": colors.on_selection | colors.selection << COLOR_BITS,
        "match": colors.on_match | colors.match << COLOR_BITS,
        "current": colors.on_match | colors.current_match << COLOR_BITS | BOLD,
        "label": colors.on_accent | colors.error << COLOR_BITS | BOLD,
    }
    row = unpack(packed, max(width, 1))
    for each in highlights:
        start, stop = each.start, min(each.stop, row.cols)
        if not each.label:
            row = highlighted(row, start, stop, styles[each.ink])
        elif start < stop:
            # A label takes the whole of a wide character that it touches.
            start -= row.cells[start] & KIND == TAIL
            stop += stop < row.cols and row.cells[stop] & KIND == TAIL
            write_text(row, start, stop, each.label, styles[each.ink])
    return RowStrip(packed, row, 0, width)
