"""The process that the shell started, standing in for a forked frontend. It imports little."""

import _signal
import _socket
import os
import select
import sys

from tuios_py.cli.preloader import channel
from tuios_py.cli.preloader.context import own_context

TYPE_CHECKING = False  # without importing `typing`
if TYPE_CHECKING:
    from collections.abc import Callable

# A viewer gets nothing that it did not have, ssh may prompt on the controlling terminal, and a
# profile is of the process that was asked for it.
_OWN_PROCESS = ("--read-only", "ssh://", "--cpuprofile")
_ENDING = (_signal.SIGHUP, _signal.SIGINT, _signal.SIGQUIT, _signal.SIGTERM)
_FORWARDED = (*_ENDING, _signal.SIGWINCH, _signal.SIGTSTP, _signal.SIGCONT)

# Set if this process may leave a preloader: its context, and what that one's forks are to run.
for_preloader: "tuple[bytes, Callable[[], None]] | None" = None


def try_preloader(command: "Callable[[], None]") -> None:
    """Have a fork run `command`, and end as it does. Returns if it is for this process to run."""
    global for_preloader
    words = [word.lower() for word in sys.argv[1:]]
    if any(word.startswith(_OWN_PROCESS) for word in words) or not (context := own_context()):
        return
    if not (words and words[0].startswith("-")):  # any command may follow options
        _run_forked(context)
    for_preloader = context, command


def _run_forked(context: bytes) -> None:
    try:
        connection = channel.dial()
    except OSError:
        return
    try:
        connection.send(context)
        frontend = channel.receive(connection)
        is_started = isinstance(frontend, int) and _hand_over(connection)
    except OSError:
        is_started = False
    if is_started and isinstance(frontend, int):
        _stand_in(connection, frontend)
    connection.close()


def _hand_over(connection: _socket.socket) -> bool:
    """If it succeeds, the signals to forward are left blocked."""
    umask = os.umask(0)
    os.umask(umask)
    folder = os.open(".", os.O_PATH)
    _signal.pthread_sigmask(_signal.SIG_BLOCK, _FORWARDED)
    is_started = False
    try:
        channel.send(connection, (sys.argv, dict(os.environb), umask), (0, 1, 2, folder))
        is_started = channel.receive(connection) == channel.STARTED
    finally:
        os.close(folder)
        if not is_started:
            _signal.pthread_sigmask(_signal.SIG_UNBLOCK, _FORWARDED)
    return is_started


def _stand_in(connection: _socket.socket, frontend: int) -> None:
    """End as the frontend ends."""
    last_signal = _forward_signals(connection, frontend)
    match channel.receive(connection):
        case int(code):
            os._exit(code)
        case (list(argv), dict(environment)):
            try:
                os.execve(argv[0], argv, environment)
            except OSError:
                sys.exit("tuios: The daemon was upgraded. Go back with: tuios attach")
    # It was killed. A shell repairs the terminal's modes only after a command that was.
    if last_signal != _signal.SIGKILL:
        _signal.signal(last_signal, _signal.SIG_DFL)
    os.kill(os.getpid(), last_signal)
    os._exit(128 + last_signal)


def _forward_signals(connection: _socket.socket, frontend: int) -> int:
    """Until the frontend has its last word. Returns the signal that it may have died of."""
    # A handler in Python could wait behind a system call that began just after its signal.
    signals, wakeup = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    _signal.set_wakeup_fd(wakeup)
    for number in _FORWARDED:
        _signal.signal(number, lambda *_: None)
    _signal.pthread_sigmask(_signal.SIG_UNBLOCK, _FORWARDED)
    events = select.poll()
    events.register(signals, select.POLLIN)
    events.register(connection, select.POLLIN)
    fatal: int = _signal.SIGKILL
    while connection.fileno() not in dict(events.poll()):
        for number in os.read(signals, 64):
            fatal = number if number in _ENDING else fatal
            try:
                os.kill(frontend, number)
            except ProcessLookupError:
                break
    return fatal
