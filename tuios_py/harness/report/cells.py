"""Rows of cells as HTML."""

from collections.abc import Collection, Sequence
from html import escape
from itertools import groupby

from tuios_py.harness.screen import Cell, Style, shown_text
from tuios_py.harness.svg import resolve_colors
from tuios_py.wording import REPLACEMENT, printable


def text_html(text: str) -> str:
    """Any lines of text, with control characters spelled out."""
    return escape("\n".join(printable(line.expandtabs()) for line in text.split("\n")))


def row_html(row: Sequence[Cell], marked: Collection[int] = (), mark: str = "differs") -> str:
    """One row, in which the `marked` columns have the class `mark`."""
    end = max((x + 1 for x, cell in enumerate(row) if cell != Cell() or x in marked), default=0)
    # Only ASCII is sure to advance by one cell in any font; the rest is boxed cell by cell.
    runs = groupby(
        (x for x in range(end) if row[x].width),
        lambda x: (row[x].style, x in marked, row[x].text.isascii() or -x - 1),
    )
    spans = []
    for (style, is_marked, _), run in runs:
        cells = [row[x] for x in run]
        text = "".join(map(shown_text, cells))
        text = printable(text, REPLACEMENT) if text.isascii() else text
        width = sum(cell.width for cell in cells)
        kind = f' class="{mark}"' if is_marked else ""
        spans.append(f'<i{kind} style="width:{width}ch{_css(style)}">{escape(text)}</i>')
    return f"<div>{''.join(spans)}</div>"


def _css(style: Style) -> str:
    (fg, bg), (plain_fg, plain_bg) = resolve_colors(style), resolve_colors(Style())
    lines = {"underline": style.underline, "line-through": style.strike, "overline": style.overline}
    properties = {
        "color": f"{fg}99" if style.faint else fg != plain_fg and fg,
        "background": bg != plain_bg and bg,
        "font-weight": style.bold and "bold",
        "font-style": style.italic and "italic",
        "text-decoration": " ".join(filter(lines.get, lines)),
    }
    return "".join(f";{name}:{value}" for name, value in properties.items() if value)
