"""Calls of the tmux shim, made as if from the focused pane, and the oracle for how they end."""

import shlex
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tuios_py.harness import Terminal

from . import second_client
from .tmux_lines import SCRIPT
from .world import World

_MARK = b"tmux"
_SUBJECT = (sys.executable, "-P", "-m", f"{__package__}.tmux_subject")
_SCRIPT = "set -g @own 漢字\n%if #{pane_active}\nsplitw -d ; selectl tiled\n%endif\n"


def turn(line: str) -> str:
    return second_client.turn(line, _MARK)


class _Call(NamedTuple):
    line: str
    process: subprocess.Popen[bytes]
    errors: Path

    @property
    def has_popup(self) -> bool:
        """Then it lasts as long as the popup, and ends with the status of the program there."""
        return "display-popup" in self.line

    def fault(self) -> str:
        status, errors = self.process.poll(), self.errors.read_text(errors="replace")
        if "Traceback (most recent call last)" in errors:
            return f"{errors.splitlines()[-1]}, from: tmux {self.line}"
        if status in (0, 1) or (self.has_popup and (status or 0) >= 0):
            return ""
        return f"{'no end' if status is None else f'status {status}'}, from: tmux {self.line}"


class TmuxCaller:
    def __init__(self, world: World) -> None:
        self._world, self._turns = world, second_client.Turns(_MARK)
        self._calls: list[_Call] = []
        world.box.write(SCRIPT, _SCRIPT)

    def take_turns(self, first: Terminal) -> None:
        world = self._world
        for line in self._turns.unplayed_texts(first):
            world.wait_until_idle()
            self._calls.append(call := self._start(line))
            if not call.has_popup:
                with suppress(subprocess.TimeoutExpired):
                    call.process.wait(world.box.timeout)
            world.wait_until_idle()
            outcomes = {None: "tmux popup", 0: "tmux call"}
            world.reached.add(outcomes.get(call.process.poll(), "tmux refusal"))

    def fault(self) -> str:
        return next(filter(None, map(_Call.fault, self._calls)), "")

    def close(self) -> None:
        """One that waits for its popup could otherwise go on with its chain at any time."""
        while self._calls:
            process = self._calls.pop().process
            process.kill()
            process.wait()

    def _start(self, line: str) -> _Call:
        box = self._world.box
        errors = box.root / f"tmux-errors-{len(self._calls)}"
        with errors.open("wb") as stream:
            process = subprocess.Popen(
                [*_SUBJECT, *shlex.split(line)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=stream,
                env=box.env | {"TUIOS_PANE_ID": self._world.claims().scene.focus or ""},
                cwd=box.cwd,
                start_new_session=True,
            )
        return _Call(line, process, errors)
