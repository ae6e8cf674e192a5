"""One run of the program under a list of commands, and the oracles that judge it."""

import contextlib
import signal
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import psutil

from tuios_py.fuzz.tui.generate import is_well_formed
from tuios_py.fuzz.tui.options import Options
from tuios_py.harness import Mismatch, ProgramExited, Terminal, WaitTimeout
from tuios_py.harness.errors import LineTooLong
from tuios_py.harness.tape import Player, Tape
from tuios_py.harness.tape.checks import (
    Expect,
    ExpectClean,
    ExpectNoCrash,
    ExpectResponsive,
    has_crashed,
)
from tuios_py.harness.tape.player import TapeCommand as Command

# Below this, a program's size is mostly its allocator's mood.
_SMALLEST_WATCHED_MEMORY = 16 << 20
_NO_REPLACEMENT = Expect(r"^[^\x{FFFD}]*$")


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


@dataclass
class Trial:
    options: Options
    probe: ExpectResponsive
    deadline: float

    def run(self, tape: Tape) -> Failure | None:
        """Play a tape as `tuitest run` would, judging at each ExpectNoCrash and at the end."""
        self._played: Tape = []
        self._well_formed, self._first_memory = True, 0
        with (
            self.options.fresh_state() as env,
            Player(env=env, emulator=self.options.emulator, timeout=self.probe.timeout) as player,
            self._alarm(player),
        ):
            player.exit_is_judged = True
            try:
                self._drive(player, tape)
            except Failure as failure:
                return replace(failure, screen=str(player.terminal))
        return None

    @contextlib.contextmanager
    def _alarm(self, player: Player) -> Iterator[None]:
        """Every wait ends when the program does, so killing it keeps the deadline anywhere."""

        def kill() -> None:
            if player.running:
                player.running.signal(signal.SIGKILL)

        alarm = threading.Timer(min(self.deadline - time.monotonic(), threading.TIMEOUT_MAX), kill)
        alarm.start()
        try:
            yield
        finally:
            alarm.cancel()
        self._mind_the_time()

    def _mind_the_time(self) -> None:
        if time.monotonic() >= self.deadline:
            raise OutOfTime

    def _drive(self, player: Player, tape: Tape) -> None:
        pause = ExpectNoCrash(self.options.settle)
        for command in tape:
            if player.running and player.running.exit_status:
                break
            try:
                self._play(player, command)
            except LineTooLong:
                self._played.pop()
                break
            if isinstance(command, ExpectNoCrash) and not self._inspect(player.terminal):
                break
        else:
            self._play(player, pause)
            self._inspect(player.terminal)
        if not player.terminal.exit_status:
            self._play(player, self.probe)
        for name, check in self.options.final_checks.items():
            try:
                check(player.terminal)
            except AssertionError as error:
                raise self._failure("invariant", name, f"{name}: {error}") from None
        self._judge_exit(player)

    def _play(self, player: Player, command: Command) -> None:
        self._mind_the_time()
        self._played.append(command)
        self._well_formed &= is_well_formed(command)
        try:
            command.play(player)
        except Mismatch as error:
            if not player.terminal.exit_status:
                detail = str(error).partition("\n")[0].removeprefix("the program hangs: ")
                raise self._failure("hang", "", detail, self.probe) from None

    def _failure(self, kind: str, cause: str, detail: str, *checks: Command) -> Failure:
        played = self._played
        while checks and (isinstance(played[-1], ExpectNoCrash) or played[-1] == checks[0]):
            played = played[:-1]
        return Failure(kind, cause, detail, tape=[*played, *checks])

    def _judge_exit(self, player: Player) -> None:
        terminal = player.terminal
        if has_crashed(terminal):
            cause = f"the program {terminal.exit_status}"
            raise self._failure("crash", cause, cause, ExpectNoCrash())
        if terminal.exit_status and not self.options.allow_dirty_exit:
            try:
                ExpectClean().play(player)
            except Mismatch as error:
                cause = str(error).partition("\n")[0]
                raise self._failure("dirty-terminal", cause, cause, ExpectClean()) from None

    def _inspect(self, terminal: Terminal) -> bool:
        """Judge a program that has had its pause, and say whether more input is of any use."""
        try:
            terminal.wait_until_read(timeout=0)
        except WaitTimeout:
            return False
        if terminal.exit_status:
            return False
        (x, y, *_), (cols, rows), lines = terminal.cursor, terminal.size, terminal.lines
        if x >= cols or y >= rows or len(lines) != rows:
            detail = f"the cursor is at {x},{y} among {len(lines)} rows of a {cols}x{rows} screen"
            raise self._failure("screen-inconsistent", "", detail)
        watching = self.options.detect_replacement_chars and self._well_formed
        if watching and "\ufffd" in "".join(lines):
            detail = "U+FFFD is on the screen, though all input was well-formed"
            raise self._failure("replacement-char", "", detail, ExpectNoCrash(), _NO_REPLACEMENT)
        self._inspect_memory(terminal)
        for name, invariant in self.options.invariants.items():
            self._inspect_invariant(terminal, name, invariant)
        return True

    def _inspect_memory(self, terminal: Terminal) -> None:
        if not self.options.max_memory_growth:
            return
        with contextlib.suppress(psutil.Error):
            root = psutil.Process(terminal.pid)
            memory = sum(each.memory_info().rss for each in [root, *root.children(True)])
            self._first_memory = first = self._first_memory or max(memory, _SMALLEST_WATCHED_MEMORY)
            if memory > first * self.options.max_memory_growth:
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
            terminal.wait_for(holds, timeout=self.options.settle)
        except WaitTimeout:
            raise self._failure("invariant", name, name + reason) from None
        except ProgramExited:
            pass
