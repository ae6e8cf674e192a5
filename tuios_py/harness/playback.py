"""Play a finished run again from its trace."""

import time
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tuios_py.harness.emulators import Emulator, create_emulator
from tuios_py.harness.screen import Cursor, Screen
from tuios_py.harness.trace import Moment, Trace

Size = tuple[int, int]
Interval = tuple[float, float]

_FULL_RESET = b"\x1bc"


class Event(NamedTuple):
    """Output, or a new size."""

    time: float
    change: bytes | Size


class Playback:
    """A second screen, which is given what the first one got."""

    def __init__(self, trace: Trace) -> None:
        self.emulator: Emulator = create_emulator(trace.emulator, *trace.first_size)
        self._rows = trace.first_size[1]

    def apply(self, change: bytes | Size) -> None:
        if isinstance(change, bytes):
            self.emulator.feed(change)
        else:
            self.emulator.resize(*change)
            self._rows = change[1]

    def screen(self) -> Screen:
        emulator = self.emulator
        cells = tuple(tuple(emulator.row(y)) for y in range(self._rows))
        return Screen(
            cells, Cursor(*emulator.cursor(), emulator.mode(25)), tuple(emulator.images())
        )


def screens_at(trace: Trace, moments: Iterable[Moment]) -> Iterator[Screen]:
    """The screen at each of some moments, which are in order."""
    playback, reached, screen = Playback(trace), Moment(0, 0), None
    for moment in moments:
        if screen is None or moment != reached:
            offset = reached.output
            for resize in trace.resizes[reached.resizes : moment.resizes]:
                playback.apply(trace.transcript.between(offset, resize.output))
                playback.apply(resize.size)
                offset = resize.output
            playback.apply(trace.transcript.between(offset, moment.output))
            reached, screen = moment, playback.screen()
        yield screen


def events_of(traces: Sequence[Trace], hidden: Sequence[Interval] = ()) -> Iterator[Event]:
    """Runs one after the other on one screen, in seconds from the start; the last is empty.

    What happened in a hidden interval takes no time.
    """

    def elapsed(now: float) -> float:
        start = traces[0].started
        cut = sum(max(min(end, now) - max(begin, start), 0) for begin, end in hidden)
        return round(now - start - cut, 6)

    latest = 0.0
    for trace in traces:
        opening: list[bytes | Size] = [] if trace is traces[0] else [_FULL_RESET, trace.first_size]
        closing = Event(trace.ended or time.perf_counter(), b"")
        for now, change in [
            *(Event(trace.started, each) for each in opening),
            *_own(trace),
            closing,
        ]:
            latest = max(latest, elapsed(now))
            yield Event(latest, change)


def _own(trace: Trace) -> Iterator[Event]:
    transcript, offset = trace.transcript, 0
    resizes = trace.resizes[::-1]
    # The program may still be writing, and the pump appends to one of these before the other.
    for now, total in zip(transcript.times[:], transcript.totals[:], strict=False):
        while resizes and resizes[-1].output < total:
            resize = resizes.pop()
            if resize.output > offset:
                yield Event(now, transcript.between(offset, resize.output))
                offset = resize.output
            yield Event(resize.time, resize.size)
        yield Event(now, transcript.between(offset, total))
        offset = total
    yield from (Event(resize.time, resize.size) for resize in reversed(resizes))
