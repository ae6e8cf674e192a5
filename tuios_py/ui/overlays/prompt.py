"""Dialogs that one types into."""

from collections.abc import Callable, Sequence

from rich.segment import Segment

from tuios_py.errors import TuiosError
from tuios_py.input import Key, Mouse
from tuios_py.protocol.frames import Cursor
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.drawing.modal import Outcome
from tuios_py.ui.drawing.strips import line, shorten
from tuios_py.ui.drawing.widgets.box import EXTRA_WIDTH
from tuios_py.ui.overlays.editor import LineEditor
from tuios_py.ui.overlays.overlay import Dialog, Lines, is_click

CANCEL = {"esc", "ctrl+c", "ctrl+g"}
_INDENT = 2
_STEADY_BAR = 6
_WIDTH = 52


class Field(Dialog):
    """A dialog whose first line is a line editor."""

    def __init__(
        self, frontend: Frontend, heading: str, text: str = "", placeholder: str = ""
    ) -> None:
        super().__init__(frontend, heading)
        self.editor = LineEditor(text)
        self.placeholder = placeholder

    def edited(self) -> None:
        """The text has changed."""

    def field_width(self, width: int) -> int:
        """How much of the body's first line the editor takes."""
        return width

    def field(self, width: int) -> list[Segment]:
        look = self.state.look
        width = self.field_width(width)
        shown = Segment(self.editor.view(width - _INDENT)[0], look.on_surface(bold=True))
        if not self.editor.text:
            placeholder = shorten(self.placeholder, width - _INDENT, look.glyphs.ellipsis)
            shown = Segment(placeholder, look.on_surface(look.colors.muted))
        pointer = Segment(f"{look.glyphs.pointer} ", look.on_surface(look.colors.accent, True))
        return list(line([pointer, shown], width, look.on_surface()))

    def caret(self) -> Cursor:
        body = self.body_area
        x = body.x + _INDENT + self.editor.view(self.field_width(body.width) - _INDENT)[1]
        return Cursor(x, body.y, True, _STEADY_BAR) if body.contains(x, body.y) else Cursor()

    def press(self, key: Key, chords: Sequence[str]) -> Outcome:
        if CANCEL.intersection(chords):
            self.cancel()
        else:
            self._edit(lambda: self.editor.press(key, chords))
        return None

    def paste(self, text: str) -> None:
        self._edit(lambda: self.editor.insert(text))

    def point_inside(self, mouse: Mouse, x: int, y: int) -> Outcome:
        if is_click(mouse) and y == 0:
            self.editor.click(x - _INDENT)
        return None

    def _edit(self, change: Callable[[], None]) -> None:
        before = self.editor.text
        change()
        if self.editor.text != before:
            self.edited()


class Prompt(Field):
    """Asks for a line. If `on_accept` raises a TuiosError it stays, with the reason shown."""

    def __init__(
        self,
        frontend: Frontend,
        heading: str,
        on_accept: Callable[[str], Outcome],
        text: str = "",
        placeholder: str = "",
        note: str = "",
    ) -> None:
        super().__init__(frontend, heading, text, placeholder)
        self.footer = self.hints("Enter accept", "Esc cancel")
        self._on_accept = on_accept
        self._note = note
        self._refusal = ""

    def wanted_size(self) -> tuple[int, int]:
        return _WIDTH, 1 + len(self._remarks(min(_WIDTH, self.state.cols - EXTRA_WIDTH)))

    def body(self, width: int, height: int) -> Lines:
        return [self.field(width), *self._remarks(width)]

    def edited(self) -> None:
        self._refusal = ""

    def press(self, key: Key, chords: Sequence[str]) -> Outcome:
        return self._accept() if "enter" in chords else super().press(key, chords)

    def _remarks(self, width: int) -> Lines:
        remark, colors = self._refusal or self._note, self.state.look.colors
        color = colors.error if self._refusal else colors.muted
        return self.paragraph(remark, width, color) if remark else []

    async def _accept(self) -> None:
        try:
            if waiting := self._on_accept(self.editor.text):
                await waiting
        except TuiosError as error:
            self._refusal = str(error)
            self.frontend.desktop.redraw()
        else:
            self.close()
