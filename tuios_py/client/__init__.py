"""Drive tuios from Python. The manual is docs/python.md."""

from typing import TYPE_CHECKING

from tuios_py.client.client import Client
from tuios_py.client.errors import CommandError, TimedOut
from tuios_py.commands.envelope import ErrorCode, Hint
from tuios_py.errors import TuiosError
from tuios_py.protocol.client import NoDaemon

if TYPE_CHECKING:
    from tuios_py.client.events import EventStream
    from tuios_py.commands.events import Event, EventType, Gap
else:

    def __getattr__(name: str) -> object:
        """Every `tuios` command loads this package, and none of them needs events."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        import tuios_py.client.events as events

        return getattr(events, name)


__all__ = [
    "Client",
    "CommandError",
    "ErrorCode",
    "Event",
    "EventStream",
    "EventType",
    "Gap",
    "Hint",
    "NoDaemon",
    "TimedOut",
    "TuiosError",
]
