"""Asks the host which terminal it is, before the frontend takes it over."""

import os
import re
import selectors
import termios
import time
import tty
from typing import NamedTuple

_IN, _OUT = 0, 1
_PATIENCE = 2.0
# DA3, and then DA1, which every terminal answers. Terminal.app prints the end of the first.
_QUERIES = b"\x1b[=c\x1b[c\r\x1b[K"
_UNIT = re.compile(rb"\x1bP!\|([0-9A-Fa-f]{8})\x1b\\")
_LAST_REPLY = re.compile(rb"\x1b\[\?[0-9;]*c")


class Identity(NamedTuple):
    unit_id: str = ""
    typed: bytes = b""
    """The keys that came before the replies, and so were read with them."""


def ask_identity() -> Identity:
    cooked = termios.tcgetattr(_IN)
    tty.setraw(_IN, termios.TCSANOW)
    try:
        os.write(_OUT, _QUERIES)
        data = _read_replies()
    finally:
        termios.tcsetattr(_IN, termios.TCSANOW, cooked)
    unit = _UNIT.search(data)
    return Identity(unit[1].decode() if unit else "", _LAST_REPLY.sub(b"", _UNIT.sub(b"", data), 1))


def _read_replies() -> bytes:
    data, deadline = b"", time.monotonic() + _PATIENCE
    with selectors.DefaultSelector() as selector:
        selector.register(_IN, selectors.EVENT_READ)
        while not _LAST_REPLY.search(data) and selector.select(deadline - time.monotonic()):
            if not (more := os.read(_IN, 1 << 16)):
                break
            data += more
    return data
