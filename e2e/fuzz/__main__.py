"""The command behind `make fuzz`."""

import secrets
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import click

from tuios_py.cli.tuitest import flags
from tuios_py.cli.tuitest.fuzz import print_report
from tuios_py.fuzz.tui import fuzz, replay
from tuios_py.harness.interrupts import unwind_on_termination
from tuios_py.harness.tape import parse_tape
from tuios_py.harness.tape.parser import read_tape

from .campaign import FEATURES, options_for_tuios


@click.command()
@click.option("--seed", type=int, default=lambda: secrets.randbits(63), help="Default: random.")
@click.option("--iterations", type=click.IntRange(0), default=0, help="0 is no limit.")
@click.option("--duration", type=flags.DURATION, default="30m", show_default=True)
@click.option("--actions", type=click.IntRange(1), default=100, help="The most in an iteration.")
@click.option("--guided", is_flag=True, help="Be guided by screens and lines too.")
@click.option("--corpus", type=flags.PATH, help="Replay this folder first; save findings there.")
@click.option("--replay", "tape", type=flags.PATH, help="Only judge this tape.")
@click.option("--shrink/--no-shrink", default=True, help="Minimise findings.")
@click.option("--stop-on-first", is_flag=True, help="Stop at the first finding.")
@click.option("--patience", type=flags.DURATION, default="15s", help="For tuios to catch up.")
@flags.emulator
def main(tape: Path | None, **given: Any) -> None:
    """Fuzz the installed tuios. Its panes run a harmless fixture in a scratch home."""
    unwind_on_termination()
    reached: Counter[str] = Counter(dict.fromkeys(FEATURES, 0))
    options = options_for_tuios(reached=reached, **given)
    if tape:
        finding = replay(options, parse_tape(read_tape(tape), str(tape)))
        click.echo(f"{finding.detail}\n{finding.screen}" if finding else "passes")
        sys.exit(bool(finding))
    report = fuzz(options, lambda message: click.echo(message, err=True))
    click.echo("reached: " + ", ".join(f"{name} {runs}" for name, runs in reached.most_common()))
    print_report(report, options.seed)
    sys.exit(bool(report.findings))


main()
