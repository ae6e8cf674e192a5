"""What a screen holds, as plain values. Columns (x) and rows (y) count from 0."""

from dataclasses import dataclass
from typing import NamedTuple

from wcwidth import ljust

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


def framed(lines: list[str], cols: int) -> str:
    """Draw a box around a screen's lines, so that a message shows where they end."""
    heading = f" {cols}x{len(lines)} "
    body = [f"│{ljust(line, cols)}│" for line in lines]
    return "\n".join([f"┌{heading:─^{cols}}┐", *body, f"└{'─' * cols}┘"])
