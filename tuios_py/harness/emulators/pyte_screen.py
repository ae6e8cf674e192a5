"""pyte's screen, with what it lacks for a modern full-screen program.

That is an alternate screen, clusters, all of SGR, links, SU, SD, REP, history and erasing in the
background colour. It still has no reflow and no left and right margins.
"""

import copy
import re
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, cast

import pyte
from pyte.screens import Char, Margins, StaticDefaultDict
from wcwidth import iter_graphemes, wcswidth

from tuios_py.harness.emulators import HISTORY
from tuios_py.harness.screen import Cell, Color, Style

_ALTERNATE_MODES = {47, 1047, 1049}
_RUNS = re.compile(r"([ -~]+)|.", re.DOTALL)
_COLOR_FIELDS = {38: "fg", 48: "bg", 58: "underline_color"}
_SGR: dict[int, dict[str, Any]] = {
    0: Style()._asdict(),
    21: {"underline": 2},
    22: {"bold": False, "faint": False},
    24: {"underline": 0},
    53: {"overline": True},
    55: {"overline": False},
    **{code: {name: True} for code, name in {1: "bold", 2: "faint", 6: "blink"}.items()},
    **{
        code + offset: {name: not offset}
        for code, name in {3: "italic", 5: "blink", 7: "reverse", 8: "conceal", 9: "strike"}.items()
        for offset in (0, 20)
    },
    **{code + 1: {name: None} for code, name in _COLOR_FIELDS.items()},
    **{
        base + index: {name: first + index}
        for base, name, first in [(30, "fg", 0), (40, "bg", 0), (90, "fg", 8), (100, "bg", 8)]
        for index in range(8)
    },
}


class Pen(NamedTuple):
    """Stored in the `fg` field of pyte's characters, whose own fields are too few."""

    style: Style = Style()
    link: str | None = None


def _pen(char: Char) -> Pen:
    pen: object = char.fg
    return pen if isinstance(pen, Pen) else Pen()


def _blank(pen: Pen) -> Char:
    return Char(" ", cast(str, pen))


def _width(cluster: str) -> int:
    return 1 if cluster.isascii() else min(wcswidth(cluster), 2)


def _color(arguments: Iterator[int]) -> Color:
    match next(arguments, 0):
        case 5:
            return next(arguments, 0) & 255
        case 2:
            return next(arguments, 0) & 255, next(arguments, 0) & 255, next(arguments, 0) & 255
    return None


