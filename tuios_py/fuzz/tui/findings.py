"""What a campaign reports."""

from dataclasses import dataclass, field
from pathlib import Path

from tuios_py.fuzz.tui.trial import Failure
from tuios_py.harness import Crash
from tuios_py.harness.tape import Tape, format_tape
from tuios_py.wording import counted, printable

_ASSERTED_BY_TAPES = ("crash", "hang", "dirty-terminal", "replacement-char")
_FRAMES_SHOWN = 5


@dataclass
class Finding:
    kind: str
    detail: str
    screen: str
    tape: Tape
    origin: str
    # Of `replays` runs of the tape, `failures` failed in this way.
    failures: int = 0
    replays: int = 0
    path: Path | None = None
    # The traceback, panic or stack that the program left, if any.
    crash: Crash | None = None
    # From the start of the campaign until it was first seen.
    seconds: float = 0

    def show(self, failure: Failure) -> None:
        """Make this run the one that the finding tells of."""
        self.tape, self.detail, self.screen = failure.tape, failure.detail, failure.screen
        self.crash = failure.crash

    @property
    def rate(self) -> str:
        if not self.replays:
            return "not replayed, for lack of time"
        rate = f"reproduced {self.failures} of {self.replays} times"
        return f"FLAKY: {rate}" if self.failures < self.replays else rate

    @property
    def callers(self) -> list[str]:
        """A line for each frame below the one that `detail` names."""
        frames = self.crash.frames[1:_FRAMES_SHOWN] if self.crash else ()
        return [f"  called from {printable(frame)}" for frame in frames]

    def __str__(self) -> str:
        """The text of its tape file."""
        asserted = self.kind in _ASSERTED_BY_TAPES
        replay = "tuitest run FILE" if asserted else "the fuzzer, with this file in its corpus"
        summary = self.detail.partition("\n")[0]
        header = [f"{self.kind}: {summary}", *self.callers, self.origin, self.rate]
        lines = "\n".join([*header, f"replay with {replay}"]).splitlines()
        return "".join(f"# {line}\n" for line in lines) + f"\n{format_tape(self.tape)}"


@dataclass
class Report:
    findings: list[Finding] = field(default_factory=list)
    iterations: int = 0
    # The kinds of screen, and the lines of a Python program, that guided input has reached.
    screens: int = 0
    lines: int = 0

    @property
    def reached(self) -> list[str]:
        counts = {"screen": self.screens, "line": self.lines}
        return [counted(count, noun) for noun, count in counts.items() if count]
