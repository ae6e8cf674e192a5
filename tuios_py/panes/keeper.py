"""The keeper: the process that panes' programs belong to, so that they outlive any daemon.

It starts them, holds their PTY masters open without ever reading one, and collects their exit
statuses. It also holds notes, which mean nothing to it, for the next daemon to find.

It runs as `python -S -I keeper.py SOCKET [--private]`, with its first daemon on standard input,
and imports next to nothing so as to stay small. It outlives upgrades, so a request never changes:

    spawn KEY NOTE ARGV CWD ENVIRONMENT [UMASK FILE_LIMIT], with master and slave
        ->  spawned PID ERRNO
    hold KEY NOTE PID, with a descriptor or none
    drop KEY
    list  ->  held KEY NOTE PID IS_CHILD STATUS, with its descriptor, for each; then listed
    ping DAEMON_PID  ->  pong KEEPER_PID PIDS_OF_OTHER_DAEMONS
    version  ->  version NUMBER, or nothing from version 1
    relay {KEY: STATUS}, with a connection to the former keeper, whose children these are
    quit  ->  the end of the stream, once the programs have gone or have had their time

Unasked, it says `exited KEY STATUS` to every daemon, and `orphaned KEYS` if the former keeper dies.

It listens only from its first ping on, so no daemon ever finds one that was told half of all.
"""

import _signal
import _socket
import errno
import marshal
import os
import resource
import select
import sys
import time
import warnings  # noqa: F401  (execvpe imports it, by when no file may be left to open it with)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, NoReturn

VERSION = 2

_MARSHAL_VERSION = 4
_INT = 4
_PARTING_SECONDS = 1.0
_PAUSE_SECONDS = 0.002
_SEND_SECONDS = 10.0
# With a descriptor, sendmsg does not wait for room: macOS fails when the buffer is nearly full,
# and Linux when too many descriptors are on their way.
_NO_ROOM = (errno.EMSGSIZE, errno.ENOBUFS, errno.ETOOMANYREFS)
# macOS calls its hard limit infinite, yet may refuse more than its OPEN_MAX of 10,240.
_FILE_LIMITS = (65_536, 10_240)


