"""What a test did to a terminal and when, so that any moment of a run can be shown again."""

import functools
import inspect
import reprlib
import time
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from types import FunctionType
from typing import Concatenate, NamedTuple, ParamSpec, Protocol, TypeVar

from tuios_py.harness.transcript import Transcript

__tracebackhide__ = True

_MOST_STEPS = 1000
_MOST_SENT = 256
_LONGEST_SHOWN = 120


class Place(NamedTuple):
    file: str
    line: int


class Moment(NamedTuple):
    """A point in a run: how much output there had been, and how many resizes."""

    output: int
    resizes: int


class Resized(NamedTuple):
    time: float
    output: int
    size: tuple[int, int]


@dataclass
class Step:
    label: str
    place: Place | None
    started: float
    ended: float = 0.0
    moment: Moment = Moment(0, 0)  # noqa: RUF009
    sent: bytes | None = None
    """The start of the input that it sent; None if it is no input."""
    error: BaseException | None = None


class Trace:
    """Times are on the clock of `time.perf_counter`."""

    def __init__(self, command: str, size: tuple[int, int], emulator: str) -> None:
        self.command, self.first_size, self.emulator = command, size, emulator
        self.transcript = Transcript()
        self.started = time.perf_counter()
        self.ended: float | None = None
        self.resizes: list[Resized] = []
        self.steps: deque[Step] = deque(maxlen=_MOST_STEPS)
        self.step_count = 0
        self.open_step: Step | None = None

    @property
    def now(self) -> Moment:
        return Moment(self.transcript.total, len(self.resizes))

    def step(self, label: str, place: Place | None = None) -> AbstractContextManager[None]:
        """Record a block as one step, unless it is part of a larger one."""
        if self.open_step:
            return nullcontext()
        return _Recording(self, Step(label, place or _caller(), time.perf_counter()))

    def note_input(self, data: bytes) -> None:
        if step := self.open_step:
            step.sent = ((step.sent or b"") + data[:_MOST_SENT])[:_MOST_SENT]

    def note_resize(self, cols: int, rows: int) -> None:
        self.resizes.append(Resized(time.perf_counter(), self.transcript.total, (cols, rows)))

    def has_raised(self, error: BaseException | None) -> bool:
        return error is not None and any(step.error is error for step in self.steps)


@dataclass
class _Recording:
    trace: Trace
    step: Step

    def __enter__(self) -> None:
        self.trace.open_step = self.step

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        trace, step = self.trace, self.step
        step.ended, step.moment, step.error = time.perf_counter(), trace.now, error
        trace.steps.append(step)
        trace.step_count += 1
        trace.open_step = None


def _caller() -> Place | None:
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith("tuios_py.harness"):
        frame = frame.f_back
    return Place(frame.f_code.co_filename, frame.f_lineno) if frame else None


def describe_call(name: str, /, *args: object, **options: object) -> str:
    def brief(value: object) -> str:
        if isinstance(value, str | bytes):
            return repr(value) if len(value) <= _LONGEST_SHOWN else f"{value[:_LONGEST_SHOWN]!r}…"
        if isinstance(value, FunctionType):
            return value.__name__
        return f"/{value.pattern}/" if hasattr(value, "pattern") else reprlib.repr(value)

    given = [f"{key}={brief(value)}" for key, value in options.items()]
    return f"{name}({', '.join([*map(brief, args), *given])})"


class _Traced(Protocol):
    @property
    def trace(self) -> Trace: ...

    @property
    def step_prefix(self) -> str: ...


S = TypeVar("S", bound=_Traced)
P = ParamSpec("P")
R = TypeVar("R")


def traced(method: Callable[Concatenate[S, P], R]) -> Callable[Concatenate[S, P], R]:
    """Make each call of a method a step."""

    @functools.wraps(method)
    def call(self: S, /, *args: P.args, **options: P.kwargs) -> R:
        with self.trace.step(self.step_prefix + describe_call(method.__name__, *args, **options)):
            return method(self, *args, **options)

    return call
