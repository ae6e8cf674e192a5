"""A surface that gets all input while it is the topmost of its kind."""

from collections.abc import Awaitable, Sequence

from tuios_py.input import Key, Mouse
from tuios_py.protocol.frames import Cursor
from tuios_py.ui.drawing.surface import Surface

# A handler may return something to wait for. Later input then waits too.
Outcome = Awaitable[None] | None


class Modal(Surface):
    # Whether it wants to hear of the mouse moving with no button down.
    HOVERS = False

    def press(self, key: Key, chords: Sequence[str]) -> Outcome:
        raise NotImplementedError

    def paste(self, text: str) -> Outcome:
        return None

    def point(self, mouse: Mouse) -> Outcome:
        raise NotImplementedError

    def caret(self) -> Cursor:
        """Where the host's cursor stands meanwhile. Input methods open their window there."""
        return Cursor()
