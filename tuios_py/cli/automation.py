"""The commands for automation tapes and layout templates."""

import os
import sys
import time
from pathlib import Path
from typing import Any

import click

from tuios_py.automation import trust
from tuios_py.automation.layout import as_tape
from tuios_py.automation.library import (
    LAYOUTS,
    PROJECT_TAPE,
    TAPES,
    Library,
    load_tape,
    read_layout,
)
from tuios_py.automation.parser import Tape
from tuios_py.automation.syntax import escape_controls
from tuios_py.cli import remote
from tuios_py.cli.attach import open_prepared
from tuios_py.cli.names import complete_layout, complete_tape, session_option
from tuios_py.cli.overrides import override_options
from tuios_py.client.defaults import absolute_path
from tuios_py.commands.tables import columns
from tuios_py.commands.verbs.automation import PlayTape, RunCommand, StopTape
from tuios_py.config.files import MAX_BYTES, decode_text, read_text
from tuios_py.errors import TuiosError
from tuios_py.wording import counted, printable

file_argument = click.argument("file", type=click.Path(allow_dash=True))
_NAME_ARGUMENTS = {
    TAPES: click.argument("name", shell_complete=complete_tape),
    LAYOUTS: click.argument("name", shell_complete=complete_layout),
}


def _add_library_commands(group: click.Group, library: Library) -> None:
    @group.command("list", help=f"List the saved {library.kind}s.")
    def list_saved() -> None:
        rows = [
            [
                each.name,
                time.strftime("%Y-%m-%d %H:%M", time.localtime(each.modified)),
                each.summary,
            ]
            for each in library.entries()
        ]
        click.echo(
            columns(rows) if rows else printable(f"No {library.kind}s in {library.folder()}")
        )

    @group.command("dir", help=f"Print the folder of the saved {library.kind}s.")
    def folder() -> None:
        click.echo(library.folder())

    @group.command(help=f"Delete a saved {library.kind}.")
    @_NAME_ARGUMENTS[library]
    def delete(name: str) -> None:
        click.echo(printable(f"Deleted {library.delete(name)}"))


@click.group()
def tape() -> None:
    """Play, check and manage automation tapes.

    A FILE may also be the name of a saved tape, or - for standard input.
    """


@tape.command()
@file_argument
@override_options
@click.pass_obj
def play(earlier: dict[str, Any], file: str, overrides: dict[str, Any]) -> None:
    """Start a session, and watch a tape play in it."""
    request, _ = _load(file, to_run=True)

    def prepare(session: str) -> None:
        request.session, request.mode = session, "on-attach"
        remote.call(request)

    open_prepared(prepare, earlier | overrides)


@tape.command("exec")
@file_argument
@session_option
def execute(file: str, session: str) -> None:
    """Play a tape in a running session, and wait for its end."""
    request, _ = _load(file, to_run=True)
    request.session = session
    try:
        remote.print_warnings(remote.call(request).warnings)
    except KeyboardInterrupt:
        remote.call(StopTape(session=session))
        raise


@tape.command()
@session_option
def stop(session: str) -> None:
    """Stop the tape that is playing, or else save the recording."""
    remote.call(StopTape(session=session))


@tape.command()
@file_argument
def validate(file: str) -> None:
    """Check a tape without running it."""
    request, parsed = _load(file, to_run=False)
    remote.print_warnings(parsed.warnings)
    click.echo(f"{request.name} is valid: {counted(len(parsed.steps), 'command')}")


@tape.command()
@_NAME_ARGUMENTS[TAPES]
def show(name: str) -> None:
    """Print a saved tape."""
    _print(read_text(TAPES.find(name)))


@click.group()
def layout() -> None:
    """Save, load and manage layout templates."""


@layout.command()
@_NAME_ARGUMENTS[LAYOUTS]
def export(name: str) -> None:
    """Print a layout as a tape that builds it."""
    _print(as_tape(read_layout(LAYOUTS.find(name), lambda text: remote.print_warnings([text]))))


@layout.command()
@_NAME_ARGUMENTS[LAYOUTS]
@session_option
def save(name: str, session: str) -> None:
    """Save the current workspace, with its folders and commands."""
    remote.print_warnings(
        remote.call(RunCommand(session=session, command="SaveLayout", args=[name])).warnings
    )


@layout.command()
@_NAME_ARGUMENTS[LAYOUTS]
@session_option
def load(name: str, session: str) -> None:
    """Arrange the current workspace as a saved layout."""
    remote.print_warnings(
        remote.call(RunCommand(session=session, command="LoadLayout", args=[name])).warnings
    )


_add_library_commands(tape, TAPES)
_add_library_commands(layout, LAYOUTS)


def _load(given: str, to_run: bool) -> tuple[PlayTape, Tape]:
    """The tape is parsed here too, so that a fault in it is shown before anything starts."""
    file = Path(given)
    if given == "-":
        file = Path("stdin")
        text = decode_text(file, sys.stdin.buffer.read(MAX_BYTES + 1))
    elif to_run and file.name == PROJECT_TAPE:
        text = _trusted_text(file)
    else:
        if not os.path.lexists(file) and given == file.name:
            file = _saved(given)
        text = read_text(file)
    name, folder = printable(str(file)), Path(absolute_path(file.parent))
    return PlayTape(text=text or "\n", name=name, folder=str(folder)), load_tape(text, name, folder)


def _saved(name: str) -> Path:
    try:
        return TAPES.find(name)
    except TuiosError as error:
        raise TuiosError(f"There is no file {name!r}.", str(error)) from None


def _trusted_text(file: Path) -> str:
    project = trust.read_project_tape(Path(absolute_path(file.parent)))
    if project is None:
        raise TuiosError(f"There is no file {str(file)!r}.")
    if trust.standing_of(project) != "trusted":
        raise TuiosError(
            f"{project.file} is a project tape that you have not trusted as it is now.",
            "Review it from a pane in its folder: the leader, then T t.",
        )
    return project.text


def _print(text: str) -> None:
    click.echo(escape_controls(text), nl=not text.endswith("\n"))
