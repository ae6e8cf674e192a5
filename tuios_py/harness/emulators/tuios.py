"""The emulator that drives tuios's own panes."""

from collections.abc import Iterable
from functools import lru_cache

from tuios_py.harness.emulators import BACKGROUND, CELL_HEIGHT, CELL_WIDTH, FOREGROUND, HISTORY
from tuios_py.harness.errors import HarnessError
from tuios_py.harness.images import ScreenImage
from tuios_py.harness.screen import Cell, Color, Style
from tuios_py.images.graphics import graphics_of
from tuios_py.vt import Frame, cell, style
from tuios_py.vt.events import Bell, ClipboardWrite, Event, Reply
from tuios_py.vt.packing import pack
from tuios_py.vt.terminal import Terminal


class Adapter:
    def __init__(self, cols: int, rows: int) -> None:
        self.bells = 0
        self.clipboard: bytes | None = None
        # Converting cells is slow, and most rows stay the same from one look to the next.
        self._converted: dict[int, tuple[tuple[bytes, int], list[Cell]]] = {}
        self._terminal = Terminal(1, 1, history=HISTORY)
        graphics_of(self._terminal)
        self._terminal.set_cell_size(CELL_WIDTH, CELL_HEIGHT)
        self._terminal.set_default_colors(
            int.from_bytes(FOREGROUND), int.from_bytes(BACKGROUND), []
        )
        self.resize(cols, rows)

    def feed(self, data: bytes) -> bytes:
        return self._handle(self._terminal.feed(data))

    def resize(self, cols: int, rows: int) -> bytes:
        try:
            return self._handle(self._terminal.resize(cols, rows))
        except ValueError as error:
            raise HarnessError(f"{error}; --emulator ghostty goes further") from None

    def line(self, y: int) -> str:
        return self._terminal.text_at(self._terminal.screen_line + y).rstrip(" ")

    def lines(self) -> list[str]:
        return [line.rstrip(" ") for line in self._terminal.lines()]

    def conceals(self, y: int) -> bool:
        row = self._terminal.row_at(self._terminal.screen_line + y)
        return any(row.styles[x] & style.INVISIBLE for x in range(row.end))

    def row(self, y: int) -> list[Cell]:
        row = self._terminal.row_at(self._terminal.screen_line + y)
        contents = pack(row), self._terminal.cols
        if (known := self._converted.get(y)) is None or known[0] != contents:
            cells = [_convert(row.cell(x)) for x in range(self._terminal.cols)]
            known = self._converted[y] = contents, cells
        return known[1].copy()

    def images(self) -> list[ScreenImage]:
        terminal = self._terminal
        # The rows as they are, as for text, and not a frame that synchronised output holds.
        rows = [pack(row) for row in terminal.state.screen.rows]
        view = graphics_of(terminal).view(
            Frame(rows, 0, 0, False, 0), terminal.cols, terminal.alternate
        )
        return [ScreenImage.of(patch, view.pictures[patch.picture]) for patch in view.patches]

    def history_size(self) -> int:
        return self._terminal.screen_line - self._terminal.first_line

    def cursor(self) -> tuple[int, int]:
        return self._terminal.cursor_x, self._terminal.cursor_y

    def mode(self, number: int, ansi: bool = False) -> bool:
        return self._terminal.mode(number, ansi)

    def kitty_flags(self) -> int:
        return self._terminal.kitty_flags

    def title(self) -> str:
        return self._terminal.title

    def _handle(self, events: Iterable[Event]) -> bytes:
        replies = bytearray()
        for event in events:
            match event:
                case Reply(payload):
                    replies += payload
                case Bell():
                    self.bells += 1
                case ClipboardWrite(_, data):
                    self.clipboard = data
        return bytes(replies)


@lru_cache(4096)
def _convert(ours: cell.Cell) -> Cell:
    looks = Style(
        fg=_color(ours.foreground),
        bg=_color(ours.background),
        bold=ours.bold,
        faint=ours.faint,
        italic=ours.italic,
        underline=ours.underline,
        underline_color=_color(ours.underline_color),
        blink=ours.blink,
        reverse=ours.inverse,
        conceal=ours.invisible,
        strike=ours.strikethrough,
        overline=ours.overline,
    )
    text = ours.text or (" " if ours.width else "")
    return Cell(text, ours.width, looks, ours.link.uri if ours.link else None)


def _color(color: int) -> Color:
    if color & style.RGB:
        return color >> 16 & 255, color >> 8 & 255, color & 255
    return color & 255 if color else None
