"""The verbs that wait, and those that check for an exit, a crash or a hang."""

import contextlib
import signal
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from tuios_py.harness.errors import Mismatch, ProgramExited, WaitTimeout
from tuios_py.harness.expectations import expect
from tuios_py.harness.keys import encode_key
from tuios_py.harness.screen import Region
from tuios_py.harness.searching import Scope, Search
from tuios_py.harness.tape.options import (
    NOT,
    WITHIN,
    Text,
    read_options,
    read_timeout,
    show_region,
    show_timeout,
    switch,
)
from tuios_py.harness.tape.player import Player, TapeCommand, verb
from tuios_py.harness.tape.syntax import Line
from tuios_py.harness.terminal import Terminal

__tracebackhide__ = True

_SEARCH_OPTIONS = {
    **{f"+{scope.title()}": switch("scope", scope) for scope in ("screen", "line", "history")},
    **WITHIN,
    **NOT,
}


@dataclass(frozen=True)
class _Search(TapeCommand):
    pattern: str
    scope: Scope = "screen"
    timeout: float | None = None
    within: Region | None = None
    negated: bool = False
    is_regex: bool = True

    @classmethod
    def parse(cls, line: Line) -> Self:
        fields, text = read_options(line, _SEARCH_OPTIONS), Text.parse(line)
        if not text.source:
            raise ValueError("empty text is on every screen")
        fields |= read_options(line, _SEARCH_OPTIONS)
        if fields.get("scope") == "history" and "within" in fields:
            raise ValueError("a region lies on the screen, so +History cannot take +Within")
        return cls(text.source, is_regex=text.is_regex, **fields)

    def arguments(self) -> Iterable[object]:
        yield Text(self.pattern, self.is_regex)
        yield "" if self.scope == "screen" else f"+{self.scope.title()}"
        yield show_region("+Within", self.within)
        yield "+Not" if self.negated else ""
        yield show_timeout(self.timeout)

    @property
    def search(self) -> Search:
        return Search(Text(self.pattern, self.is_regex).compile(), self.scope, self.within)


@verb
class Wait(_Search):
    def play(self, player: Player) -> None:
        terminal, search = player.terminal, self.search
        if self.negated:
            terminal.wait_for(
                lambda _: search.find(terminal) is None, f"{search} to go", self.timeout
            )
        else:
            terminal.wait_for_search(search, self.timeout)


@verb
class Expect(_Search):
    def play(self, player: Player) -> None:
        expectation = expect(player.terminal, self.timeout)
        (expectation.not_ if self.negated else expectation).to_match(self.search)


@dataclass(frozen=True)
class _Timed(TapeCommand):
    timeout: float | None = None

    @classmethod
    def parse(cls, line: Line) -> Self:
        return cls(read_timeout(line))

    def arguments(self) -> Iterable[object]:
        return [show_timeout(self.timeout)]


@verb
class WaitStable(_Timed):
    def play(self, player: Player) -> None:
        player.terminal.wait_for_stable(player.quiet, self.timeout)


@verb
class WaitIdle(_Timed):
    def play(self, player: Player) -> None:
        player.terminal.wait_for_idle(player.quiet, self.timeout)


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
class ExpectExit(TapeCommand):
    code: int
    timeout: float | None = None
    judges_exit = True

    @classmethod
    def parse(cls, line: Line) -> Self:
        return cls(line.number("the exit code", -1, 255), read_timeout(line))

    def arguments(self) -> Iterable[object]:
        return self.code, show_timeout(self.timeout)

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
        # A program that never becomes idle is still running, so it has not crashed.
        with contextlib.suppress(WaitTimeout):
            player.terminal.wait_for_idle(player.quiet, self.timeout)
        _fail_if_crashed(player.terminal)


def _fail_if_crashed(terminal: Terminal) -> None:
    if has_crashed(terminal):
        crash = terminal.crash()
        cause = f"crashed with {crash}" if crash else terminal.exit_status
        raise Mismatch(f"the program {cause}\n{terminal}")


@verb
class ExpectResponsive(TapeCommand):
    probe: str = "Ctrl+l"
    redraw: bool = False
    timeout: float | None = None
    judges_exit = True

    @classmethod
    def parse(cls, line: Line) -> Self:
        probe, redraw, timeout = cls.probe, False, None
        while word := line.peek():
            if word.startswith("@"):
                timeout = read_timeout(line)
            elif word.startswith("+"):
                redraw = bool(line.choice("option", ["+Redraw"]))
            else:
                encode_key(probe := line.word(""))
        return cls(probe, redraw, timeout)

    def arguments(self) -> Iterable[object]:
        probe = "" if self.probe == ExpectResponsive.probe else self.probe
        return probe, "+Redraw" if self.redraw else "", show_timeout(self.timeout)

    def play(self, player: Player) -> None:
        terminal = player.terminal
        try:
            # Let earlier input and output finish first. Otherwise the program could read the probe
            # together with a key that hangs it, or old output could pass for an answer.
            terminal.wait_until_read(self.timeout)
            with contextlib.suppress(WaitTimeout):
                terminal.wait_for_stable(player.quiet, 2 * player.quiet)
            if terminal.is_leaving():
                terminal.wait_for_idle(player.quiet, self.timeout)
            last_output = terminal.last_output_time
            terminal.press(self.probe)
            terminal.wait_until_read(self.timeout)
            if self.redraw:
                self._await_redraw(terminal, player.quiet, last_output)
        except WaitTimeout as silence:
            raise Mismatch(f"the program hangs: {silence}") from None
        except ProgramExited:
            pass
        if terminal.is_leaving():
            ExpectNoCrash(self.timeout).play(player)
        _fail_if_crashed(terminal)

    def _await_redraw(self, terminal: Terminal, quiet: float, last_output: float) -> None:
        """A thread may go on reading input for a program whose main loop is stuck."""
        with contextlib.suppress(WaitTimeout):
            return terminal.wait_for_output(quiet)
        size = terminal.size
        terminal.resize(*((90, 30) if size == (80, 24) else (80, 24)))
        # A late answer to the probe may have come just before the resize.
        if terminal.last_output_time == last_output:
            terminal.wait_for_output(self.timeout)
        return terminal.resize(*size)


@verb
class ExpectClean(_Timed):
    judges_exit = True

    def play(self, player: Player) -> None:
        terminal = player.terminal
        terminal.wait_for_exit(self.timeout)
        if dirty := terminal.dirty_modes() + terminal.dirty_termios():
            raise Mismatch(f"the program left the terminal with {', '.join(dirty)}\n{terminal}")
