"""Copy mode: the keys of vi, moving a cursor through a view."""

from collections.abc import Callable
from copy import copy
from functools import partial
from itertools import cycle, islice

from msgspec import Struct

from tuios_py.errors import TuiosError
from tuios_py.history import motions, prompts
from tuios_py.history.search import PATTERN_LIMIT, Pattern, matches_from
from tuios_py.history.selection import Selection, Unit
from tuios_py.history.text import Point, Text
from tuios_py.history.view import View
from tuios_py.input import Key, command_chord
from tuios_py.wording import printable

_COUNT_LIMIT = 9_999_999
_MATCH_COUNT_LIMIT = 1000
# While a search is being typed it looks only this many rows away. Enter looks everywhere.
_TYPING_REACH = 20_000

_ALIASES = {
    "left": "h",
    "down": "j",
    "up": "k",
    "right": "l",
    "home": "0",
    "end": "$",
    "pgup": "ctrl+b",
    "pgdown": "ctrl+f",
    "space": "v",
    "c": "y",
    "esc": "q",
}
_MOTIONS: dict[str, Callable[[Text, Point, int], Point]] = {
    "h": partial(motions.sideways, -1),
    "l": partial(motions.sideways, 1),
    "0": motions.line_start,
    "^": motions.first_word,
    "$": motions.line_end,
    "w": partial(motions.next_word, motions.small_word),
    "W": partial(motions.next_word, motions.big_word),
    "e": partial(motions.word_edge, 1, motions.small_word),
    "E": partial(motions.word_edge, 1, motions.big_word),
    "b": partial(motions.word_edge, -1, motions.small_word),
    "B": partial(motions.word_edge, -1, motions.big_word),
    "{": partial(motions.paragraph, -1),
    "}": partial(motions.paragraph, 1),
    "%": motions.matching_bracket,
}
# In screens.
_PAGES = {"ctrl+u": 0.5, "ctrl+d": -0.5, "ctrl+b": 1, "ctrl+f": -1}
_UNITS = {"v": Unit.CELL, "V": Unit.LINE, "ctrl+v": Unit.BLOCK}
_NAMES = {Unit.LINE: "V-LINE", Unit.BLOCK: "V-BLOCK"}


class Outcome(Struct, frozen=True):
    """What a key asks of the world outside the view."""

    copied: str | None = None
    leave: bool = False
    start_typing: bool = False


class _Query(Struct):
    """A search that is being typed, and what to go back to if it is given up."""

    step: int
    count: int
    cursor: Point
    top: int
    typed: str = ""
    pattern: Pattern | None = None


class CopyState(Struct, frozen=True):
    """All that decides what the next key does, as plain data."""

    alternate: bool
    top: int
    cursor: Point
    column: int
    selection: Selection | None
    count: str
    pending: str
    last_find: tuple[str, int, bool] | None
    search: str
    search_step: int
    shows_matches: bool
    query: tuple[int, int, Point, int, str] | None


