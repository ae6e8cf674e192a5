"""A question before something is lost."""

import asyncio
import time
from collections.abc import Callable, Sequence

from rich.cells import cell_len
from rich.segment import Segment

from tuios_py.input import Key, Mouse
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.drawing.widgets.box import EXTRA_WIDTH, wrapped
from tuios_py.ui.overlays.overlay import Dialog, Lines, is_click

_WIDTH = 50
_GAP = "  "
# A `y` this soon after another letter is part of a word that was meant for the pane.
_WORD_SECONDS = 1.0
# So is one that another letter follows this soon.
_NEXT_LETTER_SECONDS = 0.4


class Confirm(Dialog):
    """Only `y` agrees. Enter takes the safe way: `instead`, a label and its effect, or else no."""

    def __init__(
        self,
        frontend: Frontend,
        heading: str,
        question: str,
        on_yes: Callable[[], None],
        instead: tuple[str, Callable[[], None]] | None = None,
        is_grave: bool = False,
    ) -> None:
        """If it `is_grave`, a `y` does not count in the middle of a word that opened it."""
        super().__init__(frontend, heading)
        self._question = question
        self._on_yes = on_yes
        self._safe_way = instead[1] if instead else None
        self._buttons = {" y Yes ": on_yes, " n No ": None}
        if instead:
            self._buttons = {f" Enter {instead[0]} ": instead[1], **self._buttons}
        self._fresh_until = time.monotonic() + _WORD_SECONDS if is_grave else 0.0
        self._typing_until = self._fresh_until if frontend.state.letters_in_a_row > 2 else 0.0
        self._pending_yes: asyncio.TimerHandle | None = None

    def wanted_size(self) -> tuple[int, int]:
        lines = wrapped(self._question, min(_WIDTH, self.state.cols - EXTRA_WIDTH))
        return max(24, len(_GAP.join(self._buttons)), *map(cell_len, lines)), len(lines) + 2

    def body(self, width: int, height: int) -> Lines:
        look, colors = self.state.look, self.state.look.colors
        buttons = []
        for label, effect in self._buttons.items():
            color = colors.error if effect is self._on_yes else colors.accent
            buttons += [Segment(label, look.pill(color if effect else colors.muted))]
            buttons += [Segment(_GAP, look.on_surface())]
        return [*self.paragraph(self._question, width), [], buttons[:-1]]

    def press(self, key: Key, chords: Sequence[str]) -> None:
        if self._pending_yes and key.text:
            self._pending_yes.cancel()
            self._pending_yes, self._typing_until = None, time.monotonic() + _WORD_SECONDS
        elif self._pending_yes and "enter" in chords:
            self._choose(self._on_yes)
        elif "enter" in chords:
            self._choose(self._safe_way)
        elif {"n", "N", "esc", "q", "ctrl+c"} & set(chords):
            self.cancel()
        elif {"y", "Y"} & set(chords) and time.monotonic() > self._typing_until:
            if time.monotonic() > self._fresh_until:
                self._choose(self._on_yes)
            else:
                loop = asyncio.get_running_loop()
                self._pending_yes = loop.call_later(_NEXT_LETTER_SECONDS, self._agree_if_open)
        elif key.text:
            self._typing_until = time.monotonic() + _WORD_SECONDS

    def point_inside(self, mouse: Mouse, x: int, y: int) -> None:
        if is_click(mouse) and y == self.wanted_size()[1] - 1:
            for label, effect in self._buttons.items():
                if 0 <= x < len(label):
                    self._choose(effect)
                x -= len(label + _GAP)

    def _agree_if_open(self) -> None:
        if self in self.frontend.overlays:
            self._choose(self._on_yes)

    def _choose(self, effect: Callable[[], None] | None) -> None:
        self.close()
        if effect:
            effect()
