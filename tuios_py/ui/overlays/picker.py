"""A list that narrows as one types."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic

from rich.segment import Segment
from textual.geometry import Offset, Region
from textual.strip import Strip

from tuios_py.errors import TuiosError
from tuios_py.input import Button, Key, Mouse, MouseAction
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.drawing.look import ink
from tuios_py.ui.drawing.modal import Outcome
from tuios_py.ui.drawing.strips import as_row, inlay, line
from tuios_py.ui.drawing.widgets.box import EXTRA_HEIGHT, EXTRA_WIDTH
from tuios_py.ui.overlays.listing import Item, Listing, Pens, T, ranked
from tuios_py.ui.overlays.overlay import WHEEL_ROWS, Lines, is_click
from tuios_py.ui.overlays.prompt import Field

_STEPS = {"up": -1, "ctrl+p": -1, "shift+tab": -1, "down": 1, "ctrl+n": 1, "tab": 1}
_PAGES = {"pgup": -1, "pgdown": 1}
_COUNT_WIDTH = 10
# A preview needs this much of a body. The list keeps a share of it, within these bounds.
_LEAST_FOR_PREVIEW = 56
_LIST_BESIDE_PREVIEW = (28, 48)


class Picker(Field, Generic[T]):
    """Give it items and write `choose`. For results from the daemon, write `async def find`."""

    HOVERS = True
    WIDTH, HEIGHT = 68, 18
    # What Enter does, for the footer.
    VERB = "choose"
    NOTHING = "Nothing matches."
    # Where `preview` is shown, if anywhere: "right" or "below".
    PREVIEW = ""
    # How many lines under the list are kept for `note`.
    NOTE_LINES = 0

    def __init__(
        self, frontend: Frontend, heading: str, items: Sequence[Item[T]] = (), placeholder: str = ""
    ) -> None:
        super().__init__(frontend, heading, placeholder=placeholder)
        self.footer = self.hints(f"Enter {self.VERB}", "Esc close")
        # Further keys, each with what it does to the chosen item.
        self.item_keys: dict[str, Callable[[Item[T]], None]] = {}
        self.items = list(items)
        self.listing: Listing[T] = Listing()
        self.listing.fill(items)
        self._refusal = ""
        self._finding: asyncio.Task[None] | None = None
        self._holds_thumb = False

    def choose(self, item: Item[T]) -> Outcome:
        """Enter or a click, after the picker has closed."""
        raise NotImplementedError

    def find(self, query: str) -> Sequence[Item[T]] | Awaitable[Sequence[Item[T]]]:
        """One search runs at a time, and typing never waits for it. A TuiosError is shown."""
        return ranked(self.items, query)

    def moved(self) -> None:
        """`listing.chosen` may be another now."""

    def row(self, item: Item[T], width: int, pens: Pens) -> Sequence[Segment]:
        return pens.row(item, width)

    def note(self, item: Item[T], width: int) -> Lines:
        return []

    def preview(self, item: Item[T], width: int, height: int) -> Sequence[Strip]:
        """A strip may be a `RowStrip`, which shows a pane's row just as it is."""
        return []

    def count(self) -> str:
        found, total = len(self.listing.items), len(self.items)
        return f"{found}/{total}" if total else str(found or "")

    def accept(self) -> Outcome:
        if (item := self.listing.chosen) is None:
            return None
        self.close()
        return self.choose(item)

    def refill(self, items: Sequence[Item[T]]) -> None:
        """Other items for the same query. The choice stays if it can."""
        chosen, self.items = self.listing.chosen, list(items)
        self.edited()
        if chosen:
            self.listing.select(chosen.value)
            self.moved()

    def edited(self) -> None:
        if self._finding is None:
            found = self.find(self.editor.text)
            if isinstance(found, Awaitable):
                self._finding = self.while_open(self._catch_up(self.editor.text, found))
            else:
                self._show(found)

    async def _catch_up(self, query: str, finding: Awaitable[Sequence[Item[T]]]) -> None:
        try:
            self._show(await finding)
        except TuiosError as error:
            self._show([], str(error))
        self._finding = None
        if query != self.editor.text:
            self.edited()

    def _show(self, items: Sequence[Item[T]], refusal: str = "") -> None:
        self._refusal = refusal
        self.listing.fill(items)
        self.moved()
        self.frontend.desktop.redraw()

    # Input

    def press(self, key: Key, chords: Sequence[str]) -> Outcome:
        if act := next((self.item_keys[c] for c in chords if c in self.item_keys), None):
            return act(self.listing.chosen) if self.listing.chosen else None
        chord = next((c for c in chords if c in _STEPS or c in _PAGES or c == "enter"), None)
        if chord is None:
            return super().press(key, chords)
        if self._finding:
            return self._press_when_found(key, chords)
        if chord == "enter":
            return self.accept()
        page = self._areas(*self.body_area.size)[0].height
        self.listing.step(_STEPS.get(chord) or _PAGES[chord] * page, wrap=chord in _STEPS)
        self.moved()
        return None

    async def _press_when_found(self, key: Key, chords: Sequence[str]) -> None:
        """So that a query and Enter, typed in one go, choose from that query's results."""
        while self._finding:
            await self._finding
        if waiting := self.press(key, chords):
            await waiting
        self.frontend.desktop.redraw()

    def point_inside(self, mouse: Mouse, x: int, y: int) -> Outcome:
        area, listing = self._areas(*self.body_area.size)[0], self.listing
        rows = listing.in_view(area.height)
        if mouse.button is not Button.LEFT or mouse.action is not MouseAction.MOVE:
            on_bar = x == area.right - 1 and area.contains(x, y) and listing.thumb(area.height)
            self._holds_thumb = is_click(mouse) and bool(on_bar)
        if mouse.button.is_wheel:
            listing.scroll(WHEEL_ROWS.get(mouse.button, 0), area.height)
        elif self._holds_thumb:
            share = (y - area.y) / max(1, area.height - 1)
            listing.step(round(share * len(listing.items)) - listing.index)
        elif not area.contains(x, y):
            return super().point_inside(mouse, x, y)
        elif y - area.y < len(rows) and isinstance(index := rows[y - area.y], int):
            if mouse.action is MouseAction.RELEASE:
                return None
            listing.index = index
            if is_click(mouse):
                return self.accept()
        self.moved()
        return None

    # Drawing

    def wanted_size(self) -> tuple[int, int]:
        """It keeps a margin, unless the screen is too small to spare one."""
        cols, rows = self.state.cols - EXTRA_WIDTH, self.state.rows - EXTRA_HEIGHT
        width = min(self.WIDTH, max(cols * 7 // 8, min(cols, 74)))
        return max(width, 0), max(min(self.HEIGHT, max(rows * 5 // 6, min(rows, 19))), 0)

    def field_width(self, width: int) -> int:
        return width - _COUNT_WIDTH if width > 3 * _COUNT_WIDTH else width

    def body(self, width: int, height: int) -> Lines:
        look, item = self.state.look, self.listing.chosen
        area, preview, note = self._areas(width, height)
        count = self.count().rjust(_COUNT_WIDTH)
        field = [*self.field(width), Segment(count, look.on_surface(look.colors.muted))]
        lines = [field, self.rule(width)][: area.y]
        for row in self._list(area.width, area.height):
            divider = Segment(f" {look.glyphs.divider}", look.on_surface(look.colors.border))
            lines.append([*row, divider] if preview.x else row)
        if area.bottom < height:
            lines.append(Picker.rule(self, width))
        return [*lines, *(self.note(item, width) if item and note else [])]

    def draw(self, width: int, height: int) -> list[Strip]:
        strips = super().draw(width, height)
        area = self._areas(width - EXTRA_WIDTH, height - EXTRA_HEIGHT)[1]
        if area and self.listing.chosen:
            x, top = area.offset + Offset(EXTRA_WIDTH // 2, 1)
            shown = self.preview(self.listing.chosen, *area.size)[: area.height]
            for y, strip in enumerate(shown, top):
                strips[y] = under = as_row(strips[y])
                inlay(under.row, x, as_row(strip).crop(0, area.width))
        return strips

    def _areas(self, width: int, height: int) -> tuple[Region, Region, Region]:
        """The list, the preview and the note, within a body. What has no room is empty."""
        top = 2 if height > 4 else 1
        area = Region(0, top, max(0, width), max(0, height - top))
        preview = note = Region()
        if self.NOTE_LINES and area.height > 2 * self.NOTE_LINES + 1:
            area, note = area.split_horizontal(-self.NOTE_LINES - 1)
        elif self.PREVIEW == "right" and width >= _LEAST_FOR_PREVIEW:
            least, most = _LIST_BESIDE_PREVIEW
            area, preview = area.split_vertical(max(least, min(width // 3, most)))
            preview = preview.shrink((0, 0, 0, 3))
        elif self.PREVIEW == "below" and area.height >= 12:
            area, preview = area.split_horizontal(area.height * 3 // 5)
            preview = preview.shrink((1, 0, 0, 0))
        return area, preview, note

    def _list(self, width: int, height: int) -> list[list[Segment]]:
        look, listing = self.state.look, self.listing
        plain = look.on_surface()
        rows: list[Sequence[Segment]] = []
        in_view, thumb = listing.in_view(height), listing.thumb(height)
        inner = max(0, width - bool(thumb))
        for row in in_view:
            if isinstance(row, str):
                rows.append([Segment(row, look.on_surface(look.colors.border_window_mode, True))])
                continue
            pens = Pens(look, row == listing.index)
            edge = look.glyphs.chosen if pens.chosen else " "
            ground = look.colors.selection if pens.chosen else look.colors.surface
            shown = [Segment(edge, ink(look.colors.accent, ground))]
            shown += self.row(listing.items[row], max(0, inner - 2), pens)
            rows.append(list(line(shown, inner, pens.of())))
        if not rows and not self._finding:
            color = look.colors.error if self._refusal else look.colors.muted
            rows += self.paragraph(self._refusal or self.NOTHING, width, color)
        bar = look.on_surface(look.colors.scrollbar)
        return [
            [
                *line(rows[y] if y < len(rows) else [], inner, plain),
                Segment((look.glyphs.thin_thumb if y in thumb else " ") * (width - inner), bar),
            ]
            for y in range(height)
        ]
