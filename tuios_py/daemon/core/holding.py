"""When a window stays after its command has ended, so that what that printed can be read."""

import signal
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from tuios_py.wording import REPLACEMENT, printable

# start: if it fails before anything was typed in it. unread: if it fails, or nothing was typed.
Hold = Literal["", "start", "unread"]

_INTERRUPTED = 128 + signal.SIGINT


def is_held(hold: Hold, exit_code: int | None, was_typed_in: bool) -> bool:
    has_failed = exit_code not in (0, _INTERRUPTED)
    if hold == "unread":
        return has_failed or not was_typed_in
    return hold == "start" and has_failed and not was_typed_in


def command_name(argv: Sequence[str]) -> str:
    """For `sh -c SCRIPT`, the script's first word."""
    words = argv[2].split() if len(argv) == 3 and argv[1] == "-c" else []
    return printable(Path((words or argv)[0]).name[:80], REPLACEMENT)
