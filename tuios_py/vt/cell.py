"""A cell is one integer, kept beside its style. Zero is a cell that was never written.

| Bits  | Meaning                                                       |
|-------|---------------------------------------------------------------|
| 0-20  | the code point, or with CLUSTER an index into `Row.clusters`  |
| 21    | CLUSTER                                                       |
| 22-23 | kind: NARROW, WIDE, TAIL or SPACER                            |
| 24    | PROTECTED from selective erasing                              |
| 25-50 | the underline's colour                                        |
| 51-62 | the link: 0 for none, else one more than its `Row.links` index |
"""

from typing import Final, NamedTuple

from mypy_extensions import i64

from tuios_py.vt import style as styles

CODE: Final = (1 << 21) - 1
CLUSTER: Final = 1 << 21
TEXT: Final = CODE | CLUSTER
# Two codes for an empty cell that a tab passed over, so that a copy can have the tab. A tab is any
# number of the first and then the second.
IN_TAB: Final = 0x05
END_OF_TAB: Final = 0x09

NARROW: Final = 0
WIDE: Final = 1 << 22
# The right half of a wide character. It holds no text.
TAIL: Final = 2 << 22
# A last column that stayed empty because a wide character wrapped.
SPACER: Final = 3 << 22
KIND: Final = 3 << 22

PROTECTED: Final = 1 << 24
UNDERLINE_COLOR_SHIFT: Final = 25
UNDERLINE_COLOR: Final = ((1 << 26) - 1) << UNDERLINE_COLOR_SHIFT
LINK_SHIFT: Final = 51
LINK: Final = ((1 << 12) - 1) << LINK_SHIFT
# What a cell takes from the pen.
EXTRAS: Final = PROTECTED | UNDERLINE_COLOR | LINK

MAX_CLUSTER_LENGTH: Final = 65


def has_text(cell: i64) -> bool:
    return cell & TEXT > END_OF_TAB


def underline_color(cell: i64) -> i64:
    return (cell >> UNDERLINE_COLOR_SHIFT) & styles.COLOR


class Link(NamedTuple):
    """An OSC 8 hyperlink. Cells with the same non-empty `id` are highlighted together."""

    uri: str
    id: str = ""


class Cell(NamedTuple):
    """One cell spelled out, for code that is not in a hurry. Colours are as in style.py."""

    text: str
    """The cluster; empty if nothing is written here, or if the width is 0."""
    width: int
    """1, or 2 for a wide character, whose right half follows with 0."""
    foreground: int
    background: int
    underline_color: int
    underline: int
    bold: bool
    faint: bool
    italic: bool
    blink: bool
    inverse: bool
    invisible: bool
    strikethrough: bool
    overline: bool
    protected: bool
    link: Link | None


def spell_out(cell: i64, style: i64, text: str, link: Link | None) -> Cell:
    kind = cell & KIND
    return Cell(
        text=text,
        width=2 if kind == WIDE else 0 if kind == TAIL else 1,
        foreground=styles.foreground(style),
        background=styles.background(style),
        underline_color=underline_color(cell),
        underline=styles.underline(style),
        bold=style & styles.BOLD != 0,
        faint=style & styles.FAINT != 0,
        italic=style & styles.ITALIC != 0,
        blink=style & styles.BLINK != 0,
        inverse=style & styles.INVERSE != 0,
        invisible=style & styles.INVISIBLE != 0,
        strikethrough=style & styles.STRIKETHROUGH != 0,
        overline=style & styles.OVERLINE != 0,
        protected=cell & PROTECTED != 0,
        link=link,
    )
