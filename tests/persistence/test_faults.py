"""A sample of `make faults`, and the trials that once lost something."""

import random
import sys

import pytest

from tools.faults.injector import Fault, build_library
from tools.faults.trial import SCENARIOS, run_trial

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it preloads a library for Linux")

KNOWN = [
    # In the middle of the first session, and after the first of two.
    "restoring: kill daemon at new daemon openpty - #2",
    "restoring: kill daemon at new daemon openpty - #3, kill daemon at new daemon openpty - #1",
    "replacing-the-keeper: EIO at new keeper listen - #1, EIO at old daemon send - #4",
    # The new keeper runs, but its greeting fails.
    "replacing-the-keeper: EIO at old daemon recv - #3",
    # As macOS fails it.
    "adopting: EMSGSIZE at old keeper sendmsg - #4",
    "adopting: EIO at new daemon read ID.N.history #1",
    # The look at the runtime folder, while a pane's environment is made.
    "restoring: EIO at new daemon lstat64 tuios #10",
    # When some programs have been ended, and their windows look closed.
    "stopping: kill daemon at old daemon unlink agent-ID #1",
]


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return build_library(tmp_path_factory.mktemp("faults"))


@pytest.mark.parametrize("trial", KNOWN)
def test_known(library, trial):
    scenario, _, names = trial.partition(": ")
    faults = [Fault.parse(name) for name in names.split(",")]
    outcome = run_trial(scenario, faults, library)
    assert (outcome.failure, outcome.injected) == ("", faults)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_seeded_fault(library, scenario):
    unharmed = run_trial(scenario, [], library)
    assert unharmed.failure == ""
    # The first of a kind is taken in every run; how many follow depends on timing.
    faults = [f for step in sorted(unharmed.steps) if step.number == 1 for f in step.faults()]
    random.Random(scenario).shuffle(faults)
    for fault in faults[:3]:
        outcome = run_trial(scenario, [fault], library)
        assert outcome.failure == "", fault
        if outcome.injected:
            return
    pytest.fail(f"none of {faults[:3]} was reached")
