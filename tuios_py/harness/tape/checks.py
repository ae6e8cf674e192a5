"""The verbs that wait and that assert."""

import contextlib
import signal
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Self

from tuios_py.durations import format_duration, parse_duration
from tuios_py.harness.errors import Mismatch, ProgramExited, WaitTimeout
from tuios_py.harness.golden import compare_golden, visible_lines
from tuios_py.harness.keys import encode_key
from tuios_py.harness.matching import closest_line
from tuios_py.harness.tape.player import Command, Player, verb
from tuios_py.harness.tape.syntax import Line
from tuios_py.harness.terminal import Terminal
from tuios_py.patterns import Pattern, compile_pattern


def _read_timeout(line: Line) -> float | None:
    return parse_duration(line.word("")[1:]) if line.peek().startswith("@") else None


def _show_timeout(seconds: float | None) -> str:
    return f"@{format_duration(seconds)}" if seconds else ""


@dataclass(frozen=True)
class _Search(Command):
    pattern: str
    last_line: bool = False
    timeout: float | None = None

    @classmethod
    def parse(cls, line: Line) -> Self:
        pattern, last_line, timeout = "", False, None
        while (word := line.peek()) or not pattern:
            if word.startswith("+"):
                last_line = line.choice("scope", ["+Screen", "+Line"]) == "+Line"
            elif word.startswith("@"):
                timeout = _read_timeout(line)
                if cls is Expect:
                    raise ValueError("Expect does not wait; for that, use Wait")
            elif pattern:
                line.finish()
            else:
                compile_pattern(pattern := line.regex())
        return cls(pattern, last_line, timeout)

    def arguments(self) -> Iterable[object]:
        return f"/{self.pattern}/", "+Line" * self.last_line, _show_timeout(self.timeout)

    def matches(self, regex: Pattern, lines: list[str]) -> bool:
        text = "\n".join(lines).rstrip("\n")
        return regex.search(text.rpartition("\n")[2] if self.last_line else text) is not None

    def wanted(self, regex: Pattern, lines: list[str]) -> str:
        if not self.last_line:
            return f"/{self.pattern}/{closest_line(regex, lines)}"
        *above, last = "\n".join(lines).rstrip("\n").split("\n")
        return f"/{self.pattern}/ on the last line{closest_line(regex, [''] * len(above) + [last])}"


@verb
class Wait(_Search):
    def play(self, player: Player) -> None:
        regex = compile_pattern(self.pattern)

        def shown(terminal: Terminal) -> bool:
            # Only cells tell what is concealed, and they cost too much to read at every turn.
            return self.matches(regex, terminal.lines) and self.matches(
                regex, visible_lines(terminal.screen())
            )

        player.terminal.wait_for(
            shown, lambda: self.wanted(regex, player.terminal.lines), self.timeout
        )


@verb
class Expect(_Search):
    def play(self, player: Player) -> None:
        regex, lines = compile_pattern(self.pattern), visible_lines(player.terminal.screen())
        if not self.matches(regex, lines):
            raise Mismatch(f"nothing matches {self.wanted(regex, lines)}\n{player.terminal}")


@dataclass(frozen=True)
class _Timed(Command):
    timeout: float | None = None

    @classmethod
    def parse(cls, line: Line) -> Self:
        return cls(_read_timeout(line))

    def arguments(self) -> Iterable[object]:
        return [_show_timeout(self.timeout)]


@verb
class WaitStable(_Timed):
    def play(self, player: Player) -> None:
        player.terminal.wait_for_stable(player.quiet, self.timeout)


@verb
class WaitOutput(_Timed):
    def play(self, player: Player) -> None:
        player.terminal.wait_for_output(self.timeout)


@verb
class WaitPrompt(_Timed):
    def play(self, player: Player) -> None:
        player.terminal.wait_for_prompt(self.timeout)


@verb
class WaitCommand(_Timed):
    def play(self, player: Player) -> None:
        player.terminal.wait_for_command(self.timeout)


