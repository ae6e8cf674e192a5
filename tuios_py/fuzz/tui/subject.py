"""The program under test: how each run starts it, and what a healthy run of it does."""

import math
from dataclasses import replace

from tuios_py.fuzz.tui.exclusions import Exclusions
from tuios_py.fuzz.tui.options import Options
from tuios_py.fuzz.tui.trial import Failure, Trial
from tuios_py.harness import HarnessError
from tuios_py.harness.tape import Tape
from tuios_py.harness.tape.checks import ExpectNoCrash, ExpectResponsive, Wait, WaitOutput
from tuios_py.harness.tape.inputs import Key
from tuios_py.harness.tape.setup import Set, Spawn
from tuios_py.patterns import compile_pattern

# The default interval would make each probe of a program five times longer.
SHORT_PAUSES = Set("StabilizeInterval", 0.03)
_HARMLESS_KEYS = ["Ctrl+l", "Ctrl+@", "Right", "Ctrl+Shift+F12"]
_LEAST_TIME_TO_START = 5


class Subject:
    def __init__(self, options: Options, deadline: float = math.inf) -> None:
        self.options = options
        self.pause = ExpectNoCrash(options.settle)
        self.settings: Tape = [Set("Env", variable) for variable in options.env.items()]
        if (size := (options.cols, options.rows)) != (80, 24):
            self.settings.append(Set("Size", size))
        # Going raw may throw away pending input, so input waits for the first output.
        patience = max(options.hang_after, _LEAST_TIME_TO_START)
        self.start: Tape = [Spawn(tuple(options.argv)), WaitOutput(patience)]
        if options.ready:
            compile_pattern(options.ready)
            self.start[1] = Wait(options.ready, timeout=patience)
        exclusions = Exclusions(options.exclude)
        key = next(key for key in _HARMLESS_KEYS if exclusions.allows(Key((key,))))
        self.trial = Trial(options, ExpectResponsive(key, timeout=options.hang_after), deadline)

    @property
    def head(self) -> Tape:
        return [*self.settings, *self.start]

    def calibrate(self) -> None:
        """Learn what a healthy run does, so as to ask no more than that of the others."""
        options = replace(
            self.options, invariants={}, final_checks={}, detect_replacement_chars=False
        )
        trial, tape = replace(self.trial, options=options), [SHORT_PAUSES, *self.head]
        failure = trial.run(tape)
        if failure == Failure("hang") and failure and failure.tape[:-1] == tape and options.ready:
            raise HarnessError(
                f"the program did not get ready: {failure.detail}\n"
                f"correct --ready, or give it longer with --hang-after\n{failure.screen}"
            )
        if failure == Failure("hang"):
            self.start[1] = self.pause
        elif options.resize:
            redraw = replace(trial.probe, redraw=True)
            trial.probe = replace(redraw, timeout=min(options.hang_after, 1))
            if not trial.run(tape):
                self.trial.probe = redraw
