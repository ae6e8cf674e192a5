"""python -m tools.parity"""

import sys
import tempfile
from pathlib import Path

import click

from tools.parity.campaign import FAULTS, compare
from tools.parity.script import generate
from tools.plant_faults import plant

_SEEDS_FOR_A_FAULT = 10


@click.command()
@click.option("--seed", default=1, help="The first.")
@click.option("--scripts", default=100)
@click.option("--steps", default=300, help="Of each script.")
@click.option("--plant", "planted", is_flag=True, help="See that each planted fault is noticed.")
def main(seed: int, scripts: int, steps: int, planted: bool) -> None:
    """Compare a pane with a plain PTY. Exits 1 on a difference that is not declared."""
    failed = False
    if planted:
        for name in FAULTS:
            caught = _is_caught(name, range(seed, seed + _SEEDS_FOR_A_FAULT), steps)
            click.echo(f"{'caught' if caught else 'MISSED'} {name}")
            failed |= not caught
    else:
        for number in range(seed, seed + scripts):
            for difference in compare(generate(number, steps)):
                click.echo(f"seed {number}: {difference}")
                failed = True
        click.echo(f"{scripts} scripts of {steps} steps")
    sys.exit(failed)


def _is_caught(name: str, seeds: range, steps: int) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        plant(FAULTS[name], Path(folder))
        found = (each for seed in seeds for each in compare(generate(seed, steps), Path(folder)))
        return any(each.subject.startswith(FAULTS[name].oracle) for each in found)


main()
