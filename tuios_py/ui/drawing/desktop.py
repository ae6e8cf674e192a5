"""The Textual screen: it stacks the surfaces and gets what changed to the host."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from itertools import count, repeat
from typing import NamedTuple, Protocol

from textual.geometry import NULL_OFFSET, NULL_SPACING, Region, Size
from textual.layout import ArrangeResult, Layout, WidgetPlacement
from textual.strip import Strip
from textual.widget import Widget

from tuios_py.protocol.frames import Cursor, Frame
from tuios_py.ui.drawing.cropping import follow_cursor, is_cropped
from tuios_py.ui.drawing.display import Display
from tuios_py.ui.drawing.internals import DirectScreen, Piece
from tuios_py.ui.drawing.state import PaneState, State
from tuios_py.ui.drawing.surface import Surface
from tuios_py.ui.drawing.widgets.backdrop import Backdrop, Target
from tuios_py.ui.drawing.widgets.dock import CropMark
from tuios_py.ui.drawing.widgets.frame import WindowFrame
from tuios_py.ui.drawing.widgets.numbers import NUMBERS, WindowNumber
from tuios_py.ui.drawing.widgets.pane import PaneContent
from tuios_py.ui.drawing.widgets.window_tabs import WindowTabs
from tuios_py.wm import Rect


class PaneInSight(NamedTuple):
    """A pane with images: where it lies among the host's cells, and what lies over it."""

    window: str
    pane: PaneState
    area: Rect
    covers: list[Rect]


class Images(Protocol):
    def arrange(self, panes: list[PaneInSight]) -> list[Rect]:
        """Returns the cells that images have left, and that are to be composited again."""

    def flush(self, cursor: Cursor) -> None:
        """In place of the display's own."""


def _back_to_front(surfaces: Iterable[Surface]) -> list[Surface]:
    """Each is above those of a lesser depth or an earlier mount."""
    return sorted(surfaces, key=lambda surface: surface.DEPTH)


class _Stack(Layout):
    """Each surface goes where it says."""

    name = "stack"

    def arrange(
        self, parent: Widget, children: list[Widget], size: Size, greedy: bool = True
    ) -> ArrangeResult:
        surfaces = _back_to_front(each for each in children if isinstance(each, Surface))
        return [
            WidgetPlacement(area, NULL_OFFSET, NULL_SPACING, surface, order)
            for order, surface in enumerate(surfaces)
            if (area := surface.area).overlaps(size.region)
        ]


