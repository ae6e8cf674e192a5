"""Messages that come and go: a remark in the dock, or a box for what needs more room or care."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.cells import cell_len
from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip

from tuios_py.commands.actions import ACTIONS
from tuios_py.errors import TuiosError
from tuios_py.protocol.frames import Level, Notice
from tuios_py.ui.drawing.state import State
from tuios_py.ui.drawing.surface import Depth, Surface
from tuios_py.ui.drawing.widgets.box import EXTRA_HEIGHT, EXTRA_WIDTH, boxed, wrapped

_MOST_AT_ONCE = 4
_REMEMBERED = 200
_TEXT_LIMIT = 400
_WIDTH = 60


class Notices(Surface):
    # It may be about something that was just tried in an overlay.
    DEPTH = Depth.FRONT

    def __init__(self, state: State, redraw: Callable[[], None]) -> None:
        super().__init__(state)
        self._redraw = redraw
        self.past: deque[tuple[float, Notice]] = deque(maxlen=_REMEMBERED)
        self._boxed: list[Notice] = []
        self._pinned: list[Notice] = []
        self._expiry: dict[Notice | None, asyncio.TimerHandle] = {}

    def say(self, text: str, level: Level = "info") -> None:
        self.show(Notice(text, level))

    def show(self, notice: Notice) -> None:
        state, options = self.state, self.state.config.notifications
        notice = self._with_keys(notice)
        self.past.append((time.time(), notice))
        if notice.level in ("info", "failure") and state.dock_row is not None:
            state.remark, state.remark_is_failure = notice.text, notice.level == "failure"
            self._expire(None, options.duration)
        else:
            for old in self._boxed[: 1 - _MOST_AT_ONCE]:
                self._remove(old)
            self._remove(notice)
            self._boxed.append(notice)
            if notice.level != "error":
                warning = notice.level == "warning"
                self._expire(notice, options.warning_duration if warning else options.duration)
            elif not options.error_sticky:
                self._expire(notice, options.error_duration)
        self._redraw()

    def pin(self, notice: Notice | None) -> None:
        """Show a box that neither expires nor can be dismissed, or take it away."""
        self._pinned = [self._with_keys(notice)] if notice else []
        self._redraw()

    @contextmanager
    def showing_errors(self) -> Iterator[None]:
        try:
            yield
        except TuiosError as error:
            self.say(str(error), "warning")

    @property
    def shows_an_error(self) -> bool:
        return any(notice.level == "error" for notice in self._boxed)

    def dismiss_all(self) -> bool:
        """Take the boxes away, and say whether there were any."""
        had_any = bool(self._boxed)
        for notice in list(self._boxed):
            self._remove(notice)
        return had_any

    def place(self) -> Region:
        lines = self._wrapped(min(_WIDTH, self.state.cols - 2 - EXTRA_WIDTH))
        if not lines:
            return Region()
        width = max(12, *(cell_len(text) for text in lines)) + EXTRA_WIDTH
        x = max(0, self.state.cols - width - 1)
        return Region(x, self.state.desk_top + 1, width, len(lines) + EXTRA_HEIGHT)

    def draw(self, width: int, height: int) -> list[Strip]:
        look = self.state.look
        levels = {notice.level for notice in self._pinned + self._boxed}
        if "error" in levels:
            title, color = "Error", look.colors.error
        else:
            title, color = "", look.colors.warning if "warning" in levels else look.colors.accent
        body = [[Segment(text, look.on_surface())] for text in self._wrapped(width - EXTRA_WIDTH)]
        return boxed(look, body, width, height, color, title, "Esc" if title else "")

    def _wrapped(self, width: int) -> list[str]:
        notices = self._pinned + self._boxed
        return [text for notice in notices for text in wrapped(notice.text, width)]

    def _with_keys(self, notice: Notice) -> Notice:
        keys = self.state.keys_for(ACTIONS[notice.action]) if notice.action in ACTIONS else ""
        return Notice(f"{notice.text[:_TEXT_LIMIT]} {keys}".rstrip(), notice.level)

    def _expire(self, notice: Notice | None, seconds: int) -> None:
        if timer := self._expiry.pop(notice, None):
            timer.cancel()
        self._expiry[notice] = asyncio.get_running_loop().call_later(seconds, self._remove, notice)

    def _remove(self, notice: Notice | None) -> None:
        """None stands for the remark in the dock."""
        if timer := self._expiry.pop(notice, None):
            timer.cancel()
        if notice is None:
            self.state.remark = ""
        elif notice in self._boxed:
            self._boxed.remove(notice)
        self._redraw()
