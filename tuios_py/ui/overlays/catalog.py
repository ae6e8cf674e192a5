"""The overlays that an action opens. Importing one registers its handler."""

from tuios_py.ui.overlays import help

__all__ = ["help"]
