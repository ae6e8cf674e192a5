"""Run every measure on every subject in turn, and print the medians and ratios."""

import statistics
from collections import defaultdict

import click

from bench import (
    attaching,
    browser,
    dragging,
    everyday,
    images,
    saving,
    scaling,
    scripting,
    searching,
    slow_link,
    surviving,
    traffic,
)
from bench.subjects import SUBJECTS
from tuios_py.harness.interrupts import unwind_on_termination

MEASURES = [
    everyday.throughput,
    everyday.echo,
    everyday.echo_beside_a_flood,
    everyday.start_and_idle,
    attaching.attach,
    traffic.traffic,
    scaling.many_panes,
    scaling.long_history,
    searching.search,
    scripting.send_text,
    dragging.drag,
    images.images_still,
    images.images_stream,
    images.images_flood,
    images.images_slow_link,
    slow_link.slow_link,
    surviving.recovery,
    saving.saving_a_flood,
    saving.saving_a_resize,
    saving.saving_busy_panes,
    browser.browser,
]
_PEERS = ("tmux", "zellij")


@click.command()
@click.option("--runs", default=3, show_default=True, help="How many runs a median is of.")
@click.option("-k", "pattern", default="", help="Only measures whose name holds this.")
@click.option("--only", multiple=True, help="Only this subject, such as tuios. May be repeated.")
def main(runs: int, pattern: str, only: tuple[str, ...]) -> None:
    unwind_on_termination()
    subjects = [each for each in SUBJECTS if each.is_installed and each.name in (only or each.name)]
    if missing := [each.name for each in SUBJECTS if not each.is_installed]:
        click.echo(f"Missing from PATH: {', '.join(missing)}")
    _print_row("", [each.name for each in subjects] + [f"/ {peer}" for peer in _PEERS])
    for measure in [each for each in MEASURES if pattern in each.__name__]:
        readings: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        for _ in range(runs):
            for subject in subjects:
                for name, value in measure(subject):
                    readings[name][subject.name].append(value)
        for name, values in readings.items():
            medians = {subject: statistics.median(each) for subject, each in values.items()}
            figures = [f"{medians[s.name]:.2f}" if s.name in medians else "" for s in subjects]
            _print_row(name, figures + [_ratio(medians, peer) for peer in _PEERS])


def _ratio(medians: dict[str, float], peer: str) -> str:
    return (
        f"{medians['tuios'] / medians[peer]:.2f}x"
        if medians.get(peer) and "tuios" in medians
        else ""
    )


def _print_row(name: str, cells: list[str]) -> None:
    click.echo(f"{name:<44}{''.join(f'{cell:>10}' for cell in cells)}")


main()