def raise_file_limit() -> int:
    """Each pane takes a descriptor, and macOS starts with 256. Returns the limit as it was."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in _FILE_LIMITS:
        if soft == resource.RLIM_INFINITY or soft >= wanted:
            break
        try:
            _set_file_limit(wanted, hard)
        except (OSError, ValueError):
            continue
        break
    return soft


def _set_file_limit(soft: int, hard: int) -> None:
    allowed = soft if hard == resource.RLIM_INFINITY else min(soft, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))


def send(peer: _socket.socket, message: "tuple[Any, ...]", fds: "Sequence[int]" = ()) -> None:
    body = marshal.dumps(message, _MARSHAL_VERSION)
    data = len(body).to_bytes(_INT) + body
    if fds:
        _send_descriptors(peer, data[:1], fds)
    peer.sendall(data[1:] if fds else data)


def _send_descriptors(peer: _socket.socket, byte: bytes, fds: "Sequence[int]") -> None:
    rights = b"".join(fd.to_bytes(_INT, sys.byteorder) for fd in fds)
    deadline = time.monotonic() + _SEND_SECONDS
    while True:
        try:
            peer.sendmsg([byte], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, rights)])
            return
        except OSError as error:
            if error.errno not in _NO_ROOM or time.monotonic() > deadline:
                raise
        time.sleep(_PAUSE_SECONDS)


def receive(peer: _socket.socket) -> "tuple[tuple[Any, ...], list[int]]":
    head, control, flags, _ = peer.recvmsg(_INT, _socket.CMSG_SPACE(2 * _INT))
    fds = [fd for _, _, rights in control for fd in memoryview(rights).cast("i")]
    try:
        for fd in fds:
            os.set_inheritable(fd, False)
        size = int.from_bytes(head + _read(peer, _INT - len(head)))
        message = marshal.loads(_read(peer, size))
        # The kernel drops descriptors that there is no room for. A spawn can answer that itself.
        if flags & _socket.MSG_CTRUNC and message[0] != "spawn":
            raise OSError(errno.EMFILE, os.strerror(errno.EMFILE))
    except BaseException:
        _close(fds)
        raise
    return message, fds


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
        self._listener: _socket.socket | None = None
        self._file_limit = raise_file_limit()
        # Only a parent learns an exit status, so the keeper that this one replaced stays for as
        # long as its children do.
        self._former: _socket.socket | None = None
        self._relayed: set[str] = set()

    def run(self) -> None:
        while self._daemons or (self._listener and self._has_programs() and not self._private):
            ready = self._wait()
            if self._signals in ready:
                os.read(self._signals, 4096)
                self._reap()
            if self._former and self._former.fileno() in ready:
                self._hear_former(self._former)
            if self._listener and self._listener.fileno() in ready:
                self._accept(self._listener)
            for daemon in [daemon for daemon in self._daemons if daemon.fileno() in ready]:
                try:
                    self._handle_request(daemon, *receive(daemon))
                except (OSError, EOFError, ValueError):
                    del self._daemons[daemon]
                    daemon.close()
            if self._listener and not self._daemons and not self._private:
                self._stay_reachable()
        self._quit()

    def _wait(self) -> set[int]:
        poll = select.poll()  # select() cannot take a descriptor above 1023
        poll.register(self._signals, select.POLLIN)
        for source in filter(None, [self._listener, self._former, *self._daemons]):
            poll.register(source, select.POLLIN)
        return {fd for fd, _ in poll.poll()}

    def _accept(self, listener: _socket.socket) -> None:
        try:
            fd, _ = listener._accept()  # type: ignore[attr-defined]
        except OSError:
            time.sleep(_PAUSE_SECONDS)  # the caller stays in the queue
        else:
            self._daemons[_socket.socket(fileno=fd)] = 0

    def _has_programs(self) -> bool:
        return any(held.pid for held in self._held.values())

    def _stay_reachable(self) -> None:
        """Something may have tidied the socket away, or its whole folder."""
        if not os.access(self._path, os.F_OK):
            try:
                self._listener, old = _listen(self._path), self._listener
            except OSError:
                return
            if old:
                old.close()

    def _handle_request(
        self, daemon: _socket.socket, request: "tuple[Any, ...]", fds: list[int]
    ) -> None:
        match request:
            case "spawn", key, note, argv, cwd, environment, *limits:
                umask, file_limit = limits or (None, self._file_limit)
                pid, failure = _spawn((argv, cwd, environment, umask, file_limit), fds)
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
                if not self._listener:
                    self._begin()
                self._stay_reachable()
                others = [each for each in self._daemons.values() if each not in (0, pid)]
                send(daemon, ("pong", os.getpid(), others))
            case ("version",):
                send(daemon, ("version", VERSION))
            case "relay", statuses:
                self._former, self._relayed = _socket.socket(fileno=fds[0]), set(statuses)
                for key, status in statuses.items():
                    self._held[key].is_child, self._held[key].status = True, status
            case ("quit",):
                self._quit()

    def _begin(self) -> None:
        """From here on, daemons find this keeper, and the former one needs only its children."""
        self._listener = _listen(self._path)
        for key in self._held.keys() - self._relayed:
            self._tell_former(("drop", key))
        self._release_former()

    def _drop(self, key: str) -> None:
        if held := self._held.pop(key, None):
            _close(held.fds)
        if key in self._relayed:
            self._relayed.remove(key)
            self._tell_former(("drop", key))
            self._release_former()

    def _tell_former(self, request: "tuple[Any, ...]") -> None:
        if self._former:
            try:
                send(self._former, request)
            except OSError:
                return  # the next read finds it gone

    def _release_former(self) -> None:
        """With no programs and nobody connected, it ends."""
        if self._former and not self._relayed:
            self._former.close()
            self._former = None

    def _hear_former(self, former: _socket.socket) -> None:
        try:
            news, _ = receive(former)
        except (OSError, EOFError, ValueError):
            orphans, self._relayed = list(self._relayed), set()
            for key in orphans:
                self._held[key].is_child = False
            self._release_former()
            self._tell(("orphaned", orphans))
            return
        match news:
            case "exited", key, status if key in self._relayed:
                self._held[key].status = status
                self._tell(news)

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
                _hang_up(daemon)  # it must not wait for news that will never come

    def _quit(self) -> "NoReturn":
        if self._listener:
            self._listener.close()
            self._tell_former(("quit",))
        self._relayed.clear()
        for key in list(self._held):
            self._drop(key)
        deadline = time.monotonic() + _PARTING_SECONDS
        while self._reap() and time.monotonic() < deadline:
            time.sleep(_PAUSE_SECONDS)
        os._exit(0)


def _hang_up(peer: _socket.socket) -> None:
    try:
        peer.shutdown(_socket.SHUT_WR)
    except OSError:
        return  # it has gone already


def _listen(path: str) -> _socket.socket:
    """From inside its folder, since the whole path may be too long for an address."""
    folder, _, name = path.rpartition("/")
    listener = _socket.socket(_socket.AF_UNIX)
    mask = os.umask(0o077)
    try:
        if not os.access(folder, os.F_OK):
            os.mkdir(folder)
        os.chdir(folder)
        # Under another name, so that a keeper which listens there is reachable until this one is.
        draft = f"{name}.draft"
        if os.access(draft, os.F_OK):
            os.unlink(draft)
        listener.bind(draft)
        listener.listen()
        os.rename(draft, name)
    finally:
        os.umask(mask)
        os.chdir("/")
    return listener


def _spawn(program: "tuple[Any, ...]", pty: list[int]) -> tuple[int, int]:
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
            _become(pty[1], *program)
        except BaseException as error:
            os.write(writer, bytes([getattr(error, "errno", None) or errno.EINVAL]))
        finally:
            os._exit(127)
    os.close(writer)
    failure = os.read(reader, 1)  # a successful exec closes the pipe
    os.close(reader)
    return pid, int.from_bytes(failure)


def _become(
    slave: int,
    argv: list[bytes],
    cwd: bytes,
    environment: dict[bytes, bytes],
    umask: int | None,
    file_limit: int,
) -> None:
    os.login_tty(slave)
    os.chdir(cwd)
    if umask is not None:
        os.umask(umask)
    _set_file_limit(file_limit, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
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
