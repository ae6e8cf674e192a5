"""A slow model of the rectangle operations, which says for each cell what it must become.

No reference has them, so this is what notices a well-formed screen that is wrong. It shares no
code with `vt/rectangles.py`, and counts rows and columns from 1, as the sequences do.
"""

import re

from tuios_py.fuzz.vt.case import Step
from tuios_py.fuzz.vt.dump import Dump
from tuios_py.vt import Cell, Mode, Terminal
from tuios_py.vt.cell import KIND, SPACER, spell_out
from tuios_py.vt.parser import GROUND

Place = tuple[int, int]
Grid = dict[Place, Cell]

_PLAIN = spell_out(0, 0, "", None)
_SEQUENCE = re.compile(rb"\x1b\[((?:\d*;){0,20}\d*)\$([rtvxz{])")
_ATTRIBUTES = {1: "bold", 4: "underline", 5: "blink", 7: "inverse", 8: "invisible"}
_ENDINGS = {22: 1, 24: 4, 25: 5, 27: 7, 28: 8}
# DECFRA's characters that the model knows, and whether each is drawn.
FILLERS = {32: True, 35: True, 113: True, 233: True, 0x2500: True} | dict.fromkeys(
    [0, 10, 127, 155, 0x301, 0x754C, 0xD800, 65535], False
)


def shown(terminal: Terminal) -> Dump:
    return _spelled(_grid(terminal), terminal)


def predicted(terminal: Terminal, step: Step) -> Dump | None:
    """What `shown` must be after this step, if that is one of the operations."""
    match = _SEQUENCE.fullmatch(step) if isinstance(step, bytes) else None
    if not match or terminal.parser.state != GROUND or terminal.parser.partial:
        return None
    numbers = [min(int(number or 0), 65535) for number in match[1].split(b";")]
    model = _Model(terminal)
    match match[2]:
        case b"v":
            model.copy(numbers)
        case b"x" if numbers[0] not in FILLERS:
            return None
        case b"x":
            model.fill(numbers[0], numbers[1:])
        case b"z":
            model.write(dict.fromkeys(model.places(numbers), model.blank))
        case b"{":
            model.erase_unprotected(numbers)
        case final:
            model.restyle(numbers, reverse=final == b"t")
    return _spelled(model.grid, terminal)


def _grid(terminal: Terminal) -> Grid:
    rows = enumerate(terminal.state.screen.rows, 1)
    return {(y, x + 1): row.cell(x) for y, row in rows for x in range(row.cols)}


def _spelled(grid: Grid, terminal: Terminal) -> Dump:
    cursor = terminal.state.screen.cursor
    dump = {"cursor": f"{cursor.x},{cursor.y} {cursor.pending_wrap}"}
    for y in range(1, terminal.rows + 1):
        cells = [grid[y, x] for x in range(1, terminal.cols + 1)]
        dump[f"row {y - 1}"] = " ".join(_spell(cell) for cell in cells)
    return dump


def _spell(cell: Cell) -> str:
    if cell == _PLAIN:
        return "_"
    return str({name: value for name, value in cell._asdict().items() if value})


def _emptied(cell: Cell) -> Cell:
    return cell._replace(text="", width=1, link=None)


class _Model:
    def __init__(self, terminal: Terminal) -> None:
        self.vt = vt = terminal.state
        self.grid = _grid(terminal)
        self.pen = spell_out(vt.screen.cursor.extras, vt.screen.cursor.style, "", None)
        self.blank = _PLAIN._replace(background=self.pen.background)
        confined = terminal.mode(Mode.ORIGIN)
        self.ys = range(vt.top + 1, vt.bottom + 2) if confined else range(1, vt.rows + 1)
        self.xs = range(vt.left + 1, vt.right + 2) if confined else range(1, vt.cols + 1)

    def places(self, numbers: list[int]) -> list[Place]:
        top, left, bottom, right = [*numbers, 0, 0, 0, 0][:4]
        ys, xs = self.ys[(top or 1) - 1 : bottom or None], self.xs[(left or 1) - 1 : right or None]
        return [(y, x) for y in ys for x in xs]

    def character(self, place: Place) -> list[Place]:
        """All cells of the character that covers this one."""
        y, x = place
        return [[(y, x - 1), place], [place], [place, (y, x + 1)]][self.grid[place].width]

    def write(self, cells: Grid) -> None:
        cut = [other for place in cells for other in self.character(place)]
        self.grid |= dict.fromkeys(cut, self.blank) | cells

    def fill(self, code: int, numbers: list[int]) -> None:
        if FILLERS[code]:
            cell = self.pen._replace(text=chr(self.vt.screen.charsets.copy().translate(code)))
            self.write(dict.fromkeys(self.places(numbers), cell))

    def copy(self, numbers: list[int]) -> None:
        source, target = self.places(numbers), self.places(numbers[5:7])
        if not source or not target:
            return
        down, right = target[0][0] - source[0][0], target[0][1] - source[0][1]
        moved = {(y, x) for y, x in source if y + down in self.ys and x + right in self.xs}
        cells = {}
        for y, x in moved:
            cell = self.grid[y, x]
            is_whole = moved.issuperset(self.character((y, x))) and not self._is_spacer(y, x)
            cells[y + down, x + right] = cell if is_whole else _emptied(cell)
        self.write(cells)

    def _is_spacer(self, y: int, x: int) -> bool:
        return self.vt.screen.rows[y - 1].cells[x - 1] & KIND == SPACER

    def erase_unprotected(self, numbers: list[int]) -> None:
        characters = [self.character(place) for place in self.places(numbers)]
        self.grid |= {
            place: _emptied(self.grid[place])
            for places in characters
            if self.vt.screen.guarded or not self.grid[places[0]].protected
            for place in places
        }

    def restyle(self, numbers: list[int], reverse: bool) -> None:
        places = self.places(numbers)
        if places and not self.vt.changes_rectangles:
            places = [place for place in self.places([]) if places[0] <= place <= places[-1]]
        for start in places:
            for place in self.character(start) if self.grid[start].width else []:
                self.grid[place] = _restyled(self.grid[place], numbers[4:] or [0], reverse)


def _restyled(cell: Cell, codes: list[int], reverse: bool) -> Cell:
    every = [1, 4, 5, 7] if reverse else [22, 24, 25, 27]
    named = [each for code in codes for each in ([code] if code else every)]
    fields = cell._asdict()
    if reverse:
        flipped = [name for code, name in _ATTRIBUTES.items() if named.count(code) % 2]
        fields |= {name: not fields[name] for name in flipped}
    else:
        for code in named:
            if name := _ATTRIBUTES.get(_ENDINGS.get(code, code)):
                fields[name] = code in _ATTRIBUTES
    fields["underline"] = int(fields["underline"])
    return Cell(**fields)
