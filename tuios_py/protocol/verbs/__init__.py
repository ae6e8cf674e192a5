"""Every verb, declared once. Its handler is in the module of the same name in daemon/verbs."""

from tuios_py.protocol.verbs import (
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
