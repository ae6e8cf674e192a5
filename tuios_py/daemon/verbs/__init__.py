"""The handlers of the verbs that protocol/verbs declares."""

from tuios_py.daemon.verbs import options, panes, server, sessions, windows, workspaces

__all__ = ["options", "panes", "server", "sessions", "windows", "workspaces"]
