"""What a command printed."""

from collections.abc import Sequence
from typing import Any

from rich.cells import cell_len
from rich.segment import Segment
from textual.strip import Strip

from tuios_py.commands.syntax import syntax_of
from tuios_py.commands.verb import Result, Verb
from tuios_py.input import Key, Mouse
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.drawing.widgets.box import EXTRA_HEIGHT
from tuios_py.ui.overlays.overlay import WHEEL_ROWS, Dialog, Lines
from tuios_py.ui.overlays.prompt import CANCEL
from tuios_py.wording import printable

_CLOSE = {*CANCEL, "q", "enter"}
_LEAST_WIDTH = 36
_SIDEWAYS = {"left": -8, "h": -8, "right": 8, "l": 8}
_ROWS = {"up": -1, "k": -1, "ctrl+p": -1, "down": 1, "j": 1, "ctrl+n": 1}
_PAGES = {"pgup": -1, "b": -1, "pgdown": 1, "space": 1}
_ENDS = {"home": -1, "g": -1, "end": 1, "G": 1}


def show_output(frontend: Frontend, verb: Verb[Any], result: Result) -> None:
    name, status = syntax_of(type(verb)).name, result.status()
    text = result.plain().rstrip() or f"{name}: {f'status {status}' if status else 'no output'}"
    lines = text.expandtabs().split("\n")
    # The dock has other things to show as well.
    if len(lines) == 1 and cell_len(printable(lines[0])) <= frontend.state.cols // 2:
        frontend.notices.say(printable(lines[0]), "failure" if status else "info")
    else:
        frontend.open(OutputViewer(frontend, f"{name}: status {status}" if status else name, lines))


class OutputViewer(Dialog):
    """Lines are not wrapped, since most output is a table."""

    def __init__(self, frontend: Frontend, heading: str, lines: list[str]) -> None:
        super().__init__(frontend, heading)
        self._texts = [text if text.isprintable() else printable(text) for text in lines]
        self._width = max(len(text) if text.isascii() else cell_len(text) for text in self._texts)
        self._top = self._left = 0

    def wanted_size(self) -> tuple[int, int]:
        room = max(1, self.state.rows - EXTRA_HEIGHT - 2)
        return max(self._width, _LEAST_WIDTH), min(len(self._texts), room)

    def body(self, width: int, height: int) -> Lines:
        self._scroll(0, 0)  # the screen may have grown
        shown, total = self._texts[self._top : self._top + height], len(self._texts)
        self.footer = self.hints(
            f"{self._top + 1}-{self._top + len(shown)} of {total}" if total > height else "",
            "Arrows scroll" if total > height or self._width > width else "",
            "Esc close",
        )
        style = self.state.look.on_surface()
        return [
            list(Strip([Segment(it, style)]).crop(self._left, self._left + width)) for it in shown
        ]

    def press(self, key: Key, chords: Sequence[str]) -> None:
        if _CLOSE.intersection(chords):
            self.close()
        for chord in chords:
            pages = _PAGES.get(chord, 0) + _ENDS.get(chord, 0) * len(self._texts)
            self._scroll(_ROWS.get(chord, pages * self.body_area.height), _SIDEWAYS.get(chord, 0))

    def point_inside(self, mouse: Mouse, x: int, y: int) -> None:
        self._scroll(WHEEL_ROWS.get(mouse.button, 0), 0)

    def _scroll(self, rows: int, columns: int) -> None:
        width, height = self.body_area.size
        self._top = max(0, min(self._top + rows, len(self._texts) - height))
        self._left = max(0, min(self._left + columns, self._width - width))
