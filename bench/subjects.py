"""The programs that are measured, each attached at 200x50 with a shell at its prompt."""

import ctypes
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import ClassVar

import psutil
from tuios_py.e2e.sandbox import Sandbox

from bench.workloads import COLS, ROWS
from tuios_py.harness import Terminal

HISTORY = 10_000
_PANE_PROGRAMS = ("bash", "cat", "sh")


class Subject:
    name: ClassVar[str]
    program: ClassVar[str]
    # What is typed for a new pane beside this one.
    split: ClassVar[str] = ""

    @property
    def is_installed(self) -> bool:
        return self.program == "tuios" or shutil.which(self.program) is not None

    def prepare(self, box: Sandbox, history: int) -> list[str]:
        """Write its config, and return its arguments."""
        return []

    def attach_arguments(self, box: Sandbox) -> list[str]:
        raise NotImplementedError

    @contextmanager
    def attached(self, history: int = HISTORY) -> Iterator["Run"]:
        with Sandbox(emulator="ghostty", timeout=30) as box:
            arguments = self.prepare(box, history)
            started = time.perf_counter()
            host = self.spawn(box, arguments)
            seconds = wait_for_prompt(host) - started
            host.wait_for_stable(quiet=0.5)
            yield Run(box, host, seconds)

    def spawn(self, box: Sandbox, arguments: list[str], command: Sequence[str] = ()) -> Terminal:
        """`command` is another way to start its program."""
        environment = {"COLORTERM": "truecolor", "TERM": "xterm-256color"}
        host: Terminal = box.spawn(
            [*(command or [self.program]), *arguments], size=(COLS, ROWS), env=environment
        )
        return host


@dataclass(frozen=True)
class Run:
    box: Sandbox
    host: Terminal
    seconds_to_prompt: float

    def own_processes(self) -> list[psutil.Process]:
        return [each for each in self.box.processes() if each.name() not in _PANE_PROGRAMS]

    def megabytes(self) -> float:
        return sum(each.memory_full_info().pss for each in self.own_processes()) / 1e6

    def cpu_seconds(self) -> float:
        """From each process's own clock, since the ticks that psutil reads are 10 ms apart."""
        seconds = 0.0
        for process in self.own_processes():
            clock = ctypes.c_int()
            ctypes.CDLL(None).clock_getcpuclockid(process.pid, ctypes.byref(clock))
            seconds += time.clock_gettime(clock.value)
        return seconds


def wait_for_prompt(host: Terminal) -> float:
    """Returns when the cursor came to stand after a prompt."""

    def at_prompt(screen: Terminal) -> bool:
        cursor = screen.cursor
        return cursor.x >= 2 and screen.cell(cursor.x - 2, cursor.y).text == "$"

    host.wait_for(at_prompt)
    return host.last_output_time


class Bare(Subject):
    name = "bare PTY"
    program = "bash"


class Tmux(Subject):
    name = program = "tmux"
    split = "\x02%"

    def prepare(self, box: Sandbox, history: int) -> list[str]:
        config = box.write(
            "tmux.conf",
            f"set -g history-limit {history}\nset -g base-index 1\n"
            "set -as terminal-features ',*:RGB'\n",
        )
        return ["-S", f"{box.root}/tmux", "-f", str(config)]

    def attach_arguments(self, box: Sandbox) -> list[str]:
        return ["-S", f"{box.root}/tmux", "attach"]


class Zellij(Subject):
    name = program = "zellij"
    split = "\x1bn"

    def prepare(self, box: Sandbox, history: int) -> list[str]:
        config = box.write(
            "zellij.kdl",
            f"show_startup_tips false\nshow_release_notes false\nscroll_buffer_size {history}\n",
        )
        return ["--config", str(config)]


class Tuios(Subject):
    name = program = "tuios"
    split = "\x02|"

    def prepare(self, box: Sandbox, history: int) -> list[str]:
        return ["--scrollback-lines", str(history)]

    def attach_arguments(self, box: Sandbox) -> list[str]:
        return ["attach"]


SUBJECTS = [Bare(), Tmux(), Zellij(), Tuios()]
