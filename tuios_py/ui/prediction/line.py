"""The row that the cursor is on, and what a key would make of it in a line editor."""

from enum import Enum, auto
from typing import NamedTuple

from tuios_py.input import Key, NamedKey
from tuios_py.vt.unicode import char_width

BLANK = " "


class Edit(Enum):
    """What a key does, unless it types a character."""

    BACKSPACE = auto()
    LEFT = auto()
    RIGHT = auto()
    ENTER = auto()
    UNKNOWN = auto()


_EDITS: dict[int, Edit] = {
    NamedKey.BACKSPACE: Edit.BACKSPACE,
    NamedKey.LEFT: Edit.LEFT,
    NamedKey.RIGHT: Edit.RIGHT,
}


class Cell(NamedTuple):
    text: str
    """Empty for the second half of a wide character."""
    source: int | None
    """The column of the true row that it comes from. None for a guess."""


class Line(NamedTuple):
    place: object
    """Equal only for the same line, since a row's number stays when the screen scrolls."""
    x: int
    cells: tuple[Cell, ...]

    @property
    def typed(self) -> list[str]:
        """What stands before the cursor. Behind it, shells suggest and erase as they please."""
        return [cell.text for cell in self.cells[: self.x]]

    def agrees_with(self, other: "Line") -> bool:
        return self.place == other.place and self.typed == other.typed

    def after(self, edit: Edit | str) -> "Line | None":
        """None where it cannot be told: at a wide character, or at the end of the row."""
        x, cells, end = self.x, self.cells, self._end_of_text()
        if end + 2 >= len(cells):
            return None
        if isinstance(edit, str):
            shifted = (*cells[:x], Cell(edit, None), *cells[x:end], *cells[end + 1 :])
            return self._replace(x=x + 1, cells=shifted)
        if edit is Edit.RIGHT:
            return self._replace(x=x + 1) if x < end and cells[x + 1].text else None
        if edit not in (Edit.LEFT, Edit.BACKSPACE) or x == 0 or not cells[x - 1].text:
            return None
        if edit is Edit.BACKSPACE:
            cells = (*cells[: x - 1], *cells[x:end], Cell(BLANK, None), *cells[end:])
        return self._replace(x=x - 1, cells=cells)

    def _end_of_text(self) -> int:
        """Two blanks end it, so that a prompt at the right edge stays where it is."""
        cells = self.cells
        gaps = (
            x for x in range(self.x, len(cells) - 1) if cells[x].text == BLANK == cells[x + 1].text
        )
        return next(gaps, len(cells))


def edit_of(key: Key) -> Edit | str:
    if key.code in (NamedKey.ENTER, NamedKey.KP_ENTER):
        return Edit.ENTER
    if len(key.text) == 1 and key.text.isprintable() and char_width(ord(key.text)) == 1:
        return key.text
    return Edit.UNKNOWN if key.held else _EDITS.get(key.code, Edit.UNKNOWN)
