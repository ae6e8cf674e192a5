"""python -m tools.glass"""

import sys
import tempfile
from pathlib import Path

import click

from tools.glass.campaign import FAULTS, failures
from tools.glass.hosts import HOSTS
from tools.plant_faults import plant


@click.command()
@click.option("--host", "hosts", type=click.Choice([*HOSTS]), multiple=True, default=[*HOSTS])
@click.option("--seed", default=0, help="The first.")
@click.option("--cases", default=1000, help="Generated ones for each host, besides the words.")
@click.option("--plant", "planted", is_flag=True, help="See that each planted fault is noticed.")
def main(hosts: tuple[str, ...], seed: int, cases: int, planted: bool) -> None:
    """Check that every letter reaches each host. Exits 1 if one does not."""
    seeds, failed = range(seed, seed + cases), False
    if planted:
        for name, fault in FAULTS.items():
            with tempfile.TemporaryDirectory() as folder:
                plant(fault, Path(folder))
                found = next(failures(fault.oracle, seeds, Path(folder)), None)
            click.echo(f"caught {name}: {found}" if found else f"MISSED {name}")
            failed |= not found
    else:
        for host in hosts:
            for failure in failures(host, seeds):
                click.echo(failure)
                failed = True
            click.echo(f"{host}: the words and {cases} generated cases")
    sys.exit(failed)


main()
