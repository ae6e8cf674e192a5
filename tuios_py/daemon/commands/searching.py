"""Searching many histories in steps so short that typing does not notice."""

import asyncio
import time
from concurrent.futures.thread import ThreadPoolExecutor
from itertools import islice, zip_longest

from tuios_py.commands.verbs.history import Hit, Hits
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.history.search import Found, Pattern, passages
from tuios_py.history.text import Text

_STEP_SECONDS = 0.001
# Of a longer line, a hit holds this many bytes on either side of where the match starts.
_EXCERPT = 2048
# Its own, so that slow patterns hold up nothing but each other.
_THREADS = ThreadPoolExecutor(2, "search")


class Searcher:
    def __init__(self, pattern: Pattern, limit: int, context: int) -> None:
        self._pattern = pattern
        self._limit = limit
        self._context = context
        self._step_began = time.monotonic()

    async def search(self, windows: list[LiveWindow]) -> Hits:
        """Over the limit, no pane's hits crowd out another's."""
        screens = [(window, text) for window in windows for text in _screens(window)]
        found = [await self._find(window, text) for window, text in screens]
        turns = zip_longest(*([index] * len(each) for index, (each, _) in enumerate(found)))
        taken = list(islice((i for turn in turns for i in turn if i is not None), self._limit))
        hits = []
        for index, ((window, text), (lines, first)) in enumerate(zip(screens, found, strict=True)):
            for each in lines[: taken.count(index)]:
                if window.is_listed:
                    hits.append(self._describe(window, text, first, each))
                await self._give_way()
        return Hits(hits, sum(len(lines) for lines, _ in found) > self._limit, len(windows))

    async def _find(self, window: LiveWindow, text: Text) -> tuple[list[Found], int]:
        """The newest lines that match, and the number of the oldest row."""
        while window.pane.terminal.rewrap_some():
            await self._give_way()
        cols = text.cols
        found: list[Found] = []
        for passage in passages(text, text.end - 1, -1):
            if self._pattern.is_literal:
                found += reversed(passage.find(self._pattern))
            else:
                loop = asyncio.get_running_loop()
                found += reversed(await loop.run_in_executor(_THREADS, passage.find, self._pattern))
            await self._give_way()
            if len(found) > self._limit:
                break
        return (found, text.first) if text.cols == cols else await self._find(window, text)

    def _describe(self, window: LiveWindow, text: Text, first: int, found: Found) -> Hit:
        line = found.line()
        row, column = line.span(found.start, found.stop).start
        stop = found.start + _EXCERPT
        before, match, after = (
            part.decode(errors="ignore")
            for part in (
                line.data[max(0, found.start - _EXCERPT) : found.start],
                line.data[found.start : min(found.stop, stop)],
                line.data[found.stop : stop],
            )
        )
        return Hit(
            session=window.session.model.name,
            workspace=window.session.model.workspace_of(window.id).number,
            window_id=window.id,
            window_index=list(window.session.model.windows).index(window.id),
            window=window.label,
            line=max(row - first + 1, 1),
            text=before + match + after,
            start=len(before),
            end=len(before + match),
            before=_context(text, line.rows.start - 1, -1, self._context),
            after=_context(text, line.rows.stop, 1, self._context),
            alternate=text.screen is window.pane.terminal.state.alternate,
            row=row,
            column=column,
        )

    async def _give_way(self) -> None:
        if time.monotonic() - self._step_began > _STEP_SECONDS:
            await asyncio.sleep(0)
            self._step_began = time.monotonic()


def _screens(window: LiveWindow) -> list[Text]:
    """A full-screen program's, and the one that it hides."""
    state = window.pane.terminal.state
    return [Text(screen) for screen in dict.fromkeys([state.screen, state.main])]


def _context(text: Text, row: int, step: int, count: int) -> list[str]:
    """The lines from `row` on, in reading order."""
    lines: list[str] = []
    while len(lines) < count and text.has(row):
        rows = text.rows_of_line(row)
        lines += text.read_lines(rows[: _EXCERPT // text.cols + 1])
        row = rows.stop if step > 0 else rows.start - 1
    return lines[::step]
