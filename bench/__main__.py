"""Run every measure on every subject in turn, and print the medians."""

import statistics
from collections import defaultdict

import click

from bench.measures import MEASURES
from bench.subjects import SUBJECTS


@click.command()
@click.option("--runs", default=3, show_default=True, help="How many runs a median is of.")
@click.option("-k", "pattern", default="", help="Only measures whose name holds this.")
def main(runs: int, pattern: str) -> None:
    subjects = [subject for subject in SUBJECTS if subject.is_installed]
    readings: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for _ in range(runs):
        for subject in subjects:
            with subject.attached() as (box, host):
                for measure in [each for each in MEASURES if pattern in each.__name__]:
                    for name, value in measure(box, host):
                        readings[name][subject.name].append(value)

    click.echo(" " * 36 + "".join(f"{subject.name:>10}" for subject in SUBJECTS))
    for name, by_subject in readings.items():
        cells = (
            f"{statistics.median(values):10.2f}" if values else "   missing"
            for values in (by_subject[subject.name] for subject in SUBJECTS)
        )
        click.echo(f"{name:<36}{''.join(cells)}")


main()
