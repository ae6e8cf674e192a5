"""Measure the fuzzer on the programs in planted/, blind and guided: `make measure-fuzzer`.

Exits 1 if guided runs get fewer than 90% of the bugs, or report anything on a sound twin.
"""

import os
import statistics
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import click

from tuios_py.fuzz.tui import Options, fuzz
from tuios_py.harness import Mismatch
from tuios_py.harness.tape import Player
from tuios_py.harness.tape.inputs import Input
from tuios_py.harness.tape.setup import Spawn

PLANTED = Path(__file__).absolute().with_name("planted")
PROGRAMS = {
    "curses": ["mail", "packages", "router"],
    "Textual": ["backup", "database", "kanban"],
    "prompt_toolkit": ["installer", "ledger", "switch"],
}
TOOLKITS = {name: toolkit for toolkit, names in PROGRAMS.items() for name in names}
MODES = ["blind", "guided", "twin"]
TARGET = 0.9
# No bug here takes more than this many inputs by the shortest way.
MOST_INPUTS = 20


@dataclass(frozen=True)
class Result:
    summary: str
    has_findings: bool
    # When the planted bug was first seen, if it was.
    seconds: float | None = None
    is_shrunk_and_reproducible: bool = False


def fails(tape):
    try:
        with Player() as player:
            player.play(tape)
    except Mismatch:
        return True
    return False


def measure(name, mode, seed, search_time, shrink_time):
    argv = sys.executable, str(PLANTED / f"{name}.py")
    twin = *argv, "--sound"
    options = Options(argv=argv, seed=seed, iterations=0, stop_on_first=True, shrink=False)
    options = replace(options, guided=mode != "blind", duration=search_time)
    if mode == "twin":
        options = replace(options, argv=twin)
    elif shrink_time:
        duration = search_time + shrink_time
        options = replace(options, shrink=True, duration=duration, shrink_time=shrink_time)
    report = fuzz(options)
    summary = ", ".join([f"{report.iterations} iterations", *report.reached])
    if not report.findings:
        return Result(summary, has_findings=False)
    (finding,) = report.findings
    inputs = sum(isinstance(each, Input) for each in finding.tape)
    summary += f"; {finding.detail} at {finding.seconds:.0f} s, {inputs} inputs, {finding.rate}"
    on_twin = [Spawn(twin) if isinstance(each, Spawn) else each for each in finding.tape]
    # Every planted bug is raised in the program's own file, and only without --sound.
    frames = finding.crash.frames if finding.crash else ()
    if not any(f"{name}.py" in frame for frame in frames[:2]) or fails(on_twin):
        return Result(f"{summary}; not the planted bug\n{finding}", has_findings=True)
    is_good = inputs <= MOST_INPUTS and finding.failures == finding.replays >= 3
    return Result(summary, True, finding.seconds, is_good and fails(finding.tape))


def cell(mode, results):
    if mode == "twin":
        return f"{sum(each.has_findings for each in results)} of {len(results)}"
    times = [each.seconds for each in results if each.seconds is not None]
    median = f", {statistics.median(times):.0f} s" if times else ""
    return f"{len(times)} of {len(results)}{median}"


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice([*TOOLKITS]))
@click.option("--mode", "modes", type=click.Choice(MODES), multiple=True, default=MODES)
@click.option("--seed", "seeds", type=int, multiple=True, default=[1, 2, 3])
@click.option("--search-time", type=float, default=60, help="Seconds for each campaign.")
@click.option("--shrink-time", type=float, default=240, help="More seconds, for its finding.")
@click.option("--jobs", type=click.IntRange(1), default=2, help="Campaigns to run at once.")
def main(names, modes, seeds, search_time, shrink_time, jobs):
    names = names or [*TOOLKITS]
    runs = [(name, mode, seed) for seed in seeds for mode in modes for name in names]
    results, loads = {}, []
    with ProcessPoolExecutor(jobs) as pool:
        futures = {run: pool.submit(measure, *run, search_time, shrink_time) for run in runs}
        for run, future in futures.items():
            results[run] = future.result()
            loads.append(os.getloadavg()[0])
            print("{}, {}, seed {}:".format(*run), results[run].summary, flush=True)

    def of(mode, names=names):
        return [results[name, mode, seed] for name in names for seed in seeds if mode in modes]

    print(f"\n| Program | Toolkit | {' | '.join(modes)} |")
    for name, toolkit, some in [*((n, TOOLKITS[n], [n]) for n in names), ("All", "", names)]:
        print(f"| {name} | {toolkit} | {' | '.join(cell(m, of(m, some)) for m in modes)} |")
    good = sum(each.is_shrunk_and_reproducible for each in of("guided"))
    print(f"guided, shrunk and reproducible: {good} of {len(of('guided'))}")
    print(f"mean load average {statistics.mean(loads):.1f} on {os.cpu_count()} cores")
    sys.exit(good < TARGET * len(of("guided")) or any(each.has_findings for each in of("twin")))


if __name__ == "__main__":
    main()
