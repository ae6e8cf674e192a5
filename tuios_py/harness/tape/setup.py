"""The verbs that start a program, change settings and control time."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Self

from tuios_py.durations import format_duration, parse_duration, parse_duration_or_zero
from tuios_py.harness import interrupts
from tuios_py.harness.errors import HarnessError
from tuios_py.harness.program import LARGEST_SIDE
from tuios_py.harness.tape.player import Player, TapeCommand, verb
from tuios_py.harness.tape.syntax import Line, quote_if_needed

__tracebackhide__ = True


def read_size(line: Line) -> tuple[int, int]:
    return line.number("the width", 1, LARGEST_SIDE), line.number("the height", 1, LARGEST_SIDE)


def parse_variable(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise ValueError(f"write a variable as NAME=VALUE, not {text[:40]!r}")
    return name, value


class _Setting(NamedTuple):
    read: Callable[[Line], object]
    show: Callable[[Any], str]


_DURATION = _Setting(lambda line: line.value("a duration", parse_duration), format_duration)
_SETTINGS = {
    "Size": _Setting(read_size, lambda size: "{} {}".format(*size)),
    "Term": _Setting(lambda line: line.argument("a terminal's name"), quote_if_needed),
    "Env": _Setting(
        lambda line: parse_variable(line.argument("NAME=VALUE")),
        lambda variable: quote_if_needed("=".join(variable)),
    ),
    "WaitTimeout": _DURATION,
    "StabilizeInterval": _DURATION,
    "TypingSpeed": _Setting(
        lambda line: line.value("a duration", parse_duration_or_zero), format_duration
    ),
}


@verb
class Set(TapeCommand):
    key: str
    value: Any
    needs_program = False

    @classmethod
    def parse(cls, line: Line) -> Self:
        key = line.choice("setting", _SETTINGS)
        return cls(key, _SETTINGS[key].read(line))

    def arguments(self) -> Iterable[object]:
        return self.key, _SETTINGS[self.key].show(self.value)

    def play(self, player: Player) -> None:
        if self.key == "Env":
            player.settings["Env"].update([self.value])
        else:
            player.settings[self.key] = self.value


@verb
class Spawn(TapeCommand):
    argv: tuple[str, ...]

    @classmethod
    def parse(cls, line: Line) -> Self:
        argv = [line.argument("a program")]
        while line.peek():
            argv.append(line.argument("an argument"))
        return cls(tuple(argv))

    def arguments(self) -> Iterable[object]:
        return map(quote_if_needed, self.argv)

    def play(self, player: Player) -> None:
        player.spawn(self.argv)


@verb
class Hide(TapeCommand):
    needs_program = False

    def play(self, player: Player) -> None:
        player.hidden = True


@verb
class Show(TapeCommand):
    needs_program = False

    def play(self, player: Player) -> None:
        player.hidden = False


@verb
class Sleep(TapeCommand):
    seconds: float
    needs_program = False

    @classmethod
    def parse(cls, line: Line) -> Self:
        return cls(line.value("a duration", parse_duration))

    def arguments(self) -> Iterable[object]:
        return [format_duration(self.seconds)]

    def play(self, player: Player) -> None:
        if player.strict:
            raise HarnessError("--strict forbids sleeping; wait for something with Wait /text/")
        interrupts.sleep(self.seconds / player.speed)
