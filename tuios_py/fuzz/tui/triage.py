"""Turn a failing run into a short tape, and measure how reliably that fails."""

import contextlib
import time
from dataclasses import replace
from functools import partial

from tuios_py.fuzz.shrink import shrink
from tuios_py.fuzz.tui import pieces
from tuios_py.fuzz.tui.findings import Finding
from tuios_py.fuzz.tui.pieces import Piece
from tuios_py.fuzz.tui.subject import SHORT_PAUSES, Subject
from tuios_py.fuzz.tui.trial import Failure, OutOfTime
from tuios_py.harness.tape import Tape
from tuios_py.harness.tape.checks import ExpectNoCrash
from tuios_py.harness.tape.inputs import Resize

_REPEATS = 3
_REPLAYS = 20
# Every replay of a hang or a broken invariant waits out a timeout. So shrinking uses a short
# one, and measuring uses the real one but stops early.
_PATIENCE_WHILE_SHRINKING = 0.3
_TIME_TO_MEASURE = 15


def with_frames(
    subject: Subject, failure: Failure, run: list[Piece]
) -> tuple[Failure, list[Piece]]:
    """Rich prints no frames on a very narrow screen, so look for the same crash on a wide one."""
    if not failure.crash or failure.crash.frames:
        return failure, run
    wide = [each for each in run if not any(isinstance(c, Resize) for c in each.commands)]
    again = subject.trial.run([SHORT_PAUSES, *subject.head, subject.pause, *pieces.joined(wide)])
    if again and again.crash and again.crash.exception == failure.crash.exception:
        return again, wide
    return failure, run


def refine(subject: Subject, finding: Finding, failure: Failure, run: list[Piece]) -> None:
    """Give a finding its best tape. It is complete at any moment, should time run out."""
    head = subject.head
    tapes = [[SHORT_PAUSES, *head, subject.pause, *pieces.joined(run)], failure.exact_tape]
    if subject.options.shrink:
        least = _shrink(subject, finding, failure, run)
        tapes[:0] = [[*head, *least], [SHORT_PAUSES, *head, *least]]
    # The shortest one that fails, now that pauses and timeouts are those of `tuitest run`.
    for tape in tapes:
        failures = _measure(subject, finding, failure, tape)
        if failures and len(failures) < finding.replays:
            _pin_bytes(subject, finding, failures[0])
        if failures:
            return


def _pin_bytes(subject: Subject, finding: Finding, failure: Failure) -> None:
    """A key that races with the program's change of mode is not the same bytes each time."""
    pinned = replace(finding)
    if len(_measure(subject, pinned, failure, failure.exact_tape)) == pinned.replays:
        finding.tape, finding.failures, finding.replays = (
            pinned.tape,
            pinned.replays,
            pinned.replays,
        )


def _shrink(subject: Subject, finding: Finding, failure: Failure, run: list[Piece]) -> Tape:
    options, trial, now = subject.options, subject.trial, time.monotonic()
    if failure.kind in ("hang", "invariant"):
        real = min(options.hang_after, options.settle)
        patience = min(real, max(real / 10, _PATIENCE_WHILE_SHRINKING))
        trial = replace(trial, options=replace(options, settle=patience))
        if failure.kind == "hang":
            trial.probe = replace(trial.probe, timeout=patience)
    # A quarter of the time that is left is kept for measuring.
    trial = replace(trial, deadline=now + (trial.deadline - now) * 0.75)
    hurried = ExpectNoCrash(trial.options.settle)

    def play(opening: Tape, candidate: list[Piece]) -> Failure | None:
        tape = [hurried if each == subject.pause else each for each in pieces.joined(candidate)]
        with contextlib.suppress(OutOfTime):
            return trial.run([SHORT_PAUSES, *subject.head, *opening, *tape])
        return None

    least = shrink(
        run,
        partial(play, [subject.pause]),
        failure,
        simplify=pieces.simpler,
        shortcuts=partial(pieces.shortcuts, pause=subject.pause),
        repeats=_REPEATS,
        budget=options.shrink_budget,
        deadline=trial.deadline,
    )
    if time.monotonic() >= trial.deadline:
        finding.origin += "; time ran out while shrinking"
    tape = pieces.joined(least)
    finding.tape = [*subject.head, subject.pause, *tape, *failure.tape[-1:]]
    # A tape that needs no pause among its input may need none before it either.
    if subject.pause not in tape[:-1] and all(play([], least) == failure for _ in range(_REPEATS)):
        return tape
    return [subject.pause, *tape]


def _measure(subject: Subject, finding: Finding, failure: Failure, tape: Tape) -> list[Failure]:
    """Replay a tape, and make it the finding's if it fails at all."""
    trial = replace(subject.trial, literal_pauses=True)
    failures, enough = [], time.monotonic() + _TIME_TO_MEASURE
    for replays in range(1, _REPLAYS + 1):
        if (again := trial.run(tape)) and again == failure:
            failures.append(again)
            finding.show(again)
        finding.failures, finding.replays = len(failures), replays
        if replays >= _REPEATS and (time.monotonic() > enough or (not failures and replays >= 8)):
            break
    return failures
