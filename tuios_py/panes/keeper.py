"""The keeper: the process that panes' programs belong to, so that they outlive any daemon.

It starts them, holds their PTY masters open without ever reading one, and collects their exit
statuses. It also holds notes, which mean nothing to it, for the next daemon to find.

It runs as `python -S -I keeper.py SOCKET [--private]`, with its first daemon on standard input,
and imports next to nothing so as to stay small. It outlives upgrades, so a request never changes:

    spawn KEY NOTE ARGV CWD ENVIRONMENT, with master and slave  ->  spawned PID ERRNO
    hold KEY NOTE PID, with a descriptor or none
    drop KEY
    list  ->  held KEY NOTE PID IS_CHILD STATUS, with its descriptor, for each; then listed
    ping DAEMON_PID  ->  pong KEEPER_PID PIDS_OF_OTHER_DAEMONS
    quit  ->  the end of the stream, once the programs have gone or have had their time

Unasked, it says `exited KEY STATUS` to every daemon.
"""

import _signal
import _socket
import errno
import marshal
import os
import select
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, NoReturn

_MARSHAL_VERSION = 4
_INT = 4
_PARTING_SECONDS = 1.0


def send(peer: _socket.socket, message: "tuple[Any, ...]", fds: "Sequence[int]" = ()) -> None:
    body = marshal.dumps(message, _MARSHAL_VERSION)
    rights = b"".join(fd.to_bytes(_INT, sys.byteorder) for fd in fds)
    control = [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, rights)] if fds else []
    data = len(body).to_bytes(_INT) + body
    if rest := data[peer.sendmsg([data], control) :]:
        peer.sendall(rest)


def receive(peer: _socket.socket) -> "tuple[tuple[Any, ...], list[int]]":
    head, control, _, _ = peer.recvmsg(_INT, _socket.CMSG_SPACE(2 * _INT))
    fds = [fd for _, _, rights in control for fd in memoryview(rights).cast("i")]
    for fd in fds:
        os.set_inheritable(fd, False)
    size = int.from_bytes(head + _read(peer, _INT - len(head)))
    return marshal.loads(_read(peer, size)), fds


def _read(peer: _socket.socket, size: int) -> bytes:
    data = bytearray()
    while len(data) < size:
        chunk = peer.recv(size - len(data))
        if not chunk:
            raise ConnectionResetError(errno.ECONNRESET, "it hung up")
        data += chunk
    return bytes(data)


class _Held:
    def __init__(self, note: bytes, fds: list[int], pid: int, is_child: bool = False) -> None:
        self.note, self.fds, self.pid, self.is_child = note, fds, pid, is_child
        self.status: int | None = None


