"""A failing run cut into pieces for the shrinker, and the detours that its screens give away."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from tuios_py.fuzz.tui.generate import simpler_forms
from tuios_py.fuzz.tui.model import State, Step, Walk
from tuios_py.fuzz.tui.strategy import routes_from
from tuios_py.fuzz.tui.views import TYPING
from tuios_py.harness.tape import Tape
from tuios_py.harness.tape.player import TapeCommand


@dataclass(frozen=True)
class Piece:
    """An action with its pause, or one command of blind input."""

    commands: tuple[TapeCommand, ...]
    # The screen on which the action, or the burst of blind input, began.
    start: State | None = field(default=None, compare=False)


def of_tape(tape: Iterable[TapeCommand]) -> list[Piece]:
    return [Piece((command,)) for command in tape]


def of_walk(walk: Walk, pause: TapeCommand) -> list[Piece]:
    played = zip(walk.steps[1:], walk.states, strict=False)
    return [piece for step, start in played for piece in _of_step(step, start, pause)]


def _of_step(step: Step, start: State | None, pause: TapeCommand) -> list[Piece]:
    commands = (*step.commands, pause)
    if not step.action.commands:
        return [Piece(commands[:1], start), *of_tape(commands[1:])]
    if step.action.role in TYPING and len(step.commands) > 1:  # it first cleared the field
        return [Piece(commands[:1], start), Piece(commands[1:])]
    return [Piece(commands, start)]


def joined(pieces: Iterable[Piece]) -> Tape:
    return [command for piece in pieces for command in piece.commands]


def simpler(piece: Piece) -> Iterator[Piece]:
    first, *rest = piece.commands
    return (replace(piece, commands=(form, *rest)) for form in simpler_forms(first))


def shortcuts(pieces: list[Piece], pause: TapeCommand) -> Iterator[list[Piece]]:
    """The boldest first. Only a replay can tell whether a detour changed something unseen."""
    places = [(index, piece.start) for index, piece in enumerate(pieces) if piece.start]
    if not places:
        return
    # The last actions, after the shortest way to them that any run has found.
    for index, goal in reversed(places[-2:]):
        ways = (route for state, route in routes_from(places[0][1], guess=False) if state is goal)
        if (route := next(ways, None)) is not None:
            starts = [places[0][1], *(edge.target for edge in route)]
            steps = zip((edge.step for edge in route), starts, strict=False)
            way = [piece for step, start in steps for piece in _of_step(step, start, pause)]
            yield [*pieces[: places[0][0]], *way, *pieces[index:]]
    loops = [
        (range(first, last), here is there)
        for position, (first, here) in enumerate(places)
        for last, there in places[position + 1 :]
        if here.kind is there.kind
    ]
    loops.sort(key=lambda loop: -len(loop[0]))
    exact = [loop for loop, is_exact in loops if is_exact]
    yield _without(pieces, exact)
    yield _without(pieces, [loop for loop in exact if len(loop) == 1])
    # Spread over the run, since the longest ones all hold the same step that matters.
    longest_from = {loop.start: loop for loop, _ in reversed(loops) if len(loop) > 1}
    for loop in sorted(longest_from.values(), key=len, reverse=True)[:: len(places) // 8 + 1]:
        yield _without(pieces, [loop])


def _without(pieces: list[Piece], loops: Iterable[range]) -> list[Piece]:
    """Of two loops that overlap, only the first is cut."""
    cut: set[int] = set()
    for loop in loops:
        if cut.isdisjoint(loop):
            cut.update(loop)
    return [piece for index, piece in enumerate(pieces) if index not in cut]
