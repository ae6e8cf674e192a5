"""`tuitest record`: use a program by hand and keep the session as a tape."""

import os
import sys
from pathlib import Path

import click
from click.core import ParameterSource

from tuios_py.cli.tuitest import flags
from tuios_py.harness import HarnessError, Terminal
from tuios_py.harness.media import recording, write_file
from tuios_py.harness.passthrough import Passthrough
from tuios_py.harness.tape import Tape, format_tape
from tuios_py.harness.tape.interactive import record_interactively
from tuios_py.harness.tape.recorder import Recorder
from tuios_py.harness.tape.setup import Set, Spawn
from tuios_py.harness.tape.to_pytest import format_pytest


@click.command(cls=flags.GoCommand)
@click.option("-o", "--out", type=flags.PATH, help="Write the tape here instead of to stdout.")
@click.option("--snapshots", is_flag=True, help="Write a golden file whenever the screen settles.")
@click.option("--pytest", is_flag=True, help="Write a test for pytest instead of a tape.")
@flags.golden_dir
@flags.cast
@click.option(
    "--cols",
    type=click.IntRange(0, flags.SIDE.max),
    default=0,
    help="The width; 0 follows this terminal.",
)
@click.option(
    "--rows",
    type=click.IntRange(0, flags.SIDE.max),
    default=0,
    help="The height; 0 follows this terminal.",
)
@flags.term
@flags.env
@click.option(
    "--quiet", type=flags.DURATION, default="120ms", help="The silence that settles a screen."
)
@click.option(
    "--idle-sleep", type=flags.DURATION_OR_ZERO, default="0", help="Keep pauses this long as Sleep."
)
@flags.emulator
@flags.kernel_termios
@flags.program
def record(
    argv: tuple[str, ...],
    out: Path | None,
    snapshots: bool,
    pytest: bool,
    golden_dir: Path,
    cast: Path | None,
    cols: int,
    rows: int,
    term: str,
    env: dict[str, str],
    quiet: float,
    idle_sleep: float,
    emulator: str,
    kernel_termios: bool,
) -> None:
    """Use a program by hand and write what you did as a tape. Ctrl+] stops."""
    if not sys.stdin.isatty():
        raise click.UsageError(
            "record needs a terminal on stdin; without one, write the tape by hand"
        )
    if out and (out.is_dir() or not os.access(out if out.exists() else out.parent, os.W_OK)):
        raise HarnessError(f"cannot write {out}; choose a file in a folder that you can write")
    if pytest:
        if (
            click.get_current_context().get_parameter_source("golden_dir")
            != ParameterSource.DEFAULT
        ):
            raise click.UsageError("pytest keeps goldens beside the test; drop --golden-dir")
        golden_dir = out.parent / golden_dir if out else golden_dir
    # Opened anew, because stdin may be read-only or non-blocking.
    host = os.open(os.ttyname(sys.stdin.fileno()), os.O_RDWR | os.O_NOCTTY)
    host_size = os.get_terminal_size(host)
    size = cols or host_size.columns or 80, rows or host_size.lines or 24
    steps: Tape = []
    # The program is drawn on the terminal itself, so stdout is free for the tape.
    passthrough = Passthrough(host)
    terminal = Terminal(
        argv,
        size=size,
        term=term,
        env=env,
        emulator=emulator,
        kernel_termios=kernel_termios,
        on_output=passthrough.show,
    )
    name = "_".join(out.stem.split()).lstrip("+") if out else "step"
    recorder = Recorder(
        terminal, steps, quiet, idle_sleep, golden_dir / name if snapshots else None
    )
    try:
        record_interactively(recorder, terminal, passthrough, host, follow_size=not (cols or rows))
    finally:
        if pytest:
            text = format_pytest(
                steps,
                out.stem if out else Path(argv[0]).stem,
                [*argv],
                size=size,
                term=None if term == "xterm-256color" else term,
                env=env or None,
                kernel_termios=kernel_termios or None,
            )
        else:
            replay = "tuitest run --kernel-termios" if kernel_termios else "tuitest run"
            text = f"# Recorded by tuitest. Check the waits, then play it with: {replay}\n"
            settings = [Set("Size", size), Set("Term", term), *(Set("Env", v) for v in env.items())]
            text += format_tape([*settings, Spawn(argv), *steps])
        if out:
            out.write_text(text, encoding="utf-8")
        else:
            click.echo(text, nl=False)
        if cast:
            write_file(cast, recording([terminal.trace], ".cast"))
