"""A campaign: replay the corpus, try fresh input, then shrink, measure and save what fails."""

import contextlib
import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from tuios_py.fuzz.tui import pieces, triage
from tuios_py.fuzz.tui.corpus import Corpus
from tuios_py.fuzz.tui.findings import Finding, Report
from tuios_py.fuzz.tui.model import Model, Walk
from tuios_py.fuzz.tui.options import Options
from tuios_py.fuzz.tui.pieces import Piece
from tuios_py.fuzz.tui.search import Outcome, search
from tuios_py.fuzz.tui.subject import Subject
from tuios_py.fuzz.tui.trial import Failure, OutOfTime
from tuios_py.harness.tape import Tape
from tuios_py.harness.tape.inputs import Input, Resize
from tuios_py.harness.tape.setup import Set, Sleep, Spawn
from tuios_py.wording import counted

_LONGEST_DEFAULT_SHRINK_TIME = 120
_LONGEST_SILENCE = 15


def fuzz(options: Options, log: Callable[[str], object] = lambda message: None) -> Report:
    """Run a campaign. Running out of time or being interrupted keeps what was found."""
    if not (options.iterations or options.duration):
        raise ValueError("a campaign needs a number of iterations or a duration")
    if options.jobs < 1:
        raise ValueError("a campaign needs at least one job")
    if options.duration and (options.shrink_time or 0) >= options.duration:
        raise ValueError("shrink_time is a part of the duration, so it must be shorter")
    campaign = _Campaign(options, log)
    with contextlib.suppress(OutOfTime, KeyboardInterrupt):
        campaign.run()
    return campaign.report


def replay(options: Options, tape: Tape) -> Finding | None:
    """Give a tape's input to the program of these options, under their oracles."""
    return _Campaign(options, lambda message: None).replay(tape)


class _Campaign:
    def __init__(self, options: Options, log: Callable[[str], object]) -> None:
        self.report = Report()
        self._options, self._log = options, log
        self._started = self._logged = time.monotonic()
        self._subject = Subject(options, self._started + (options.duration or math.inf))
        self._corpus: Corpus | None = None
        self._model = Model()
        self._known: list[Failure] = []

    def run(self) -> None:
        options = self._options
        corpus = self._corpus = Corpus(options.corpus, self._log) if options.corpus else None
        self._subject.calibrate()
        for path, tape in corpus.findings.items() if corpus else ():
            finding = self.replay(tape)
            self._log(f"{path}: {finding.kind if finding else 'passes'}")
            if finding:
                finding.path = path
                if options.stop_on_first:
                    return
        inputs = corpus.inputs if corpus and options.guided else {}
        # The longest lead furthest, and a short campaign may not get to the others.
        paths = sorted(inputs, key=lambda path: -len(inputs[path]))
        try:
            self._search([self._input_of(inputs[path]) for path in paths])
        finally:
            if corpus and options.guided:
                corpus.save_inputs(self._kept_inputs(), paths[: self.report.iterations])

    def replay(self, tape: Tape) -> Finding | None:
        subject = self._subject
        settings = [command for command in tape if isinstance(command, Set)]
        head = [*subject.settings, *settings, *subject.start]
        trial = replace(subject.trial, literal_pauses=True)
        if not (failure := trial.run([*head, *self._input_of(tape)])):
            return None
        finding = self._record(failure, "from the corpus")
        finding.failures = finding.replays = 1
        return finding

    def _input_of(self, tape: Tape) -> Tape:
        """Whatever else a tape waits for or expects becomes a pause."""
        return [
            command if isinstance(command, Input | Resize | Sleep) else self._subject.pause
            for command in tape
            if not isinstance(command, Set | Spawn)
        ]

    def _search(self, saved: list[Tape]) -> None:
        deadline = self._subject.trial.deadline - self._shrink_time()
        with contextlib.closing(search(self._subject, saved, deadline)) as outcomes:
            for outcome in outcomes:
                run = self._learn(outcome)
                if not outcome.is_complete:
                    return
                if outcome.failure and outcome.failure not in self._known:
                    if self._options.stop_on_first:
                        outcomes.close()
                    self._process_failure(outcome.failure, run, outcome.seed)

    def _shrink_time(self) -> float:
        options = self._options
        if options.shrink_time is not None:
            return options.shrink_time
        return min(options.duration / 4, _LONGEST_DEFAULT_SHRINK_TIME) if options.shrink else 0

    def _learn(self, outcome: Outcome) -> list[Piece]:
        """Take in what an iteration has reached, and return its input."""
        report, walk = self.report, Walk(self._model)
        for step in outcome.steps:
            walk.advance(step)
        report.iterations += outcome.is_complete
        report.screens, report.lines = len(self._model.kinds), len(self._model.lines)
        if walk.has_found_news or time.monotonic() > self._logged + _LONGEST_SILENCE:
            self._logged = time.monotonic()
            reached = [*report.reached, counted(len(self._known), "finding")]
            self._log(f"{counted(report.iterations, 'iteration')}: {', '.join(reached)}")
        return pieces.of_walk(walk, self._subject.pause) or pieces.of_tape(outcome.blind_input)

    def _kept_inputs(self) -> Iterator[Tape]:
        """One that is the start of another is reached on the way, and needs no file."""
        paths = dict.fromkeys(
            tuple(step.commands for step in entry.steps) for entry in self._model.entries.values()
        )
        starts = {path[:length] for path in paths for length in range(len(path))}
        pause = self._subject.pause
        for path in paths:
            if path and path not in starts:
                steps = (command for commands in path for command in (*commands, pause))
                yield [*self._subject.head, pause, *steps]

    def _record(self, failure: Failure, origin: str) -> Finding:
        finding = Finding(failure.kind, failure.detail, failure.screen, failure.tape, origin)
        finding.crash, finding.seconds = failure.crash, time.monotonic() - self._started
        self._known.append(failure)
        self.report.findings.append(finding)
        return finding

    def _process_failure(self, failure: Failure, run: list[Piece], seed: int) -> None:
        options, iteration = self._options, self.report.iterations
        with contextlib.suppress(OutOfTime):
            failure, run = triage.with_frames(self._subject, failure, run)
        if failure in self._known:
            return
        self._log(f"iteration {iteration}: {failure.kind}: {failure.detail}")
        flags = f"--blind --seed {seed} --iterations 1"
        if options.guided:
            jobs = f" --jobs {options.jobs}" if options.jobs > 1 else ""
            flags = f"--seed {options.seed}{jobs} --iterations {iteration}"
        origin = f"found by tuitest fuzz {flags}, in {len(failure.tape)} commands"
        finding = self._record(failure, origin)
        try:
            triage.refine(self._subject, finding, failure, run)
        finally:
            if self._corpus:
                self._corpus.save_finding(finding)