class Desktop(DirectScreen):
    def __init__(self, state: State, display: Display) -> None:
        super().__init__()
        self.state = state
        self.output = display
        self.cursor_override: Callable[[], Cursor | None] = lambda: None
        # Not called for a frame in which only rows and cursors have changed.
        self.before_flush: Callable[[], None] = lambda: None
        self.on_frame: Callable[[Frame], None] = lambda frame: None  # before it is painted
        self.images: Images | None = None  # until the first picture comes
        self.ready = asyncio.Event()
        self._surfaces: list[Surface] = []
        # The nth shows whichever window is nth from the back. Mounting is slow, so they stay.
        self._slots: list[PaneContent] = []
        self._slot_of: dict[str, PaneContent] = {}
        self.tabs = WindowTabs(state)
        self._crop_mark = CropMark(state)
        self._numbered = 0  # how many windows have a surface for their number
        self._is_cropped = False
        self._mounting = 0
        self._all_is_stale = True
        self._stale: list[tuple[PaneContent, PaneState, range]] = []  # rows, counted in the pane
        self._modes_changed = False
        self._places: tuple[Size, list[tuple[Surface, Region]]] | None = None
        self._covered: dict[PaneContent, bool] = {}  # as of the last layout
        self._soon: asyncio.Handle | None = None
        self._when_shown: list[Callable[[], None]] = []

    @property
    def layout(self) -> Layout:
        return _Stack()

    def host_size(self) -> Size:
        return Size(self.state.cols, self.state.rows)

    def composited(self, pieces: Iterable[Piece]) -> None:
        self.output.draw(pieces)

    def render_lines(self, crop: Region) -> list[Strip]:
        return []  # the backdrop covers it all

    def on_mount(self) -> None:
        self.add(Backdrop(self.state), Target(self.state))
        self.ready.set()

    def add(self, *surfaces: Surface) -> None:
        """Nothing is painted until they are mounted, so that no half-built screen shows."""
        self._surfaces += surfaces
        self._mounting += 1
        self.run_worker(self._finish_mounting(self.mount(*surfaces)))

    def include(self, surface: Surface) -> None:
        """Add it unless it is there. What is seldom shown then costs nothing at the start."""
        if surface not in self._surfaces:
            self.add(surface)

    def show_numbers(self, shown: bool) -> None:
        state = self.state
        if shown != state.shows_numbers:
            state.shows_numbers = shown
            wanted = NUMBERS[self._numbered : len(state.scene.windows)] if state.scene else ()
            if shown and wanted:
                self.add(*(WindowNumber(state, number) for number in wanted))
                self._numbered = wanted[-1]
            self.redraw()

    def discard(self, surface: Surface) -> None:
        self._surfaces.remove(surface)
        surface.retire()
        self.call_later(surface.remove)
        self.redraw()

    def redraw(self) -> None:
        """Something other than a pane's rows has changed."""
        self._all_is_stale = True
        self._soon = self._soon or asyncio.get_running_loop().call_soon(self.paint)

    def show(self, frame: Frame, when_shown: Callable[[], None]) -> None:
        state = self.state
        if frame.roster is not None or state.rows_are_stale:
            state.roster, self._all_is_stale = frame.roster or [], True
        if frame.scene:
            state.take_scene(frame.scene)
            self._all_is_stale = True
            if frame.scene.single:
                self.include(self.tabs)
            while len(self._slots) < len(state.placements):
                content = PaneContent(state, len(self._slots))
                self.add(WindowFrame(state, len(self._slots)), content)
                self._slots.append(content)
            windows = [placement.window for placement in state.placements]
            self._slot_of = dict(zip(windows, self._slots, strict=False))
        for update in frame.panes:
            if slot := self._slot_of.get(update.window):
                pane = state.panes[update.window]
                self._all_is_stale |= update.status.chrome != pane.status.chrome
                self._modes_changed |= update.status.modes != pane.status.modes
                pane.apply(update)
                if update.rows:
                    self._stale.append((slot, pane, range(min(update.rows), max(update.rows) + 1)))
        self.on_frame(frame)
        self._when_shown.append(when_shown)
        self.paint()

    def paint(self) -> None:
        if self._soon:
            self._soon.cancel()
            self._soon = None
        if self._all_is_stale or self._is_cropped:
            self._crop()
        if self._mounting or self.output.is_busy:
            return
        if self.state.scene and self.state.cols and self.state.rows:
            if self._all_is_stale:
                self._paint_all()
            else:
                self._paint_rows()
            is_tuned = not (self._all_is_stale or self._modes_changed)
            self._all_is_stale = self._modes_changed = False
            if self.images and (freed := self.images.arrange(self._panes_with_images())):
                self.composite(Region(r.x, r.y, r.width, r.height) for r in freed)
            if not is_tuned:
                self.before_flush()
            (self.images or self.output).flush(self.cursor_override() or self._pane_cursor())
        self._stale.clear()
        if not self.output.is_busy:
            while self._when_shown:
                self._when_shown.pop()()

    def _paint_all(self) -> None:
        before = self._places
        self._places = self.host_size(), [(each, each.renew()) for each in self._surfaces]
        self._covered.clear()
        self.composite_all(lay_out=self._places != before)

    def _paint_rows(self) -> None:
        """Compositing is much of an echo's time, and a pane that nothing covers needs none."""
        covered = []
        for slot, pane, rows in self._stale:
            x, y, width, height = slot.area
            top, stop = max(rows.start - pane.pan[1], 0), min(rows.stop - pane.pan[1], height)
            if top >= stop:
                continue
            if self._is_covered(slot):
                covered.append(Region(x, y + top, width, stop - top))
            else:
                strips = slot.lines(pane, 0, top, width, stop - top)
                self.output.draw(zip(repeat(x), count(y + top), strips))
        if covered:
            self.composite(covered)

    def _is_covered(self, slot: PaneContent) -> bool:
        """Whether any of it lies under another surface, or off the host."""
        if slot not in self._covered:
            stack, area = _back_to_front(self._surfaces), slot.area
            self._covered[slot] = not self.host_size().region.contains_region(area) or any(
                above.area and above.area.overlaps(area) for above in stack[stack.index(slot) + 1 :]
            )
        return self._covered[slot]

    def _panes_with_images(self) -> list[PaneInSight]:
        found = []
        for window, slot in self._slot_of.items():
            if (pane := self.state.panes[window]).status.images:
                stack = _back_to_front(self._surfaces) if self._is_covered(slot) else [slot]
                covers = [Rect(*above.area) for above in stack[stack.index(slot) + 1 :]]
                found.append(PaneInSight(window, pane, Rect(*slot.area), covers))
        return found

    def _crop(self) -> None:
        was_cropped, self._is_cropped = self._is_cropped, is_cropped(self.state)
        if was_cropped or self._is_cropped:
            self._all_is_stale |= follow_cursor(self.state)
            if self.state.dock_row is None:
                self.include(self._crop_mark)

    async def _finish_mounting(self, mounting: Awaitable[None]) -> None:
        await mounting
        self._mounting -= 1
        self.redraw()

    def _pane_cursor(self) -> Cursor:
        """The focused pane's cursor in the host's cells, hidden if anything covers it."""
        state = self.state
        if not (slot := self._slot_of.get(focus := state.focus or "")):
            return Cursor()
        pane, area = state.panes[focus], slot.area
        cursor = pane.status.cursor
        x = area.x + (pane.guess or cursor).x - pane.pan[0]
        y = area.y + cursor.y - pane.pan[1]
        in_view = area.contains(x, y)
        if in_view and self._is_covered(slot):
            in_view = self.host_size().contains(x, y) and self.get_widget_at(x, y)[0] is slot
        return Cursor(x, y, cursor.visible and in_view, cursor.shape)
