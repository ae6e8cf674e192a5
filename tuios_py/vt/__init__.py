"""The terminal emulator: bytes in, cells and events out. It does no I/O."""

from tuios_py.vt import terminal
from tuios_py.vt.cell import Cell, Link
from tuios_py.vt.events import Event
from tuios_py.vt.frame import Frame
from tuios_py.vt.modes import Mode
from tuios_py.vt.row import Row
from tuios_py.vt.terminal import Terminal

COMPILED = not terminal.__file__.endswith(".py")

__all__ = ["COMPILED", "Cell", "Event", "Frame", "Link", "Mode", "Row", "Terminal"]
