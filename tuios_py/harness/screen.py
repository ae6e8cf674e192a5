"""What a screen holds, as plain values. Columns (x) and rows (y) count from 0."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wcwidth import ljust

from tuios_py.harness.errors import HarnessError
from tuios_py.harness.images import ScreenImage
from tuios_py.images.placeholders import PLACEHOLDER

# None is the terminal's default, a number is a palette index, and a triple is RGB.
Color = None | int | tuple[int, int, int]


class Style(NamedTuple):
    fg: Color = None
    bg: Color = None
    bold: bool = False
    faint: bool = False
    italic: bool = False
    underline: int = 0  # as in SGR 4:n: 1 single, 2 double, 3 curly, 4 dotted, 5 dashed
    underline_color: Color = None
    blink: bool = False
    reverse: bool = False
    conceal: bool = False
    strike: bool = False
    overline: bool = False


class Cell(NamedTuple):
    """One cell. The second half of a wide character has no text and a width of 0."""

    text: str = " "
    width: int = 1
    style: Style = Style()
    link: str | None = None


class Cursor(NamedTuple):
    x: int
    y: int
    visible: bool = True
    shape: int = 0  # as in DECSCUSR: 0 default, 1-2 block, 3-4 underline, 5-6 bar; odd blinks


@dataclass(frozen=True)
class Screen:
    """Every cell at one moment. Two screens are equal if they look the same."""

    cells: tuple[tuple[Cell, ...], ...]
    cursor: Cursor
    images: tuple[ScreenImage, ...] = ()
    """From back to front."""


class Region(NamedTuple):
    """A rectangle of cells. A negative `x` or `y` counts from the right or the bottom."""

    x: int
    y: int
    cols: int
    rows: int

    def on(self, size: tuple[int, int]) -> tuple[range, range]:
        """Its columns and rows on a screen. Raises HarnessError if it has no cell there."""
        columns, rows = range(size[0])[self.x :][: self.cols], range(size[1])[self.y :][: self.rows]
        if not (columns and rows) or min(self.cols, self.rows) < 1:
            raise HarnessError(
                f"the region {self} has no cell on a screen of {size[0]}x{size[1]}; "
                "a region is a column, a row, a width and a height"
            )
        return columns, rows

    def __str__(self) -> str:
        return f"{self.cols}x{self.rows} at {self.x},{self.y}"


def shown_text(cell: Cell) -> str:
    """Concealed text is blank, to a test as to a viewer."""
    return " " * cell.width if cell.style.conceal else cell.text


def without_placeholder(cell: Cell) -> Cell:
    """A picture shows the image that such a cell stands for, and not its character."""
    return cell._replace(text=" ") if cell.text.startswith(PLACEHOLDER) else cell


def visible_text(row: Iterable[Cell]) -> str:
    return "".join(map(shown_text, row)).rstrip(" ")


def crop(row: Sequence[Cell], columns: range) -> list[Cell]:
    """Some columns of a row. What is left of a wide character that was cut is blank."""
    cells = list(row[columns.start : columns.stop])
    for edge, cut_width in ((0, 0), (-1, 2)):
        if cells[edge].width == cut_width:
            cells[edge] = cells[edge]._replace(text=" ", width=1)
    return cells


def framed(lines: list[str], cols: int) -> str:
    """Draw a box around a screen's lines, so that a message shows where they end."""
    heading = f" {cols}x{len(lines)} "
    body = [f"│{ljust(line, cols)}│" for line in lines]
    return "\n".join([f"┌{heading:─^{cols}}┐", *body, f"└{'─' * cols}┘"])
