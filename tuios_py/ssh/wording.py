"""Text from the network, made fit for one line of a message."""

import os

from tuios_py.wording import printable

_LONGEST = 400


def plain(text: str) -> str:
    return printable(" ".join(text[:_LONGEST].split()), "")


def reason_of(error: Exception) -> str:
    """asyncio words its socket errors for programmers, so go by the number."""
    if isinstance(error, OSError) and error.filename:
        return plain(f"{error.filename}: {error.strerror}")
    if isinstance(error, OSError) and error.errno:
        return os.strerror(error.errno) if error.errno > 0 else str(error.strerror)
    return plain(str(error)).rstrip(".") or "timed out"