@verb
class Snapshot(Command):
    name: str
    styled: bool = False

    @classmethod
    def parse(cls, line: Line) -> Self:
        name = line.word("a name")
        if name[0] in "/+" or ".." in PurePosixPath(name).parts or not name.isprintable():
            raise ValueError(f"{name[:40]!r} does not name a file inside the golden folder")
        return cls(name, bool(line.peek() and line.choice("option", ["+Styled"])))

    def arguments(self) -> Iterable[object]:
        return self.name, "+Styled" * self.styled

    def play(self, player: Player) -> None:
        if not player.hidden:
            path = player.golden_dir / f"{self.name}.golden"
            compare_golden(player.terminal, path, styled=self.styled, update=player.update)


@verb
class ExpectExit(Command):
    code: int
    timeout: float | None = None
    judges_exit = True

    @classmethod
    def parse(cls, line: Line) -> Self:
        return cls(line.number("the exit code", -1, 255), _read_timeout(line))

    def arguments(self) -> Iterable[object]:
        return self.code, _show_timeout(self.timeout)

    def play(self, player: Player) -> None:
        status = player.terminal.wait_for_exit(self.timeout)
        if self.code != (-1 if status.code is None else status.code):
            wanted = "death by a signal" if self.code == -1 else f"exit code {self.code}"
            raise Mismatch(f"expected {wanted}, but the program {status}\n{player.terminal}")


def has_crashed(terminal: Terminal) -> bool:
    """Dying of SIGINT is how a program is meant to answer Ctrl+C, so that is no crash."""
    status = terminal.exit_status
    if status is None:
        return False
    return (status.code != 0 and status.signal != signal.SIGINT) or terminal.crash() is not None


@verb
class ExpectNoCrash(_Timed):
    judges_exit = True

    def play(self, player: Player) -> None:
        # A program that never comes to rest has not crashed either.
        with contextlib.suppress(WaitTimeout):
            player.terminal.wait_for_idle(player.quiet, self.timeout)
        _refuse_crash(player.terminal)


def _refuse_crash(terminal: Terminal) -> None:
    if has_crashed(terminal):
        crash = terminal.crash()
        cause = f"crashed with {crash}" if crash else terminal.exit_status
        raise Mismatch(f"the program {cause}\n{terminal}")


@verb
class ExpectResponsive(Command):
    probe: str = "Ctrl+l"
    redraw: bool = False
    timeout: float | None = None
    judges_exit = True

    @classmethod
    def parse(cls, line: Line) -> Self:
        probe, redraw, timeout = cls.probe, False, None
        while word := line.peek():
            if word.startswith("@"):
                timeout = _read_timeout(line)
            elif word.startswith("+"):
                redraw = bool(line.choice("option", ["+Redraw"]))
            else:
                encode_key(probe := line.word(""))
        return cls(probe, redraw, timeout)

    def arguments(self) -> Iterable[object]:
        probe = self.probe * (self.probe != ExpectResponsive.probe)
        return probe, "+Redraw" * self.redraw, _show_timeout(self.timeout)

    def play(self, player: Player) -> None:
        terminal = player.terminal
        try:
            # The probe must not share a read with the key that hangs the program, nor be
            # credited with output that was already on its way.
            terminal.wait_until_read(self.timeout)
            with contextlib.suppress(WaitTimeout):
                terminal.wait_for_stable(player.quiet, 2 * player.quiet)
            terminal.press(self.probe)
            terminal.wait_until_read(self.timeout)
            if self.redraw:
                self._await_redraw(terminal, player.quiet)
        except WaitTimeout as silence:
            raise Mismatch(f"the program hangs: {silence}") from None
        except ProgramExited:
            pass
        _refuse_crash(terminal)

    def _await_redraw(self, terminal: Terminal, quiet: float) -> None:
        """A thread may go on reading input for a program whose main loop is stuck."""
        with contextlib.suppress(WaitTimeout):
            return terminal.wait_for_output(quiet)
        size = terminal.size
        terminal.resize(*((90, 30) if size == (80, 24) else (80, 24)))
        terminal.wait_for_output(self.timeout)
        return terminal.resize(*size)


@verb
class ExpectClean(_Timed):
    judges_exit = True

    def play(self, player: Player) -> None:
        terminal = player.terminal
        terminal.wait_for_exit(self.timeout)
        if dirt := terminal.dirty_modes() + terminal.dirty_termios():
            raise Mismatch(f"the program left the terminal with {', '.join(dirt)}\n{terminal}")
