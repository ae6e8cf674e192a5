"""A pane's text as it grows, for waits that must not miss a line that flies past."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from tuios_py.patterns import Pattern
from tuios_py.vt import Terminal
from tuios_py.vt.packing import joined_text

_ROWS_A_TURN = 5000
_MOST_UNSEARCHED = 64 << 20
# A search cannot be interrupted, so it takes a slice at a time. A match must fit in the overlap.
_SLICE = 128 << 10
_OVERLAP = 32 << 10
# Their own threads, so that a slow pattern keeps nothing else from running in one.
_searchers = ThreadPoolExecutor(32, "search")


class Transcript:
    """Its owner calls `take_history` whenever the pane has printed."""

    def __init__(self, terminal: Terminal, with_history: bool) -> None:
        self._terminal = terminal
        self._with_history = with_history
        self._scrolled = bytearray()
        self._is_cut = False
        self._next_row = 0
        self._numbering: object = None

    def take_history(self) -> bool:
        """Keep some of the rows that have scrolled off. Returns whether more are left."""
        terminal = self._terminal
        if not self._with_history:
            return False
        if terminal.rewrap_some():
            return True
        numbering = (terminal.cols, terminal.rows, terminal.alternate)
        if numbering != self._numbering or self._next_row > terminal.screen_line:
            self._numbering, self._next_row = numbering, terminal.first_line
        start = terminal.nearest_line(self._next_row)
        self._next_row = min(start + _ROWS_A_TURN, terminal.screen_line)
        self._scrolled += text_of(terminal, range(start, self._next_row))
        del self._scrolled[:-_MOST_UNSEARCHED]
        return self._next_row < terminal.screen_line

    async def matches(self, pattern: Pattern) -> bool:
        """Whether what is new since the last call matches, with some of what came before."""
        while self.take_history():
            await asyncio.sleep(0)
        # A byte ahead of the text that is searched keeps ^ from matching where that was cut.
        first = int(self._is_cut)
        text = (
            b"\n" * first
            + self._scrolled
            + text_of(self._terminal, screen_rows(self._terminal))[:-1]
        )
        self._is_cut |= len(self._scrolled) > _OVERLAP
        del self._scrolled[:-_OVERLAP]
        loop = asyncio.get_running_loop()
        for start in range(first, max(len(text) - _OVERLAP, first + 1), _SLICE - _OVERLAP):
            if await loop.run_in_executor(_searchers, pattern.search, text, start, start + _SLICE):
                return True
        return False


def screen_rows(terminal: Terminal) -> range:
    """Down to the cursor, or to the last text if that is lower."""
    rows = range(terminal.screen_line, terminal.screen_line + terminal.rows)
    while len(rows) > terminal.cursor_y + 1 and not terminal.text_at(rows[-1]):
        rows = rows[:-1]
    return rows


def text_of(terminal: Terminal, rows: range, tabs: bool = False) -> bytes:
    """Lines as they were printed: one that wrapped is whole again."""
    return joined_text([terminal.packed_at(row) for row in rows], tabs)
