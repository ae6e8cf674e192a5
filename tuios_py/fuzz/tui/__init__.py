"""Fuzz any terminal program with tape commands, and boil each finding down to a short tape."""

from tuios_py.fuzz.tui.campaign import fuzz, replay
from tuios_py.fuzz.tui.findings import Finding, Report
from tuios_py.fuzz.tui.options import Options

__all__ = ["Finding", "Options", "Report", "fuzz", "replay"]