class CopyMode:
    def __init__(self, view: View) -> None:
        self.view = view
        view.hold(self)
        view.cursor, view.selection = view.text.cursor, None
        self._column = view.cursor.x
        self.follow_view()
        self._count = self._pending = self._remark = ""
        self._last_find: tuple[str, int, bool] | None = None
        self._search: Pattern | None = None
        self._search_step = -1
        self._shows_matches = False
        self._query: _Query | None = None

    @classmethod
    def restored(cls, view: View, state: CopyState) -> "CopyMode":
        mode = cls(view)
        if not state.alternate:
            view.turn_to(Text(view.terminal.state.main))
        view.scroll(view.top - state.top)
        view.cursor, view.selection = state.cursor, state.selection
        mode._column, mode._count, mode._pending = state.column, state.count, state.pending
        mode._last_find, mode._search = state.last_find, _plain_pattern(state.search)
        mode._search_step, mode._shows_matches = state.search_step, state.shows_matches
        if state.query:
            mode._query = _Query(*state.query, _plain_pattern(state.query[-1]))
        return mode

    def state(self) -> CopyState:
        view, query = self.view, self._query
        return CopyState(
            view.text.screen is not view.terminal.state.main,
            view.top,
            self.cursor,
            self._column,
            copy(view.selection),
            self._count,
            self._pending,
            self._last_find,
            self._search.source if self._search else "",
            self._search_step,
            self._shows_matches,
            (query.step, query.count, query.cursor, query.top, query.typed) if query else None,
        )

    @property
    def cursor(self) -> Point:
        return self.view.text.clamp(self.view.cursor or self.view.text.cursor)

    @property
    def name(self) -> str:
        selection = self.view.selection
        return _NAMES.get(selection.unit, "VISUAL") if selection else "COPY"

    @property
    def detail(self) -> str:
        """What has been typed of a command, or what came of the last."""
        if self._query:
            return ("/" if self._query.step > 0 else "?") + self._query.typed
        return self._count + self._pending or self._remark

    @property
    def is_asking(self) -> bool:
        return self._query is not None

    @property
    def takes_text(self) -> bool:
        """Whether the next key is part of a search, or the character that `f` or `t` goes to."""
        return self.is_asking or bool(self._pending)

    @property
    def highlighted(self) -> Pattern | None:
        if self._query:
            return self._query.pattern
        return self._search if self._shows_matches else None

    def end(self) -> None:
        self.view.cursor = None
        self.view.let_go(self)
        self.view.catch_up()

    def follow_view(self) -> None:
        """Bring the cursor back into a view that has scrolled away from it."""
        rows, cursor = self.view.rows, self.cursor
        if cursor.row not in rows:
            self._to_row(min(max(cursor.row, rows.start), rows[-1]))

    def go_to(self, point: Point) -> None:
        self._place(point)
        self._column = point.x

    def show_match(self, pattern: Pattern, near: Point) -> None:
        """Stand on the match at `near`, as if it had been searched for."""
        self._search, self._search_step, self._shows_matches = pattern, -1, True
        text = self.view.text
        near = text.clamp(near)
        self.go_to(next(matches_from(text, pattern, text.after(near), -1), near))

    def to_prompt(self, step: int, count: int) -> None:
        found = list(islice(prompts.prompts(self.view.text, self.cursor.row, step), count))
        if not found:
            raise prompts.no_prompt(self.view.text, step)
        self.go_to(Point(found[-1], 0))

    def paste(self, text: str) -> None:
        if self._query:
            self._retype(self._query, self._query.typed + printable(text, ""))

    def press(self, key: Key) -> Outcome:
        chord = command_chord(key)
        self._remark = ""
        if self._query:
            self._edit(self._query, chord, key.text)
            return Outcome()
        if (
            not self._pending
            and chord.isascii()
            and chord.isdigit()
            and (self._count or chord != "0")
        ):
            self._count = str(min(int(self._count + chord), _COUNT_LIMIT))
            return Outcome()
        count, pending = self._count, self._pending
        self._count = self._pending = ""
        if pending == "g":
            if chord == "g":
                self._to_line(int(count or 1))
        elif pending:
            if key.text:
                self._last_find = (key.text, 1 if pending.islower() else -1, pending in "tT")
                self._find(int(count or 1), 1, again=False)
        elif chord in ("g", "f", "F", "t", "T"):
            self._count, self._pending = count, chord
        elif not (count and chord == "esc"):
            return self._command(_ALIASES.get(chord, chord), int(count or 0))
        return Outcome()

    def _command(self, key: str, given: int) -> Outcome:
        view, text, count = self.view, self.view.text, given or 1
        match key:
            case "q" if view.selection:
                view.selection = None
            case "q" | "ctrl+c" | "i":
                return Outcome(leave=True, start_typing=key == "i")
            case "y" | "enter":
                return self._copy(leave=key == "enter")
            case _ if key in _MOTIONS:
                self.go_to(_MOTIONS[key](text, self.cursor, count))
                self._column = text.cols if key == "$" else self._column
            case "j" | "k":
                self._to_row(self.cursor.row + (count if key == "j" else -count))
            case "H" | "M" | "L":
                first, last = view.top, max(view.top, min(view.rows[-1], text.last))
                rows = {"H": first + count - 1, "M": (first + last) // 2, "L": last - count + 1}
                self._to_first_word(min(max(rows[key], first), last))
            case "G":
                self._to_line(given or _COUNT_LIMIT)
            case _ if key in _PAGES:
                distance = count * (
                    int(_PAGES[key] * text.height) or (1 if _PAGES[key] > 0 else -1)
                )
                view.scroll(distance)
                self._to_row(self.cursor.row - distance)
            case "ctrl+y" | "ctrl+e":
                view.scroll(count if key == "ctrl+y" else -count)
                self.follow_view()
            case ";" | ",":
                self._find(count, 1 if key == ";" else -1, again=True)
            case "/" | "?":
                self._query = _Query(1 if key == "/" else -1, count, self.cursor, view.top)
            case "n" | "N":
                self._search_again(count, 1 if key == "n" else -1)
            case "ctrl+l":
                self._shows_matches = False
            case _ if key in _UNITS:
                self._select(_UNITS[key])
            case "o" if view.selection:
                view.selection.anchor, other = self.cursor, view.selection.anchor
                self.go_to(other)
            case "o":
                view.selection = prompts.output_at(text, self.cursor.row)
                self.go_to(motions.on_text(text, view.selection.head))
            case "[" | "]":
                self.to_prompt(1 if key == "]" else -1, count)
        return Outcome()

    def _place(self, point: Point) -> None:
        view = self.view
        view.cursor = view.text.clamp(point)
        view.reveal(view.cursor.row)
        if view.selection:
            view.selection.head = view.cursor

    def _to_row(self, row: int) -> None:
        text = self.view.text
        row = text.nearest(min(row, text.last))
        self._place(motions.on_text(text, Point(row, self._column)))

    def _to_first_word(self, row: int) -> None:
        cells = self.view.text.cells(row)
        self.go_to(next((at for at, character in cells if character != " "), Point(row, 0)))

    def _to_line(self, number: int) -> None:
        text = self.view.text
        self._to_first_word(min(text.first + number - 1, text.last))

    def _find(self, count: int, turn: int, again: bool) -> None:
        if self._last_find:
            wanted, step, short = self._last_find
            text, cursor = self.view.text, self.cursor
            found = motions.find_in_line(text, cursor, count, wanted, step * turn, short, again)
            if found != cursor:
                self.go_to(found)

    def _select(self, unit: Unit) -> None:
        view = self.view
        if view.selection and view.selection.unit is unit:
            view.selection = None
        else:
            anchor = view.selection.anchor if view.selection else self.cursor
            view.selection = Selection(anchor, self.cursor, unit)

    def _copy(self, leave: bool) -> Outcome:
        view = self.view
        if not view.selection:
            self._remark = "Select with v or V first"
            return Outcome(leave=leave)
        copied, view.selection = view.selection.read(view.text), None
        return Outcome(copied, leave)

    def _edit(self, query: _Query, chord: str, typed: str) -> None:
        if chord in ("enter", "esc", "ctrl+c") or (chord == "backspace" and not query.typed):
            self._query = None
            self._go_back(query)
            if chord == "enter":
                self._search, self._search_step = query.pattern or self._search, query.step
                self._search_again(query.count, 1)
        elif chord == "backspace":
            self._retype(query, query.typed[:-1])
        elif chord == "ctrl+u":
            self._retype(query, "")
        elif chord == "ctrl+w":
            self._retype(query, "".join(query.typed.rstrip().rpartition(" ")[:2]))
        elif typed:
            self._retype(query, query.typed + typed)

    def _retype(self, query: _Query, typed: str) -> None:
        query.typed = typed[:PATTERN_LIMIT]
        query.pattern = _plain_pattern(query.typed)
        self._go_back(query)
        if query.pattern:
            text, cursor = self.view.text, self.cursor
            found = matches_from(text, query.pattern, cursor, query.step, _TYPING_REACH)
            self.go_to(next(found, cursor))

    def _go_back(self, query: _Query) -> None:
        self.view.scroll(self.view.top - query.top)
        self.go_to(query.cursor)

    def _search_again(self, count: int, turn: int) -> None:
        if not self._search:
            raise TuiosError("Nothing has been searched for yet.", "Press / or ? first.")
        step, cursor = self._search_step * turn, self.cursor
        found = cycle(matches_from(self.view.text, self._search, cursor, step))
        at = next(islice(found, min(count, _MATCH_COUNT_LIMIT) - 1, None), None)
        self._shows_matches = True
        if at is None:
            self._remark = f"Not found: {self._search.source}"
            return
        if (at <= cursor) if step > 0 else (at >= cursor):
            self._remark = f"Went round from the {'top' if step > 0 else 'bottom'}"
        self.go_to(at)


def _plain_pattern(text: str) -> Pattern | None:
    return Pattern(text, literal=True, ignore_case=True) if text else None
