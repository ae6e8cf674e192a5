"""One client's view of one pane, and which of its rows the client already has."""

from collections.abc import Callable, Iterator
from itertools import chain, compress, count, repeat
from operator import ne
from typing import TYPE_CHECKING

from tuios_py.history.copy_mode import CopyMode
from tuios_py.history.search import matches
from tuios_py.history.text import Point, Span
from tuios_py.history.view import View
from tuios_py.images.on_demand import loaded_graphics
from tuios_py.images.rows import text_only
from tuios_py.protocol.frames import (
    Cursor,
    Highlight,
    Ink,
    PaneStatus,
    PaneUpdate,
    Reading,
    Scrollback,
)
from tuios_py.vt import Mode, Terminal
from tuios_py.vt.frame import Frame

if TYPE_CHECKING:
    from tuios_py.daemon.clients.image_feed import ImageFeed

_STEADY_BLOCK = 2


class PaneView(View):
    def __init__(self, terminal: Terminal) -> None:
        super().__init__(terminal)
        self.copy_mode: CopyMode | None = None
        # While hints are on show: the picture that they were found in, and their labels.
        self.frozen: Frame | None = None
        self.labels: list[Highlight] = []
        self.opens_hints = False
        self._matched: tuple[object, list[Span]] = (None, [])
        self.forget()

    @property
    def is_live(self) -> bool:
        """Whether it shows just what the program believes to be on show."""
        if self.copy_mode:
            return False
        return self.follows_output or (not self.offset and self.shows_current_screen)

    def forget(self) -> None:
        """The client no longer has this pane's rows."""
        self._rows: list[bytes] = []
        self._status: PaneStatus | None = None

    def frame(self) -> Frame:
        if self.frozen:
            return self.frozen
        if self.follows_output:
            return self.terminal.frame()
        if self.shows_current_screen:
            return self.terminal.frame(self.top)
        return Frame(self.text.packed_rows(self.rows), 0, 0, False, 0)

    def highlights(self, span: Span, ink: Ink) -> Iterator[Highlight]:
        rows = self.rows
        for row in range(max(span.start.row, rows.start), min(span.stop.row + 1, rows.stop)):
            if columns := span.columns(row, self.text.cols):
                yield Highlight(row - rows.start, columns.start, columns.stop, ink)

    def update(
        self,
        window: str,
        image_feed: "Callable[[str], ImageFeed | None]",
        unread: int | None = None,
    ) -> PaneUpdate | None:
        terminal, mode = self.terminal, self.copy_mode
        if self.selection:
            self.drop_stale_selection()
        if mode:
            mode.follow_view()
        offset, frame = self.offset, self.frame()
        # Blank rows are sent too: a client that missed a frame may still have older ones.
        had = chain(self._rows, repeat(None))
        cols, changed = terminal.cols, compress(count(), map(ne, frame.rows, had))
        rows = {y: text_only(frame.rows[y], cols) for y in changed}
        patches = []
        if (graphics := loaded_graphics(terminal)) and (feed := image_feed(window)):
            is_alternate = self.text.screen is not terminal.state.main
            if graphics.expects_pictures and terminal.state.is_paused:
                feed.announce()
            patches = feed.patches(window, graphics.view(frame, cols, is_alternate))
        status = PaneStatus(
            width=terminal.cols,
            height=len(frame.rows),
            cursor=self._cursor(frame, offset),
            scrollback=Scrollback(offset, self.history) if offset else None,
            alternate=terminal.alternate and not mode,
            mouse_tracking=0 if mode else terminal.mouse_tracking,
            kitty_flags=terminal.kitty_flags,
            application_keypad=terminal.mode(Mode.APPLICATION_KEYPAD),
            reading=self._reading(),
            unread=None if unread is None else max(unread - self.top, -1),
            cursor_color=terminal.cursor_color,
            highlights=self.labels if self.frozen else self._marked(frame),
            images=patches,
        )
        if not rows and status == self._status:
            return None
        self._rows, self._status = frame.rows, status
        return PaneUpdate(window, status, rows)

    def _cursor(self, frame: Frame, offset: int) -> Cursor:
        if self.frozen:
            return Cursor()
        if self.copy_mode:
            row, x = self.copy_mode.cursor
            return Cursor(x, row - self.top, True, _STEADY_BLOCK)
        visible = frame.cursor_visible and not offset
        return Cursor(frame.cursor_x, frame.cursor_y, visible, frame.cursor_shape)

    def _reading(self) -> Reading | None:
        if self.frozen:
            return Reading("OPEN" if self.opens_hints else "HINTS")
        mode = self.copy_mode
        return Reading(mode.name, mode.detail) if mode else None

    def _marked(self, frame: Frame) -> list[Highlight]:
        marked: list[Highlight] = []
        if not (self.copy_mode or self.selection):
            return marked
        for span in self._matches(frame):
            current = span.start <= (self.cursor or Point(0, 0)) < span.stop
            marked += self.highlights(span, "current" if current else "match")
        for span in self.selection.spans(self.text, self.rows) if self.selection else ():
            marked += self.highlights(span, "selection")
        return marked

    def _matches(self, frame: Frame) -> list[Span]:
        pattern = self.copy_mode and self.copy_mode.highlighted
        if not pattern:
            return []
        # Output that arrives out of sight makes frames too, and must not search the view anew.
        searched = (pattern, self.top, frame.rows)
        if searched != self._matched[0]:
            self._matched = (searched, list(matches(self.text, pattern, self.rows)))
        return self._matched[1]
