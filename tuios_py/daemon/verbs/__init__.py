"""The handlers of the verbs that protocol/verbs declares."""

from tuios_py.daemon.verbs import (
    agents,
    automation,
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
