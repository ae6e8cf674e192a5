"""`tuitest fuzz`."""

import re
import secrets
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from tuios_py.cli.tuitest import STARTED, flags
from tuios_py.fuzz import tui
from tuios_py.harness.keys import encode_key
from tuios_py.harness.tape import format_tape, parse_tape
from tuios_py.harness.tape.parser import read_tape
from tuios_py.patterns import Pattern
from tuios_py.wording import counted

_MOST_LINES = 60  # of a finding's screen


def _split_keys(ctx: click.Context, param: click.Parameter, lists: tuple[str, ...]) -> list[str]:
    keys = [key for listed in lists for key in listed.replace(",", " ").split()]
    try:
        for key in keys:
            encode_key(key)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None
    return keys


def _split_codes(ctx: click.Context, param: click.Parameter, lists: tuple[str, ...]) -> list[int]:
    words = [word for listed in lists for word in listed.replace(",", " ").split()]
    for word in words:
        if not re.fullmatch("[0-9]{1,3}", word) or int(word) > 255:
            raise click.BadParameter(f"{word!r} is no exit code; write numbers to 255, as in 1,130")
    return [*map(int, words)]


def _without(name: str, help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(
        f"--no-{name}", name, is_flag=True, callback=lambda c, p, on: not on, help=help
    )


@click.command(cls=flags.GoCommand)
@click.option("--seed", type=int, help="Repeat an earlier campaign.  [default: random]")
@click.option(
    "--iterations", type=click.IntRange(0), default=50, help="Runs of the program; 0 is no limit."
)
@click.option(
    "--duration",
    type=flags.DURATION_OR_ZERO,
    default="0",
    help="Time for everything; 0 is no limit.",
)
@click.option(
    "--corpus",
    type=flags.PATH,
    help="Start from the tapes in this folder, and save findings and new input there.",
)
@click.option("--jobs", type=click.IntRange(1, 256), default=1, help="Iterations to play at once.")
@click.option("--ready", type=flags.REGEX, help="Send nothing until the screen matches this.")
@click.option("--blind", is_flag=True, help="Send random input, without reading the screen.")
@_without("coverage", "Do not follow the lines that a Python program runs.")
@click.option(
    "--cover",
    metavar="PACKAGE",
    multiple=True,
    help="Follow the lines of this installed package too. Repeatable.",
)
@click.option("--cols", type=flags.SIDE, default=80, help="The first width.")
@click.option("--rows", type=flags.SIDE, default=24, help="The first height.")
@click.option(
    "--actions",
    type=click.IntRange(1, 100_000),
    default=60,
    help="The most actions in an iteration.",
)
@click.option(
    "--exclude",
    metavar="KEYS",
    multiple=True,
    callback=_split_keys,
    help="Keys never to send, such as Ctrl+c,q.",
)
@click.option(
    "--dictionary", type=flags.PATH, help="Tape fragments to mix in, with blank lines between them."
)
@_without("hostile", "Send no malformed bytes.")
@_without("mouse", "Send no mouse events.")
@_without("resize", "Never resize.")
@_without("shrink", "Keep findings at full length.")
@click.option(
    "--shrink-budget",
    type=click.IntRange(0),
    default=200,
    help="Candidates to try for one finding.",
)
@click.option(
    "--shrink-time",
    type=flags.DURATION_OR_ZERO,
    help="The end of --duration that is kept for shrinking.  [default: a quarter, up to 2m]",
)
@click.option(
    "--hang-after", type=flags.DURATION, default="5s", help="The silence that counts as a hang."
)
@click.option(
    "--settle", type=flags.DURATION, default="2s", help="The longest pause within an iteration."
)
@click.option(
    "--max-memory-growth",
    type=click.FloatRange(0),
    default=0,
    help="Report growth past this factor.",
)
@click.option(
    "--allow-exit",
    metavar="CODES",
    multiple=True,
    callback=_split_codes,
    help="Exit codes that are no crash, such as 1,130.",
)
@click.option("--allow-dirty-exit", is_flag=True, help="Let the program leave modes switched on.")
@click.option(
    "--detect-replacement-chars", is_flag=True, help="Report U+FFFD after well-formed input."
)
@click.option("--stop-on-first", is_flag=True, help="Stop at the first finding.")
@flags.env
@flags.emulator
@click.option("-q", "--quiet", is_flag=True, help="Print no progress.")
@flags.program
def fuzz(
    seed: int | None,
    duration: float,
    dictionary: Path | None,
    ready: Pattern | None,
    blind: bool,
    quiet: bool,
    **options: Any,
) -> None:
    """Find input that breaks a program, and shrink it to a tape.

    The input is real: never fuzz a shell, or a program that can start one or harm your files.
    """
    if not (options["iterations"] or duration):
        raise click.UsageError("--iterations and --duration cannot both be 0")
    if duration and (options["shrink_time"] or 0) >= duration:
        raise click.UsageError("--shrink-time is a part of --duration, so it must be shorter")
    if ready and "\n" in ready.pattern:
        raise click.UsageError(r"--ready takes one line; write a line break as \n")
    options |= {"ready": ready.pattern if ready else "", "guided": not blind}
    seed = secrets.randbits(63) if seed is None else seed
    if dictionary:
        text = read_tape(dictionary)
        parse_tape(text, str(dictionary))
        entries = (format_tape(parse_tape(entry)) for entry in re.split(r"\n\s*\n", text))
        options["dictionary"] = list(filter(None, entries))
    left = duration and max(duration - (time.monotonic() - STARTED), 0.001)
    report = tui.fuzz(
        tui.Options(seed=seed, duration=left, **options),
        lambda message: None if quiet else click.echo(message, err=True),
    )
    print_report(report, seed, screens=not quiet)
    sys.exit(bool(report.findings))


def print_report(report: tui.Report, seed: int, screens: bool = True) -> None:
    for finding in report.findings:
        click.echo(f"{finding.kind}: {finding.detail} ({finding.rate})")
        for caller in finding.callers:
            click.echo(caller)
        if screens:
            lines = finding.screen.split("\n")
            cut = [f"… and {len(lines) - _MOST_LINES} more lines"] if lines[_MOST_LINES:] else []
            click.echo("\n".join([*lines[:_MOST_LINES], *cut]))
        click.echo(f"saved as {finding.path}\n" if finding.path else finding)
    if not (report.iterations or report.findings):
        flags.complain("not one iteration was finished, so nothing has been tested")
    if report.reached:
        click.echo(f"reached {' and '.join(report.reached)}")
    findings = counted(len(report.findings), "finding")
    click.echo(f"{findings} in {counted(report.iterations, 'iteration')}, seed {seed}")
