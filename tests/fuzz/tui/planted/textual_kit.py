"""What the Textual programs share."""

import sys
from codecs import getincrementaldecoder
from functools import partial

from rich import _wrap
from rich.cells import chop_cells
from textual._xterm_parser import XTermParser
from textual.containers import Horizontal, Vertical
from textual.drivers import linux_driver
from textual.screen import ModalScreen
from textual.widgets import Button, Label

SOUND = "--sound" in sys.argv


def ignoring_bad_numbers(parse):
    def guarded(parser, sequence):
        try:
            return parse(parser, sequence)
        except (ValueError, ArithmeticError):
            return None

    return guarded


# No twin would be sound without these guards. Textual itself dies of input that is not UTF-8, of a
# key's release (`CSI 97;1:3 u`), of a click after a size of 0, and of text in no columns at all.
linux_driver.getincrementaldecoder = lambda name: partial(getincrementaldecoder(name), "replace")
XTermParser._parse_extended_key = ignoring_bad_numbers(XTermParser._parse_extended_key)
XTermParser.parse_mouse_code = ignoring_bad_numbers(XTermParser.parse_mouse_code)
_wrap.chop_cells = lambda text, width: chop_cells(text, max(width, 1))


class Dialog(ModalScreen):
    """A title, some widgets and a row of buttons. Each button calls the method of its name."""

    DEFAULT_CSS = """
    Dialog { align: center middle; }
    Dialog > Vertical { width: 64; height: auto; border: round $primary; padding: 0 1; }
    Dialog Horizontal { height: auto; }
    Dialog Button { min-width: 10; margin-right: 1; }
    """
    BINDINGS = (("escape", "cancel", "Cancel"),)
    heading, buttons = "", ("Cancel",)

    def body(self):
        return ()

    def compose(self):
        with Vertical():
            yield Label(self.heading, markup=False)
            yield from self.body()
            yield Horizontal(*(Button(text, name=text.lower()) for text in self.buttons))

    def on_button_pressed(self, event):
        event.stop()
        if self.is_active:
            getattr(self, f"action_{event.button.name}")()

    def action_cancel(self):
        if self.is_active:
            self.dismiss()


class Notice(Dialog):
    buttons = ("Close",)
    action_close = Dialog.action_cancel

    def __init__(self, heading):
        super().__init__()
        self.heading = heading
