"""`tuios config`: find, edit, check and reset config.toml."""

import os
import shlex
import shutil
import subprocess
from contextlib import suppress
from itertools import count
from pathlib import Path

import click

from tuios_py.config.files import FileError, write_text
from tuios_py.config.paths import config_path
from tuios_py.config.saving import starter_text
from tuios_py.config.settings import load_settings
from tuios_py.config.sources import read_sources
from tuios_py.config.themes import scan_themes
from tuios_py.errors import TuiosError, failing_as
from tuios_py.wording import printable

_EDITORS = ("vim", "vi", "nano", "emacs")


@click.group()
def config() -> None:
    """Find, edit, check or reset config.toml."""


@config.command()
def path() -> None:
    """Print the path of the file, which is created if there is none."""
    # The path is worth knowing even where the file cannot be made.
    with suppress(FileError):
        _create_if_absent()
    click.echo(config_path())


@config.command()
def files() -> None:
    """List the files that are read, the weakest first."""
    for file in read_sources().tables:
        click.echo(printable(str(file)))


@config.command()
@click.pass_context
def edit(context: click.Context) -> None:
    """Open the file in $EDITOR, then check it."""
    editor = _editor()
    _create_if_absent()
    with failing_as(f"Cannot run the editor {editor[0]!r}", "Set EDITOR to another."):
        status = subprocess.run([*editor, config_path().absolute()], check=False).returncode
    if status:
        raise TuiosError(f"{editor[0]} ended with status {status}.", "Run: tuios config check")
    context.invoke(check)


@config.command()
def check() -> None:
    """List the mistakes in the file and in your themes. Exits 1 if one is an error."""
    problems = [*load_settings().problems, *scan_themes()[1]]
    for problem in problems:
        click.echo(f"{'error' if problem.is_error else 'warning'}: {problem}")
    if not problems:
        click.echo(printable(f"No problems in {config_path()}."))
    if any(problem.is_error for problem in problems):
        raise SystemExit(1)


@config.command()
@click.option("-y", "--yes", is_flag=True, help="Do not ask first.")
def reset(yes: bool) -> None:
    """Go back to the defaults, keeping a copy of the file."""
    file = config_path()
    if os.path.isfile(file):  # noqa: PTH113 - Path.is_file raises in a closed folder
        if not yes:
            click.confirm(printable(f"Replace {file} with the defaults?"), abort=True)
        click.echo(printable(f"Your old settings are in {_back_up(file)}."))
    write_text(file, starter_text())
    click.echo(printable(f"{file} now has the defaults."))


def _create_if_absent() -> None:
    if not os.path.lexists(config_path()):
        write_text(config_path(), starter_text())


def _editor() -> list[str]:
    named = (os.environ.get(variable, "").strip() for variable in ("EDITOR", "VISUAL"))
    editor = next(filter(None, named), None) or next(filter(shutil.which, _EDITORS), None)
    if editor is None:
        raise TuiosError("No editor was found.", f"Set EDITOR, or open {config_path()} yourself.")
    try:
        return [editor] if shutil.which(editor) else shlex.split(editor)
    except ValueError as error:
        raise TuiosError(f"Cannot read the editor {editor!r}: {error}.", "Fix EDITOR.") from None


def _back_up(file: Path) -> Path:
    names = (file.with_name(f"{file.name}.bak{number or ''}") for number in count())
    backup = next(name for name in names if not os.path.lexists(name))
    try:
        shutil.copy(file, backup)
    except OSError as error:
        raise FileError(backup, f"cannot keep a copy here: {error.strerror}.") from None
    return backup
