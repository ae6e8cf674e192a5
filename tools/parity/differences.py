"""Where a pane differs from a plain terminal on purpose. Any other difference is a fault."""

import re
from typing import NamedTuple


class Intended(NamedTuple):
    reason: str
    subject: str
    """A pattern for the name of a fact, or for a step as it is printed."""
    in_pane: str = ".*"
    """A pattern for the `repr` of what the pane's program saw."""


INTENDED = [
    Intended("A program can find its pane", r"\$TUIOS_(ENV|SESSION|SOCKET|PANE_ID|WINDOW_ID)"),
    Intended("The shell integration waits there for an ssh-agent", r"\$TUIOS_AUTH_SOCK"),
    Intended("The terminal is tuios", r"\$TERM_PROGRAM(_VERSION)?"),
    Intended("A pane has 24-bit colour whatever the host has", r"\$COLORTERM", "'truecolor'"),
    Intended("It would mislead a program about its terminal", r"\$KITTY_WINDOW_ID", "None"),
    Intended("The harness gives each of its terminals an id", r"\$TUITEST_TERMINAL"),
    Intended("The terminal is tuios", r"print '\\x1b\[>q'", r"b'\\x1bP>\|tuios .*"),
    Intended(
        "Nothing may wait for the clipboard", r"print '\\x1b\]52;c;\?.*", r"b'\\x1b\]52;c;\\x07'"
    ),
    Intended("A host in kitty's protocol reports it as a space", r"press 'Shift\+Space'", "b' '"),
    Intended("A pane takes sixel on any host", r"print '\\x1b\[c'", r"b'\\x1b\[\?62;4;22c'"),
    Intended("Each pane has an id", r"print '\\x1b\[=c'", r"b'\\x1bP!\|[0-9A-F]{8}\\x1b.*"),
]


def is_intended(subject: str, in_pane: object) -> bool:
    return any(
        re.fullmatch(each.subject, subject) and re.fullmatch(each.in_pane, repr(in_pane))
        for each in INTENDED
    )
