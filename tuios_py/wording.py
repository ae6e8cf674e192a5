"""Text from files, panes and peers, and numbers, made fit for a message or a label."""

import os
import signal

REPLACEMENT = "\N{REPLACEMENT CHARACTER}"
# Python takes these for unprintable, but names and emoji hold them, and they act on no terminal.
_HARMLESS = "\N{NO-BREAK SPACE}\N{IDEOGRAPHIC SPACE}\N{ZERO WIDTH JOINER}"


def printable(text: str, instead: str | None = None) -> str:
    """Whatever could act on a terminal, or is not UTF-8, becomes its escape, or `instead`."""
    if text.isprintable():
        return text
    return "".join(
        c if c.isprintable() or c in _HARMLESS else ascii(c)[1:-1] if instead is None else instead
        for c in text
    )


def shorten(text: str, most: int = 80) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def age(seconds: float) -> str:
    """In its largest whole unit, such as 7m."""
    for unit, length in (("d", 86400), ("h", 3600), ("m", 60)):
        if seconds >= length:
            return f"{int(seconds // length)}{unit}"
    return "<1m"


def ending(status: int | None) -> str:
    """How a program ended: its exit code, minus the number of a signal, or None if unknown."""
    if status is None:
        return "ended"
    if status < 0:
        return f"was ended by signal {-status} ({signal.strsignal(-status)})"
    return f"exited with status {status}"


def is_utf8(text: str) -> bool:
    """A name from the system may hold other bytes, which JSON cannot carry."""
    return text.encode(errors="replace").decode() == text


def as_utf8(text: str) -> str:
    return os.fsencode(text).decode(errors="replace")
