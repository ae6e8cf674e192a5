"""A pane's images: decoding them off the event loop, and freeing those that are out of reach."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING

from tuios_py.images.on_demand import Standby, loaded_graphics
from tuios_py.timers import Timer
from tuios_py.vt import Terminal

if TYPE_CHECKING:
    from tuios_py.images.graphics import Graphics
    from tuios_py.images.jobs import Finish, Job

_THREADS = ThreadPoolExecutor(4)
_COLLECT_SECONDS = 1.0
_CHANGE_SECONDS = 0.03
# For a restart to wait. Only a file on a disk that hangs takes longer.
_PATIENCE = 5.0

log = logging.getLogger(__name__)


class PaneImages:
    """While an image is decoded, the terminal is paused and its program's output must wait."""

    def __init__(
        self,
        terminal: Terminal,
        on_resumed: Callable[[], None],
        on_changed: Callable[[], None],
        on_refused: Callable[[], None],
    ) -> None:
        self._terminal = terminal
        self._on_resumed = on_resumed
        self._on_changed = on_changed
        self._loop = asyncio.get_running_loop()
        self._decoding: Future[Finish] | None = None
        self._collecting = Timer()
        self._changing = Timer()
        self._graphics: Graphics | None = None
        if graphics := loaded_graphics(terminal):
            self._adopt(graphics)
        else:
            terminal.state.images = Standby(self._adopt, on_refused)

    @property
    def is_receiving(self) -> bool:
        upload = self._graphics and self._graphics.kitty_protocol.upload
        return upload is not None or self._terminal.parser.is_in_image()

    def changed_soon(self) -> None:
        """A frame for each read would hold the pane to max_fps by the time its image is whole."""
        if not self._changing.is_set:
            self._changing.start(_CHANGE_SECONDS, self._on_changed)

    def collect_soon(self) -> None:
        if self._graphics and self._graphics.store.placements and not self._collecting.is_set:
            self._collecting.start(_COLLECT_SECONDS, self._collect)

    def finish(self) -> None:
        """Block until all the output that has been read is on the screen."""
        while self._decoding:
            self._end(self._decoding)

    def close(self) -> None:
        self._decoding = None
        if self._graphics:
            self._graphics.store.join(None)
            self._graphics.reset()
        self._collecting.cancel()
        self._changing.cancel()

    def _adopt(self, graphics: "Graphics") -> None:
        from tuios_py.images.store import BUDGET

        self._graphics = graphics
        graphics.defer = self._begin
        graphics.kitty_protocol.reads_files = True
        graphics.store.join(BUDGET)
        graphics.store.on_evicted = self._on_changed

    def _begin(self, job: "Job") -> None:
        if job.is_quick:
            self._decoding = Future()
            self._decoding.set_result(job.decode())
        else:
            self._decoding = _THREADS.submit(job.decode)
        self._decoding.add_done_callback(self._wake)

    def _wake(self, decoding: "Future[Finish]") -> None:
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._end, decoding)

    def _end(self, decoding: "Future[Finish]") -> None:
        if decoding is not self._decoding:
            return
        self._decoding = None
        try:
            decoding.result(_PATIENCE)(self._terminal.state)
        except Exception:
            log.exception("an image failed")
        self._terminal.state.is_paused = False
        self._on_resumed()

    def _collect(self) -> None:
        if self._graphics and self._graphics.collect(self._terminal.state):
            self._on_changed()
