"""Pastes and changes of focus to the bytes that a real terminal sends in a program's modes."""

from tuios_py.harness.modes import Modes
from tuios_py.input import paste


def encode_paste(data: bytes, modes: Modes) -> bytes:
    """Without brackets a paste is only typing, so its newlines are the Enter key."""
    if not modes.bracketed_paste:
        data = data.replace(b"\r\n", b"\r").replace(b"\n", b"\r")
    return paste.encode_paste(data, modes)


def encode_focus(focused: bool, modes: Modes) -> bytes:
    if not modes.focus_reports:
        return b""
    return b"\x1b[I" if focused else b"\x1b[O"
