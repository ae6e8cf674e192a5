"""A question before something is lost."""

from collections.abc import Callable, Sequence

from rich.cells import cell_len
from rich.segment import Segment

from tuios_py.input import Key, Mouse
from tuios_py.ui.frontend import Frontend
from tuios_py.ui.overlays.overlay import Dialog, Lines, is_click
from tuios_py.ui.widgets.box import EXTRA_WIDTH, wrapped

_WIDTH = 50
_YES, _GAP, _NO = " y Yes ", "  ", " n No "


class Confirm(Dialog):
    """Only `y` agrees: an Enter that was meant for the pane must not."""

    def __init__(
        self, frontend: Frontend, heading: str, question: str, on_yes: Callable[[], None]
    ) -> None:
        super().__init__(frontend, heading)
        self._question = question
        self._on_yes = on_yes

    def wanted_size(self) -> tuple[int, int]:
        lines = wrapped(self._question, min(_WIDTH, self.state.cols - EXTRA_WIDTH))
        return max(24, *map(cell_len, lines)), len(lines) + 2

    def body(self, width: int, height: int) -> Lines:
        look = self.state.look
        plain = look.on_surface()
        yes, no = (
            Segment(_YES, look.pill(look.colors.error)),
            Segment(_NO, look.pill(look.colors.muted)),
        )
        question = [[Segment(text, plain)] for text in wrapped(self._question, width)]
        return [*question, [], [yes, Segment(_GAP, plain), no]]

    def press(self, key: Key, chords: Sequence[str]) -> None:
        if {"y", "Y"} & set(chords):
            self._agree()
        elif {"n", "N", "esc", "enter", "q", "ctrl+c"} & set(chords):
            self.cancel()

    def point_inside(self, mouse: Mouse, x: int, y: int) -> None:
        if is_click(mouse) and y == self.wanted_size()[1] - 1:
            if x < len(_YES):
                self._agree()
            elif len(_YES + _GAP) <= x < len(_YES + _GAP + _NO):
                self.cancel()

    def _agree(self) -> None:
        self.close()
        self._on_yes()
