"""The preloader's socket. `_socket` is used since importing `socket` takes milliseconds."""

import _socket
import marshal
import os
import sys

NAME = "preloader.sock"
STARTED = "started"
LARGEST_PACKET = 1 << 18
PATIENCE = 1.0


def open_runtime_folder() -> int:
    """The folder of `paths.runtime_folder`, without its imports. Raises OSError."""
    base = os.environ.get("XDG_RUNTIME_DIR")
    path = f"{base}/tuios" if base else f"/tmp/tuios-{os.getuid()}"
    folder = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    status = os.fstat(folder)
    if status.st_uid != os.getuid() or status.st_mode & 0o077:
        os.close(folder)
        raise PermissionError(f"{path} is not private")
    return folder


def address_in(folder: int) -> str:
    """It is short enough for a socket, however long the folder's path."""
    return f"/proc/self/fd/{folder}/{NAME}"


def dial() -> _socket.socket:
    """Raises OSError."""
    folder = open_runtime_folder()
    connection = _socket.socket(_socket.AF_UNIX, _socket.SOCK_SEQPACKET)
    try:
        connection.settimeout(PATIENCE)
        connection.connect(address_in(folder))
        require_own_user(connection)
    except OSError:
        connection.close()
        raise
    finally:
        os.close(folder)
    return connection


def require_own_user(connection: _socket.socket) -> None:
    pid_uid_gid = connection.getsockopt(_socket.SOL_SOCKET, _socket.SO_PEERCRED, 12)
    if int.from_bytes(pid_uid_gid[4:8], sys.byteorder) != os.getuid():
        raise PermissionError("the peer is another user")


def send(connection: _socket.socket, value: object, descriptors: tuple[int, ...] = ()) -> None:
    packet = marshal.dumps(value)  # type: ignore[arg-type]
    if len(packet) > LARGEST_PACKET:
        raise OSError("the packet would be cut short")
    numbers = b"".join(each.to_bytes(4, sys.byteorder) for each in descriptors)
    rights = [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, numbers)] if numbers else []
    connection.sendmsg([packet], rights)


def receive(connection: _socket.socket) -> object:
    """None if the peer has gone."""
    try:
        return marshal.loads(connection.recv(LARGEST_PACKET))
    except (EOFError, ConnectionError):
        return None
