"""A read-only terminal on the fuzzed session, and the oracle that it changes nothing."""

import time
from contextlib import suppress

from tuios_py.commands.verbs.buffers import ListBuffers
from tuios_py.commands.verbs.clients import ListClients
from tuios_py.commands.verbs.overview import DescribeSessions
from tuios_py.errors import TuiosError
from tuios_py.harness import ProgramExited, Terminal, WaitTimeout
from tuios_py.harness.tape import Tape

from . import second_client
from .claims import VIEWER_FILE
from .world import World

_MARK = b"view"
_SIZE = (90, 26)
# A timer of an earlier gesture may end during the viewer's. So a change counts only if the gesture
# makes one this many times more, each time in a session that has been still for so long.
_REPEATS, _STILL_SECONDS = 3, 0.5

State = dict[str, object]


def turn(gesture: str) -> str:
    return second_client.turn(gesture, _MARK)


class Viewer:
    """It attaches for a turn, unless it is still there from the last."""

    def __init__(self, world: World) -> None:
        self._world, self._turns = world, second_client.Turns(_MARK)
        self.terminals: list[Terminal] = []
        self._session = ""
        self.changed: list[str] = []

    @property
    def terminal(self) -> Terminal | None:
        return next((each for each in self.terminals if not each.exit_status), None)

    def take_turns(self, first: Terminal) -> None:
        for gesture in self._turns.unplayed(first):
            # The session may have ended, or never be still. Other oracles judge the daemon.
            with suppress(ProgramExited, TuiosError, OSError):
                if self._changes_by(gesture):
                    self.changed = self.changed or self._repeated_changes_by(gesture)

    def _repeated_changes_by(self, gesture: Tape) -> list[str]:
        changes: list[str] = []
        for _ in range(_REPEATS):
            if not (self._becomes_still() and (changes := self._changes_by(gesture))):
                return []
        return changes

    def _changes_by(self, gesture: Tape) -> list[str]:
        world = self._world
        world.wait_until_idle()
        terminal = self.terminal or self._attach()
        before, has_tape = self._state(), self._has_tape
        second_client.play(gesture, terminal, world)
        if has_tape or self._has_tape:
            return []
        world.reached.add("viewer")
        after = self._state()
        return sorted(name for name in before | after if before.get(name) != after.get(name))

    def _attach(self) -> Terminal:
        world = self._world
        self._session = world.claims().scene.session
        self.terminals.append(new := world.attach(self._session, VIEWER_FILE, _SIZE, "--read-only"))
        world.wait_for_first_paint(new, VIEWER_FILE)
        return new

    @property
    def _has_tape(self) -> bool:
        """One that plays changes the session again and again."""
        return self._world.claims(VIEWER_FILE).scene.tape == "playing"

    def _becomes_still(self) -> bool:
        known, since = self._state(), time.monotonic()

        def is_still() -> bool:
            nonlocal known, since
            if (state := self._state()) != known:
                known, since = state, time.monotonic()
            return time.monotonic() > since + _STILL_SECONDS

        with suppress(WaitTimeout):
            return self._world.box.wait_until(is_still)
        return False

    def _state(self) -> State:
        world = self._world
        sessions, clients = world.call(DescribeSessions()).sessions, world.call(ListClients())
        state: State = {
            "the sessions": [each.name for each in sessions],
            "the buffers": len(world.call(ListBuffers()).buffers),
            "the other clients": [each for each in clients.clients if not each.read_only],
        }
        for session in (each for each in sessions if each.first_name == self._session):
            windows = [window for space in session.workspaces for window in space.windows]
            state |= {
                "when it was used": session.last_used,
                "the workspaces": [(s.number, s.name, s.layout) for s in session.workspaces],
                "the focus": (session.recent, [(s.recent, s.zoomed) for s in session.workspaces]),
                "the windows": [(each.id, each.name, each.content, each.size) for each in windows],
                "a pane's input": [len(world.input_of(each.id)) for each in windows],
            }
        return state
