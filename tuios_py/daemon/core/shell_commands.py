"""The commands that a pane's shell runs, as its OSC 133 marks tell of them."""

import asyncio
from collections import deque

from tuios_py.vt.events import PromptMark

_MOST_UNCLAIMED = 256


class ShellCommands:
    """A script sends a command and then waits for it, by when it may be over.

    So the statuses of those that end after a script's input are kept, until the next input.
    """

    def __init__(self) -> None:
        self.has_marks = False
        self.is_running = False
        self._unclaimed: deque[int] | None = None
        self._waiting: list[asyncio.Future[int]] = []

    @property
    def unclaimed(self) -> list[int] | None:
        return None if self._unclaimed is None else list(self._unclaimed)

    @unclaimed.setter
    def unclaimed(self, statuses: list[int] | None) -> None:
        self._unclaimed = None if statuses is None else deque(statuses, _MOST_UNCLAIMED)

    def typed(self, by_script: bool) -> None:
        self.unclaimed = [] if by_script else None

    def take_mark(self, mark: PromptMark) -> int | None:
        """The status of the command that this mark ends, if it ends one."""
        self.has_marks = True
        if mark.kind == "C":
            self.is_running = True
        if mark.kind != "D" or not self.is_running:
            return None
        self.is_running = False
        status = mark.exit_code or 0
        waiting, self._waiting = [each for each in self._waiting if not each.done()], []
        for each in waiting:
            each.set_result(status)
        if not waiting and self._unclaimed is not None:
            self._unclaimed.append(status)
        return status

    def next_end(self) -> asyncio.Future[int]:
        end: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        if self._unclaimed:
            end.set_result(self._unclaimed.popleft())
        else:
            self._waiting = [*(each for each in self._waiting if not each.done()), end]
        return end
