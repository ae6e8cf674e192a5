"""Paint a terminal's screen on the user's own, which may have any other size."""

import contextlib
import os
import termios
import threading
import tty
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import BinaryIO

from wcwidth import clip

from tuios_py.harness.screen import Cell, Color, Cursor, Screen, Style
from tuios_py.harness.terminal import Terminal

_FRAME = 1 / 30
_NOTHING = Screen((), Cursor(0, 0))
_SGR = {"bold": 1, "faint": 2, "italic": 3, "blink": 5, "reverse": 7, "conceal": 8, "strike": 9}


class ScreenMirror:
    """Redraws from cells, since the program's own bytes would wrap wrongly at another size."""

    def __init__(self, host: BinaryIO, source: Callable[[], Terminal | None]) -> None:
        self.caption = ""
        self._host, self._source = host, source
        self._shown: dict[int, str] = {}
        self._size = self._host_size()
        self._cursor = ""

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        """Paint until the block ends, and leave the last picture above the prompt."""
        saved, quiet = termios.tcgetattr(self._host), termios.tcgetattr(self._host)
        quiet[tty.LFLAG] &= ~termios.ECHO
        stop = threading.Event()

        def keep_painting() -> None:
            while not stop.wait(_FRAME):
                self._paint()

        painter = threading.Thread(target=keep_painting, daemon=True)
        painter.start()
        try:
            termios.tcsetattr(self._host, termios.TCSANOW, quiet)
            yield
        finally:
            stop.set()
            painter.join()
            self.caption = ""
            self._paint()
            last_row = max((y for y, text in self._shown.items() if text), default=0)
            self._write(f"\x1b[{last_row + 1}H\x1b[?25h\r\n")
            with contextlib.suppress(termios.error):
                termios.tcsetattr(self._host, termios.TCSAFLUSH, saved)

    def _host_size(self) -> tuple[int, int]:
        with contextlib.suppress(OSError):
            cols, rows = os.get_terminal_size(self._host.fileno())
            return cols or 80, rows or 24
        return 80, 24

    def _paint(self) -> None:
        # Before the first frame, scroll what the user had on the screen into their history.
        opening = "" if self._cursor else "\n" * self._size[1]
        if self._size != (size := self._host_size()):
            self._size, self._shown = size, {}
        (cols, rows), terminal = size, self._source()
        screen = terminal.screen() if terminal else _NOTHING
        wanted = [_encode(row, cols) for row in screen.cells[:rows]]
        wanted += [""] * (rows - len(wanted))
        if self.caption:
            wanted[-1] = f"\x1b[7m{clip(self.caption, 0, cols)}\x1b[m"
        changes = "".join(
            f"\x1b[{y + 1}H\x1b[m\x1b[2K{text}"
            for y, text in enumerate(wanted)
            if self._shown.get(y) != text
        )
        x, y, visible, _ = screen.cursor
        cursor = f"\x1b[{y + 1};{x + 1}H\x1b[?25{'h' if visible else 'l'}"
        if changes or cursor != self._cursor:
            self._write(opening + changes + cursor)
        self._shown, self._cursor = dict(enumerate(wanted)), cursor

    def _write(self, text: str) -> None:
        with contextlib.suppress(OSError):
            self._host.write(text.encode())
            self._host.flush()


def _encode(row: Sequence[Cell], cols: int) -> str:
    cells = [cell for x, cell in enumerate(row) if x + cell.width <= cols]
    while cells and cells[-1] == Cell():
        cells.pop()
    return "".join(
        f"\x1b[{_parameters(style)}m{''.join(cell.text for cell in run)}\x1b[m"
        for style, run in groupby(cells, lambda cell: cell.style)
    )


def _parameters(style: Style) -> str:
    codes = [str(code) for name, code in _SGR.items() if getattr(style, name)]
    if style.underline:
        codes.append("4")
    codes += _color(38, style.fg) + _color(48, style.bg)
    return ";".join(codes)


def _color(layer: int, color: Color) -> list[str]:
    if isinstance(color, tuple):
        return ["{};2;{};{};{}".format(layer, *color)]
    return [] if color is None else [f"{layer};5;{color}"]
