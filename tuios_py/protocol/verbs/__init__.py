"""Every verb, declared once. Its handler is in the module of the same name in daemon/verbs."""

from tuios_py.protocol.verbs import (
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
