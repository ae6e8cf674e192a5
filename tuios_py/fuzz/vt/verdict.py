"""What an oracle says of one case, and cutting a case down while it says the same."""

import re
import traceback
from collections.abc import Callable, Iterator
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from tuios_py.fuzz.shrink import shrink
from tuios_py.fuzz.vt.case import Case, Step, cut
from tuios_py.fuzz.vt.dump import Dump

SHRINK_BUDGET = 3000


class Outcome(Enum):
    CLEAN = "clean"
    EXPLAINED = "explained"
    ABORTED = "reference aborted"
    FAILED = "failed"


class Verdict(NamedTuple):
    outcome: Outcome = Outcome.CLEAN
    signature: str = ""
    """The way in which the case went wrong, without the detail that varies."""
    ours: Dump = {}  # noqa: RUF012
    theirs: Dump = {}  # noqa: RUF012

    def first_differences(self, limit: int = 5) -> str:
        return "".join(
            f"  {name}\n"
            f"    got      {self.ours.get(name, '')}\n"
            f"    expected {self.theirs.get(name, '')}\n"
            for name in differing(self.ours, self.theirs)[:limit]
        )


Oracle = Callable[[Case], Verdict]


def differing(ours: Dump, theirs: Dump) -> list[str]:
    if ours == theirs:
        return []
    return [name for name in ours | theirs if ours.get(name, "") != theirs.get(name, "")]


def field(name: str) -> str:
    """A dump line's name without its screen and row number."""
    return re.sub(r"^(main|alternate) | -?\d+$", "", name)


def crashed(error: Exception) -> Verdict:
    if isinstance(error, AssertionError):
        return Verdict(Outcome.FAILED, f"integrity: {error}")
    place = traceback.extract_tb(error.__traceback__)[-1]
    signature = f"crash: {type(error).__name__} in {Path(place.filename).name}:{place.name}"
    return Verdict(Outcome.FAILED, signature, {"error": repr(error)})


def _shorter(step: Step) -> Iterator[Step]:
    if isinstance(step, bytes):
        yield from (step[:length] for length in range(1, min(len(step), 8)))
        yield from (step[:-length] for length in (len(step) // 2, 4, 3, 2, 1) if length)


def minimize(case: Case, oracle: Oracle) -> Case:
    """Whole steps go first, since half a sequence seldom fails the same way; then single bytes."""

    def run(steps: list[Step]) -> object:
        return oracle(case.with_steps(steps))[:2]

    signature = run(case.steps)
    steps = shrink(case.steps, run, signature, simplify=_shorter, budget=SHRINK_BUDGET)
    if run(cut(steps, 1)) == signature:
        steps = shrink(cut(steps, 1), run, signature, budget=SHRINK_BUDGET)
    return case.with_steps(steps)
