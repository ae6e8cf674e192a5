"""What a verb is, and the one player behind run, replay, pytest and the fuzzer."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar, dataclass_transform

from tuios_py.harness.emulators import DEFAULT_EMULATOR
from tuios_py.harness.errors import HarnessError, Mismatch
from tuios_py.harness.interrupts import raise_if_interrupted
from tuios_py.harness.tape.syntax import Line
from tuios_py.harness.terminal import Terminal

C = TypeVar("C", bound="Command")

VERBS: dict[str, type["Command"]] = {}


@dataclass(frozen=True)
class Command:
    """One line of a tape. A subclass marked with @verb is the whole of that verb."""

    line: int = field(default=0, compare=False, repr=False, kw_only=True)
    # Whether it passes judgement on how the program ended.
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

    # These three beat the tape's own Set lines, and `env` adds to them.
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

    def __post_init__(self) -> None:
        self.settings: dict[str, Any] = {
            "Size": (80, 24),
            "Term": "xterm-256color",
            "Env": {},
            "WaitTimeout": 5.0,
            "StabilizeInterval": 0.15,
        }
        self.quiet: float = self.settings["StabilizeInterval"]
        self.hidden = False
        # Input that an exit cuts short is an error, unless a later line judges that exit.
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

    def play(
        self,
        commands: Sequence[Command],
        source: str = "tape",
        before_each: Callable[[Command], object] = lambda command: None,
    ) -> None:
        """Play to the end. An error's message starts with the file and line that failed."""
        last_judge = max((i for i, each in enumerate(commands) if each.judges_exit), default=-1)
        for index, command in enumerate(commands):
            raise_if_interrupted()
            self.exit_is_judged = index < last_judge
            before_each(command)
            try:
                command.play(self)
            except (Mismatch, HarnessError) as error:
                error.args = (f"{source}:{command.line}: {type(command).__name__}: {error}",)
                raise


def _as_utf8(text: str) -> str:
    """A tape's words reach its program as UTF-8, whatever the locale of the harness."""
    return os.fsdecode(text.encode(errors="surrogateescape"))
