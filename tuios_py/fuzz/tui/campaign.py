"""A campaign: replay the corpus, try fresh input, then shrink, measure and save what fails."""

import contextlib
import hashlib
import itertools
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

from tuios_py.fuzz.shrink import shrink
from tuios_py.fuzz.tui.generate import Generator, forbidden_bytes, simpler_forms
from tuios_py.fuzz.tui.options import Options
from tuios_py.fuzz.tui.trial import Failure, OutOfTime, Trial
from tuios_py.harness import HarnessError
from tuios_py.harness.keys import encode_key
from tuios_py.harness.tape import Tape, format_tape, load_tape
from tuios_py.harness.tape.checks import ExpectNoCrash, ExpectResponsive, WaitOutput
from tuios_py.harness.tape.inputs import Input, Resize
from tuios_py.harness.tape.setup import Set, Spawn

# A pause costs this much, where the default interval would make an iteration five times longer.
_SHORT_PAUSES = Set("StabilizeInterval", 0.03)
_HARMLESS_KEYS = ["Ctrl+l", "Ctrl+@", "Right", "Super+F12"]
_REPEATS = 3
_REPLAYS = 20
# Every replay of a hang or a broken invariant waits out a timeout. So shrinking uses a short
# one, and measuring uses the real one but stops early.
_PATIENCE_WHILE_SHRINKING = 0.3
_TIME_TO_MEASURE = 15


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

    @property
    def rate(self) -> str:
        if not self.replays:
            return "not replayed, for lack of time"
        label = "FLAKY: " * (self.failures < self.replays)
        return f"{label}reproduced {self.failures} of {self.replays} times"

    def __str__(self) -> str:
        """The text of its tape file."""
        asserted = self.kind in ("crash", "hang", "dirty-terminal", "replacement-char")
        replay = "tuitest run FILE" if asserted else "the fuzzer, with this file in its corpus"
        summary = self.detail.partition("\n")[0]
        header = [f"{self.kind}: {summary}", self.origin, self.rate, f"replay with {replay}"]
        comments = "".join(f"# {line}\n" for line in "\n".join(header).splitlines())
        return f"{comments}\n{format_tape(self.tape)}"


@dataclass
class Report:
    findings: list[Finding] = field(default_factory=list)
    iterations: int = 0


