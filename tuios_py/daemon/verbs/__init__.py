"""The handlers of the verbs that protocol/verbs declares."""

from tuios_py.daemon.verbs import (
    finding,
    history,
    options,
    panes,
    server,
    sessions,
    windows,
    workspaces,
)

__all__ = ["finding", "history", "options", "panes", "server", "sessions", "windows", "workspaces"]
