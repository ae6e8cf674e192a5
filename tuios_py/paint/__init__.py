"""Rows in, the fewest bytes that make a host terminal show them out. No I/O. Compiled."""

from tuios_py.paint.colors import ColorDepth, make_style
from tuios_py.paint.painter import Painter
from tuios_py.paint.rows import ansi_line, highlighted, write_text

__all__ = ["ColorDepth", "Painter", "ansi_line", "highlighted", "make_style", "write_text"]
