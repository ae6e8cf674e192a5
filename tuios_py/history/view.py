"""Where one person is looking in a terminal, and what they have selected there."""

from collections.abc import Iterator
from contextlib import contextmanager

from tuios_py.history.bookmark import Bookmark
from tuios_py.history.selection import Selection
from tuios_py.history.text import Point, Text
from tuios_py.vt import Terminal


class View:
    """It follows the output only while it is at the bottom and nothing holds it."""

    def __init__(self, terminal: Terminal) -> None:
        self.terminal = terminal
        self.selection: Selection | None = None
        # Copy mode's cursor.
        self.cursor: Point | None = None
        self._text = Text(terminal.state.screen)
        # A row's number, not a distance, so that the view stays still while output arrives.
        self._top: int | None = None
        self._holders: set[object] = set()
        self._selected_rows: dict[int, str] = {}

    @property
    def text(self) -> Text:
        if self._top is None and not self.shows_current_screen:
            self.turn_to(Text(self.terminal.state.screen))
        return self._text

    @property
    def shows_current_screen(self) -> bool:
        return self._text.screen is self.terminal.state.screen

    @property
    def top(self) -> int:
        text = self.text
        return text.live if self._top is None else min(text.nearest(self._top), text.live)

    @property
    def follows_output(self) -> bool:
        return self._top is None

    @property
    def rows(self) -> range:
        return range(self.top, self.top + self.text.height)

    @property
    def offset(self) -> int:
        """How many rows above the live screen the view starts."""
        return 0 if self._top is None else self.text.live - self.top

    @property
    def history(self) -> int:
        return self.text.live - self.text.first

    def turn_to(self, text: Text) -> None:
        """Look at the live rows of a screen. Only a hold keeps it on a hidden one."""
        self._text, self.selection = text, None
        self._top = text.live if self._holders else None

    def scroll_to(self, offset: int) -> None:
        text = self.text
        top = text.nearest(text.live - max(offset, 0))
        self._top = top if top < text.live or self._holders else None

    def scroll(self, rows_up: int) -> None:
        self.scroll_to(self.offset + rows_up)

    def catch_up(self) -> None:
        self.selection = None
        self.scroll_to(0)

    def reveal(self, row: int) -> None:
        """Scroll as little as shows a row that is near, and put a far one in the middle."""
        rows = self.rows
        distance = max(rows.start - row, 0) or min(rows[-1] - row, 0)
        far = abs(distance) > len(rows) // 2
        self.scroll(rows[len(rows) // 2] - row if far else distance)

    def hold(self, holder: object) -> None:
        self._top = self.top
        self._holders.add(holder)

    def let_go(self, holder: object) -> None:
        self._holders.discard(holder)
        self.scroll(0)

    def keep_selection(self) -> None:
        """It is made, and from now on lasts only while the program leaves its text alone."""
        self._selected_rows = self._read_selected_rows(range(self.text.live, self.text.end))

    def drop_stale_selection(self) -> None:
        text, seen = self.text, self._selected_rows
        if self.selection and not self._holders:
            rows = range(text.nearest(min(seen)), max(seen) + 1) if seen else range(0)
            if (
                self.selection.is_gone(text)
                or self._read_selected_rows(rows).items() - seen.items()
            ):
                self.selection = None

    @contextmanager
    def keeping_place(self) -> Iterator[None]:
        """Resize the terminal inside this."""
        self.drop_stale_selection()
        text, selection = self.text, self.selection
        was_scrolled = self.offset > 0
        top = Bookmark.at(text, Point(self.top, 0)) if was_scrolled else None
        cursor = self.cursor and Bookmark.at(text, self.cursor)
        ends = (
            [Bookmark.at(text, at) for at in (selection.anchor, selection.head)]
            if selection
            else []
        )
        yield
        self.scroll_to(text.live - top.find(text).row if top else 0)
        if selection:
            selection.anchor, selection.head = (end.find(text) for end in ends)
            self.keep_selection()
        if cursor:
            self.cursor = cursor.find(text)
            self.reveal(self.cursor.row)

    def _read_selected_rows(self, rows: range) -> dict[int, str]:
        text = self.text
        return {
            row: text.row(row).text(columns.start, columns.stop)
            for span in (self.selection.spans(text, rows) if self.selection else ())
            for row in rows
            if text.has(row) and (columns := span.columns(row, text.cols))
        }
