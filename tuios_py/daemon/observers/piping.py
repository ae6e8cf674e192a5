"""Starting the reader of a pane's output, and finding it again after a change of daemon."""

import os
from collections.abc import Sequence
from pathlib import Path

import msgspec

from tuios_py.daemon.core.pipe import KEY, Pipe, Target
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.daemon.observers import unseen
from tuios_py.errors import TuiosError
from tuios_py.panes.children import cannot_start
from tuios_py.protocol.frames import Notice
from tuios_py.wording import REPLACEMENT, printable

_APPEND = os.O_WRONLY | os.O_CREAT | os.O_APPEND | os.O_NOCTTY


def pipe_to_file(session: LiveSession, window: LiveWindow, file: str) -> None:
    """Through `cat`, since a write to a file can block."""
    try:
        # A named pipe that nobody reads would block the opening too.
        fd = os.open(file, _APPEND | os.O_NONBLOCK, 0o600)
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise TuiosError(
            f"Cannot write to {printable(file)}: {reason}.", "Name another file."
        ) from None
    try:
        os.set_blocking(fd, True)
        _start(session, window, ["cat"], Target(printable(file, REPLACEMENT), file), fd)
    finally:
        os.close(fd)


def pipe_to_command(session: LiveSession, window: LiveWindow, argv: Sequence[str]) -> None:
    _start(session, window, argv, Target(printable(Path(argv[0]).name, REPLACEMENT)), None)


def adopt_pipe(session: LiveSession, window: LiveWindow) -> None:
    if held := session.shared.keeper_client.held.get(KEY + window.id):
        _connect(session, window, held.fds[0], msgspec.msgpack.decode(held.note, type=Target))


def _start(
    session: LiveSession, window: LiveWindow, argv: Sequence[str], target: Target, out: int | None
) -> None:
    program = session.environment.program(window.id, argv, window.pane.cwd())
    reading, writing = os.pipe()
    try:
        unseen.start(program, stdin=reading, stdout=out)
    except (OSError, ValueError) as error:
        os.close(writing)
        raise cannot_start(argv[0], error) from None
    finally:
        os.close(reading)
    window.stop_piping()
    _connect(session, window, writing, target)


def _connect(session: LiveSession, window: LiveWindow, fd: int, target: Target) -> None:
    def report(problem: str) -> None:
        text = f"The pipe to {target.label} {problem}."
        window.session.tell(Notice(text, "warning"))
        window.session.scene_changed()

    window.pipe = Pipe(session.shared.keeper_client, window.id, fd, target, report)
    window.pane.on_output = window.pipe.write
