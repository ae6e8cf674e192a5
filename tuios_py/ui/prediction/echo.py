"""Joins the predictor to the link, which tells it of input, and to the screen."""

import asyncio

from tuios_py.input import Key
from tuios_py.paint import write_text
from tuios_py.protocol.frames import Frame
from tuios_py.protocol.messages import ClientMessage
from tuios_py.timers import Timer
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.drawing.state import Guess, PaneState
from tuios_py.ui.drawing.strips import RowStrip
from tuios_py.ui.prediction.line import BLANK, Cell, Edit, Line, edit_of
from tuios_py.ui.prediction.predictor import Predictor
from tuios_py.vt.cell import KIND, TAIL
from tuios_py.vt.packing import unpack
from tuios_py.vt.style import UNDERLINE_SHIFT

_UNDERLINED = 1 << UNDERLINE_SHIFT


class PredictiveEcho:
    def __init__(self, frontend: Frontend) -> None:
        self._frontend = frontend
        self._predictor = Predictor()
        self._loop = asyncio.get_running_loop()
        self._expiry = Timer()
        self._guessed: PaneState | None = None
        frontend.link.on_input = self._sent
        frontend.desktop.on_frame = self._see

    def _sent(self, message: ClientMessage, number: int) -> None:
        if isinstance(message, Key) and (message.is_release or message.is_modifier):
            return
        # Any other input may move the focus, so the next keys may be for another pane.
        edit = edit_of(message) if isinstance(message, Key) else Edit.UNKNOWN
        self._predictor.sent(edit, number, self._loop.time())
        self._show()

    def _see(self, frame: Frame) -> None:
        focus = self._frontend.state.focus
        if frame.scene or any(update.window == focus for update in frame.panes):
            self._predictor.see(self._true_line(), frame.received, self._loop.time())
            self._show()

    def _expire(self) -> None:
        self._predictor.expire(self._loop.time())
        self._show()

    def _true_line(self) -> Line | None:
        state = self._frontend.state
        if not (pane := state.panes.get(state.focus or "")):
            return None
        status, cursor = pane.status, pane.status.cursor
        is_typable = cursor.visible and not (status.reading or status.scrollback)
        if not (is_typable and 0 <= cursor.y < status.height and 0 <= cursor.x < status.width):
            return None
        row = pane.rows[cursor.y].row
        cells = tuple(
            Cell("" if row.cells[x] & KIND == TAIL else row.text_of(x) or BLANK, x)
            for x in range(status.width)
        )
        above = pane.rows[cursor.y - 1].packed if cursor.y else b""
        return Line((state.focus, status.width, cursor.y, above), cursor.x, cells)

    def _show(self) -> None:
        state = self._frontend.state
        line = self._predictor.guess() if state.config.host.predict_echo else None
        if self._guessed or line:
            self._frontend.desktop.redraw()
        if self._guessed:
            self._guessed.guess = None
        self._guessed = state.panes.get(state.focus or "") if line else None
        if line and self._guessed:
            self._guessed.guess = _drawn(line, self._guessed)
        self._expiry.cancel()
        if (deadline := self._predictor.deadline) is not None:
            self._expiry.start(deadline - self._loop.time(), self._expire)


def _drawn(line: Line, pane: PaneState) -> Guess:
    y = pane.status.cursor.y
    true = pane.rows[y]
    row = unpack(true.packed, pane.width)
    for x, (text, source) in enumerate(line.cells):
        if source is None:
            write_text(row, x, x + 1, text, _UNDERLINED if x < line.x or text != BLANK else 0)
        elif source != x:
            row.copy_cell(x, true.row, source)
            row.touch(x + 1)
    return Guess(line.x, y, RowStrip(b"", row, 0, pane.width))
