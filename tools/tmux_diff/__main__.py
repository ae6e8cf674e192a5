"""python -m tools.tmux_diff"""

import sys
from contextlib import suppress

import click

from .campaign import Campaign
from .subjects import both


@click.command()
@click.option(
    "--tmux", "program", default=".venv/conda/bin/tmux", type=click.Path(True, resolve_path=True)
)
@click.option("--seed", default=1, help="The first.")
@click.option("--sequences", default=5000)
@click.option("--steps", default=10, help="Of each sequence.")
@click.option("--most-failures", default=10, help="Stop after so many.")
def main(program: str, seed: int, sequences: int, steps: int, most_failures: int) -> None:
    """Compare `tuios tmux` with tmux 3.6. Exits 1 on a difference that is not declared."""
    with both(program) as subjects, suppress(KeyboardInterrupt):  # which still gives the counts
        campaign = Campaign(*subjects)
        for number in range(seed, seed + sequences):
            campaign.counts["sequences"] += 1
            if number % 100 == 0:
                click.echo(f"at seed {number}", err=True)
            if failure := campaign.try_seed(number, steps):
                click.echo(f"seed {number}\n{failure}\n")
                campaign.counts["unexplained"] += 1
                if campaign.counts["unexplained"] >= most_failures:
                    break
    for what, count in {"unexplained": 0, **campaign.counts}.items():
        click.echo(f"{count:7} {what}")
    sys.exit(bool(campaign.counts["unexplained"]))


main()
