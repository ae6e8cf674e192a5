"""The handlers of the verbs that protocol/verbs declares."""

from tuios_py.daemon.commands.verbs import (
    agents,
    finding,
    history,
    options,
    panes,
    server,
    sessions,
    waits,
    windows,
    workspaces,
)
from tuios_py.daemon.tapes import verbs

__all__ = [
    "agents",
    "automation",
    "finding",
    "history",
    "options",
    "panes",
    "server",
    "sessions",
    "waits",
    "windows",
    "workspaces",
]
