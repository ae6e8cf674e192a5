"""A test case for an emulator, and its file.

The file is the bytes themselves. The size and each resize are APC strings, which a terminal skips,
so that `cat` replays a case and any recording is one.
"""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from tuios_py.vt import Event, Terminal


class Size(NamedTuple):
    cols: int
    rows: int

    def __str__(self) -> str:
        return f"{self.cols}x{self.rows}"


Step = bytes | Size

MAX_EXTENT = 999
_SMALL = Size(4, 2)
_HEADER = re.compile(rb"\x1b_tuios size=([1-9]\d{0,2})x([1-9]\d{0,2}) history=(\d{1,9})\x1b\\")
_RESIZE = re.compile(rb"\x1b_tuios resize=([1-9]\d{0,2})x([1-9]\d{0,2})\x1b\\")
_PIECE = re.compile(rb"\x1b[^\x1b]*|[^\x1b]+")


class Case(NamedTuple):
    steps: list[Step]
    size: Size = Size(80, 24)
    history: int = 10_000

    def terminal(self) -> Terminal:
        return Terminal(*self.size, self.history)

    def replay(self) -> Terminal:
        terminal = self.terminal()
        for step in self.steps:
            apply(terminal, step)
        return terminal

    def with_steps(self, steps: Iterable[Step]) -> "Case":
        return self._replace(steps=list(steps))

    def encode(self) -> bytes:
        return f"\x1b_tuios size={self.size} history={self.history}\x1b\\".encode() + b"".join(
            step if isinstance(step, bytes) else f"\x1b_tuios resize={step}\x1b\\".encode()
            for step in self.steps
        )

    @staticmethod
    def decode(data: bytes) -> "Case":
        case = Case([])
        if header := _HEADER.match(data):
            case = Case([], Size(int(header[1]), int(header[2])), int(header[3]))
            data = data[header.end() :]
        first, *rest = _RESIZE.split(data)
        case.steps.extend(_PIECE.findall(first))
        for cols, rows, output in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            case.steps.extend([Size(int(cols), int(rows)), *_PIECE.findall(output)])
        return case

    def __str__(self) -> str:
        steps = [
            repr(step)[1:] if isinstance(step, bytes) else f"resize {step}"
            for step in joined(self.steps)
        ]
        return f"{self.size}, history {self.history}: {', '.join(steps)}"


def example(*steps: str | Size, size: Size = _SMALL) -> Case:
    return Case([step.encode() if isinstance(step, str) else step for step in steps], size)


def apply(terminal: Terminal, step: Step) -> list[Event]:
    return terminal.feed(step) if isinstance(step, bytes) else terminal.resize(*step)


def joined(steps: Iterable[Step]) -> list[Step]:
    """The same steps in as few writes as can be."""
    result: list[Step] = []
    for is_output, group in groupby(steps, lambda step: isinstance(step, bytes)):
        run = list(group)
        result += [b"".join(s for s in run if isinstance(s, bytes))] if is_output else run
    return result


def cut(steps: Iterable[Step], length: int) -> list[Step]:
    """The same steps in writes of at most this length."""
    result: list[Step] = []
    for step in joined(steps):
        if isinstance(step, bytes):
            result += [step[at : at + length] for at in range(0, len(step), length)]
        else:
            result.append(step)
    return result
