"""Which guesses to show, and when to take them back. It does no I/O, and keeps no time.

Every key is guessed at, but a guess is shown only on a line that has been seen to echo a character
since the last key that cannot be guessed, such as Enter. So nothing shows at a password prompt.
"""

from collections import deque
from typing import NamedTuple

from tuios_py.ui.prediction.line import BLANK, Edit, Line

# On a quicker link, a guess would only flicker.
SLOW_SECONDS = 0.03
# How much longer than the usual round trip an echo may take before its guess is taken back.
_PATIENCE_SECONDS = 0.5
_FIRST_PATIENCE_SECONDS = 3.0
_MOST_PENDING = 128
# What password prompts show for any key. That these come back says nothing.
_MASKS = {BLANK, *"*•●∙·#"}


class _Pending(NamedTuple):
    edit: Edit | str
    number: int
    """How many input messages the daemon has had once it has had this one."""
    sent_at: float


class Predictor:
    def __init__(self) -> None:
        self._truth: Line | None = None
        self._pending: deque[_Pending] = deque()
        self._round_trip: float | None = None
        # The leftmost column at which this line has been seen to echo. None until it has.
        self._start: int | None = None
        self._ended: object = None  # the place of the line that Enter was last pressed on

    @property
    def deadline(self) -> float | None:
        """When to call `expire`."""
        usual = self._round_trip
        patience = _FIRST_PATIENCE_SECONDS if usual is None else usual + _PATIENCE_SECONDS
        return self._pending[0].sent_at + patience if self._pending else None

    def guess(self) -> Line | None:
        """The line to show in place of the true one."""
        if self._start is None or (self._round_trip or 0) < SLOW_SECONDS:
            return None
        shown = None
        for line in self._outcomes():
            if line.x < self._start:  # what stands there may be the prompt
                break
            shown = line
        return shown

    def sent(self, edit: Edit | str, number: int, now: float) -> None:
        if len(self._pending) == _MOST_PENDING:
            self._give_up(len(self._pending))
        is_more_of_the_same = (
            edit is Edit.UNKNOWN and self._pending and self._pending[-1].edit is edit
        )
        if is_more_of_the_same:
            self._pending.pop()
        self._pending.append(_Pending(edit, number, now))

    def see(self, truth: Line | None, received: int, now: float) -> None:
        """A frame has come. None stands for a pane that shows no line to type on."""
        arrived = sum(each.number <= received for each in self._pending)
        outcomes = self._outcomes()[:arrived]
        matching = [n for n, line in enumerate(outcomes, 1) if truth and truth.agrees_with(line)]
        if truth and matching:
            self._confirm(outcomes[: matching[-1]], now)
        elif not (truth and self._truth and truth.agrees_with(self._truth)):
            self._give_up(arrived)
        self._truth = truth

    def expire(self, now: float) -> None:
        """A key that is not echoed makes no frame, so only the time tells."""
        while (deadline := self.deadline) is not None and deadline <= now:
            self._give_up(1)

    def _outcomes(self) -> list[Line]:
        """The line after each pending key, up to the first that cannot be guessed."""
        outcomes, line = [], self._truth
        for each in self._pending:
            if (line := line and line.after(each.edit)) is None:
                break
            outcomes.append(line)
        return outcomes

    def _confirm(self, outcomes: list[Line], now: float) -> None:
        before, after = self._truth, outcomes[-1]
        assert before
        for line in outcomes:
            edit, _, sent_at = self._pending.popleft()
            # A cursor that only steps over the same letter, as in Vim's normal mode, is no echo.
            x = line.x - 1
            is_echo = edit not in _MASKS and x < after.x and after.cells[x].text == edit
            if is_echo and before.cells[x].text != edit and line.place != self._ended:
                self._start = x if self._start is None else min(self._start, x)
                usual = now - sent_at if self._round_trip is None else self._round_trip
                self._round_trip = usual + (now - sent_at - usual) / 4

    def _give_up(self, count: int) -> None:
        """Forget the oldest keys, and trust this line no longer."""
        self._start = None
        for _ in range(count):
            # The program may lag: an echo from before the Enter must not vouch for later keys.
            if self._pending.popleft().edit is Edit.ENTER and self._truth:
                self._ended = self._truth.place
