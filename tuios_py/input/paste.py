"""Pastes for a pane."""

import re

from tuios_py.input.modes import InputModes

PASTE_START = b"\x1b[200~"
PASTE_END = b"\x1b[201~"

_MARKER = re.compile(rb"\x1b\[20[01]~")
_MARKER_ESCAPES = re.compile(rb"\x1b(?<!\x1b\x1b)\x1b*+(?=\[20[01]~)")


def encode_paste(data: bytes, modes: InputModes) -> bytes:
    """The data, in one pair of markers if the pane asked for them and in none otherwise."""
    data, removed = _MARKER.subn(b"", data)
    if removed:
        # Taking a marker out can join its neighbours into another. Without Esc that is only text.
        data = _MARKER_ESCAPES.sub(b"", data)
    return PASTE_START + data + PASTE_END if modes.bracketed_paste else data
