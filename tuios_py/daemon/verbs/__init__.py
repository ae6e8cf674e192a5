"""The handlers of the verbs that protocol/verbs declares."""

from tuios_py.daemon.verbs import (
    automation,
    finding,
    history,
    options,
    panes,
    server,
    sessions,
    windows,
    workspaces,
)

__all__ = [
    "automation",
    "finding",
    "history",
    "options",
    "panes",
    "server",
    "sessions",
    "windows",
    "workspaces",
]
