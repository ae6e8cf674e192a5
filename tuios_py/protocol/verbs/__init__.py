"""Every verb, declared once. Its handler is in the module of the same name in daemon/verbs."""

from tuios_py.protocol.verbs import panes, server, sessions, windows

__all__ = ["panes", "server", "sessions", "windows"]
