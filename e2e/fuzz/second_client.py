"""A second terminal on the fuzzed session, of another size.

A tape drives one terminal. So a gesture for another client is sent to the first inside an APC
string, which tuios ignores, and is played from there at the next pause. A finding's tape thus
holds the input of both, and is replayed and shrunk like any other.
"""

from collections.abc import Iterator
from contextlib import suppress

from tuios_py.harness import ProgramExited, Terminal
from tuios_py.harness.tape import Tape, parse_tape
from tuios_py.harness.tape.inputs import Input, Raw, Resize

from . import claims
from .world import World

SIZE = (110, 32)
# Its first turn decides whether it loads a frontend itself, or has the preloader fork one.
LOADED, FORKED = b"2nd", b"fork"
# Or it is loaded and has a slow remote link, or is forked and attaches with `--follow`.
SLOW, FOLLOWING = b"slow", b"follow"
KINDS = (LOADED, FORKED, SLOW, FOLLOWING)
_OPENING, _CLOSING, _SEPARATOR = b"\x1b_%b: ", b"\x1b\\", " ;; "
# A terminal's trace keeps no more of one input.
_LONGEST = 256


def turn(gesture: str, client: bytes = LOADED) -> str:
    """The tape lines that have that client make this gesture, or "" if it is too long."""
    data = _OPENING % client + gesture.replace("\n", _SEPARATOR).encode() + _CLOSING
    return f"{Raw(data)}\nExpectNoCrash" if len(data) <= _LONGEST else ""


class Turns:
    """The gestures for one client in the first terminal's input."""

    def __init__(self, client: bytes) -> None:
        self._opening = _OPENING % client
        self._played_until = 0.0

    def unplayed(self, first: Terminal) -> Iterator[Tape]:
        return map(parse_tape, self.unplayed_texts(first))

    def unplayed_texts(self, first: Terminal) -> Iterator[str]:
        for step in list(first.trace.steps):
            sent = step.sent or b""
            is_turn = sent.startswith(self._opening) and sent.endswith(_CLOSING)
            if is_turn and step.started > self._played_until:
                self._played_until = step.started
                gesture = sent.removeprefix(self._opening).removesuffix(_CLOSING).decode()
                yield gesture.replace(_SEPARATOR, "\n")


class SecondClient:
    """It attaches for its first turn, so the input before that tests a lone client."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.terminal: Terminal | None = None
        self.follows = False
        self._turns = {each: Turns(each) for each in KINDS}

    def take_turns(self, first: Terminal) -> None:
        for client, turns in self._turns.items():
            for gesture in turns.unplayed(first):
                with suppress(ProgramExited):  # with the session, or by its own keys
                    self._world.wait_until_idle()
                    play(gesture, self.terminal or self._attach(client), self._world)

    def _attach(self, kind: bytes) -> Terminal:
        world = self._world
        world.forks, self.follows = kind in (FORKED, FOLLOWING), kind == FOLLOWING
        session, flags = world.claims().scene.session, ["--follow"] * self.follows
        self.terminal = world.attach(
            session, claims.SECOND_FILE, SIZE, *flags, is_slow=kind == SLOW
        )
        world.wait_for_first_paint(self.terminal, claims.SECOND_FILE)
        world.reached.add("second client")
        return self.terminal


def play(gesture: Tape, terminal: Terminal, world: World) -> None:
    """Returns once it has had its effect."""
    with suppress(ProgramExited):
        for command in gesture:
            if terminal.exit_status:
                break
            if isinstance(command, Input):
                terminal.send(command.encode(terminal.input_modes))
                continue
            if isinstance(command, Resize):
                terminal.resize(command.cols, command.rows)
            world.wait_until_idle()
    world.wait_until_idle()