class ModernScreen(pyte.Screen):
    def reset(self) -> None:
        super().reset()
        self.set_mode(1007, private=True)  # alternate scroll, as in the other two
        self.savepoints.clear()
        self.hidden_buffer: dict[int, StaticDefaultDict[int, Char]] | None = None
        self._hidden_savepoints: list[pyte.screens.Savepoint] = []
        self._last_drawn = ""
        self.history: deque[StaticDefaultDict[int, Char]] = deque(maxlen=HISTORY)

    def _line(self, y: int) -> StaticDefaultDict[int, Char]:
        return self.history[y] if y < 0 else self.buffer[y]

    def row(self, y: int) -> list[Cell]:
        line = self._line(y)
        cells = [Cell(text, 1, *_pen(line[x])) for x, text in enumerate(self.texts(y))]
        for x, cell in enumerate(cells):
            if not cell.text:
                cells[x - 1 : x + 1] = cells[x - 1]._replace(width=2), cell._replace(width=0)
        return cells

    def texts(self, y: int) -> list[str]:
        """Each cell's text. pyte leaves the other half of an overwritten wide character."""
        line = self._line(y)
        texts = [line[x].data for x in range(self.columns)]
        if "" in texts or not "".join(texts).isascii():
            for x, text in enumerate(texts):
                if text:
                    whole = _width(text) < 2 or texts[x + 1 : x + 2] == [""]
                else:
                    whole = x > 0 and _width(texts[x - 1]) == 2
                if not whole:
                    texts[x] = " "
        return texts

    def draw(self, data: str) -> None:
        data = data.translate(self.g1_charset if self.charset else self.g0_charset)
        for run in _RUNS.finditer(data):
            if run[1]:
                super().draw(run[1])
                self._last_drawn = run[1][-1]
            else:
                self._draw_character(run[0])

    def _draw_character(self, character: str) -> None:
        line, cluster = self.buffer[self.cursor.y], character
        x = self.cursor.x - (1 if line[self.cursor.x - 1].data else 2)
        if x >= 0 and len(list(iter_graphemes(line[x].data + character))) == 1:
            cluster, self.cursor.x = line[x].data[:64] + character, x
        width = _width(cluster)
        if not 0 < width <= self.columns:
            return
        if width == 2 and self.cursor.x == self.columns - 1:
            super().draw(" ")
        # Draw blanks so that pyte wraps and moves the cursor, then put the cluster in their place.
        super().draw(" " * width)
        line, x = self.buffer[self.cursor.y], self.cursor.x - width
        for offset, text in enumerate([cluster, ""][:width]):
            line[x + offset] = self.cursor.attrs._replace(data=text)
        self._last_drawn = cluster

    def repeat(self, count: int = 0) -> None:
        self.draw(self._last_drawn * (count or 1))

    def set_link(self, link: str | None) -> None:
        self.cursor.attrs = _blank(_pen(self.cursor.attrs)._replace(link=link))

    def set_style(self, parameters: list[list[int]]) -> None:
        """Apply SGR; each parameter comes with its colon-separated arguments."""
        pen, changes = _pen(self.cursor.attrs), dict[str, Any]()
        remaining = iter(parameters)
        for code, *arguments in remaining:
            if code in _COLOR_FIELDS:
                if len(arguments) > 4:
                    del arguments[1]  # the colour space
                source = iter(arguments) if arguments else (each[0] for each in remaining)
                changes[_COLOR_FIELDS[code]] = _color(source)
            elif code == 4:
                changes["underline"] = arguments[0] if arguments else 1
            else:
                changes.update(_SGR.get(code, {}))
        self.cursor.attrs = _blank(pen._replace(style=pen.style._replace(**changes)))

    def switch_mode(self, number: int, on: bool) -> None:
        if number in _ALTERNATE_MODES and on != (self.hidden_buffer is not None):
            self._swap_screens(keep_cursor=number == 1049)
        if number in (3, 5):  # pyte would resize itself, or rewrite every style
            return
        (self.set_mode if on else self.reset_mode)(number, private=True)

    def _swap_screens(self, keep_cursor: bool) -> None:
        entering = self.hidden_buffer is None
        if entering and keep_cursor:
            self.save_cursor()
        self.savepoints, self._hidden_savepoints = self._hidden_savepoints, self.savepoints
        if self.hidden_buffer is None:
            self.hidden_buffer = self.buffer
            self.buffer = defaultdict(lambda: StaticDefaultDict(self.default_char))
        else:
            self.buffer, self.hidden_buffer = self.hidden_buffer, None
            if keep_cursor:
                self.restore_cursor()

    def save_cursor(self) -> None:
        self.savepoints.clear()  # a terminal has one slot where pyte has a stack
        super().save_cursor()

    def restore_cursor(self) -> None:
        saved = [point._replace(cursor=copy.copy(point.cursor)) for point in self.savepoints]
        margins, self.margins = self.margins, None
        super().restore_cursor()
        self.savepoints, self.margins = saved, margins

    def set_margins(self, top: int | None = None, bottom: int | None = None) -> None:
        super().set_margins(top or 1, bottom or self.lines)

    def cursor_to_line(self, line: int | None = None) -> None:
        # pyte's own raises in origin mode when no margins are set.
        self.cursor_position(line, self.cursor.x + 1)

    def resize(self, lines: int | None = None, columns: int | None = None) -> None:
        """Keep the cursor's row in view; pyte would drop the top rows whatever they hold."""
        self.margins = None
        lines, columns = lines or self.lines, columns or self.columns
        if (excess := self.cursor.y + 1 - lines) > 0:
            self.scroll_up(excess)
        for y, line in list(self.buffer.items()):
            for x in [x for x in line if x >= columns or y >= lines]:
                del line[x]
        self.tabstops.update(range(self.columns + -self.columns % 8, columns, 8))
        self.lines, self.columns = lines, columns
        self.tabstops = {x for x in self.tabstops if x < columns}
        self.ensure_hbounds()
        self.ensure_vbounds()

    def index(self) -> None:
        if self.cursor.y == self._region().bottom:
            self.scroll_up()
        else:
            super().index()

    def scroll_up(self, count: int = 0) -> None:
        top, bottom = self._region()
        if top == 0 and self.hidden_buffer is None:
            self.history.extend(self.buffer[y] for y in range(min(count or 1, bottom + 1)))
        self._shift_rows(self._region().top, -(count or 1))

    def scroll_down(self, count: int = 0) -> None:
        self._shift_rows(self._region().top, count or 1)

    def delete_lines(self, count: int | None = None) -> None:
        # pyte's own leaves a row in place when the one that moves up was never written.
        if self._region().top <= self.cursor.y <= self._region().bottom:
            self._shift_rows(self.cursor.y, -(count or 1))
            self.carriage_return()

    def _region(self) -> Margins:
        return self.margins or Margins(0, self.lines - 1)

    def _shift_rows(self, top: int, distance: int) -> None:
        rows = range(top, self._region().bottom + 1)
        moving = {y + distance: self.buffer.pop(y) for y in rows if y in self.buffer}
        self.buffer.update({y: line for y, line in moving.items() if y in rows})

    def erase_characters(self, count: int | None = None) -> None:
        with self._erasing():
            super().erase_characters(count)

    def erase_in_line(self, how: int = 0, private: bool = False) -> None:
        if how <= 2:
            with self._erasing():
                super().erase_in_line(how)

    def erase_in_display(self, how: int = 0, *args: Any, **kwargs: Any) -> None:
        if how == 3:
            self.history.clear()
        above, below = range(self.cursor.y), range(self.cursor.y + 1, self.lines)
        with self._erasing():
            for y in {0: below, 1: above, 2: range(self.lines)}.get(how, ()):
                self.buffer[y].update(dict.fromkeys(range(self.columns), self.cursor.attrs))
        self.erase_in_line(how)

    @contextmanager
    def _erasing(self) -> Iterator[None]:
        """pyte erases with the whole pen; a terminal keeps only its background."""
        attrs = self.cursor.attrs
        self.cursor.attrs = _blank(Pen(Style(bg=_pen(attrs).style.bg)))
        yield
        self.cursor.attrs = attrs
