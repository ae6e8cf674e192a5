"""The programs that are measured, each attached at 200x50 with a shell at its prompt."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from tuios_py.e2e.sandbox import Sandbox

from bench.workloads import COLS, ROWS
from tuios_py.harness import Terminal


@dataclass(frozen=True)
class Subject:
    name: str
    program: str
    arguments: Callable[[Sandbox], list[str]] = lambda box: []

    @property
    def is_installed(self) -> bool:
        return self.program == "tuios" or shutil.which(self.program) is not None

    @contextmanager
    def attached(self) -> Iterator[tuple[Sandbox, Terminal]]:
        with Sandbox(emulator="ghostty", timeout=60) as box:
            host = box.spawn(
                [self.program, *self.arguments(box)],
                size=(COLS, ROWS),
                env={"COLORTERM": "truecolor"},
            )
            host.wait_for_regex(r"(?m)^\S?\$")
            host.wait_for_stable()
            yield box, host


SUBJECTS = [
    Subject("bare PTY", "bash"),
    Subject("tmux", "tmux", lambda box: ["-S", f"{box.root}/tmux", "-f", "/dev/null"]),
    Subject("tuios", "tuios"),
]
