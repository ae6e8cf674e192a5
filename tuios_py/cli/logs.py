"""`tuios logs`. It reads the file, which outlives a daemon that has crashed."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NoReturn

import click

from tuios_py.config import paths
from tuios_py.escaping import as_text

_POLL_SECONDS = 0.1


@click.command()
@click.option("-n", "--lines", type=click.IntRange(0), default=50, help="How many. Default: 50.")
@click.option("--all", "everything", is_flag=True, help="Show all that is kept.")
@click.option("--clear", is_flag=True, help="Empty the log instead.")
@click.option("-f", "--follow", is_flag=True, help="Go on showing new lines.")
def logs(lines: int, everything: bool, clear: bool, follow: bool) -> None:
    """Show the end of the daemon's log."""
    path = paths.log_path()
    older = path.with_name(f"{path.name}.1")
    path.touch(0o600)
    if clear:
        older.unlink(missing_ok=True)
        os.truncate(path, 0)
        return
    log = path.open("rb")
    kept = ((older.read_bytes() if older.exists() else b"") + log.read()).splitlines(keepends=True)
    _print(b"".join(kept if everything else kept[max(len(kept) - lines, 0) :]))
    if follow:
        _follow(path, log)


def _print(logged: bytes) -> None:
    click.echo(as_text(logged.decode(errors="backslashreplace")), nl=False)


def _follow(path: Path, log: BinaryIO) -> NoReturn:
    while True:
        time.sleep(_POLL_SECONDS)
        _print(log.read())
        with suppress(FileNotFoundError):
            now = path.stat()
            if now.st_size < log.tell() or not os.path.samestat(now, os.fstat(log.fileno())):
                rotated, log = log, path.open("rb")
                _print(rotated.read())
                rotated.close()
