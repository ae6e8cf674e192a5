"""Columns on an endless strip, of which the desk shows a part. A newcomer resizes no column."""

from itertools import accumulate

from msgspec import Struct, field

from tuios_py.errors import TuiosError
from tuios_py.wm.geometry import Desk, Direction, Rect, Split, clamp
from tuios_py.wm.layouts import stack
from tuios_py.wm.layouts.base import Stage, Tiling, limit_shift
from tuios_py.wm.layouts.stack import Slot

DEFAULT_WIDTH = 1 / 2
PRESET_WIDTHS = (1 / 3, 1 / 2, 0.55, 2 / 3, 0.9)


class Column(Struct):
    slots: list[Slot]
    width: float = DEFAULT_WIDTH
    """As a share of the desk's."""

    def holds(self, window: str) -> bool:
        return any(slot.window == window for slot in self.slots)


class Viewport(Struct, frozen=True):
    offset: float = 0.0
    """Where on the strip the desk starts, in desk widths."""
    held: bool = False
    """Put there by hand: it stays, even if that cuts the focused column or shows a blank."""


class ScrollingSpot(Struct, frozen=True):
    column: int
    width: float
    mates: list[str]
    row: int
    weight: float
    viewport: Viewport


class Scrolling(Tiling):
    columns: list[Column] = field(default_factory=list)
    viewport: Viewport = Viewport()

    def tiles(self, stage: Stage) -> dict[str, Rect]:
        tiles: dict[str, Rect] = {}
        offset = self._offset(stage)
        for column, start, end in self._strip(stage):
            area = stage.desk.tiled_area.between(Split.VERTICAL, start - offset, end - offset)
            slots = stack.shown(column.slots, stage)
            tiles |= stack.tiles(slots, area, Split.HORIZONTAL, stage.desk)
        return tiles

    def has_room(self, beside: str, side: Direction | None, stage: Stage) -> bool:
        if side is None or side.axis == Split.VERTICAL:
            return True
        rows = len(stack.shown(self._column_of(beside).slots, stage))
        return stack.fits(rows + 1, Split.HORIZONTAL, stage.desk)

    def insert(self, window: str, beside: str | None, side: Direction | None, stage: Stage) -> None:
        if beside is None:
            self.columns.append(Column([Slot(window)]))
            return
        column = self._column_of(beside)
        after = side is None or side.is_forward
        if side and side.axis == Split.HORIZONTAL and self.has_room(beside, side, stage):
            column.slots.insert(stack.index(column.slots, beside) + after, Slot(window))
        else:
            self.columns.insert(self.columns.index(column) + after, Column([Slot(window)]))

    def remove(self, window: str, stage: Stage) -> ScrollingSpot:
        column, viewport = self._column_of(window), self.viewport
        if [slot.window for slot in stack.shown(column.slots, stage)] == [window]:
            start, end = self._extent(window, stage)
            # What is in view stays still when a column goes from the left of it.
            if end <= (offset := self._offset(stage)):
                self._scroll_to(offset - (end - start), stage.desk)
        index, row = self.columns.index(column), stack.index(column.slots, window)
        weight = self._take(window).weight
        mates = [slot.window for slot in column.slots]
        return ScrollingSpot(index, column.width, mates, row, weight, viewport)

    def put_back(self, window: str, spot: ScrollingSpot) -> None:
        slot = Slot(window, spot.weight)
        home = next((column for column in self.columns if any(map(column.holds, spot.mates))), None)
        if home:
            home.slots.insert(spot.row, slot)
        else:
            self.columns.insert(spot.column, Column([slot], spot.width))

    def swap(self, a: str, b: str) -> None:
        for column in self.columns:
            stack.swap(column.slots, a, b)

    def neighbours(self, window: str, direction: Direction, stage: Stage) -> list[str]:
        if direction.axis == Split.HORIZONTAL:
            return super().neighbours(window, direction, stage)
        column = self._next_column(window, direction.step, stage)
        return [slot.window for slot in stack.shown(column.slots, stage)] if column else []

    def shift_edge(self, window: str, edge: Direction, cells: int, stage: Stage) -> None:
        desk, own = stage.desk, self._column_of(window)
        if edge.axis == Split.HORIZONTAL:
            stack.shift_edge(stack.shown(own.slots, stage), window, edge, cells, desk)
            return
        other = self._next_column(window, edge.step, stage)
        before, after = (own, other) if edge.is_forward else (other, own)
        if before is None:
            return
        if after:
            widths = _width(before, desk), _width(after, desk)
            cells = limit_shift(cells, *widths, desk.min_tile(Split.VERTICAL))
            cells = clamp(
                cells, widths[1] - desk.tiled_area.width, desk.tiled_area.width - widths[0]
            )
        if cells:
            # The edge must stay under the pointer, so the strip may not slide meanwhile.
            self._scroll_to(self._offset(stage), desk, held=True)
            _widen(before, cells, desk)
            if after:
                _widen(after, -cells, desk)

    def equalize(self, stage: Stage) -> None:
        for column in self.columns:
            column.width = DEFAULT_WIDTH
            stack.equalize(column.slots)

    def widen(self, window: str, cells: int, desk: Desk) -> None:
        """Resize one column, and push the others along."""
        _widen(self._column_of(window), cells, desk)

    def rebuild(self, frames: dict[str, Rect], stage: Stage) -> None:
        """Frames that start at the same x make a column. Other windows must be minimised."""
        for window in frames:
            self._take(window)
        for x in sorted({frame.x for frame in frames.values()}, reverse=True):
            mates = {window: frame for window, frame in frames.items() if frame.x == x}
            width = max(frame.width for frame in mates.values()) / stage.desk.tiled_area.width
            self.columns.insert(0, Column(stack.slots_like(mates, Split.HORIZONTAL), min(width, 1)))
        self.viewport = Viewport()

    def cycle_width(self, window: str) -> None:
        column = self._column_of(window)
        column.width = next((w for w in PRESET_WIDTHS if w > column.width), PRESET_WIDTHS[0])

    def move_column(self, window: str, step: int, stage: Stage) -> None:
        if other := self._next_column(window, step, stage):
            column, index = self._column_of(window), self.columns.index(other)
            self.columns.remove(column)
            self.columns.insert(index, column)

    def consume(self, window: str, stage: Stage) -> None:
        """Pull the top window of the next column in under the others of this one."""
        donor = self._next_column(window, 1, stage)
        if donor is None:
            return
        if not self.has_room(window, Direction.DOWN, stage):
            raise TuiosError("This column is full.", "Expel a window from it first.")
        taken = self._take(stack.shown(donor.slots, stage)[0].window)
        self._column_of(window).slots.append(Slot(taken.window))

    def expel(self, window: str, stage: Stage) -> None:
        """Give a window a column of its own, to the right."""
        column = self._column_of(window)
        if len(stack.shown(column.slots, stage)) > 1:
            self._take(window)
            self.columns.insert(
                self.columns.index(column) + 1, Column([Slot(window)], column.width)
            )

    def pan(self, cells: int, stage: Stage) -> str:
        """Slide the strip, and name the window that should now have the focus."""
        width, strip, offset = stage.desk.tiled_area.width, self._strip(stage), self._offset(stage)
        offset = clamp(offset + cells, 0, max(offset, strip[-1][2] - width))
        self._scroll_to(offset, stage.desk, held=True)

        def in_view(window: str) -> float:
            start, end = self._extent(window, stage)
            return (min(end, offset + width) - max(start, offset)) / max(1, end - start)

        focus = stage.shown[-1]
        return focus if in_view(focus) >= 0.5 else max(reversed(stage.shown), key=in_view)

    def follow(self, stage: Stage) -> None:
        """Bring the whole focused column into view, scrolling as little as possible."""
        self.viewport = Viewport(self.viewport.offset)
        self._scroll_to(self._offset(stage), stage.desk)

    def _offset(self, stage: Stage) -> int:
        """Worked out on every look, because the desk changes without notice."""
        if not stage.shown:
            return 0
        width = stage.desk.tiled_area.width
        start, end = self._extent(stage.shown[-1], stage)
        offset = _cells(self.viewport.offset, stage.desk)
        if self.viewport.held:
            glimpse = min(stage.desk.min_tile(Split.VERTICAL), width)
            return clamp(offset, start + glimpse - width, end - glimpse)
        return clamp(clamp(offset, 0, self._strip(stage)[-1][2] - width), end - width, start)

    def _scroll_to(self, offset: int, desk: Desk, held: bool = False) -> None:
        if width := desk.tiled_area.width:
            self.viewport = Viewport(offset / width, held)

    def _strip(self, stage: Stage) -> list[tuple[Column, int, int]]:
        """The columns that show something, each with its start and end."""
        columns = [column for column in self.columns if stack.shown(column.slots, stage)]
        marks = list(accumulate((_width(column, stage.desk) for column in columns), initial=0))
        return list(zip(columns, marks, marks[1:], strict=False))

    def _extent(self, window: str, stage: Stage) -> tuple[int, int]:
        return next((start, end) for col, start, end in self._strip(stage) if col.holds(window))

    def _column_of(self, window: str) -> Column:
        return next(column for column in self.columns if column.holds(window))

    def _next_column(self, window: str, step: int, stage: Stage) -> Column | None:
        columns = [column for column, _, _ in self._strip(stage)]
        own = columns.index(self._column_of(window))
        index = clamp(own + step, 0, len(columns) - 1)
        return None if index == own else columns[index]

    def _take(self, window: str) -> Slot:
        column = self._column_of(window)
        slot = column.slots.pop(stack.index(column.slots, window))
        if not column.slots:
            self.columns.remove(column)
        return slot


def _cells(share: float, desk: Desk) -> int:
    """Rounds down, so that two halves or three thirds always fit; the hair is for float error."""
    return int(share * desk.tiled_area.width + 1e-6)


def _allowed(width: int, desk: Desk) -> int:
    return min(max(width, desk.min_tile(Split.VERTICAL)), desk.tiled_area.width)


def _width(column: Column, desk: Desk) -> int:
    return _allowed(_cells(column.width, desk), desk)


def _widen(column: Column, cells: int, desk: Desk) -> None:
    old = _width(column, desk)
    if (new := _allowed(old + cells, desk)) != old:
        column.width = new / desk.tiled_area.width