class _Keeper:
    def __init__(self, path: str, private: bool) -> None:
        self._path, self._private = path, private
        self._daemons = {_socket.socket(fileno=os.dup(0)): 0}  # with the pid, once it has pinged
        self._held: dict[str, _Held] = {}
        self._signals, writer = os.pipe()
        os.set_blocking(writer, False)
        _signal.set_wakeup_fd(writer, warn_on_full_buffer=False)
        for number in (_signal.SIGCHLD, _signal.SIGUSR1):
            _signal.signal(number, lambda *_: None)
        _signal.pthread_sigmask(_signal.SIG_SETMASK, [])
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self._listener = _listen(path)

    def run(self) -> None:
        while self._daemons or (self._has_programs() and not self._private):
            sources: list[Any] = [self._signals, self._listener, *self._daemons]
            ready, _, _ = select.select(sources, [], [])
            if self._signals in ready:
                os.read(self._signals, 4096)
                self._reap()
            if self._listener in ready:
                fd, _ = self._listener._accept()  # type: ignore[attr-defined]
                self._daemons[_socket.socket(fileno=fd)] = 0
            for daemon in [daemon for daemon in self._daemons if daemon in ready]:
                try:
                    self._obey(daemon, *receive(daemon))
                except (OSError, EOFError, ValueError):
                    del self._daemons[daemon]
                    daemon.close()
            if not self._daemons and not self._private:
                self._stay_reachable()
        self._quit()

    def _has_programs(self) -> bool:
        return any(held.pid for held in self._held.values())

    def _stay_reachable(self) -> None:
        """Something may have tidied the socket away, or its whole folder."""
        if not os.access(self._path, os.F_OK):
            try:
                self._listener, old = _listen(self._path), self._listener
            except OSError:
                return
            old.close()

    def _obey(self, daemon: _socket.socket, request: "tuple[Any, ...]", fds: list[int]) -> None:
        match request:
            case "spawn", key, note, argv, cwd, environment:
                pid, failure = _spawn(argv, cwd, environment, fds)
                if not failure:
                    self._held[key] = _Held(note, fds[:1], pid, is_child=True)
                _close(fds if failure else fds[1:])
                send(daemon, ("spawned", pid, failure))
            case "hold", key, note, pid:
                self._drop(key)
                self._held[key] = _Held(note, fds, pid)
            case "drop", key:
                self._drop(key)
            case ("list",):
                self._reap()
                for key, held in self._held.items():
                    row = ("held", key, held.note, held.pid, held.is_child, held.status)
                    send(daemon, row, held.fds)
                send(daemon, ("listed",))
            case "ping", pid:
                self._daemons[daemon] = pid
                self._stay_reachable()
                others = [each for each in self._daemons.values() if each not in (0, pid)]
                send(daemon, ("pong", os.getpid(), others))
            case ("quit",):
                self._quit()

    def _drop(self, key: str) -> None:
        if held := self._held.pop(key, None):
            _close(held.fds)

    def _reap(self) -> bool:
        """Says whether any child is left."""
        try:
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                for key, held in self._held.items():
                    if held.is_child and held.pid == ended[0] and held.status is None:
                        held.status = os.waitstatus_to_exitcode(ended[1])
                        self._tell(("exited", key, held.status))
        except ChildProcessError:
            return False
        return True

    def _tell(self, news: "tuple[Any, ...]") -> None:
        for daemon in self._daemons:
            try:
                send(daemon, news)
            except OSError:
                continue  # the next read finds it gone

    def _quit(self) -> "NoReturn":
        self._listener.close()
        for key in list(self._held):
            self._drop(key)
        deadline = time.monotonic() + _PARTING_SECONDS
        while self._reap() and time.monotonic() < deadline:
            time.sleep(0.002)
        os._exit(0)


def _listen(path: str) -> _socket.socket:
    """From inside its folder, since the whole path may be too long for an address."""
    folder, _, name = path.rpartition("/")
    listener = _socket.socket(_socket.AF_UNIX)
    mask = os.umask(0o077)
    try:
        if not os.access(folder, os.F_OK):
            os.mkdir(folder)
        os.chdir(folder)
        if os.access(name, os.F_OK):
            os.unlink(name)
        listener.bind(name)
        listener.listen()
    finally:
        os.umask(mask)
        os.chdir("/")
    return listener


def _spawn(
    argv: list[bytes], cwd: bytes, environment: dict[bytes, bytes], pty: list[int]
) -> tuple[int, int]:
    """The pid, and the errno of what kept the program from starting, or 0."""
    if len(pty) < 2:
        return 0, errno.EMFILE
    try:
        reader, writer = os.pipe()
    except OSError as error:
        return 0, error.errno or errno.EIO
    try:
        pid = os.fork()
    except OSError as error:
        _close([reader, writer])
        return 0, error.errno or errno.EIO
    if pid == 0:
        try:
            _become(argv, cwd, environment, pty[1])
        except BaseException as error:
            os.write(writer, bytes([getattr(error, "errno", None) or errno.EINVAL]))
        finally:
            os._exit(127)
    os.close(writer)
    failure = os.read(reader, 1)  # a successful exec closes the pipe
    os.close(reader)
    return pid, int.from_bytes(failure)


def _become(argv: list[bytes], cwd: bytes, environment: dict[bytes, bytes], slave: int) -> None:
    os.login_tty(slave)
    os.chdir(cwd)
    for number in _signal.valid_signals():
        if _signal.getsignal(number) == _signal.SIG_IGN:  # which would outlive exec
            _signal.signal(number, _signal.SIG_DFL)
    os.execvpe(argv[0], argv, environment)


def _close(fds: list[int]) -> None:
    for fd in fds:
        os.close(fd)


if __name__ == "__main__":
    # The first process ends at once, so that ending the daemon's process tree spares the keeper.
    if os.fork():
        os._exit(0)
    _Keeper(sys.argv[1], private="--private" in sys.argv[2:]).run()
