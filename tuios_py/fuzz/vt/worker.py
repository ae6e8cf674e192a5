"""A reference emulator in a process of its own, so that its crash is only one case's."""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Collection
from contextlib import closing, suppress
from importlib import import_module
from multiprocessing.connection import wait
from typing import Protocol

from tuios_py.fuzz.vt.case import Case, Step
from tuios_py.fuzz.vt.dump import Dump

PATIENCE_SECONDS = 120


class Driver(Protocol):
    def apply(self, step: Step) -> None: ...

    def dump(self) -> Dump: ...


class ReferenceAborted(Exception):
    """The reference crashed, raised or hung."""


def dumps_after(driver: Driver, case: Case, counts: Collection[int]) -> list[Dump]:
    """A dump after each of these numbers of steps."""
    dumps = [driver.dump()] if 0 in counts else []
    for count, step in enumerate(case.steps, 1):
        driver.apply(step)
        if count in counts:
            dumps.append(driver.dump())
    return dumps


class Worker:
    def __init__(self, reference: str) -> None:
        self._command = [sys.executable, "-m", __name__, reference]
        self._process: subprocess.Popen[bytes] | None = None

    def ask(self, case: Case, counts: Collection[int]) -> None:
        """Start on `dumps_after`. Take the answer before asking again."""
        if self._process is None:
            self._process = subprocess.Popen(
                self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, process_group=0
            )
        assert self._process.stdin
        with suppress(BrokenPipeError):
            pickle.dump((case, counts), self._process.stdin)
            self._process.stdin.flush()

    def answer(self) -> list[Dump]:
        assert self._process and self._process.stdout
        answers = self._process.stdout
        answer: list[Dump] | str = "it hung"
        try:
            if wait([answers.fileno()], PATIENCE_SECONDS):
                answer = pickle.load(answers)
                if isinstance(answer, list):
                    return answer
                raise ReferenceAborted(answer)
        except (EOFError, OSError, pickle.UnpicklingError):
            answer = f"it ended with status {self._process.wait()}"
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self.close()
        raise ReferenceAborted(answer)

    def close(self) -> None:
        if self._process is not None:
            with suppress(OSError):
                self._process.communicate()
            self._process = None


def _send(answer: list[Dump] | str) -> None:
    pickle.dump(answer, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def _serve(reference: str) -> None:
    new_driver = import_module(f"tuios_py.fuzz.vt.references.{reference}").Driver
    # Loading a reference takes as long as hundreds of cases, so a child does the crashing.
    while os.fork():
        status = os.waitstatus_to_exitcode(os.wait()[1])
        if status >= 0:
            sys.exit(status)
        _send(f"it ended with {signal.Signals(-status).name}")
    with suppress(EOFError, BrokenPipeError):
        while True:
            case, counts = pickle.load(sys.stdin.buffer)
            answer: list[Dump] | str
            try:
                with closing(new_driver(case)) as driver:
                    answer = dumps_after(driver, case, counts)
            except Exception as error:
                answer = f"it raised {error!r}"
            _send(answer)


if __name__ == "__main__":
    _serve(sys.argv[1])
