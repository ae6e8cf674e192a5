"""One run of the program under a list of commands, and the oracles that judge it."""

import contextlib
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

import psutil

from tuios_py.fuzz.tui.coverage import LineMap
from tuios_py.fuzz.tui.event_loop import EventLoopWatch
from tuios_py.fuzz.tui.generate import is_well_formed
from tuios_py.fuzz.tui.options import Options
from tuios_py.fuzz.tui.pauses import Pauses, has_read_all
from tuios_py.harness import Crash, Mismatch, ProgramExited, Terminal, WaitTimeout
from tuios_py.harness.errors import LineTooLong
from tuios_py.harness.tape import Player, Tape
from tuios_py.harness.tape.checks import (
    Expect,
    ExpectClean,
    ExpectNoCrash,
    ExpectResponsive,
    has_crashed,
)
from tuios_py.harness.tape.inputs import Input, Raw
from tuios_py.harness.tape.player import TapeCommand

# The commands of a run. Each is played before the next is asked for.
Script = Callable[[Player], Iterable[TapeCommand]]

# Growth below this size says more about the allocator than about the program.
_SMALLEST_WATCHED_MEMORY = 16 << 20
_NO_REPLACEMENT = Expect(r"^[^\x{FFFD}]*$")
_NO_EXCEPTION_REPORT = Expect("Press ENTER to continue", negated=True, is_regex=False)


class OutOfTime(Exception):
    pass


@dataclass
class Failure(Exception):
    """Two failures are equal if they are the same bug, as far as can be told from outside."""

    kind: str
    cause: str = ""
    detail: str = field(default="", compare=False)
    screen: str = field(default="", compare=False)
    # The commands that were played, ending with those that assert this failure away.
    tape: Tape = field(default_factory=list, compare=False)
    # The same with each input as the bytes that it became, which no race with a mode can change.
    exact_tape: Tape = field(default_factory=list, compare=False)
    crash: Crash | None = field(default=None, compare=False)


@dataclass
class Trial:
    """How runs are played and judged. Several threads may use one."""

    options: Options
    probe: ExpectResponsive
    deadline: float
    # Pause as `tuitest run` does, and not just until the program has come to rest.
    literal_pauses: bool = False
    _players: set[Player] = field(default_factory=set, init=False)

    def run(self, tape: Tape) -> Failure | None:
        """Play a tape, judging at each ExpectNoCrash and at the end."""
        return self.run_script(lambda player: tape)

    def run_script(self, script: Script, lines: LineMap | None = None) -> Failure | None:
        options = self.options
        with options.fresh_state() as fresh:
            env = {**fresh, **lines.environment({**options.env, **fresh})} if lines else fresh
            with (
                Player(env=env, emulator=options.emulator, timeout=self.probe.timeout) as player,
                self._alarm(player),
            ):
                player.exit_is_judged = True
                try:
                    _Run(self, player).drive(script(player))
                except Failure as failure:
                    return replace(failure, screen=str(player.terminal))
        return None

    def cut_short(self) -> None:
        """Make every run raise OutOfTime. A wait ends when its program does, so kill those."""
        self.deadline = 0
        for player in self._players.copy():
            if terminal := player.running:
                terminal.signal(signal.SIGKILL)

    def mind_the_time(self) -> None:
        if time.monotonic() >= self.deadline:
            raise OutOfTime

    @contextlib.contextmanager
    def _alarm(self, player: Player) -> Iterator[None]:
        left = min(self.deadline - time.monotonic(), threading.TIMEOUT_MAX)
        alarm = threading.Timer(left, self.cut_short)
        self._players.add(player)
        alarm.start()
        try:
            yield
        finally:
            alarm.cancel()
            self._players.discard(player)
        self.mind_the_time()


