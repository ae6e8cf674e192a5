"""The last few keys, shown for an audience."""

from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip

from tuios_py.config.keymap import display
from tuios_py.input import Key, chords_of
from tuios_py.timers import Timer
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.drawing.strips import line
from tuios_py.ui.drawing.surface import Depth, Surface

_MOST_KEYS = 8
_SECONDS = 3


class RecentKeys(Surface):
    DEPTH = Depth.FRONT

    def __init__(self, frontend: Frontend) -> None:
        super().__init__(frontend.state)
        self._desktop = frontend.desktop
        # Each with how many times in a row it was pressed.
        self._keys: list[tuple[str, int]] = []
        self._fading = Timer()

    def pressed(self, key: Key) -> None:
        if not self.state.config.debug.show_key_events:
            return
        chords = chords_of(key)
        name = key.text.strip() or self.state.look.spelled(display(chords[0]) if chords else "?")
        times = self._keys.pop()[1] if self._keys and self._keys[-1][0] == name else 0
        self._keys = [*self._keys, (name, times + 1)][-_MOST_KEYS:]
        self._fading.start(_SECONDS, self._fade)
        self._desktop.include(self)
        self._desktop.redraw()

    def place(self) -> Region:
        """In the bottom corner that the which-key popup leaves free."""
        state = self.state
        if not (self._keys and state.config.debug.show_key_events):
            return Region()
        width = Segment.get_line_length(self._caps())
        on_right = state.appearance.whichkey_position == "bottom-left"
        area = Region(state.cols - width - 2 if on_right else 2, state.rows - 3, width, 1)
        return area.translate_inside(Region(0, 0, state.cols, state.rows))

    def draw(self, width: int, height: int) -> list[Strip]:
        return [line(self._caps(), width, self.state.look.on_surface())]

    def _caps(self) -> list[Segment]:
        """The newest that fit."""
        look = self.state.look
        caps: list[Segment] = []
        for name, times in reversed(self._keys):
            text = f" {name} {look.glyphs.close}{times} " if times > 1 else f" {name} "
            cap = [Segment(text, look.pill(look.colors.muted if caps else look.colors.accent))]
            more = [*cap, Segment(" ", look.on_desk(look.colors.text)), *caps] if caps else cap
            if caps and Segment.get_line_length(more) > self.state.cols - 4:
                break
            caps = more
        return caps

    def _fade(self) -> None:
        self._keys = []
        self._desktop.redraw()
