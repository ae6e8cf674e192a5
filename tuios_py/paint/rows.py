"""Whole rows: made from text, restyled, or written out."""

from librt.strings import BytesWriter
from mypy_extensions import i64

from tuios_py.paint.pen import Pen
from tuios_py.vt.cell import (
    END_OF_TAB,
    IN_TAB,
    KIND,
    MAX_CLUSTER_LENGTH,
    TAIL,
    TEXT,
    WIDE,
    underline_color,
)
from tuios_py.vt.row import Row, with_tabs
from tuios_py.vt.style import BACKGROUND, FOREGROUND, INVERSE, UNDERLINE
from tuios_py.vt.unicode import REPLACEMENT, cluster_width, clusters, is_control


def write_text(row: Row, start: i64, stop: i64, text: str, style: i64) -> None:
    """Fill exactly these columns, cutting or padding the text. Controls show as U+FFFD."""
    stop = min(stop, row.cols)
    row.fill(start, stop, style)
    row.touch(stop)
    x = start
    for cluster in clusters(text):
        code: i64 = ord(cluster[0])
        # A surrogate stands for a byte of a name that was not UTF-8.
        if is_control(code) or 0xD800 <= code <= 0xDFFF:
            cluster, code = chr(REPLACEMENT), REPLACEMENT
        width = cluster_width(cluster)
        if x + width > stop:
            return
        if width:
            shown = code if len(cluster) == 1 else row.cluster_bits(cluster[:MAX_CLUSTER_LENGTH])
            row.cells[x] = shown | WIDE if width == 2 else shown
            if width == 2:
                row.cells[x + 1] = TAIL
            x += width


def ansi_line(row: Row) -> str:
    """A row as text with SGR and OSC 8. It ends reset, and without the blanks that show nothing."""
    end = row.end
    while end > 0 and row.styles[end - 1] == 0 and row.cells[end - 1] & TEXT in (0, IN_TAB, 0x20):
        end -= 1
    out = BytesWriter()
    pen = Pen(out)
    for x in range(end):
        if row.cells[x] & KIND != TAIL:
            pen.set_link(row.link_of(x))
            pen.set_style(row.styles[x], underline_color(row.cells[x]))
            # A tab would not paint the background.
            is_in_tab = row.cells[x] in (IN_TAB, END_OF_TAB) and row.styles[x] == 0
            out.write((chr(row.cells[x]) if is_in_tab else row.text_of(x) or " ").encode())
    pen.set_link(None)
    pen.set_style(0)
    return with_tabs(out.getvalue()).decode()


def highlighted(row: Row, start: i64, stop: i64, style: i64) -> Row:
    """A copy of a row with `style` laid over these columns, and over all of a wide character.

    The colours that `style` has replace the cell's. Its INVERSE flips, so that it always shows.
    """
    copy = Row(row.cols)
    for x in range(row.end):
        copy.copy_cell(x, row, x)
    start, stop = max(start, 0), min(stop, row.cols)
    if start >= stop:
        return copy
    if row.cells[start] & KIND == TAIL:
        start -= 1
    if row.cells[stop - 1] & KIND == WIDE:
        stop += 1
    replaced: i64 = 0
    for part in (FOREGROUND, BACKGROUND, UNDERLINE):
        if style & part:
            replaced |= part
    if style & BACKGROUND:
        replaced |= INVERSE
    for x in range(start, stop):
        copy.styles[x] = (copy.styles[x] & ~replaced | style & ~INVERSE) ^ style & INVERSE
    copy.touch(stop)
    return copy