class _Run:
    def __init__(self, trial: Trial, player: Player) -> None:
        self._trial, self._options, self._player = trial, trial.options, player
        # Each command, and the same as exact bytes.
        self._played: list[tuple[TapeCommand, TapeCommand]] = []
        self._well_formed, self._first_memory = True, 0
        self._pauses: Pauses | None = None
        self._event_loop = EventLoopWatch()
        player.on_output = self._event_loop.feed

    def drive(self, commands: Iterable[TapeCommand]) -> None:
        player = self._player
        for command in commands:
            if player.running and player.running.exit_status:
                break
            try:
                self._play(command)
            except LineTooLong:
                self._played.pop()
                break
            if isinstance(command, ExpectNoCrash) and not self._inspect(player.terminal):
                break
        else:
            if not isinstance(self._played[-1][0], ExpectNoCrash):
                self._play(ExpectNoCrash(self._options.settle))
                self._inspect(player.terminal)
        self._inspect_event_loop()
        if not player.terminal.exit_status:
            self._play(self._trial.probe)
        for name, check in self._options.final_checks.items():
            try:
                check(player.terminal)
            except AssertionError as error:
                raise self._failure("invariant", name, f"{name}: {error}") from None
        self._judge_exit(player.terminal)

    def _play(self, command: TapeCommand) -> None:
        self._trial.mind_the_time()
        player, exact = self._player, command
        if isinstance(command, Input):
            exact = Raw(command.encode(player.terminal.input_modes))
        self._played.append((command, exact))
        self._well_formed &= is_well_formed(exact)
        try:
            if isinstance(command, ExpectNoCrash) and not self._trial.literal_pauses:
                self._pauses = self._pauses or Pauses(player.terminal)
                self._pauses.wait(command.timeout or self._options.settle)
            else:
                exact.play(player)
        except Mismatch as error:
            if not player.terminal.exit_status:
                detail = str(error).partition("\n")[0].removeprefix("the program hangs: ")
                raise self._failure("hang", "", detail, self._trial.probe) from None

    def _failure(self, kind: str, cause: str, detail: str, *checks: TapeCommand) -> Failure:
        played = self._played.copy()
        while checks and (isinstance(last := played[-1][0], ExpectNoCrash) or last == checks[0]):
            played.pop()
        tape = [*(command for command, _ in played), *checks]
        exact_tape = [*(exact for _, exact in played if exact != Raw(b"")), *checks]
        return Failure(kind, cause, detail, tape=tape, exact_tape=exact_tape)

    def _judge_exit(self, terminal: Terminal) -> None:
        if not (status := terminal.exit_status):
            return
        if crash := terminal.crash():
            # Under coverage a script is started by runpy, which is no part of its bug.
            own = tuple(frame for frame in crash.frames if "runpy" not in frame)
            crash = replace(crash, frames=own)
            failure = self._failure("crash", crash.signature, str(crash), ExpectNoCrash())
            raise replace(failure, crash=crash)
        if has_crashed(terminal) and status.code not in self._options.allow_exit:
            cause = f"the program {status}"
            raise self._failure("crash", cause, cause, ExpectNoCrash())
        if not self._options.allow_dirty_exit:
            try:
                ExpectClean().play(self._player)
            except Mismatch as error:
                cause = str(error).partition("\n")[0]
                raise self._failure("dirty-terminal", cause, cause, ExpectClean()) from None

    def _inspect(self, terminal: Terminal) -> bool:
        """Judge a program that has had its pause, and say whether more input is of any use."""
        self._inspect_event_loop()
        if not has_read_all(terminal) or terminal.exit_status:
            return False
        (x, y, *_), (cols, rows), lines = terminal.cursor, terminal.size, terminal.lines
        if x >= cols or y >= rows or len(lines) != rows:
            detail = f"the cursor is at {x},{y} among {len(lines)} rows of a {cols}x{rows} screen"
            raise self._failure("screen-inconsistent", "", detail)
        watching = self._options.detect_replacement_chars and self._well_formed
        if watching and "\ufffd" in "".join(lines):
            detail = "U+FFFD is on the screen, though all input was well-formed"
            raise self._failure("replacement-char", "", detail, ExpectNoCrash(), _NO_REPLACEMENT)
        self._inspect_memory(terminal)
        for name, invariant in self._options.invariants.items():
            self._inspect_invariant(terminal, name, invariant)
        return True

    def _inspect_event_loop(self) -> None:
        if crash := self._event_loop.crash():
            checks = ExpectNoCrash(), _NO_EXCEPTION_REPORT
            raise replace(self._failure("crash", crash.signature, str(crash), *checks), crash=crash)

    def _inspect_memory(self, terminal: Terminal) -> None:
        if not self._options.max_memory_growth:
            return
        with contextlib.suppress(psutil.Error):
            root = psutil.Process(terminal.pid)
            memory = sum(each.memory_info().rss for each in [root, *root.children(True)])
            self._first_memory = first = self._first_memory or max(memory, _SMALLEST_WATCHED_MEMORY)
            if memory > first * self._options.max_memory_growth:
                detail = f"resident memory grew from {first >> 20} MiB to {memory >> 20} MiB"
                raise self._failure("memory-growth", "", detail)

    def _inspect_invariant(
        self, terminal: Terminal, name: str, invariant: Callable[[Terminal], bool | None]
    ) -> None:
        """A half-drawn frame breaks any invariant, so only a breach that lasts is a failure."""
        reason = ""

        def holds(terminal: Terminal) -> bool:
            nonlocal reason
            try:
                return invariant(terminal) is not False
            except AssertionError as error:
                reason = f": {error}".partition("\n")[0].rstrip(": ")
                return False

        try:
            terminal.wait_for(holds, timeout=self._options.settle)
        except WaitTimeout:
            raise self._failure("invariant", name, name + reason) from None
        except ProgramExited:
            pass
