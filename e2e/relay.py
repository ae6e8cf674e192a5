"""A TCP relay on loopback that is as slow, and as unreliable, as it is told to be."""

import math
import socket
import threading
import time
from contextlib import suppress
from queue import SimpleQueue
from typing import Self

_LOOPBACK = "127.0.0.1"
_PACKET = 1448


class Relay:
    """Delays each direction by `delay` seconds. It queues without limit, as a bad router does."""

    def __init__(self, port: int, delay: float = 0, bits_a_second: float = math.inf) -> None:
        self._target, self._delay, self._bytes_a_second = port, delay, bits_a_second / 8
        self._listener = socket.create_server((_LOOPBACK, 0))
        self.port: int = self._listener.getsockname()[1]
        self.is_up = True
        # Like a pulled cable: nothing arrives, and neither end is told.
        self.is_silent = False
        self._bytes_to_cut = math.inf
        self._sockets: list[socket.socket] = []
        # A cut waits for a connection that is half set up, or it would miss or break it.
        self._joining = threading.Lock()
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._sockets.append(self._listener)
        self.cut()

    def cut(self) -> None:
        """End every connection, and each new one until `is_up` is set again."""
        with self._joining:
            self.is_up, self._bytes_to_cut = False, math.inf
            sockets, self._sockets = self._sockets, []
        for each in sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def cut_after(self, count: int) -> None:
        """Cut when this many more bytes have passed."""
        self._bytes_to_cut = count

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                with self._joining:
                    if self.is_up:
                        self._join(near)
                    else:
                        near.close()

    def _join(self, near: socket.socket) -> None:
        far = socket.create_connection((_LOOPBACK, self._target))
        self._sockets += [near, far]
        for source, sink in ((near, far), (far, near)):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            queue: SimpleQueue[tuple[float, bytes]] = SimpleQueue()
            threading.Thread(target=self._take, args=(source, queue), daemon=True).start()
            threading.Thread(target=self._give, args=(queue, sink), daemon=True).start()

    def _take(self, source: socket.socket, queue: SimpleQueue[tuple[float, bytes]]) -> None:
        sent = 0.0
        with suppress(OSError):
            while data := source.recv(_PACKET):
                sent = max(sent, time.monotonic()) + len(data) / self._bytes_a_second
                queue.put((sent + self._delay, data))
        queue.put((0, b""))

    def _give(self, queue: SimpleQueue[tuple[float, bytes]], sink: socket.socket) -> None:
        with suppress(OSError):
            for due, data in iter(queue.get, (0, b"")):
                time.sleep(max(0, due - time.monotonic()))
                if not self.is_silent:
                    sink.sendall(data[: int(min(len(data), self._bytes_to_cut))])
                    self._bytes_to_cut -= len(data)
                if self._bytes_to_cut <= 0:
                    self.cut()
            if not self.is_silent:
                sink.shutdown(socket.SHUT_WR)
