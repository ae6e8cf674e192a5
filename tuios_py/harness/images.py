"""An image on a screen."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from tuios_py.images.geometry import Patch, Size
from tuios_py.images.picture import Picture

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True)
class ScreenImage:
    """A rectangle of cells that shows an image, or a part of one that text or an edge has cut."""

    x: int
    y: int
    cols: int
    rows: int
    z: int
    """Below 0 it lies under the text."""
    _patch: Patch = field(repr=False)
    _picture: Picture = field(repr=False, compare=False)

    @classmethod
    def of(cls, patch: Patch, picture: Picture) -> "ScreenImage":
        return cls(patch.x, patch.y, patch.cols, patch.rows, patch.z, patch, picture)

    @cached_property
    def pixels(self) -> "Image":
        """What its cells show, at 8x16 pixels each, as an RGBA image of Pillow's."""
        return self.drawn(self._patch.fit.cell)

    def drawn(self, cell: Size) -> "Image":
        """The same for cells of another size."""
        from tuios_py.images.rendering import render  # and with it Pillow

        return render(self._picture, self._patch, cell).convert("RGBA")

    def __str__(self) -> str:
        return f"image {self.cols}x{self.rows} at {self.x},{self.y}" + f" z={self.z}" * bool(self.z)
