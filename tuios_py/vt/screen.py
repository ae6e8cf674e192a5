"""One of a terminal's two screens, and all that each keeps for itself. (0, 0) is the top left."""

from typing import Final, final

from mypy_extensions import i64

from tuios_py.vt.cell import Link
from tuios_py.vt.charsets import Charsets
from tuios_py.vt.history import History
from tuios_py.vt.row import Row
from tuios_py.vt.style import BACKGROUND

# What a shell has said that the text at the cursor is.
IN_OUTPUT: Final = 0
IN_COMMAND: Final = 1
IN_PROMPT: Final = 2

KEYBOARD_STACK_SIZE: Final = 8


@final
class Cursor:
    def __init__(self) -> None:
        self.x: i64 = 0
        self.y: i64 = 0
        # Wrapping as soon as the last column is written would scroll the screen whenever a
        # program paints the bottom right cell, so the wrap waits for the next character.
        self.pending_wrap = False
        # The pen: a style, a cell's PROTECTED and UNDERLINE_COLOR bits, and a link.
        self.style: i64 = 0
        self.extras: i64 = 0
        self.link: Link | None = None
        self.shape: i64 = 0
        self.zone: i64 = IN_OUTPUT

    def copy(self) -> "Cursor":
        """The same cursor, outside any link."""
        other = Cursor()
        other.take_place_and_pen(self)
        other.shape = self.shape
        other.zone = self.zone
        return other

    def take_place_and_pen(self, other: "Cursor") -> None:
        self.x = other.x
        self.y = other.y
        self.pending_wrap = other.pending_wrap
        self.style = other.style
        self.extras = other.extras

    def blank(self) -> i64:
        """The style of a cell that is erased now."""
        return self.style & BACKGROUND


@final
class SavedCursor:
    """What DECSC keeps."""

    def __init__(self, cursor: Cursor, charsets: Charsets, origin: bool) -> None:
        self.cursor = cursor
        self.charsets = charsets
        self.origin = origin


@final
class Screen:
    def __init__(self, cols: i64, rows: i64, history: i64) -> None:
        self.rows = [Row(cols) for _ in range(rows)]
        self.history = History(cols, history)
        self.cursor = Cursor()
        self.saved: SavedCursor | None = None
        self.charsets = Charsets()
        # Whether SPA was used after the last DECSCA. Every erase then spares protected cells.
        self.guarded = False
        # The kitty keyboard flags, current ones last.
        self.keyboard: list[int] = [0] * KEYBOARD_STACK_SIZE

    def cursor_row(self) -> Row:
        return self.rows[self.cursor.y]
