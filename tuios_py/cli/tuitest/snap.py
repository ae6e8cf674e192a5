"""`tuitest snap`: print what a program draws."""

import contextlib
import re
import sys
import time
from pathlib import Path
from typing import Any

import click

from tuios_py.cli.tuitest import flags
from tuios_py.harness import ProgramExited, Screen, Terminal, WaitTimeout
from tuios_py.harness.golden import golden_text, visible_lines
from tuios_py.harness.images import ScreenImage
from tuios_py.harness.media import picture, recording, write_file
from tuios_py.patterns import Pattern

_ESCAPES = {"r": "\r", "n": "\n", "t": "\t", "e": "\x1b", "\\": "\\"}


@click.command(cls=flags.GoCommand)
@click.option("--size", type=flags.SIZE, default="80x24", help="The terminal's size.")
@flags.term
@flags.env
@click.option("--dir", "cwd", help="The program's working folder.")
@click.option(
    "--timeout", type=flags.DURATION, default="5s", help="The longest that a wait may take."
)
@click.option(
    "--settle", type=flags.DURATION, default="150ms", help="The silence that ends a drawing."
)
@click.option("--wait", type=flags.REGEX, help="Wait for this instead of for silence.")
@click.option("--type", "typed", help=r"Type this first; it may hold \r, \n, \t and \e.")
@click.option("--styled", is_flag=True, help="List styles too, as a styled golden file does.")
@click.option("--images", is_flag=True, help="List the images on the screen after its text.")
@click.option("--svg", type=flags.PATH, help="Also write the screen here as SVG.")
@click.option("--png", type=flags.PATH, help="Also write the screen here as PNG.")
@flags.cast
@flags.emulator
@flags.kernel_termios
@flags.as_json
@flags.program
def snap(
    argv: tuple[str, ...],
    settle: float,
    wait: Pattern | None,
    typed: str | None,
    styled: bool,
    images: bool,
    svg: Path | None,
    png: Path | None,
    cast: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Print a program's screen once it has drawn."""
    started, text, status, kind, message = time.monotonic(), "", None, "ok", ""
    shown: tuple[ScreenImage, ...] = ()
    try:
        with Terminal(argv, **options) as terminal:
            try:
                _wait_for_screen(terminal, settle, wait, typed)
            finally:
                status, screen = terminal.exit_status, terminal.screen()
                text = golden_text(screen, styled=True) if styled else _plain(screen)
                shown = screen.images
                if cast:
                    write_file(cast, recording([terminal.trace], ".cast"))
        for suffix, path in {".svg": svg, ".png": png}.items():
            if path:
                write_file(path, picture(screen, suffix))
        if not (golden_text(screen, styled=True) or shown):
            kind = "blank"
            message = f"the screen is blank; {argv[0]} " + (
                str(
                    status
                    or "was still running. If it starts slowly, raise --timeout or use --wait"
                )
            )
    except flags.FAILURES as error:
        kind, message = flags.kind_of(error), str(error)
    if as_json:
        flags.print_json(
            command="snap",
            argv=argv,
            cols=options["size"][0],
            rows=options["size"][1],
            screen=text,
            styled=styled,
            **({"images": [_described(each) for each in shown]} if images else {}),
            exited=status is not None,
            exitCode=status and (-1 if status.code is None else status.code),
            durationMs=flags.milliseconds_since(started),
            kind=kind,
            error=message,
        )
    elif message:
        flags.complain(message)
    else:
        click.echo("\n".join([text, *map(str, shown if images else ())]))
    sys.exit(flags.EXIT_CODES[kind])


def _wait_for_screen(
    terminal: Terminal, settle: float, wait: Pattern | None, typed: str | None
) -> None:
    # Silence may mean a slow start, or a program that draws only after input, so wait briefly.
    if typed:
        _has_drawn(terminal, min(terminal.timeout, 1))
        with contextlib.suppress(WaitTimeout):
            terminal.wait_for_idle(settle)
        terminal.type(re.sub(r"\\([rnte\\])", lambda escape: _ESCAPES[escape[1]], typed))
    if wait:
        terminal.wait_for_regex(wait)
        return
    if not _has_drawn(terminal, terminal.timeout):
        return
    if typed:
        with contextlib.suppress(WaitTimeout):
            terminal.wait_for_idle(settle)
    try:
        terminal.wait_for_stable(settle, terminal.timeout + settle)
    except WaitTimeout as error:
        raise WaitTimeout(
            f"the program keeps drawing, so use --wait or --settle: {error}"
        ) from None


def _has_drawn(terminal: Terminal, timeout: float) -> bool:
    with contextlib.suppress(WaitTimeout, ProgramExited):
        terminal.wait_for(lambda _: terminal.text or terminal.images, timeout=timeout)
    return bool(terminal.text or terminal.images)


def _described(image: ScreenImage) -> dict[str, int]:
    return {name: getattr(image, name) for name in ("x", "y", "cols", "rows", "z")}


def _plain(screen: Screen) -> str:
    return "\n".join(visible_lines(screen)).rstrip("\n")
