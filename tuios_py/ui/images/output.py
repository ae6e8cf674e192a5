"""What every way of drawing images on a host has in common."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar

from tuios_py.images.geometry import Size
from tuios_py.images.picture import Picture
from tuios_py.paint import Painter
from tuios_py.ui.images.channel import Channel
from tuios_py.ui.images.visible import Visible
from tuios_py.wm import Rect


@dataclass
class Context:
    painter: Painter
    channel: Channel
    pictures: Mapping[str, Picture]
    is_trusted: bool
    """Whether the pictures were checked on this machine."""
    repaint: Callable[[], None]
    rgb: Callable[[int], int]
    """What the host shows for a cell's background colour."""


class Output:
    # Whether the host itself can put text over an image.
    HAS_LAYERS: ClassVar[bool] = False

    def arrange(self, patches: list[Visible], host: Rect, cell: Size) -> list[Rect]:
        """Show these from now on. Returns the cells that are to be the text's again."""
        raise NotImplementedError

    def before_text(self) -> bytes:
        """The painter is about to be flushed. Returns what must reach the host first."""
        return b""

    def after_text(self) -> bytes:
        """What must reach the host with that text. It may move the cursor."""
        return b""

    def close(self) -> bytes:
        """What takes every image off the host, but for those that erasing the text takes."""
        raise NotImplementedError


def move_to(x: int, y: int) -> bytes:
    return b"\x1b[%d;%dH" % (y + 1, x + 1)
