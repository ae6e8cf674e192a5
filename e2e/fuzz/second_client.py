"""A second terminal on the fuzzed session, of another size.

A tape drives one terminal. So a gesture for the second is sent to the first inside an APC
string, which tuios ignores, and is played from there at the next pause. A finding's tape thus
holds the input of both, and is replayed and shrunk like any other.
"""

from contextlib import suppress

from tuios_py.harness import ProgramExited, Terminal
from tuios_py.harness.tape import parse_tape
from tuios_py.harness.tape.inputs import Input, Raw, Resize

from . import claims
from .world import SUBJECT, World

SIZE = (110, 32)
_OPENING, _CLOSING, _SEPARATOR = b"\x1b_2nd: ", b"\x1b\\", " ;; "
# A terminal's trace keeps no more of one input.
_LONGEST = 256


def turn(gesture: str) -> str:
    """The tape lines that have the second client make this gesture, or "" if it is too long."""
    data = _OPENING + gesture.replace("\n", _SEPARATOR).encode() + _CLOSING
    return f"{Raw(data)}\nExpectNoCrash" if len(data) <= _LONGEST else ""


class SecondClient:
    """It attaches for its first turn, so the input before that tests a lone client."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.terminal: Terminal | None = None
        self._played_until = 0.0

    @property
    def is_attached(self) -> bool:
        return self.terminal is not None and not self.terminal.exit_status

    def take_turns(self, first: Terminal) -> None:
        for step in list(first.trace.steps):
            sent = step.sent or b""
            is_turn = sent.startswith(_OPENING) and sent.endswith(_CLOSING)
            if is_turn and step.started > self._played_until:
                self._played_until = step.started
                gesture = sent.removeprefix(_OPENING).removesuffix(_CLOSING).decode()
                with suppress(ProgramExited):  # with the session, or by its own keys
                    self._play(gesture.replace(_SEPARATOR, "\n"))

    def _play(self, gesture: str) -> None:
        world = self._world
        world.wait_until_idle()
        if self.terminal is None:
            env = {claims.FILE_VARIABLE: claims.SECOND_FILE}
            self.terminal = world.box.spawn([*SUBJECT, "attach"], size=SIZE, env=env)
            noted = world.box.root / claims.SECOND_FILE
            self.terminal.wait_for(lambda _: noted.exists(), "the first paint")
            world.reached.add("second client")
        for command in parse_tape(gesture):
            if not self.is_attached:
                return
            if isinstance(command, Input):
                self.terminal.send(command.encode(self.terminal.input_modes))
                continue
            if isinstance(command, Resize):
                self.terminal.resize(command.cols, command.rows)
            world.wait_until_idle()
        world.wait_until_idle()
