"""python -m tools.faults [--sample N] [--seed N] [--scenario NAME] [--again N]

Each scenario is played once unharmed, to list its steps. Then each fault at each step gets a trial
in a sandbox of its own, and more trials with a second fault at a step of the recovery from it.
"""

import random
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from tools.faults.injector import Fault, build_library
from tools.faults.trial import SCENARIOS, run_trial
from tuios_py.harness.interrupts import unwind_on_termination


class Campaign:
    def __init__(self, library: Path, tuios: Path | None, seed: int, again: int) -> None:
        self.results: list[tuple[str, int, str]] = []  # scenario, number of faults, verdict
        self._library, self._tuios, self._seed, self._again = library, tuios, seed, again

    def list_faults(self, scenario: str) -> list[tuple[str, Fault]]:
        outcome = run_trial(scenario, [], self._library, self._tuios)
        if outcome.failure:
            raise click.ClickException(f"{scenario} fails with no fault: {outcome.failure}")
        steps = sorted(outcome.steps)
        faults = [fault for step in steps for fault in step.faults(scenario == "handing-over")]
        kinds = len({step.kind for step in steps})
        click.echo(f"{scenario}: {len(steps)} steps of {kinds} kinds, {len(faults)} faults")
        return [(scenario, fault) for fault in faults]

    def try_fault(self, scenario: str, fault: Fault) -> None:
        seconds = self.try_faults(scenario, [fault])
        random.Random(f"{self._seed} {fault}").shuffle(seconds)
        for second in seconds if self._again < 0 else seconds[: self._again]:
            self.try_faults(scenario, [fault, second])

    def try_faults(self, scenario: str, faults: Sequence[Fault]) -> list[Fault]:
        """Returns the faults that could come next."""
        outcome = run_trial(scenario, faults, self._library, self._tuios)
        was_reached = len(outcome.injected) == len(faults)
        verdict = "FAILED" if outcome.failure else "passed" if was_reached else "not reached"
        self.results.append((scenario, len(faults), verdict))
        replay = f"{scenario}: {', '.join(map(str, faults))}"
        click.echo(f"{verdict}: {replay}\n{outcome.failure}".strip())
        steps = sorted(outcome.steps) if verdict == "passed" else []
        return [fault for step in steps for fault in step.faults()]

    def summary(self) -> Iterator[str]:
        for (scenario, faults, verdict), count in sorted(Counter(self.results).items()):
            yield f"{count:6} {verdict}: {scenario} with {faults} of 2 faults"


def spread(faults: Sequence[tuple[str, Fault]], seed: int) -> list[tuple[str, Fault]]:
    """In a random order in which every kind of step has its turn before any has another."""
    turns: Counter[tuple[str, str]] = Counter()

    def turn(each: tuple[str, Fault]) -> int:
        turns[kind := (each[0], each[1].step.kind)] += 1
        return turns[kind]

    return sorted(random.Random(seed).sample(faults, len(faults)), key=turn)


@click.command()
@click.option("--scenario", "scenarios", multiple=True, type=click.Choice(list(SCENARIOS)))
@click.option("--sample", type=int, help="Try only so many first faults.")
@click.option("--again", default=1, show_default=True, help="Second faults for each; -1 is all.")
@click.option("--matching", default="", help="Only first faults whose names hold this text.")
@click.option("--seed", default=1, show_default=True)
@click.option("--jobs", default=2, show_default=True)
@click.option("--replay", metavar="'SCENARIO: FAULT, FAULT'", help="One trial, as it was printed.")
@click.option("--tuios", type=click.Path(exists=True, path_type=Path), help="Another installation.")
def main(
    scenarios: Sequence[str],
    sample: int | None,
    again: int,
    matching: str,
    seed: int,
    jobs: int,
    replay: str | None,
    tuios: Path | None,
) -> None:
    """Kill the daemon or the keeper, or fail a call, at each step, and check what is left."""
    unwind_on_termination()
    with tempfile.TemporaryDirectory() as folder:
        campaign = Campaign(build_library(Path(folder)), tuios and tuios.absolute(), seed, again)
        pool = ThreadPoolExecutor(jobs)
        try:
            if replay:
                scenario, _, faults = replay.partition(": ")
                campaign.try_faults(scenario, [Fault.parse(each) for each in faults.split(",")])
            else:
                listed = pool.map(campaign.list_faults, scenarios or SCENARIOS)
                firsts = [each for some in listed for each in some if matching in str(each[1])]
                chosen = spread(firsts, seed)[:sample]
                list(pool.map(lambda first: campaign.try_fault(*first), chosen))
        finally:
            pool.shutdown(cancel_futures=True)
            click.echo("\n".join(campaign.summary()))
    if any(verdict == "FAILED" for _, _, verdict in campaign.results):
        raise click.ClickException("Something was lost. Play a trial again with --replay.")


if __name__ == "__main__":
    main()
