"""The daemon as clients start it, and as a daemon starts its successor.

python -m tuios_py.daemon [--lifeline=FD] [--no-restore] [--succeed=FD]
"""

import gc
import os
import sys

from tuios_py.config import paths
from tuios_py.errors import TuiosError
from tuios_py.protocol.event_loop import import_asyncio_without_tls


def _let_go_of_starter() -> None:
    """The starter waits for the end of our standard error, which from here on is the log."""
    log = os.open(paths.log_path(), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    os.dup2(log, sys.stderr.fileno())
    os.close(log)


if __name__ == "__main__":
    gc.disable()  # until it serves: imports leave no garbage to look for
    import_asyncio_without_tls()
    from tuios_py.daemon.handover import Predecessor
    from tuios_py.daemon.server import AlreadyRunning, serve

    flags = {name: value for name, _, value in (word.partition("=") for word in sys.argv[1:])}
    # The first process ends at once, so that the daemon is nobody's child and leads no session.
    if "--succeed" not in flags and os.fork():
        os._exit(0)
    try:
        serve(
            on_ready=_let_go_of_starter,
            lifeline=int(flags["--lifeline"]) if "--lifeline" in flags else None,
            restore="--no-restore" not in flags,
            predecessor=Predecessor(int(flags["--succeed"])) if "--succeed" in flags else None,
        )
    except AlreadyRunning:
        pass
    except TuiosError as error:
        sys.exit(str(error))
