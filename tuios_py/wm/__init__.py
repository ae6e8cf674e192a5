"""Sessions, windows and layouts as plain data. No I/O.

What a user can rely on:

- Tiles cover the desk exactly once, and moving a divider moves no other.
- The focus is on a window that can be seen. When that one goes, the focus returns to where it
  was before. Among tiles, a step in one direction is undone by a step in the other.
- A window that floats over the tiles keeps its place among them. A popup moves and resizes nothing.
- Looking changes nothing. Resizing the terminal, zooming, minimising and trying another layout
  all leave the arrangement to come back to.
- Opening, rotating and changing layout never make a window too small to use: they are refused
  instead. A window that is restored or put back always finds a place.
- An operation that is refused says what to do instead, and has changed nothing.

A `Session` holds up to 99 of `Workspace`, and each of those has one of every layout in `layouts`.
All of it is msgspec Structs, so a session is saved by encoding it.
"""

from tuios_py.wm.geometry import (
    Borders,
    Desk,
    Direction,
    Layer,
    LayoutMode,
    Placement,
    Rect,
    Share,
    Snap,
    Split,
)
from tuios_py.wm.layouts.popup import Popup
from tuios_py.wm.session import WORKSPACE_NUMBERS, Removed, Session, Window
from tuios_py.wm.workspace import Workspace

__all__ = [
    "WORKSPACE_NUMBERS",
    "Borders",
    "Desk",
    "Direction",
    "Layer",
    "LayoutMode",
    "Placement",
    "Popup",
    "Rect",
    "Removed",
    "Session",
    "Share",
    "Snap",
    "Split",
    "Window",
    "Workspace",
]
