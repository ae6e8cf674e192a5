"""What a verb is, and the one player behind run, replay, pytest and the fuzzer."""

import contextlib
import math
import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar, dataclass_transform

from tuios_py.harness.emulators import DEFAULT_EMULATOR
from tuios_py.harness.errors import HarnessError, Mismatch
from tuios_py.harness.interrupts import raise_if_interrupted
from tuios_py.harness.media import save_recording
from tuios_py.harness.playback import Interval
from tuios_py.harness.tape.syntax import Line
from tuios_py.harness.terminal import Terminal
from tuios_py.harness.trace import Place, Trace
from tuios_py.wording import shorten

__tracebackhide__ = True

C = TypeVar("C", bound="TapeCommand")

VERBS: dict[str, type["TapeCommand"]] = {}


@dataclass(frozen=True)
class TapeCommand:
    """One line of a tape. A subclass marked with @verb parses, prints and plays one verb."""

    line: int = field(default=0, compare=False, repr=False, kw_only=True)
    # The file that it is from, where that was included.
    source: str = field(default="", compare=False, repr=False, kw_only=True)
    # Whether it must come after a Spawn.
    needs_program: ClassVar[bool] = True
    # Whether it checks how the program ended.
    judges_exit: ClassVar[bool] = False

    @classmethod
    def parse(cls, line: Line) -> Self:
        return cls()

    def arguments(self) -> Iterable[object]:
        """The words that `parse` reads back; empty ones are left out."""
        return ()

    def play(self, player: "Player") -> None:
        raise NotImplementedError

    def __str__(self) -> str:
        return " ".join(filter(None, map(str, [type(self).__name__, *self.arguments()])))


@dataclass_transform(frozen_default=True)
def verb(cls: type[C]) -> type[C]:
    """Declare a verb: a frozen dataclass that the parser finds by its name."""
    VERBS[cls.__name__] = dataclass(frozen=True)(cls)
    return cls


@dataclass(kw_only=True, eq=False)
class Player:
    """Plays commands against one program at a time. Use it in a `with` block."""

    # These three override the tape's own Set lines, and `env` adds to them.
    size: tuple[int, int] | None = None
    term: str | None = None
    timeout: float | None = None
    env: Mapping[str, str] = field(default_factory=dict)
    cwd: Path | None = None
    emulator: str = DEFAULT_EMULATOR
    kernel_termios: bool = False
    golden_dir: Path = Path("testdata")
    update: bool = False
    strict: bool = False
    speed: float = 1.0
    on_output: Callable[[bytes], object] | None = None
    # Whether Screenshot and Output write their files.
    saves_media: bool = True

    def __post_init__(self) -> None:
        self.settings: dict[str, Any] = {
            "Size": (80, 24),
            "Term": "xterm-256color",
            "Env": {},
            "WaitTimeout": 5.0,
            "StabilizeInterval": 0.15,
            "TypingSpeed": 0.0,
        }
        self.quiet: float = self.settings["StabilizeInterval"]
        self.hidden_intervals: list[Interval] = []
        self.outputs: list[Path] = []
        self.terminals: list[Terminal] = []
        # Input that an exit cuts short is an error, unless a later line checks that exit.
        self.exit_is_judged = False
        self.running: Terminal | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        if self.running:
            self.running.close()

    @property
    def terminal(self) -> Terminal:
        if self.running is None:
            raise HarnessError("no program is running; put a Spawn line first")
        self.running.timeout = self.timeout or self.settings["WaitTimeout"]
        return self.running

    @property
    def traces(self) -> list[Trace]:
        return [terminal.trace for terminal in self.terminals]

    @property
    def hidden(self) -> bool:
        return bool(self.hidden_intervals) and self.hidden_intervals[-1][1] == math.inf

    @hidden.setter
    def hidden(self, hidden: bool) -> None:
        if hidden and not self.hidden:
            self.hidden_intervals.append((time.perf_counter(), math.inf))
        elif self.hidden and not hidden:
            self.hidden_intervals[-1] = self.hidden_intervals[-1][0], time.perf_counter()

    def resolve(self, name: str) -> Path:
        """A file that a tape names, in the folder where its programs run."""
        return Path(self.cwd or "", _as_utf8(name))

    def spawn(self, argv: Sequence[str]) -> None:
        self.close()
        self.running, self.quiet = None, self.settings["StabilizeInterval"]
        variables = {_as_utf8(k): _as_utf8(value) for k, value in self.settings["Env"].items()}
        self.running = Terminal(
            [_as_utf8(word) for word in argv],
            size=self.size or self.settings["Size"],
            term=self.term or self.settings["Term"],
            env={**variables, **self.env},
            cwd=self.cwd,
            emulator=self.emulator,
            kernel_termios=self.kernel_termios,
            on_output=self.on_output,
        )
        self.terminals.append(self.running)

    def play(
        self,
        commands: Sequence[TapeCommand],
        source: str = "tape",
        before_each: Callable[[TapeCommand], object] = lambda command: None,
    ) -> None:
        """Play to the end. An error's message starts with the file and line that failed."""
        last_check = max((i for i, each in enumerate(commands) if each.judges_exit), default=-1)
        for index, command in enumerate(commands):
            raise_if_interrupted()
            self.exit_is_judged = index < last_check
            before_each(command)
            place = Place(command.source or source, command.line)
            try:
                self._play_step(command, place)
            except (Mismatch, HarnessError) as error:
                error.args = (f"{place.file}:{place.line}: {type(command).__name__}: {error}",)
                raise
        while self.outputs and self.terminals:
            save_recording(self.traces, self.outputs.pop(), self.hidden_intervals)

    def _play_step(self, command: TapeCommand, place: Place) -> None:
        before, label = self.running, shorten(str(command), 200)
        with before.trace.step(label, place) if before else contextlib.nullcontext():
            command.play(self)
        if self.running and self.running is not before:
            if before:
                before.trace.steps.pop()  # a Spawn is the first step of the new program
            start = self.running.trace.steps[0]
            start.label, start.place = label, place


def _as_utf8(text: str) -> str:
    """A tape's words reach its program as UTF-8, whatever the locale of the harness."""
    return os.fsdecode(text.encode(errors="surrogateescape"))
