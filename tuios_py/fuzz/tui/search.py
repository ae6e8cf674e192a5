"""Play iterations, several at once if asked, and hand them back in an order that never varies."""

import itertools
import tempfile
from collections import deque
from collections.abc import Generator as Generating
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

from tuios_py.fuzz.tui.coverage import line_map
from tuios_py.fuzz.tui.explorer import Explorer, Iteration
from tuios_py.fuzz.tui.generate import Generator
from tuios_py.fuzz.tui.model import Step
from tuios_py.fuzz.tui.subject import SHORT_PAUSES, Subject
from tuios_py.fuzz.tui.trial import Failure, OutOfTime
from tuios_py.harness.tape import Tape


@dataclass
class Outcome:
    seed: int
    failure: Failure | None = None
    # What a guided iteration did and saw, or what a blind one sent.
    steps: list[Step] = field(default_factory=list)
    blind_input: Tape = field(default_factory=list)
    is_complete: bool = True


def search(
    subject: Subject, saved: Sequence[Tape], deadline: float
) -> Generating[Outcome, None, None]:
    """The first iterations each start with one of the `saved` inputs. Close it to stop the rest.

    Each job has an explorer of its own. Before iteration N, that learns what the others did up to
    N minus the number of jobs, and no more, so the speed of a job changes nothing.
    """
    options = subject.options
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="tuitest-")))
        jobs = [_Job(subject, scratch, deadline) for _ in range(options.jobs)]
        turns = zip(_seeds(subject), itertools.chain(saved, itertools.repeat(None)), strict=False)
        if options.jobs == 1:
            yield from itertools.starmap(jobs[0].play, turns)
            return
        pool = stack.enter_context(ThreadPoolExecutor(options.jobs))
        for job in jobs:
            stack.callback(job.trial.cut_short)
        running: deque[tuple[_Job, Future[Outcome]]] = deque()

        def take_oldest() -> Outcome:
            author, future = running.popleft()
            outcome = future.result()
            for other in jobs:
                if other is not author:
                    other.unlearnt.append(outcome.steps)
            return outcome

        for job, turn in zip(itertools.cycle(jobs), turns):
            if len(running) == len(jobs):
                yield take_oldest()
            lessons, job.unlearnt = job.unlearnt, []
            running.append((job, pool.submit(job.play, *turn, lessons)))
        while running:
            yield take_oldest()


def _seeds(subject: Subject) -> Iterator[int]:
    """An iteration's seed gives the next one, so any blind iteration can start a campaign."""
    seed, limit = subject.options.seed, subject.options.iterations
    for _ in range(limit) if limit else itertools.count():
        yield seed
        seed = Random(seed).getrandbits(63)


class _Job:
    def __init__(self, subject: Subject, scratch: Path, deadline: float) -> None:
        self.trial = replace(subject.trial, deadline=deadline)
        self.unlearnt: list[list[Step]] = []
        self._subject, self._scratch = subject, scratch
        self._explorer = Explorer(subject.options)

    def play(self, seed: int, saved: Tape | None, lessons: Sequence[list[Step]] = ()) -> Outcome:
        outcome = Outcome(seed)
        try:
            if self._subject.options.guided:
                for steps in lessons:
                    self._explorer.learn(steps)
                self._explore(outcome, saved)
            else:
                self._send_blindly(outcome)
        except OutOfTime:
            outcome.is_complete = False
        return outcome

    def _send_blindly(self, outcome: Outcome) -> None:
        subject = self._subject
        tape = outcome.blind_input = Generator(subject.options, outcome.seed).generate(
            subject.pause
        )
        outcome.failure = self.trial.run([SHORT_PAUSES, *subject.head, subject.pause, *tape])

    def _explore(self, outcome: Outcome, saved: Tape | None) -> None:
        options, head = self._subject.options, [SHORT_PAUSES, *self._subject.head]
        with line_map(self._scratch, options.cover) if options.coverage else nullcontext() as lines:
            iteration = Iteration(self._explorer, outcome.seed, saved, lines)
            outcome.steps = iteration.walk.steps
            outcome.failure = self.trial.run_script(
                lambda player: itertools.chain(head, iteration.commands(player)), lines
            )
            iteration.finish()
