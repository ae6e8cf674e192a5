"""Tapes: terminal tests as text, one verb a line."""

from tuios_py.harness.tape.parser import Tape, format_tape, load_tape, parse_tape
from tuios_py.harness.tape.player import Player
from tuios_py.harness.tape.syntax import TapeError

__all__ = ["Player", "Tape", "TapeError", "format_tape", "load_tape", "parse_tape"]
