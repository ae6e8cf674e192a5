"""The verbs that save pictures and recordings."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, Self

from tuios_py.harness.media import PICTURES, RECORDINGS, format_of
from tuios_py.harness.tape.player import Player, TapeCommand, verb
from tuios_py.harness.tape.syntax import Line, quote_if_needed

__tracebackhide__ = True


@dataclass(frozen=True)
class _Saving(TapeCommand):
    file: str
    formats: ClassVar[tuple[str, ...]]

    @classmethod
    def parse(cls, line: Line) -> Self:
        format_of(file := line.file(), cls.formats)
        return cls(file)

    def arguments(self) -> Iterable[object]:
        return [quote_if_needed(self.file)]


@verb
class Screenshot(_Saving):
    formats = PICTURES

    def play(self, player: Player) -> None:
        if player.saves_media:
            player.terminal.screenshot(player.resolve(self.file))


@verb
class Output(_Saving):
    formats = RECORDINGS
    needs_program = False

    def play(self, player: Player) -> None:
        if player.saves_media:
            player.outputs.append(player.resolve(self.file))
