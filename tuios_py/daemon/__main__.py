"""The daemon as clients start it: `python -m tuios_py.daemon [LIFELINE_FD]`."""

import os
import sys

from tuios_py.config import paths
from tuios_py.daemon.server import AlreadyRunning, serve
from tuios_py.errors import TuiosError


def _let_go_of_starter() -> None:
    """The starter waits for the end of our standard error, which from here on is the log."""
    log = os.open(paths.log_path(), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    os.dup2(log, sys.stderr.fileno())
    os.close(log)


if __name__ == "__main__":
    # The first process ends at once, so that the daemon is nobody's child and leads no session.
    if os.fork():
        os._exit(0)
    try:
        serve(on_ready=_let_go_of_starter, lifeline=int(sys.argv[1]) if sys.argv[1:] else None)
    except AlreadyRunning:
        pass
    except TuiosError as error:
        sys.exit(str(error))
