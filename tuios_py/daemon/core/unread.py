"""Where the output starts that came while the user was away from a pane."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tuios_py.history.bookmark import Bookmark
from tuios_py.history.text import Point, Text
from tuios_py.vt import Terminal


class _Seen(NamedTuple):
    alternate: bool
    top: int
    rows: list[str]


class Unread:
    """Screens are compared, since agents add their output above the cursor."""

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._seen: _Seen | None = None
        self._line: int | None = None
        self._alternate = False
        self._is_shown = False

    @property
    def line(self) -> int | None:
        """The line to mark."""
        is_valid = self._is_shown and self._alternate == self._terminal.alternate
        return self._line if is_valid else None

    def leave(self) -> None:
        terminal = self._terminal
        self._seen = _Seen(terminal.alternate, terminal.screen_line, terminal.lines())
        self._line, self._is_shown = None, False

    def come_back(self, show: bool) -> None:
        self._compare()
        self._seen, self._is_shown = None, show

    def clear(self) -> bool:
        """Says whether there was a mark."""
        was_marked, self._is_shown = self.line is not None, False
        return was_marked

    @contextmanager
    def keeping_place(self) -> Iterator[None]:
        """Resize the terminal inside this, which numbers its lines anew."""
        self._compare()
        terminal, text = self._terminal, Text(self._terminal.state.screen)
        place = None
        if self._line is not None and self._alternate == terminal.alternate:
            line = min(terminal.nearest_line(self._line), terminal.screen_line + terminal.rows - 1)
            place = Bookmark.at(text, Point(line, 0))
        yield
        self._line = place.find(text).row if place else None
        if self._seen:
            self.leave()

    def _compare(self) -> None:
        terminal, seen = self._terminal, self._seen
        if seen is None or seen.alternate != terminal.alternate:
            return
        top, end = terminal.screen_line, terminal.screen_line + terminal.rows
        if seen.alternate:  # it scrolls by drawing again, so a row may have moved
            new = (top + y for y, row in enumerate(terminal.lines()) if row not in ("", *seen.rows))
        else:
            old = dict(enumerate(seen.rows, seen.top))
            lines = range(terminal.nearest_line(min(seen.top, top)), end)
            new = (line for line in lines if terminal.text_at(line) not in ("", old.get(line)))
        if (first := next(new, None)) is not None:
            self._seen, self._line, self._alternate = None, first, seen.alternate
