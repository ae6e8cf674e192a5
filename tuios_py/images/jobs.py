"""Work on an image comes in two parts, so that the slow one can leave the event loop."""

from collections.abc import Callable
from typing import NamedTuple

from tuios_py.vt.state import State

# Changes the terminal, and so runs where that lives.
Finish = Callable[[State], None]
# Data of at most this many bytes, of as few pixels, is not worth a thread.
SMALL = 16 * 1024


class Job(NamedTuple):
    decode: Callable[[], Finish]
    """Touches no terminal and no store."""
    is_quick: bool = False
    is_query: bool = False


def do_nothing(vt: State) -> None:
    pass
