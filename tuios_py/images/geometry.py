"""Where a picture lies on cells. Boxes are x, y, width and height."""

from collections.abc import Hashable
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from tuios_py.images.limits import MAX_CELLS, MAX_SIDE
from tuios_py.images.picture import Key, Side

Size = tuple[int, int]
Box = tuple[int, int, int, int]

LARGEST_CELL = 1000
_Corner = Annotated[int, Meta(ge=0, lt=MAX_SIDE)]
_Offset = Annotated[int, Meta(ge=0, le=MAX_CELLS * LARGEST_CELL)]
_Length = Annotated[int, Meta(ge=1, le=MAX_CELLS * LARGEST_CELL)]
_CellSide = Annotated[int, Meta(ge=1, le=LARGEST_CELL)]
_Cells = Annotated[int, Meta(ge=1, le=MAX_CELLS)]
_Place = Annotated[int, Meta(ge=0, le=0xFFFF)]


class Fit(Struct, frozen=True, array_like=True):
    """The `source` pixels of a picture fill `box`, on a grid whose cells measure `cell`.

    A terminal with cells of another size scales the whole grid.
    """

    source: tuple[_Corner, _Corner, Side, Side]
    box: tuple[_Offset, _Offset, _Length, _Length]
    cell: tuple[_CellSide, _CellSide]
    cols: _Cells
    rows: _Cells


class Patch(Struct, frozen=True, array_like=True):
    """The cells from `x`, `y` show those of the fit's grid from `column`, `row`."""

    picture: Key
    fit: Fit
    z: int
    """Below 0 it lies under the text."""
    x: _Place
    y: _Place
    cols: _Cells
    rows: _Cells
    column: _Place
    row: _Place
    background: int = 0
    """The colour of its first cell, as in vt/style.py, for a host that cannot blend."""

    def __post_init__(self) -> None:
        if self.column + self.cols > self.fit.cols or self.row + self.rows > self.fit.rows:
            raise ValueError("a patch lies outside its image")

    @property
    def cells(self) -> Box:
        return self.x, self.y, self.cols, self.rows

    @property
    def place(self) -> Hashable:
        """The same for all parts of a placement, and for each frame of a video."""
        return self.fit, self.z, self.x - self.column, self.y - self.row

    def cropped(self, x: int, y: int, cols: int, rows: int) -> "Patch":
        """The part at these cells, which lie within its own."""
        column, row = self.column + x - self.x, self.row + y - self.y
        return replace(self, x=x, y=y, cols=cols, rows=rows, column=column, row=row)


def fit_to(source: Box, size: Size, cell: Size, offset: Size = (0, 0)) -> Fit:
    """On as many cells as `size` pixels take. Past the limit, it shrinks."""
    room = [MAX_CELLS * side - start for side, start in zip(cell, offset, strict=True)]
    if size[0] > room[0] or size[1] > room[1]:
        size = contained(size, (room[0], room[1]))
    cols, rows = (-(-(offset[n] + size[n]) // cell[n]) for n in (0, 1))
    return Fit(source, (*offset, *size), cell, cols, rows)


def scaled(size: Size, width: int, height: int) -> Size:
    """A side that is given as 0 keeps the shape."""
    if not width and not height:
        return size
    width = width or int(size[0] * height / size[1] + 0.5)
    return max(width, 1), max(height or int(size[1] * width / size[0] + 0.5), 1)


def contained(size: Size, room: Size) -> Size:
    """The largest of this shape that has room."""
    is_wider = size[0] * room[1] > size[1] * room[0]
    return scaled(size, room[0], 0) if is_wider else scaled(size, 0, room[1])
