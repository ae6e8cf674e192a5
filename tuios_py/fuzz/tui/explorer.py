"""One guided iteration: replay kept input, explore from there, and end with blind input."""

import math
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from random import Random

from tuios_py.fuzz.tui.coverage import LineMap
from tuios_py.fuzz.tui.echo import Echo, was_echoed
from tuios_py.fuzz.tui.exclusions import Exclusions
from tuios_py.fuzz.tui.generate import Generator
from tuios_py.fuzz.tui.model import Entry, Model, Step, Walk
from tuios_py.fuzz.tui.options import Options
from tuios_py.fuzz.tui.reading import read
from tuios_py.fuzz.tui.strategy import Strategy, choose_entry
from tuios_py.fuzz.tui.views import TYPING, Action, Role, View, Viewer, fingerprint
from tuios_py.harness import Cursor, Screen, Terminal, interrupts
from tuios_py.harness.tape import Player, Tape
from tuios_py.harness.tape.checks import ExpectNoCrash
from tuios_py.harness.tape.inputs import Input, Key, Mouse, Type
from tuios_py.harness.tape.player import TapeCommand
from tuios_py.harness.tape.setup import Sleep

# A program takes a lone ESC for the key once nothing has followed it for a while. Each of these
# outlasts a common wait: vim's, prompt_toolkit's, that of curses, and prompt_toolkit's for chords.
_ESCAPE_DELAYS = (0.2, 0.7, 1.2, 1.7)
# After so many lone ESCs without an answer, the program is taken not to wait for more.
_MOST_SILENT_ESCAPES = 2
_BLIND_SHARE = 0.2
_OTHER = Action(Role.OTHER, "")


class Explorer:
    """Plays one iteration after another, and learns from each."""

    def __init__(self, options: Options) -> None:
        self.options, self.model = options, Model()
        self.is_stuck = False
        self.escape_delay: float | None = None
        self.silent_escapes = 0

    def learn(self, steps: Iterable[Step]) -> None:
        """Take in an iteration that another explorer has played."""
        walk = Walk(self.model)
        for step in steps:
            walk.advance(step)


