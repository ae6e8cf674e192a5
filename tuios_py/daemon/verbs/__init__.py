"""The handlers of the verbs that protocol/verbs declares."""

from tuios_py.daemon.verbs import panes, server, sessions, windows

__all__ = ["panes", "server", "sessions", "windows"]
