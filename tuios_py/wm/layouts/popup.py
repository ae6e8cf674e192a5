"""A popup: a window over everything else, seen only by the client that has it on show."""

from typing import Annotated

from msgspec import Meta, Struct

from tuios_py.wm.geometry import MIN_HEIGHT, MIN_WIDTH, Rect, clamp
from tuios_py.wm.layouts.base import portion

# Cells, as in "100", or a share of the desk, as in "80%".
EXTENT = "[1-9][0-9]{0,4}%?"
Extent = Annotated[str, Meta(pattern=rf"\A{EXTENT}\Z")]


class Popup(Struct, frozen=True):
    width: Extent
    height: Extent
    x: int | None = None
    y: int | None = None
    """None centres it. Any other place is kept on the desk."""
    has_border: bool = True
    scratch: str = ""
    """The name of a scratch terminal, which is a popup that is hidden instead of closed."""

    def frame(self, area: Rect) -> Rect:
        x, width = _span(self.x, self.width, MIN_WIDTH, area.width)
        y, height = _span(self.y, self.height, MIN_HEIGHT, area.height)
        return Rect(x, y, width, height)


def _span(start: int | None, extent: str, least: int, room: int) -> tuple[int, int]:
    length = portion(room, int(extent[:-1]) / 100) if extent.endswith("%") else int(extent)
    length = min(max(length, least), room)
    return (room - length) // 2 if start is None else clamp(start, 0, room - length), length
