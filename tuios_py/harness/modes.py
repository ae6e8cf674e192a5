"""The modes that shape a program's input, and those that a program must reset as it exits."""

from dataclasses import dataclass

from tuios_py.harness.emulators import CELL_HEIGHT, CELL_WIDTH
from tuios_py.input.modes import InputModes

MOUSE_TRACKING = (9, 1000, 1002, 1003)
MOUSE_FORMATS = (1005, 1006, 1015, 1016)


@dataclass(frozen=True, slots=True)
class Modes(InputModes):
    """All that decides which bytes a key, a paste, the focus or the mouse becomes."""

    cell_pixels: tuple[int, int] = (CELL_WIDTH, CELL_HEIGHT)
    focus_reports: bool = False
    wheel_sends_arrows: bool = False


NO_MODES = Modes()

# DEC private modes, each with the state that must not be left behind, and its name.
DIRTY_MODES = {
    1049: (True, "alternate screen"),
    1047: (True, "alternate screen"),
    47: (True, "alternate screen"),
    25: (False, "hidden cursor"),
    1: (True, "application cursor keys"),
    6: (True, "origin mode"),
    7: (False, "no autowrap"),
    9: (True, "mouse tracking"),
    1000: (True, "mouse tracking"),
    1002: (True, "mouse tracking"),
    1003: (True, "mouse tracking"),
    1006: (True, "SGR mouse reports"),
    1004: (True, "focus reports"),
    2004: (True, "bracketed paste"),
    2026: (True, "synchronized output"),
    2031: (True, "colour scheme reports"),
    2048: (True, "size reports"),
}
