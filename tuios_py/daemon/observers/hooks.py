"""Runs the commands of `[hooks]`. What they are told about an event is in their environment."""

import asyncio
import logging
import subprocess
import threading
from collections import Counter, deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from tuios_py.panes.children import Program

if TYPE_CHECKING:
    from tuios_py.daemon.core.session import LiveSession

# Both limits are for each command, so that a slow one holds up only itself.
_MOST_RUNNING = 8
_MOST_WAITING = 256
_SLOW_SECONDS = 5
_NOT_APPLICABLE = {
    **dict.fromkeys(["prev_workspace", "width", "height"], 0),
    **dict.fromkeys(["window_id", "window_name", "layout"], ""),
    **dict.fromkeys(["agent_state", "agent_prev_state", "agent_harness", "agent_message"], ""),
}

log = logging.getLogger(__name__)


class Hooks:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._running: Counter[str] = Counter()
        self._waiting: dict[str, deque[Program]] = {}

    def fire(
        self,
        session: "LiveSession",
        event: str,
        values: Mapping[str, object],
        also: Sequence[str] = (),
    ) -> None:
        """Each of `values` becomes a variable: `window_id` is TUIOS_WINDOW_ID."""
        session.settings.refresh()
        model = session.model
        common = {"event": event, "session_id": model.id, "workspace": model.current}
        told = {**_NOT_APPLICABLE, **common, **values}
        for command in filter(
            None, [*getattr(session.config.hooks, event.replace("-", "_")), *also]
        ):
            argv = ["/bin/sh", "-c", command]
            program = session.environment.program(str(told["window_id"]), argv, "")
            variables = {f"TUIOS_{name.upper()}": str(value) for name, value in told.items()}
            environment = {**program.environment, **variables}
            self.run(f"hook {event} {command!r}", Program(argv, program.cwd, environment))

    def run(self, name: str, program: Program) -> None:
        """Start a program unseen. The log knows it by `name`."""
        waiting = self._waiting.setdefault(name, deque())
        if len(waiting) == _MOST_WAITING:
            log.warning("%s is too far behind, and misses an event", name)
        else:
            waiting.append(program)
            self._start_next(name)

    def _start_next(self, name: str) -> None:
        while self._waiting[name] and self._running[name] < _MOST_RUNNING:
            program = self._waiting[name].popleft()
            try:
                process = subprocess.Popen(
                    program.argv,
                    cwd=program.cwd,
                    env=program.environment,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,
                )
            except (OSError, ValueError) as error:
                log.warning("%s could not start: %s", name, error)
            else:
                self._running[name] += 1
                threading.Thread(target=self._wait, args=(name, process), daemon=True).start()

    def _wait(self, name: str, process: subprocess.Popen[bytes]) -> None:
        """In a thread of its own, which does not keep the daemon from ending."""
        try:
            process.wait(_SLOW_SECONDS)
        except subprocess.TimeoutExpired:
            log.warning("%s still runs after %d s", name, _SLOW_SECONDS)
        if status := process.wait():
            log.warning("%s failed with status %d", name, status)
        with suppress(RuntimeError):  # the loop is closed
            self._loop.call_soon_threadsafe(self._ended, name)

    def _ended(self, name: str) -> None:
        self._running[name] -= 1
        self._start_next(name)