def fuzz(options: Options, log: Callable[[str], object] = lambda message: None) -> Report:
    """Run a campaign. Running out of time or being interrupted keeps what was found."""
    if not (options.iterations or options.duration):
        raise ValueError("a campaign needs a number of iterations or a duration")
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
        self._known: list[Failure] = []
        self._pause = ExpectNoCrash(options.settle)
        self._spawn = Spawn(tuple(options.argv))
        self._settings: Tape = [Set("Env", variable) for variable in options.env.items()]
        if (size := (options.cols, options.rows)) != (80, 24):
            self._settings.append(Set("Size", size))
        # Going raw may throw away pending input, so input waits for the first output.
        self._start: Tape = [self._spawn, WaitOutput(max(options.hang_after, 5))]
        forbidden = forbidden_bytes(options)
        key = next(key for key in _HARMLESS_KEYS if not forbidden.fullmatch(encode_key(key)))
        probe = ExpectResponsive(key, timeout=options.hang_after)
        self._trial = Trial(options, probe, time.monotonic() + (options.duration or math.inf))

    def run(self) -> None:
        options = self._options
        corpus = self._read_corpus()
        self._calibrate()
        for path, tape in corpus.items():
            if self._is_done():
                return
            finding = self.replay(tape)
            self._log(f"{path}: {finding.kind if finding else 'passes'}")
            if finding:
                finding.path = path
        # An iteration's seed gives the next one, so any of them can start a campaign.
        seed, logged = options.seed, time.monotonic()
        for _ in range(options.iterations) if options.iterations else itertools.count():
            if self._is_done():
                return
            actions = [self._pause, *Generator(options, seed).generate(self._pause)]
            failure = self._trial.run([_SHORT_PAUSES, *self._settings, *self._start, *actions])
            self.report.iterations += 1
            if failure and failure not in self._known:
                self._pursue(failure, actions, seed)
            if time.monotonic() > logged + 15:
                logged = time.monotonic()
                self._log(f"{self.report.iterations} iterations, {len(self._known)} findings")
            seed = Random(seed).getrandbits(63)

    def _is_done(self) -> bool:
        return self._options.stop_on_first and bool(self._known)

    def _read_corpus(self) -> dict[Path, Tape]:
        if not (folder := self._options.corpus):
            return {}
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise HarnessError(f"cannot use {folder} as the corpus: {error.strerror}") from None
        return {path: load_tape(path) for path in sorted(folder.glob("*.tape"))}

    def _calibrate(self) -> None:
        """Learn what a healthy run does, so as to ask no more than that of the others."""
        options = replace(
            self._options, invariants={}, final_checks={}, detect_replacement_chars=False
        )
        trial = replace(self._trial, options=options)
        failure = trial.run([_SHORT_PAUSES, *self._settings, *self._start])
        if failure == Failure("hang"):
            self._start = [self._spawn, self._pause]
        elif options.resize:
            redraw = replace(trial.probe, redraw=True)
            trial.probe = replace(redraw, timeout=min(options.hang_after, 1))
            if not trial.run([_SHORT_PAUSES, *self._settings, *self._start]):
                self._trial.probe = redraw

    def replay(self, tape: Tape) -> Finding | None:
        settings = [command for command in tape if isinstance(command, Set)]
        actions = [
            command if isinstance(command, Input | Resize) else self._pause
            for command in tape
            if not isinstance(command, Set | Spawn)
        ]
        failure = self._trial.run([*self._settings, *settings, *self._start, *actions])
        if not failure:
            return None
        finding = self._record(failure, "from the corpus")
        finding.failures = finding.replays = 1
        return finding

    def _record(self, failure: Failure, origin: str) -> Finding:
        finding = Finding(failure.kind, failure.detail, failure.screen, failure.tape, origin)
        self._known.append(failure)
        self.report.findings.append(finding)
        return finding

    def _pursue(self, failure: Failure, actions: Tape, seed: int) -> None:
        self._log(f"iteration {self.report.iterations}: {failure.kind}: {failure.detail}")
        origin = f"found by tuitest fuzz --seed {seed} --iterations 1"
        finding = self._record(failure, f"{origin}, in {len(failure.tape)} commands")
        try:
            head = [*self._settings, *self._start]
            tapes = [[_SHORT_PAUSES, *head, *actions]]
            if self._options.shrink:
                least = self._shrink(failure, [_SHORT_PAUSES, *head], actions)
                tapes[:0] = [[*head, *least], [_SHORT_PAUSES, *head, *least]]
            # The shortest one that fails, now that the timeouts are the real ones again.
            for tape in tapes:
                if self._measure(finding, failure, tape):
                    break
        finally:
            self._save(finding)

    def _shrink(self, failure: Failure, head: Tape, actions: Tape) -> Tape:
        trial, now = self._trial, time.monotonic()
        if failure.kind in ("hang", "invariant"):
            real = min(self._options.hang_after, self._options.settle)
            patience = min(real, max(real / 10, _PATIENCE_WHILE_SHRINKING))
            trial = replace(trial, options=replace(self._options, settle=patience))
            if failure.kind == "hang":
                trial.probe = replace(trial.probe, timeout=patience)
        # A quarter of the time that is left is kept for measuring.
        trial = replace(trial, deadline=now + (trial.deadline - now) * 0.75)

        def run(candidate: Tape) -> Failure | None:
            hurried = ExpectNoCrash(trial.options.settle)
            with contextlib.suppress(OutOfTime):
                return trial.run([*head, *(hurried if c == self._pause else c for c in candidate)])
            return None

        return shrink(
            actions[: len(failure.tape) - len(head) + 1],
            run,
            failure,
            simplify=simpler_forms,
            repeats=_REPEATS,
            budget=self._options.shrink_budget,
            deadline=trial.deadline,
        )

    def _measure(self, finding: Finding, failure: Failure, tape: Tape) -> bool:
        """Replay a tape, and make it the finding's if it fails at all."""
        failures, enough = 0, time.monotonic() + _TIME_TO_MEASURE
        for replays in range(1, _REPLAYS + 1):
            if (again := self._trial.run(tape)) and again == failure:
                failures += 1
                finding.tape, finding.detail, finding.screen = (
                    again.tape,
                    again.detail,
                    again.screen,
                )
            finding.failures, finding.replays = failures, replays
            if replays >= _REPEATS and time.monotonic() > enough:
                break
        return failures > 0

    def _save(self, finding: Finding) -> None:
        if folder := self._options.corpus:
            digest = hashlib.sha256(format_tape(finding.tape).encode()).hexdigest()[:8]
            path = folder / f"{finding.kind}-{digest}.tape"
            try:
                path.write_text(str(finding), encoding="utf-8")
                finding.path = path
            except OSError as error:
                self._log(f"cannot write {path}: {error.strerror}")
