"""What was expected, what was got, and the cells in which they differ."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest

from tuios_py.harness.golden import parse_golden
from tuios_py.harness.report.cells import row_html, text_html
from tuios_py.harness.screen import Cell, Style
from tuios_py.harness.styles import show_values
from tuios_py.wording import counted

_MOST_LISTED = 40
_MOST_ROWS, _MOST_COLUMNS = 500, 1000

Grid = list[list[Cell]]


def difference_html(expected: str, actual: str, *, styled: bool) -> str:
    wanted, got = _same_size(*(parse_golden(text, styled=styled) for text in (expected, actual)))
    marks = [_differing(*rows) for rows in zip(wanted, got, strict=True)]
    count = sum(map(len, marks))
    panels = {
        "Expected": map(row_html, wanted),
        "Got": map(row_html, got),
        f"Difference: {counted(count, 'cell')}": map(row_html, got, marks),
    }
    figures = "".join(_figure(title, rows, len(got[0])) for title, rows in panels.items())
    listed = "".join(islice(_changes(wanted, got, marks), _MOST_LISTED))
    heading = "<tr><th>Row<th>Columns<th>Expected<th>Got</tr>"
    table = f'<table class="changes">{heading}{listed}</table>' if len(got) > 1 or styled else ""
    return f'<div class="comparison">{figures}</div>{table if count else ""}'


def _same_size(first: Grid, second: Grid) -> tuple[Grid, Grid]:
    cols = min(max(1, *map(len, first + second)), _MOST_COLUMNS)
    pairs = list(islice(zip_longest(first, second, fillvalue=list[Cell]()), _MOST_ROWS))
    padded = [[[*row, *[Cell()] * cols][:cols] for row in pair] for pair in pairs]
    return [pair[0] for pair in padded], [pair[1] for pair in padded]


def _differing(wanted: Sequence[Cell], got: Sequence[Cell]) -> set[int]:
    return {x for x, cell in enumerate(got) if cell != wanted[x]}


def _figure(title: str, rows: Iterable[str], cols: int) -> str:
    screen = f'<div class="screen" style="width:{cols}ch">{"".join(rows)}</div>'
    return f"<figure><figcaption>{title}</figcaption>{screen}</figure>"


def _changes(wanted: Grid, got: Grid, marks: list[set[int]]) -> Iterator[str]:
    """A row of the table for each run of cells that differ."""
    for y, marked in enumerate(marks):
        for start in sorted(x for x in marked if x - 1 not in marked):
            stop = next(x for x in range(start, len(got[y]) + 1) if x not in marked)
            columns = f"{start}–{stop - 1}" if stop - start > 1 else start
            sides = "".join(f"<td>{_describe(grid[y][start:stop])}" for grid in (wanted, got))
            yield f"<tr><td>{y}<td>{columns}{sides}</tr>"


def _describe(cells: Sequence[Cell]) -> str:
    plain = Style()._asdict()
    style = {
        name: value for name, value in cells[0].style._asdict().items() if value != plain[name]
    }
    text = "".join(cell.text for cell in cells).rstrip(" ") or " "
    return f"<code>{text_html(repr(text))}</code> {text_html(show_values(style))}"
