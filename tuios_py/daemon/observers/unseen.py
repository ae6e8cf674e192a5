"""Programs that run without a pane: hooks, sounds and `shell`."""

import asyncio
import logging
import subprocess
import threading
from collections import Counter, deque
from concurrent.futures import Future
from typing import IO

from tuios_py.panes.children import Program

# Both limits are for each name, so that a slow program holds up only itself.
_MOST_RUNNING = 8
_MOST_WAITING = 256
_SLOW_SECONDS = 5

log = logging.getLogger(__name__)


def start(
    program: Program,
    stderr: IO[bytes] | None = None,
    stdin: int | None = None,
    stdout: int | None = None,
) -> asyncio.Future[int]:
    """Gives its status. Raises OSError or ValueError."""
    process = subprocess.Popen(
        program.argv,
        cwd=program.cwd,
        env=program.environment,
        umask=-1 if program.umask is None else program.umask,
        stdin=stdin or subprocess.DEVNULL,
        stdout=stdout or subprocess.DEVNULL,
        stderr=stderr or subprocess.DEVNULL,
        start_new_session=True,
    )
    ended: Future[int] = Future()
    ended.set_running_or_notify_cancel()  # it is reaped even if whoever waits is cancelled
    # Not the loop's pool, whose threads would keep the daemon from ending.
    threading.Thread(target=lambda: ended.set_result(process.wait()), daemon=True).start()
    return asyncio.wrap_future(ended)


class Queues:
    """For programs that nobody waits for. What goes wrong is logged."""

    def __init__(self) -> None:
        self._running: Counter[str] = Counter()
        self._waiting: dict[str, deque[Program]] = {}

    def run(self, name: str, program: Program) -> None:
        waiting = self._waiting.setdefault(name, deque())
        if len(waiting) == _MOST_WAITING:
            log.warning("%s is too far behind, and misses an event", name)
        else:
            waiting.append(program)
            self._start_next(name)

    def _start_next(self, name: str) -> None:
        while self._waiting[name] and self._running[name] < _MOST_RUNNING:
            try:
                self._watch(name, start(self._waiting[name].popleft()))
            except (OSError, ValueError) as error:
                log.warning("%s could not start: %s", name, error)

    def _watch(self, name: str, ended: asyncio.Future[int]) -> None:
        self._running[name] += 1
        slow = ended.get_loop().call_later(
            _SLOW_SECONDS, log.warning, "%s still runs after %d s", name, _SLOW_SECONDS
        )

        def done(_: object) -> None:
            slow.cancel()
            if status := ended.result():
                log.warning("%s failed with status %d", name, status)
            self._running[name] -= 1
            self._start_next(name)

        ended.add_done_callback(done)
