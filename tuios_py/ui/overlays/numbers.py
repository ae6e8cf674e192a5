"""Picking a window by its number, as tmux's display-panes does."""

from collections.abc import Sequence

from textual.geometry import Region

from tuios_py.commands.verbs.clients import OpenOverlay
from tuios_py.commands.verbs.windows import FocusWindow
from tuios_py.input import Key
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.overlays.overlay import Overlay


def pick_number(frontend: Frontend, verb: OpenOverlay) -> None:
    frontend.open(NumberChoice(frontend))
    frontend.desktop.show_numbers(True)


class NumberChoice(Overlay):
    """It only takes the next key. The desktop draws the numbers."""

    def place(self) -> Region:
        return Region()

    def press(self, key: Key, chords: Sequence[str]) -> None:
        self.close()
        if digit := next((chord for chord in chords if chord in list("0123456789")), None):
            self.frontend.execute(FocusWindow(number=int(digit) or 10))

    def close(self) -> None:
        self.frontend.desktop.show_numbers(False)
        super().close()
