"""For the commands that end by running another program in this process."""

import os
import signal
from collections.abc import Mapping
from typing import NoReturn


def replace_process(argv: list[str], environment: Mapping[str, str] = os.environ) -> NoReturn:
    """Raises OSError or ValueError."""
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these, and exec keeps that
        signal.signal(number, signal.SIG_DFL)
    os.execvpe(argv[0], argv, environment)
