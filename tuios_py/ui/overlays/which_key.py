"""The keys that can follow the leader, shown to whoever hesitates after it."""

from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace
from rich.cells import cell_len
from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip

from tuios_py.commands.actions import ACTIONS
from tuios_py.config.keymap import Entry, Table
from tuios_py.input import Mouse, MouseAction
from tuios_py.timers import Timer
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.drawing.strips import line, shorten
from tuios_py.ui.drawing.surface import Surface
from tuios_py.ui.drawing.widgets.box import EXTRA_HEIGHT, EXTRA_WIDTH, boxed
from tuios_py.ui.overlays.overlay import is_click

_HESITATION_SECONDS = 0.2
_GAP = 2
_LEAST_SUMMARY = 12
_COMFORTABLE_HEIGHT = 18
_FOCUS = [ACTIONS[f"focus_{way}"] for way in ("left", "down", "up", "right")]

# An entry, a heading, or "" for a blank line.
Row = Entry | str


class Column(Struct):
    rows: list[Row]
    key_width: int
    width: int

    @classmethod
    def of(cls, rows: list[Row]) -> "Column":
        entries = [row for row in rows if isinstance(row, Entry)]
        keys = max(cell_len(entry.keys[0]) for entry in entries)
        widths = (len(r) if isinstance(r, str) else keys + 1 + cell_len(r.summary) for r in rows)
        return cls(rows, keys, max(widths))


