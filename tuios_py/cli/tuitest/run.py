"""`tuitest run`: play tapes and report on them."""

import sys
import time
from contextlib import closing
from pathlib import Path
from typing import Any, NoReturn

import click

from tuios_py.cli.tuitest import flags
from tuios_py.cli.tuitest.suite import Outcome, Suite, find_tapes
from tuios_py.harness.media import write_file
from tuios_py.harness.report.page import render_report
from tuios_py.harness.report.results import render_junit, totals
from tuios_py.harness.snapshots import is_updating


@click.command(cls=flags.GoCommand)
@click.argument(
    "paths", metavar="TAPE|FOLDER...", nargs=-1, required=True, type=click.Path(readable=False)
)
@click.option(
    "-k", "pattern", default="", metavar="PATTERN", help="Only tapes with this in their path."
)
@flags.update
@flags.strict
@flags.golden_dir
@click.option("--size", type=flags.SIZE, help="Override Set Size.")
@click.option("--term", help="Override Set Term.")
@click.option("--timeout", type=flags.DURATION, help="Override Set WaitTimeout.")
@flags.env
@flags.emulator
@flags.kernel_termios
@click.option(
    "--repeat",
    type=click.IntRange(1, 1_000_000),
    default=1,
    help="Play each tape this often and count the failures.",
)
@click.option("-j", "--jobs", type=click.IntRange(1, 256), default=1, help="Tapes to play at once.")
@click.option("--junit", type=flags.PATH, help="Write a JUnit XML report.")
@click.option("--report", type=flags.PATH, help="Write an HTML report.")
@click.option("--cast", type=flags.PATH, help="Save an asciicast; for many tapes, in this folder.")
@click.option("--gif", type=flags.PATH, help="Save a GIF; for many tapes, in this folder.")
@click.option("-v", "--verbose", is_flag=True, help="Log commands and output to stderr.")
@flags.as_json
def run(
    paths: tuple[str, ...],
    pattern: str,
    repeat: int,
    jobs: int,
    junit: Path | None,
    report: Path | None,
    cast: Path | None,
    gif: Path | None,
    verbose: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Play tapes and check what they assert. Of many, it exits with 1 if any fails."""
    if repeat > 1 and (options["update"] or is_updating()):
        raise click.UsageError("--repeat has nothing to compare while goldens are being updated")
    started, is_one_tape = time.monotonic(), len(paths) == 1 and not Path(paths[0]).is_dir()
    if not (names := find_tapes(paths, pattern)):
        matching = f" with {pattern!r} in its path" if pattern else ""
        raise click.UsageError(f"there is no .tape file{matching} in {', '.join(paths)}")
    _prepare_files(junit, report, cast, gif)
    recordings = {suffix: path for suffix, path in {".cast": cast, ".gif": gif}.items() if path}
    suite = Suite(options, repeat, jobs, verbose, report is not None, recordings, is_one_tape)
    outcomes = []
    with closing(suite.play(names)) as playing:
        for outcome in playing:
            outcomes.append(outcome)
            if not (is_one_tape or as_json):
                click.echo(outcome.result())
    results = [outcome.result() for outcome in outcomes]
    if junit:
        write_file(junit, render_junit("tuitest", results, _folder_and_file))
    if report:
        write_file(report, render_report("tuitest", results))
    if is_one_tape:
        _finish_one(outcomes[0], started, as_json)
    kind = "assertion" if any(outcome.error for outcome in outcomes) else "ok"
    if as_json:
        tapes = [_fields(outcome, round(outcome.seconds * 1000)) for outcome in outcomes]
        flags.print_json(
            command="run", **_verdict(kind, flags.milliseconds_since(started)), tapes=tapes
        )
    else:
        click.echo(totals(results))
    sys.exit(flags.EXIT_CODES[kind])


def _prepare_files(
    junit: Path | None, report: Path | None, cast: Path | None, gif: Path | None
) -> None:
    # `--report *.tape` gives the first tape to the flag.
    for path in filter(None, (junit, report, cast, gif)):
        if path.suffix == ".tape":
            raise click.UsageError(f"{path} is a tape and would be overwritten; name another file")
    # Fail before the run, and leave no report of an earlier one if this one is interrupted.
    for path in filter(None, (junit, report)):
        write_file(path, b"")


def _finish_one(outcome: Outcome, started: float, as_json: bool) -> NoReturn:
    if as_json:
        flags.print_json(command="run", **_fields(outcome, flags.milliseconds_since(started)))
    else:
        if outcome.error:
            flags.complain(outcome.error)
        if outcome.runs > 1:
            click.echo(outcome.tally())
    sys.exit(flags.EXIT_CODES[outcome.kind])


def _fields(outcome: Outcome, milliseconds: int) -> dict[str, object]:
    return {
        "tape": outcome.name,
        **_verdict(outcome.kind, milliseconds),
        **({"runs": outcome.runs, "failures": outcome.causes.total()} if outcome.runs > 1 else {}),
        **({"error": outcome.error} if outcome.error else {}),
    }


def _verdict(kind: str, milliseconds: int) -> dict[str, object]:
    return {
        "status": "pass" if kind == "ok" else "fail",
        "kind": kind,
        "exitCode": flags.EXIT_CODES[kind],
        "durationMs": milliseconds,
    }


def _folder_and_file(name: str) -> tuple[str, str]:
    return str(Path(name).parent), Path(name).name
