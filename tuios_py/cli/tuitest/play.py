"""The commands that play a tape: run and replay."""

import os
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from tuios_py.cli.tuitest import flags
from tuios_py.harness.golden import GoldenMismatch
from tuios_py.harness.interrupts import raise_if_interrupted
from tuios_py.harness.mirror import Mirror
from tuios_py.harness.projector import Projector
from tuios_py.harness.tape import Player, Tape, TapeError, load_tape
from tuios_py.harness.tape.player import Command
from tuios_py.wording import printable

_tape = click.argument("path", metavar="TAPE", type=click.Path(readable=False))
_update = click.option("--update", is_flag=True, help="Write golden files instead of comparing.")
_strict = click.option("--strict", is_flag=True, help="Refuse Sleep.")


@click.command(cls=flags.GoCommand)
@_tape
@_update
@_strict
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
    help="Play this often and count the failures.",
)
@click.option("--jobs", type=click.IntRange(1, 256), default=1, help="Repeats to play at once.")
@click.option("-v", "--verbose", is_flag=True, help="Log commands and output to stderr.")
@flags.as_json
def run(path: str, repeat: int, jobs: int, verbose: bool, as_json: bool, **options: Any) -> None:
    """Play a tape and check what it asserts."""
    if repeat > 1 and (options["update"] or os.environ.get("UPDATE_GOLDEN")):
        raise click.UsageError("--repeat has nothing to compare while goldens are being updated")
    started = time.monotonic()
    try:
        tape = load_tape(Path(path))
    except TapeError as error:
        errors: list[Exception] = [error]
        repeat = 1
    else:
        errors = _play_often(tape, path, repeat, jobs, verbose, options)
    kind = flags.kind_of(errors[0] if errors else None)
    if as_json:
        flags.print_json(
            command="run",
            tape=path,
            status="fail" if errors else "pass",
            kind=kind,
            exitCode=flags.EXIT_CODES[kind],
            durationMs=flags.milliseconds_since(started),
            **({"runs": repeat, "failures": len(errors)} if repeat > 1 else {}),
            error=errors and str(errors[0]),
        )
    elif errors:
        flags.complain(errors[0])
    if repeat > 1 and not as_json:
        for cause, count in Counter(str(each).partition("\n")[0] for each in errors).most_common():
            click.echo(f"{count:>5} x {cause}")
        click.echo(f"{len(errors)} of {repeat} runs failed")
    sys.exit(flags.EXIT_CODES[kind])


def _play_often(
    tape: Tape, path: str, repeat: int, jobs: int, verbose: bool, options: dict[str, Any]
) -> list[Exception]:
    def log(direction: str, what: object) -> None:
        if verbose:
            click.echo(f"{direction} {what}", err=True)

    def play(_: int) -> Exception | None:
        with Player(**options, on_output=lambda data: log("<", data)) as player:
            try:
                player.play(tape, path, lambda command: log(">", command))
            except flags.FAILURES as error:
                return error.with_traceback(None)
        return None

    if jobs == 1:
        return list(filter(None, map(play, range(repeat))))
    pool = ThreadPoolExecutor(jobs)
    try:
        return list(filter(None, pool.map(play, _turns(repeat))))
    finally:
        pool.shutdown(cancel_futures=True)


def _turns(repeat: int) -> Iterator[int]:
    """A pool queues every turn before it looks at a result, which can take most of a minute."""
    for turn in range(repeat):
        raise_if_interrupted()
        yield turn


@click.command(cls=flags.GoCommand)
@_tape
@click.option(
    "--speed", type=click.FloatRange(0.001, 1e9), default=1, help="Divide every Sleep by this."
)
@click.option("--step", is_flag=True, help="Wait for Enter before each command; q gives up.")
@click.option("--echo/--no-echo", default=True, help="Print each command to stderr as it runs.")
@click.option(
    "--width", type=flags.SIDE, default=40, help="Columns for each side of a failed Snapshot."
)
@flags.golden_dir
@_update
@_strict
@flags.emulator
@flags.kernel_termios
def replay(path: str, step: bool, echo: bool, width: int, **options: Any) -> None:
    """Play a tape and show the program as it goes."""
    tape, watched = load_tape(Path(path)), sys.stdout.isatty()
    player = Player(**options, on_output=None if watched else Mirror(sys.stdout.fileno()).show)
    projector = Projector(sys.stdout.buffer, lambda: player.running)

    def announce(command: Command) -> None:
        if echo or step:
            caption = printable(f"{command.line}: {command}", " ")
            if watched and sys.stderr.isatty():
                projector.caption = caption
            else:
                click.echo(caption, err=True)
        if step and sys.stdin.readline().strip(" \t").lower() in ("", "q\n"):
            raise KeyboardInterrupt

    try:
        with player, projector.running() if watched else nullcontext():
            player.play(tape, path, announce)
    except GoldenMismatch as mismatch:
        mismatch.args = (str(mismatch).partition("\n")[0] + "\n" + mismatch.side_by_side(width),)
        raise
