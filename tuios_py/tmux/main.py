"""`tmux ARGS`: its own flags, whether the call is for us, and starting the daemon."""

import io
import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NoReturn

from tuios_py.config import paths
from tuios_py.errors import TuiosError
from tuios_py.protocol.client import NoneRunning
from tuios_py.protocol.launch import Launch, connect
from tuios_py.protocol.tmux_link import has_private_tmpdir
from tuios_py.tmux.call import Call, Streams
from tuios_py.tmux.errors import TmuxError, Unsupported
from tuios_py.tmux.model import VERSION
from tuios_py.tmux.server import Server
from tuios_py.tmux.syntax import Command, read_chain, read_flags

_FLAGS = "2c:CDf:hlL:NqS:T:uUvV"
_USAGE = "usage: tmux [-2NuvV] [-f file] [-L socket-name] [-S socket-path] [command [flags]]"
_START_THE_SERVER = ("new-session", "start-server", "attach-session", "list-commands")


def main(arguments: Sequence[str], is_link: bool) -> NoReturn:
    """`is_link` if it was called as `tmux`, by a program that may not know of us."""
    standard = (sys.stdin, sys.stdout, sys.stderr)  # each is None if it was closed
    streams = Streams(*(each.buffer if each else io.BytesIO() for each in standard))
    try:
        if _is_for_real_tmux(arguments, is_link):
            _become_real_tmux(arguments)
        status, attach = run(arguments, _callers_environment(), streams)
        streams.output.flush()
        streams.errors.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os._exit(1)
    except (TmuxError, TuiosError) as error:
        sys.exit(str(error))
    if attach and not status:
        os.execv(sys.executable, [sys.executable, "-P", "-m", "tuios_py", "attach", *attach])
    os._exit(status)  # taking the interpreter down would add a tenth to the call


def run(
    arguments: Sequence[str], environment: Mapping[str, str], streams: Streams
) -> tuple[int, list[str]]:
    """Returns the status, and the arguments for `tuios attach` if that is to follow."""
    flags, words = _read_flags(arguments)
    if "V" in flags or "h" in flags:
        streams.output.write(f"tmux {VERSION}\n".encode() if "V" in flags else _USAGE.encode())
        return 0, []
    if refused := next((flag for flag in "cCD" if flag in flags), ""):
        raise Unsupported(f"tmux -{refused}")
    chain = read_chain(words or ["new-session"])
    may_start = "N" not in flags and any(each.name in _START_THE_SERVER for each in chain)
    with closing(_reach(chain, may_start)) as server:
        call = Call(server, environment, streams)
        if not server.state.sessions:
            if not may_start:
                raise TmuxError(f"no server running on {paths.tmux_socket_path()}")
            from tuios_py.tmux.commands.sessions import start_afresh

            start_afresh(call)
            for file in flags.get("f", []):
                call.run([Command("source-file", {}, [file])])
        call.run(chain)
        return call.status, call.attach


def _read_flags(arguments: Sequence[str]) -> tuple[dict[str, list[str]], list[str]]:
    try:
        return read_flags(arguments, _FLAGS)
    except TmuxError as error:
        raise TmuxError(f"tmux: {error}\n{_USAGE}") from None


def _reach(chain: list[Command], may_start: bool) -> Server:
    with suppress(NoneRunning):
        return Server(connect())
    # Saved sessions come back with the daemon, so "no" would lead to "duplicate session".
    is_asking = any(each.name == "has-session" for each in chain)
    if may_start or (is_asking and any(paths.saved_folder().glob("*/session.json"))):
        Launch.warns_of_config = False  # callers take any text on standard error for a failure
        return Server(Launch().connect())
    raise TmuxError(f"error connecting to {paths.tmux_socket_path()} (No such file or directory)")


def _is_ours(socket: str) -> bool:
    return os.path.realpath(socket) == os.path.realpath(paths.tmux_socket_path())


def _is_in_real_tmux() -> bool:
    socket = os.environ.get("TMUX", "").partition(",")[0]
    return bool(socket) and not _is_ours(socket)


def _is_for_real_tmux(arguments: Sequence[str], is_link: bool) -> bool:
    flags, _ = _read_flags(arguments)
    if "S" in flags:
        return not _is_ours(flags["S"][-1])
    if flags.get("L", ["default"])[-1] != "default":
        return True
    looks_in_tmpdir = "L" in flags or not os.environ.get("TMUX")
    return is_link and (_is_in_real_tmux() or (looks_in_tmpdir and has_private_tmpdir(os.environ)))


def _callers_environment() -> dict[str, str]:
    """Without the names of panes that are another server's."""
    environment = dict(os.environ)
    if _is_in_real_tmux():
        environment.pop("TMUX_PANE", None)
    return environment


def _become_real_tmux(arguments: Sequence[str]) -> NoReturn:
    import shutil  # only now, since it loads every kind of archive

    found = (shutil.which("tmux", path=folder) for folder in os.get_exec_path())
    # A link to any installation of ours would only send the call round again.
    real = next((each for each in found if each and Path(each).resolve().name != "tuios"), None)
    if not real:
        raise TmuxError("that is a server of the real tmux, which is not on PATH")
    ours = () if _is_in_real_tmux() else ("TMUX", "TMUX_PANE")
    environment = {name: value for name, value in os.environ.items() if name not in ours}
    os.execve(real, ["tmux", *arguments], environment)
