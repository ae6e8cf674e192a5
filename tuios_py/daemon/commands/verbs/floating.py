import asyncio
import os
import re
import signal
import tempfile
from collections.abc import Awaitable
from pathlib import Path

from tuios_py.commands.envelope import ErrorCode, Hint, VerbError, invalid_param
from tuios_py.commands.verbs.floating import (
    INPUT_PIPE,
    STDOUT_LIMIT,
    FloatWindow,
    OpenPopup,
    PinWindow,
    PopupResult,
    ToggleFloating,
    ToggleScratch,
)
from tuios_py.config import paths
from tuios_py.daemon.commands.caller import Caller, handle
from tuios_py.daemon.commands.checks import checked_folder, checked_variables
from tuios_py.daemon.commands.conditions import watching
from tuios_py.daemon.commands.verbs.waits import rejoin
from tuios_py.daemon.core.holding import Hold, command_name
from tuios_py.daemon.core.programs import open_window
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.errors import TuiosError, failing_as
from tuios_py.panes.children import cannot_start
from tuios_py.wm import Layer, Popup, Session
from tuios_py.wm.layouts.popup import EXTENT

_CLOSED_BY_HAND = 128 + signal.SIGINT
_OUTPUT = "popup-output-"
# Runs a command with its input and output redirected to the files that are named first, if any.
# The pipe of `tuios popup` is gone after one run, so a second run reads an empty input.
_REDIRECTED = [
    "/bin/sh",
    "-c",
    f'case $0 in */{INPUT_PIPE}*) exec </dev/null; [ ! -e "$0" ] || exec <"$0";; ?*) exec <"$0";; '
    'esac; [ -z "$1" ] || exec >"$1"; shift; exec "$@"',
]


@handle.register
def float_window(verb: FloatWindow, model: Session, window: LiveWindow) -> None:
    layer = model.workspace_of(window.id).layer_of(window.id)
    floats = layer is Layer.BASE if verb.floating is None else verb.floating
    model.set_layer(window.id, max(layer, Layer.FLOATING) if floats else Layer.BASE)


@handle.register
def pin_window(verb: PinWindow, model: Session, window: LiveWindow) -> None:
    layer = model.workspace_of(window.id).layer_of(window.id)
    pins = layer is not Layer.PINNED if verb.pinned is None else verb.pinned
    model.set_layer(window.id, Layer.PINNED if pins else min(layer, Layer.FLOATING))


@handle.register
def toggle_floating(verb: ToggleFloating, session: LiveSession) -> None:
    windows = session.model.floating_windows()
    shown = all(window.minimized for window in windows) if verb.shown is None else verb.shown
    if shown and not windows:
        open_window(session, layer=Layer.FLOATING)
    else:
        session.model.show_floating(shown)


@handle.register
def toggle_scratch(verb: ToggleScratch, session: LiveSession) -> None:
    model, options = session.model, session.config.scratch
    window = next((id for id, popup in model.popups().items() if popup.scratch == verb.name), None)
    shown = (not window or window != model.workspace.focus) if verb.shown is None else verb.shown
    if window and shown:
        model.move_to_workspace(window, model.current, follow=True)
    elif window:
        model.minimize(window)
    elif shown:
        size = _extent(verb.width or options.width), _extent(verb.height or options.height)
        popup, cwd = Popup(*size, scratch=verb.name), checked_folder(verb.cwd)
        open_window(session, verb.command, cwd=cwd, name=verb.name, popup=popup, hold="start")


@handle.register
def open_popup(verb: OpenPopup, caller: Caller) -> PopupResult | Awaitable[PopupResult]:
    window = rejoin(verb.ticket, caller) if verb.rejoin else _start(verb, caller)
    frame = window.session.model.placement_of(window.id).frame
    result = PopupResult(
        window.id, window.label, window.model.workspace, window.id, frame.width, frame.height
    )
    return result if verb.seconds_to_wait() == 0 else _wait(verb, caller, window, result)


def _start(verb: OpenPopup, caller: Caller) -> LiveWindow:
    caller.require_client(verb)
    session, waits = caller.session(verb), verb.seconds_to_wait() != 0
    popup = Popup(_extent(verb.width), _extent(verb.height), verb.x, verb.y, verb.border)
    cwd = checked_folder(verb.cwd) or (caller.window(verb).pane.cwd() if verb.window else "")
    hold: Hold = "" if waits else "unread" if verb.hold else "start"
    argv, output = verb.command, ""
    if verb.stdin or verb.capture_stdout:
        _require_program(session, argv)
        output = _file_for_output() if verb.capture_stdout else ""
        argv = [*_REDIRECTED, verb.stdin, output, *argv]
    try:
        window = open_window(
            session,
            argv,
            cwd=cwd,
            name=verb.name,
            workspace=verb.workspace or None,
            popup=popup,
            hold=hold,
            keep=verb.keep,
            variables=checked_variables(verb.env),
        )
    except TuiosError:
        if output:
            Path(output).unlink()
        raise
    window.title = command_name(verb.command) if verb.command else window.title
    window.files += filter(None, [output])
    window.ticket = verb.ticket if waits else ""
    return window


async def _wait(
    verb: OpenPopup, caller: Caller, window: LiveWindow, result: PopupResult
) -> PopupResult:
    """The popup outlives a timeout, and a caller that has gone."""
    window.outlives_program = True  # its output goes with it
    try:
        with watching(caller, window) as ended:
            await asyncio.wait_for(ended.wait(), verb.seconds_to_wait())
        result.exit_code = _CLOSED_BY_HAND if window.exit_code is None else window.exit_code
        if verb.capture_stdout:
            _take_output(window, result)
    except TimeoutError:
        hint = Hint(param="timeout", detail="The popup is still open.")
        problem = f"Waited {verb.timeout} ms for the popup in vain."
        raise VerbError(ErrorCode.TIMEOUT, problem, hint) from None
    finally:
        window.ticket, window.outlives_program = "", window.is_kept
        if window.pane.has_exited and not (window.is_closed or window.is_kept):
            caller.sessions.find(window.session.model.name).close_window(window)
    return result


def _take_output(window: LiveWindow, result: PopupResult) -> None:
    data = b""
    for file in map(Path, window.files):
        if file.name.startswith(_OUTPUT) and file.exists():
            with file.open("rb") as stream:
                data = stream.read(STDOUT_LIMIT + 1)
    data, result.stdout_truncated = data[:STDOUT_LIMIT], len(data) > STDOUT_LIMIT
    result.stdout = data.decode(errors="replace")
    result.stdout_bytes = b"" if result.stdout.encode() == data else data


def _file_for_output() -> str:
    """Not a pipe, which would end the command if the daemon were restarted."""
    with failing_as("Cannot make a file for the output"):
        fd, name = tempfile.mkstemp(prefix=_OUTPUT, dir=paths.runtime_folder())
    os.close(fd)
    return name


def _require_program(session: LiveSession, argv: list[str]) -> None:
    """Behind the shell that redirects, a missing one would only flash by."""
    if not argv:
        problem = "A popup whose input or output is redirected needs a command."
        raise invalid_param("command", problem)
    if not session.environment.has_program(argv[0]):
        raise cannot_start(argv[0], "it was not found")


def _extent(given: str) -> str:
    if not re.fullmatch(EXTENT, given):
        hint = Hint(detail="Give cells, such as 100, or a share, such as 80%.")
        raise VerbError(ErrorCode.INVALID_PARAMS, f"{given!r} is not a size.", hint)
    return given
