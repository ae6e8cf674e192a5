"""Joins standard input and output to the daemon, for a frontend beyond an SSH channel."""

import os
import socket
import sys
import threading
from contextlib import suppress

# What a login's start-up files print comes before this line, and the daemon's words after it.
READY = b"\ntuios bridge: ready\n"
_CHUNK = 1 << 16


def join(daemon: socket.socket) -> None:
    """Until either side hangs up."""
    daemon.settimeout(None)
    threading.Thread(target=_to_daemon, args=[daemon], daemon=True).start()
    with suppress(OSError), open(sys.stdout.fileno(), "wb", closefd=False) as output:
        data = READY
        while data:
            output.write(data)
            output.flush()
            data = daemon.recv(_CHUNK)


def _to_daemon(daemon: socket.socket) -> None:
    with suppress(OSError):
        try:
            while data := os.read(sys.stdin.fileno(), _CHUNK):
                daemon.sendall(data)
        finally:
            daemon.shutdown(socket.SHUT_WR)
