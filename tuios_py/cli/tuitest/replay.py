"""`tuitest replay`: watch a tape play."""

import sys
from contextlib import nullcontext
from typing import Any

import click

from tuios_py.cli.tuitest import flags
from tuios_py.harness.passthrough import Passthrough
from tuios_py.harness.screen_mirror import ScreenMirror
from tuios_py.harness.snapshots import GoldenMismatch
from tuios_py.harness.tape import Player, load_tape
from tuios_py.harness.tape.player import TapeCommand
from tuios_py.wording import printable


@click.command(cls=flags.GoCommand)
@click.argument("path", metavar="TAPE", type=click.Path(readable=False))
@click.option(
    "--speed", type=click.FloatRange(0.001, 1e9), default=1, help="Divide every Sleep by this."
)
@click.option("--step", is_flag=True, help="Wait for Enter before each command; q gives up.")
@click.option("--echo/--no-echo", default=True, help="Print each command to stderr as it runs.")
@click.option(
    "--width", type=flags.SIDE, default=40, help="Columns for each side of a failed Snapshot."
)
@flags.golden_dir
@flags.update
@flags.strict
@flags.emulator
@flags.kernel_termios
def replay(path: str, step: bool, echo: bool, width: int, **options: Any) -> None:
    """Play a tape and show the program as it goes."""
    tape, watched = load_tape(path), sys.stdout.isatty()
    player = Player(**options, on_output=None if watched else Passthrough(sys.stdout.fileno()).show)
    mirror = ScreenMirror(sys.stdout.buffer, lambda: player.running)

    def announce(command: TapeCommand) -> None:
        if echo or step:
            caption = printable(f"{command.line}: {command}", " ")
            if watched and sys.stderr.isatty():
                mirror.caption = caption
            else:
                click.echo(caption, err=True)
        if step and sys.stdin.readline().strip(" \t").lower() in ("", "q\n"):
            raise KeyboardInterrupt

    try:
        with player, mirror.running() if watched else nullcontext():
            player.play(tape, path, announce)
    except GoldenMismatch as mismatch:
        mismatch.args = (str(mismatch).partition("\n")[0] + "\n" + mismatch.side_by_side(width),)
        raise
