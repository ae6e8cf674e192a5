"""Golden files: a screen as text, in the format of the Go tuitest."""

import re
from itertools import groupby
from typing import Any

from wcwidth import wcwidth

from tuios_py.harness.screen import Cell, Color, Screen, Style
from tuios_py.wording import REPLACEMENT, printable

_FLAGS = {
    "bold": "b",
    "faint": "f",
    "conceal": "c",
    "italic": "i",
    "underline": "u",
    "reverse": "r",
    "strike": "s",
    "blink": "k",
}
_TOKEN = r"(?:[bfciurskw]|[fb]g:(?:\d{1,3}|#[0-9A-F]{6}))"
_RUN = re.compile(rf"    (\d{{1,4}})-(\d{{1,4}}) ({_TOKEN}(?:,{_TOKEN})*)")


def visible_lines(screen: Screen, longest_cluster: int | None = None) -> list[str]:
    """Each row as a viewer sees it: concealed text is blank."""
    return [
        "".join(
            " " if cell.style.conceal else cell.text[:longest_cluster] for cell in row if cell.width
        ).rstrip(" ")
        for row in screen.cells
    ]


def golden_text(screen: Screen, *, styled: bool = False) -> str:
    lines = []
    # The format keeps only the first code point of a cluster.
    for text, row in zip(visible_lines(screen, 1), screen.cells, strict=True):
        lines.append(text)
        for tokens, run in groupby(enumerate(row) if styled else (), lambda at: _tokens(at[1])):
            columns = [x for x, _ in run]
            if tokens:
                lines.append(f"    {columns[0]}-{columns[-1]} {tokens}")
    return "\n".join(lines).rstrip("\n")


def _tokens(cell: Cell) -> str:
    if not cell.width:
        return ""
    tokens = [token for name, token in _FLAGS.items() if getattr(cell.style, name)]
    if cell.width == 2:
        tokens.append("w")
    colors = {"fg": cell.style.fg, "bg": cell.style.bg}
    tokens += [f"{name}:{_color(color)}" for name, color in colors.items() if color is not None]
    return ",".join(tokens)


def _color(color: Color) -> str:
    return "#" + bytes(color).hex().upper() if isinstance(color, tuple) else str(color)


def parse_golden(text: str, *, styled: bool = False) -> list[list[Cell]]:
    """The cells that a golden file describes. Rows end with their last text or style."""
    rows: list[list[Cell]] = []
    for line in text.split("\n"):
        if styled and rows and (run := _RUN.fullmatch(line)):
            _apply_run(rows[-1], range(int(run[1]), int(run[2]) + 1), run[3].split(","))
            continue
        rows.append(row := [])
        for character in printable(line, REPLACEMENT):
            row += (
                [Cell(character, 2), Cell("", 0)] if wcwidth(character) == 2 else [Cell(character)]
            )
    return rows


def _apply_run(row: list[Cell], columns: range, tokens: list[str]) -> None:
    fields: dict[str, Any] = {name: True for name, token in _FLAGS.items() if token in tokens}
    for name, _, color in (token.partition(":") for token in tokens if ":" in token):
        fields[name] = tuple(bytes.fromhex(color[1:])) if color[0] == "#" else int(color) & 255
    row += [Cell()] * (columns.stop - len(row))
    # A cluster can be wide though its first code point, which is all that was kept, is not.
    if "w" in tokens and columns and row[columns[0]].width == 1:
        row[columns[0] : columns[0] + 1] = row[columns[0]]._replace(width=2), Cell("", 0)
    for x in columns:
        row[x] = row[x]._replace(style=Style(**fields))