class Iteration:
    def __init__(
        self, explorer: Explorer, seed: int, saved: Tape | None, lines: LineMap | None
    ) -> None:
        """`saved` is input from an earlier campaign, to start with."""
        self.walk = Walk(explorer.model)
        self._explorer, self._options, self._saved = explorer, explorer.options, saved
        self._lines, self._random = lines, Random(seed)
        self._pause = ExpectNoCrash(self._options.settle)
        self._generator = Generator(self._options, self._random.getrandbits(63))
        self._exclusions = Exclusions(self._options.exclude)
        self._echo = Echo()
        self._viewer = Viewer(self._echo, self._exclusions, bool(self._options.dictionary))
        self._unfinished: Step | None = None
        self._reading = read(Screen(((),), Cursor(0, 0)))

    def commands(self, player: Player) -> Iterator[TapeCommand]:
        """Each is played before the next is chosen. Call `finish` however the run ends."""
        self._terminal: Terminal = player.terminal
        yield from self._play(_OTHER, ())
        entry = choose_entry(self.walk.model, self._random) if self._saved is None else None
        for action, commands in self._opening(entry):
            yield from self._play(action, commands)
        self.walk.keep_steps_so_far()
        blind = self._options.actions
        # Blind input finds what no screen offers, and a dictionary is the user's own guidance.
        wants_blind = self._explorer.is_stuck or self._options.dictionary
        is_unexplored = entry and not entry.picks and not self._options.dictionary
        if entry:
            entry.picks += 1
        if is_unexplored or not (wants_blind and self._random.random() < 0.5):
            blind = math.ceil(blind * _BLIND_SHARE)
            strategy = Strategy(self.walk, self._random)
            for _ in range(self._options.actions - blind):
                if not (chosen := self.walk.state and strategy.choose(self.walk.state)):
                    break
                yield from self._perform(chosen)
        self._generator.resume_at(self._terminal.size)
        for burst in self._bursts(self._generator.generate(self._pause, blind)):
            yield from self._play(_OTHER, burst)

    def finish(self) -> None:
        if self._unfinished:
            self.walk.advance(replace(self._unfinished, ended=True, lines=self._new_lines()))
        self._explorer.is_stuck = not self.walk.has_found_news

    def _opening(self, entry: Entry | None) -> Iterator[tuple[Action, Sequence[TapeCommand]]]:
        if self._saved is not None:
            for burst in self._bursts([*filter(self._exclusions.allows, self._saved)]):
                yield self._recognise(burst), burst
        elif entry:
            yield from ((step.action, step.commands) for step in entry.steps)

    def _recognise(self, burst: tuple[TapeCommand, ...]) -> Action:
        """The action that this screen offers for a saved tape's commands."""
        sent = tuple(each for each in burst if not isinstance(each, Sleep))
        offered = self.walk.state.view.actions if self.walk.state else ()
        matching = (each for each in offered if each.commands and each.commands in (sent, sent[1:]))
        return next(matching, _OTHER)

    def _bursts(self, tape: Tape) -> Iterator[tuple[TapeCommand, ...]]:
        runs = groupby(tape, lambda command: isinstance(command, ExpectNoCrash))
        return (tuple(run) for is_pause, run in runs if not is_pause)

    def _perform(self, action: Action) -> Iterator[TapeCommand]:
        commands: Tape = [*action.commands]
        match action.role:
            case Role.TEXT:
                commands = self._generator.short_text()
            case Role.KEY:
                commands = self._generator.single_key()
            case Role.GESTURE:
                commands = self._generator.gesture(self._pause)
        if action.role in TYPING and (typed := self._echo.before_cursor(self._reading)):
            commands.insert(0, Key(("Backspace",) * typed))
        yield from self._play(action, [*filter(self._exclusions.allows, commands)])

    def _play(self, action: Action, commands: Sequence[TapeCommand]) -> Iterator[TapeCommand]:
        step = self._unfinished = Step(action, tuple(commands))
        last = commands[-1] if commands else None
        is_lone_escape = (
            isinstance(last, Key) and last.encode(self._terminal.input_modes) == b"\x1b"
        )
        yield from commands
        if is_lone_escape and action is not _OTHER:
            step = self._unfinished = Step(action, (*commands, Sleep(self._await_escape())))
        yield self._pause
        self._unfinished = None
        before, self._reading = self._reading, read(self._terminal.screen())
        self._echo.notice(_text_of(commands), self._reading, is_noise=not action.commands)
        echoed = (
            action.role in TYPING
            and isinstance(last, Type)
            # The same word may have been erased and typed again.
            and (before != self._reading or len(commands) > 1)
            and was_echoed(last.text, before, self._reading)
        )
        self.walk.advance(replace(step, view=self._view(), echoed=echoed, lines=self._new_lines()))

    def _view(self) -> View | None:
        if self._terminal.size != (self._options.cols, self._options.rows):
            return None
        has_mouse = self._options.mouse and bool(self._terminal.input_modes.mouse_tracking)
        return self._viewer.view(self._reading, has_mouse)

    def _new_lines(self) -> frozenset[int]:
        return self._lines.take_new() if self._lines else frozenset()

    def _await_escape(self) -> float:
        """Wait until the program has taken a lone ESC for the key. Return how long a tape must."""
        explorer, terminal = self._explorer, self._terminal
        is_deaf = explorer.silent_escapes >= _MOST_SILENT_ESCAPES
        delay = explorer.escape_delay or _ESCAPE_DELAYS[0 if is_deaf else -1]
        before, started = fingerprint(self._reading), time.monotonic()
        while (waited := time.monotonic() - started) < delay:
            if terminal.exit_status or fingerprint(read(terminal.screen())) != before:
                enough = next(each for each in _ESCAPE_DELAYS if each > waited)
                explorer.escape_delay = explorer.escape_delay or enough
                return explorer.escape_delay
            interrupts.sleep(0.02)
        explorer.silent_escapes += 1
        return delay


def _text_of(commands: Iterable[TapeCommand]) -> str:
    """All that a program could show of this input."""
    sent = (each for each in commands if isinstance(each, Input) and not isinstance(each, Mouse))
    text = b"".join(each.encode() for each in sent).decode(errors="replace")
    return "".join(filter(str.isprintable, text))
