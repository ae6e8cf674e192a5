"""What a campaign sends, what it looks for, and how long it takes."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from tuios_py.harness import Terminal
from tuios_py.harness.emulators import DEFAULT_EMULATOR


@dataclass(frozen=True, kw_only=True)
class Options:
    """Most fields are the flags of `tuitest fuzz`, with times in seconds."""

    argv: Sequence[str]
    seed: int = 0
    iterations: int = 50
    duration: float = 0
    corpus: Path | None = None
    stop_on_first: bool = False
    # With more than one, `fresh_state` and the checks are called from several threads at once.
    jobs: int = 1

    cols: int = 80
    rows: int = 24
    env: Mapping[str, str] = field(default_factory=dict)
    emulator: str = DEFAULT_EMULATOR
    # A regular expression that the screen must match before any input is sent.
    ready: str = ""
    # Entered around every run of the program; what it yields is added to the environment.
    fresh_state: Callable[[], AbstractContextManager[Mapping[str, str]]] = lambda: nullcontext({})

    guided: bool = True
    coverage: bool = True
    # Installed packages whose lines count as the program's own.
    cover: Sequence[str] = ()
    actions: int = 60
    exclude: Sequence[str] = ()
    hostile: bool = True
    mouse: bool = True
    resize: bool = True
    # The program's own gestures, each one or more lines of a tape.
    dictionary: Sequence[str] = ()

    hang_after: float = 5.0
    settle: float = 2.0
    max_memory_growth: float = 0
    allow_exit: Collection[int] = ()
    allow_dirty_exit: bool = False
    detect_replacement_chars: bool = False
    # By name. One is broken if it returns False or raises AssertionError.
    invariants: Mapping[str, Callable[[Terminal], bool | None]] = field(default_factory=dict)
    # By name too. Each runs once, after the last input or the exit, and may send input of its own.
    final_checks: Mapping[str, Callable[[Terminal], object]] = field(default_factory=dict)

    shrink: bool = True
    shrink_budget: int = 200
    # The end of `duration` in which nothing new is tried. None is a quarter, up to two minutes.
    shrink_time: float | None = None
