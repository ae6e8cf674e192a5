"""A browser's side of `tuios web`: its login, and a WebSocket that is read without waiting."""

import json
import os
import socket
from base64 import b64encode
from collections.abc import Iterator
from contextlib import closing, suppress
from http.client import HTTPConnection

from ..web import WebServer
from .fence import LOOPBACK

# As in RFC 6455.
_TEXT, _CLOSE, _PING, _PONG = 1, 8, 9, 10
_FINAL = _MASKED = 0x80
_LENGTH_BYTES = {126: 2, 127: 8}
# The page's own code for a tab that was closed.
_LEAVING = 4000


def log_in(server: WebServer) -> dict[str, str]:
    """Returns the headers with which a WebSocket gets in."""
    headers = {"Origin": server.url.rstrip("/")}
    with closing(HTTPConnection(LOOPBACK, server.port, server.box.timeout)) as connection:
        connection.request("POST", "/-/login", server.token, headers)
        answer = connection.getresponse()
        body = answer.read()
    assert answer.status == 200, f"the login was refused: {body!r}"
    return headers | {
        "Cookie": answer.headers["Set-Cookie"].partition(";")[0],
        "Sec-WebSocket-Protocol": f"tuios, {json.loads(body)['key']}",
    }


class WebLink:
    def __init__(self, server: WebServer, login: dict[str, str]) -> None:
        self._socket = socket.create_connection((LOOPBACK, server.port))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.is_open, self._unread = True, b""
        headers = login | {
            "Host": f"{LOOPBACK}:{server.port}",
            "Connection": "Upgrade",
            "Upgrade": "websocket",
            "Sec-WebSocket-Version": "13",
            "Sec-WebSocket-Key": b64encode(os.urandom(16)).decode(),
        }
        lines = ["GET /-/socket HTTP/1.1", *map(": ".join, headers.items()), "", ""]
        self._socket.sendall("\r\n".join(lines).encode())
        server.box.wait_until(lambda: b"\r\n\r\n" in self._read(), "the WebSocket's handshake")
        answer, _, self._unread = self._unread.partition(b"\r\n\r\n")
        assert answer.startswith(b"HTTP/1.1 101"), f"the WebSocket was refused: {answer!r}"

    def send(self, text: bytes) -> None:
        self._send(_TEXT, text)

    def received(self) -> Iterator[bytes]:
        """The messages that have arrived. The server sends each as one frame."""
        while len(data := self._read()) >= 2:
            start = 2 + _LENGTH_BYTES.get(data[1], 0)
            end = start + (int.from_bytes(data[2:start]) if start > 2 else data[1])
            if len(data) < end:
                return
            kind, payload, self._unread = data[0] & ~_FINAL, data[start:end], data[end:]
            if kind == _PING:
                self._send(_PONG, payload)
            elif kind == _CLOSE:
                self.drop()
            else:
                yield payload

    def leave(self) -> None:
        self._send(_CLOSE, _LEAVING.to_bytes(2))
        self.drop()

    def drop(self) -> None:
        self.is_open = False
        self._socket.close()

    def _read(self) -> bytes:
        while self.is_open:
            try:
                data = self._socket.recv(1 << 20, socket.MSG_DONTWAIT)
            except BlockingIOError:
                break
            except ConnectionError:
                data = b""
            self._unread += data
            if not data:
                self.drop()
        return self._unread

    def _send(self, kind: int, payload: bytes) -> None:
        size = len(payload)
        length = [_MASKED | size] if size < 126 else [_MASKED | 126, *size.to_bytes(2)]
        if self.is_open:
            with suppress(ConnectionError):  # the next read notices
                # A mask of zeros leaves the payload as it is.
                self._socket.sendall(bytes([_FINAL | kind, *length]) + bytes(4) + payload)
