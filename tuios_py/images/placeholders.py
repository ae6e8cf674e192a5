"""Kitty's Unicode placeholders: text that says which cell of which image is to show in its place.

The foreground colour is the image's id, and the underline's colour the placement's. Up to three
marks give the row, the column and the id's highest byte. Those left out follow from the last cell.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from tuios_py.vt.cell import underline_color
from tuios_py.vt.packing import pack, unpack
from tuios_py.vt.row import Row
from tuios_py.vt.style import BACKGROUND, COLOR_VALUE

PLACEHOLDER = "\U0010eeee"
IN_UTF8 = PLACEHOLDER.encode()
# The marks that stand for 0, 1, 2 and so on, as the protocol lists them.
_MARKS = """
    305 30D-30E 310 312 33D-33F 346 34A-34C 350-352 357 35B 363-36F 483-487 592-595 597-599 59C-5A1
    5A8-5A9 5AB-5AC 5AF 5C4 610-617 657-65B 65D-65E 6D6-6DC 6DF-6E2 6E4 6E7-6E8 6EB-6EC 730 732-733
    735-736 73A 73D 73F-741 743 745 747 749-74A 7EB-7F1 7F3 816-819 81B-823 825-827 829-82D 951
    953-954 F82-F83 F86-F87 135D-135F 17DD 193A 1A17 1A75-1A7C 1B6B 1B6D-1B73 1CD0-1CD2 1CDA-1CDB
    1CE0 1DC0-1DC1 1DC3-1DC9 1DCB-1DCC 1DD1-1DE6 1DFE 20D0-20D1 20D4-20D7 20DB-20DC 20E1 20E7 20E9
    20F0 2CEF-2CF1 2DE0-2DFF A66F A67C-A67D A6F0-A6F1 A8E0-A8F1 AAB0 AAB2-AAB3 AAB7-AAB8 AABE-AABF
    AAC1 FE20-FE26 10A0F 10A38 1D185-1D189 1D1AA-1D1AD 1D242-1D244
"""


class Run(NamedTuple):
    """Placeholders side by side that show cells side by side."""

    image: int
    placement: int
    x: int
    cols: int
    column: int
    row: int


@cache
def numbers() -> dict[str, int]:
    spans = ([int(end, 16) for end in span.split("-")] for span in _MARKS.split())
    codes = (code for span in spans for code in range(span[0], span[-1] + 1))
    return {chr(code): number for number, code in enumerate(codes)}


def runs(row: Row) -> Iterator[Run]:
    run, known = None, numbers()
    for x in range(row.end):
        text = row.text_of(x)
        if not text.startswith(PLACEHOLDER):
            continue
        low, placement = row.styles[x] & COLOR_VALUE, underline_color(row.cells[x]) & COLOR_VALUE
        marks = [known.get(mark, 0) for mark in text[1:4]]
        if run:
            expected = [run.row, run.column + run.cols, run.image >> 24][: len(marks)]
            is_same = (run.image & COLOR_VALUE, run.placement) == (low, placement)
            if is_same and x == run.x + run.cols and marks == expected:
                run = Run(run.image, placement, run.x, run.cols + 1, run.column, run.row)
                continue
            yield run
        line, column, high = [*marks, 0, 0, 0][:3]
        run = Run(high << 24 | low, placement, x, 1, column, line)
    if run:
        yield run


def blanked(packed: bytes, cols: int) -> bytes:
    """A host would draw a box for a placeholder, or an image of its own that has that id."""
    row = unpack(packed, cols)
    for x in range(row.end):
        if row.text_of(x).startswith(PLACEHOLDER):
            width = row.cell(x).width
            row.fill(x, x + width, row.styles[x] & BACKGROUND)
    return pack(row)