class WhichKey(Surface):
    def __init__(self, frontend: Frontend) -> None:
        super().__init__(frontend.state)
        self._frontend = frontend
        self._is_due = False
        self._timer = Timer()
        self._columns: list[Column] = []
        self._left_out = 0

    def enter(self, menu: Table | None) -> None:
        """Make `menu` the one that the next key is looked up in."""
        if menu is self.state.menu:
            return
        self.state.menu = menu
        self._frontend.desktop.redraw()
        self._timer.cancel()
        self._frontend.desktop.show_numbers(False)
        self.state.key_list = Region()
        if menu is None:
            self._is_due = False
        elif not self._is_due:
            self._timer.start(_HESITATION_SECONDS, self._appear)

    def point(self, mouse: Mouse) -> bool:
        """Say whether the event was for this. A click elsewhere only abandons the menu."""
        if self.state.menu is None:
            return False
        inside = self.area.contains(mouse.x, mouse.y)
        if inside and is_click(mouse):
            target = entry.target if (entry := self._entry_at(mouse.x, mouse.y)) else None
            if isinstance(target, Table):
                self.enter(target)
            elif target and entry and not entry.is_folded:
                self.enter(None)
                self._frontend.run(target)
        elif not inside and mouse.action is MouseAction.PRESS:
            self.enter(None)
        return inside and mouse.action is MouseAction.PRESS

    def place(self) -> Region:
        state = self.state
        if not (self._is_due and state.menu):
            return Region()
        desk = Region(0, state.desk_top, state.cols, state.rows - (state.dock_row is not None))
        self._lay_out(
            self._entries(state.menu), desk.width - EXTRA_WIDTH, desk.height - EXTRA_HEIGHT
        )
        if not self._columns:
            return Region()
        width = max(_width(self._columns), len(self._heading) + 2) + EXTRA_WIDTH
        width = min(width, desk.width)
        height = max(len(column.rows) for column in self._columns) + EXTRA_HEIGHT
        vertical, _, horizontal = state.appearance.whichkey_position.partition("-")
        spare_x, spare_y = desk.width - width, desk.height - height
        x = {"left": min(2, spare_x // 2), "right": spare_x - min(2, spare_x // 2)}
        y = {"top": min(1, spare_y), "bottom": max(spare_y - 1, 0)}
        return Region(
            x.get(horizontal, spare_x // 2), desk.y + y.get(vertical, spare_y // 2), width, height
        )

    def draw(self, width: int, height: int) -> list[Strip]:
        look = self.state.look
        body = [
            [segment for column in self._columns for segment in self._cell(column, y)]
            for y in range(height - EXTRA_HEIGHT)
        ]
        footer = f"{self._left_out} more in the help" if self._left_out else ""
        return boxed(look, body, width, height, look.colors.warning, self._heading, footer)

    def _appear(self) -> None:
        state, desktop = self.state, self._frontend.desktop
        digit = state.keymap.lookup(state.menu or Table.LEADER, ["1"], state.tiling)
        desktop.show_numbers(digit == ACTIONS["select_window_1"] and not state.has_one_window)
        if state.appearance.whichkey_enabled:
            self._is_due = True
            state.key_list = self.place()
            desktop.include(self)
            desktop.redraw()

    @property
    def _heading(self) -> str:
        menu = self.state.menu or Table.LEADER
        keys = " ".join(self.state.keymap.route(menu) or [])
        return keys if menu is Table.LEADER else f"{keys}: {menu.summary}"

    def _entries(self, menu: Table) -> list[Entry]:
        """Each with one key. The four ways to move the focus share a row if they are the arrows."""
        look = self.state.look
        entries = [
            replace(entry, keys=(look.spelled(min(entry.keys[:2], key=lambda k: "+" in k)),))
            for entry in self.state.keymap.entries(menu, self.state.tiling)
        ]
        moves = [entry for entry in entries if entry.target in _FOCUS]
        if len(moves) == len(_FOCUS) and all(len(entry.keys[0]) == 1 for entry in moves):
            keys = "".join(entry.keys[0] for entry in moves)
            folded = replace(moves[0], keys=(keys,), summary="Move the focus", is_folded=True)
            entries = [folded if e is moves[0] else e for e in entries if e not in moves[1:]]
        return entries

    def _lay_out(self, entries: list[Entry], width: int, height: int) -> None:
        """Under headings if that fits; else packed tight, with summaries and then entries cut."""
        self._columns, self._left_out = [], 0
        if not entries or height < 1 or width < _LEAST_SUMMARY:
            return
        for tallest in range(min(_COMFORTABLE_HEIGHT, height), height + 1):
            self._columns = _under_headings(entries, tallest)
            if _width(self._columns) <= width and all(len(c.rows) <= height for c in self._columns):
                return
        per_column = -(-len(entries) // -(-len(entries) // height))
        starts = range(0, len(entries), per_column)
        columns = self._columns = [Column.of([*entries[n : n + per_column]]) for n in starts]
        while len(columns) > 1 and width < sum(
            column.key_width + 1 + _LEAST_SUMMARY + _GAP for column in columns
        ):
            self._left_out += len(columns.pop().rows)
        while _width(columns) > width:
            max(columns, key=lambda column: column.width - column.key_width).width -= 1

    def _cell(self, column: Column, y: int) -> Strip:
        look = self.state.look
        row = column.rows[y] if y < len(column.rows) else ""
        if isinstance(row, str):
            segments = [Segment(row, look.on_surface(look.colors.border_window_mode, bold=True))]
        else:
            key = " " * (column.key_width - cell_len(row.keys[0])) + row.keys[0]
            room = column.width - column.key_width - 1
            color = look.colors.success if isinstance(row.target, Table) else None
            segments = [
                Segment(f"{key} ", look.on_surface(look.colors.accent, bold=True)),
                Segment(shorten(row.summary, room, look.glyphs.ellipsis), look.on_surface(color)),
            ]
        return line(segments, column.width + _GAP, look.on_surface())

    def _entry_at(self, x: int, y: int) -> Entry | None:
        x, y = x - self.area.x - EXTRA_WIDTH // 2, y - self.area.y - 1
        for column in self._columns:
            if 0 <= x < column.width and 0 <= y < len(column.rows):
                return row if isinstance(row := column.rows[y], Entry) else None
            x -= column.width + _GAP
        return None


def _width(columns: list[Column]) -> int:
    return sum(column.width + _GAP for column in columns) - _GAP


def _under_headings(entries: list[Entry], height: int) -> list[Column]:
    if len(entries) <= height:
        return [Column.of([*entries])]
    columns: list[list[Row]] = []
    for group, members in groupby(entries, lambda entry: entry.group):
        rows: list[Row] = [group, *members]
        if columns and len(columns[-1]) + 1 + len(rows) <= height:
            columns[-1] += ["", *rows]
        else:
            columns.append(rows)
    return [Column.of(rows) for rows in columns]
