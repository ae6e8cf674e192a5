"""tuios, a terminal window manager."""

__version__ = "0.1.0"
