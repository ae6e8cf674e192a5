import asyncio
import signal
from contextlib import suppress

from tuios_py.commands.envelope import ErrorCode, VerbError, invalid_param
from tuios_py.commands.verbs.waits import (
    Run,
    RunResult,
    WaitFor,
    WaitResult,
)
from tuios_py.daemon.commands.caller import Caller, handle
from tuios_py.daemon.commands.checks import checked_folder
from tuios_py.daemon.commands.conditions import CONDITIONS, advice_after_timeout, watching
from tuios_py.daemon.core.programs import open_window
from tuios_py.daemon.core.transcript import screen_rows, text_of
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.errors import TuiosError

# The history of a pane of `run` is its output. It has limits only so that a command which prints
# for ever cannot exhaust the memory of the daemon, which holds every session.
_RUN_ROWS = 10_000_000
_RUN_BYTES = 256 << 20
# A progress bar can print any number of bytes without filling a row.
_ROWS_ALWAYS_KEPT = 200_000
# As timeout(1) has them.
_TIMED_OUT = 124
_FAILED = 125


@handle.register
async def wait_for(verb: WaitFor, caller: Caller) -> WaitResult:
    try:
        async with asyncio.timeout(verb.seconds_to_wait()):
            found = await CONDITIONS[verb.condition](verb, caller)
    except TimeoutError:
        problem = f"Waited {verb.timeout} ms for {verb.condition} in vain."
        raise VerbError(ErrorCode.TIMEOUT, problem, advice_after_timeout(verb, caller)) from None
    return WaitResult(verb.condition, True, **found)


@handle.register
async def run(verb: Run, caller: Caller) -> RunResult:
    if not verb.command:
        raise invalid_param("command", "run needs a command.")
    window = rejoin(verb.ticket, caller) if verb.rejoin else _start(verb, caller)
    terminal = window.pane.terminal

    def limit_history() -> None:
        history = terminal.state.main.history
        if window.pane.bytes_read > _RUN_BYTES:
            history.limit = min(history.limit, max(history.size, _ROWS_ALWAYS_KEPT))

    try:
        with watching(caller, window, limit_history) as changed, suppress(TimeoutError):
            async with asyncio.timeout(verb.seconds_to_wait()):
                while not window.has_ended:
                    changed.clear()
                    await changed.wait()
    finally:  # also when the caller is interrupted
        timed_out = not window.has_ended
        window.ticket = ""
        if not verb.keep and window.is_listed:
            caller.sessions.find(window.session.model.name).close_window(window)

    unfinished = _TIMED_OUT if timed_out else 128 + signal.SIGHUP
    status = unfinished if window.exit_code is None else window.exit_code
    while terminal.rewrap_some():
        await asyncio.sleep(0)
    rows = range(terminal.first_line, screen_rows(terminal).stop)
    output = text_of(terminal, rows, tabs=True).decode().removesuffix("\n")
    history = terminal.state.main.history
    truncated = history.size >= history.limit
    return RunResult(
        window.id, status or (_FAILED if truncated else 0), output, timed_out, truncated
    )


def _start(verb: Run, caller: Caller) -> LiveWindow:
    window = open_window(
        caller.session(verb),
        verb.command,
        cwd=checked_folder(verb.cwd),
        name=verb.name,
        focus=False,
        history=_RUN_ROWS,
    )
    window.outlives_program, window.ticket = verb.keep, verb.ticket
    window.keeps_session_open = len(window.session.model.windows) == 1
    window.session.scene_changed()
    return window


def rejoin(ticket: str, caller: Caller) -> LiveWindow:
    for session in caller.sessions:
        for window in session.listed():
            if ticket and window.ticket == ticket:
                return window
    raise TuiosError(
        "The daemon went away, and this command's window with it.",
        "The command was not run again.",
    )
