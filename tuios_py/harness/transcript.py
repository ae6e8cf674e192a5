"""A program's raw output, and the few facts in it that not every emulator reports."""

import re
import time
from array import array
from bisect import bisect_right
from collections import deque
from dataclasses import dataclass, field

from tuios_py.harness.modes import MOUSE_FORMATS, MOUSE_TRACKING

KEPT_BYTES = 64 << 20

_FACT = re.compile(
    rb"\x1b(?:\]133;(?P<mark>[AD])(?:;(?P<code>-?\d{1,9}))?[;\x07\x1b]"
    rb"|\[(?P<shape>\d?) q|\[>4(?P<other_keys>;\d|;?)m|(?P<reset>c)"
    rb"|\[\?(?=[0-9;]*(?:100|101|\b9))(?P<modes>[0-9;]{1,80})(?P<switch>[hl])"
    rb"|\[(?P<style>(?:[0-9:]*+;){0,24}?0?8(?:;[0-9:;]{0,60})?)m)"
)
_LONGEST_FACT = 128
_COLOR = re.compile(rb"(?<![^;])[345]8;(?:5;\d*|2;\d*;\d*;\d*)")
# Reads this close together share one time, which bounds the memory that times take.
_TIME_STEP = 0.005


@dataclass
class Facts:
    cursor_shape: int = 0
    modify_other_keys: int = 0
    # In each of these groups of modes, the one that was switched last decides.
    mouse_tracking: int = 0
    mouse_format: int = 0
    has_concealed: bool = False
    # OSC 133 marks that no wait has used yet: where each ended, and any exit code that it gave.
    prompts: deque[tuple[int, int | None]] = field(default_factory=lambda: deque(maxlen=1000))
    commands: deque[tuple[int, int | None]] = field(default_factory=lambda: deque(maxlen=1000))


class Transcript:
    """Output is scanned only when a fact is wanted, so a flood costs one copy."""

    def __init__(self) -> None:
        self.data = bytearray()
        self.total = 0
        # When output came, on the clock of `time.perf_counter`, and the total after it.
        self.times, self.totals = array("d"), array("q")
        self._scanned = 0
        self._facts = Facts()

    def append(self, data: bytes) -> None:
        self.data += data
        self.total += len(data)
        now = time.perf_counter()
        if self.times and now - self.times[-1] < _TIME_STEP:
            self.totals[-1] = self.total
        else:
            self.times.append(now)
            self.totals.append(self.total)
        if len(self.data) > 2 * KEPT_BYTES:
            self.facts()
            del self.data[:-KEPT_BYTES]
            dropped = bisect_right(self.totals, self.total - KEPT_BYTES)
            del self.times[:dropped], self.totals[:dropped]

    def between(self, start: int, end: int) -> bytes:
        """What is still kept of the output between two offsets."""
        dropped = self.total - len(self.data)
        return bytes(self.data[max(start - dropped, 0) : max(end - dropped, 0)])

    def facts(self) -> Facts:
        facts, dropped = self._facts, self.total - len(self.data)
        for found in _FACT.finditer(self.data, self._scanned - dropped):
            self._scanned = dropped + found.end()
            if found["mark"]:
                marks = facts.prompts if found["mark"] == b"A" else facts.commands
                marks.append((self._scanned, int(found["code"]) if found["code"] else None))
            elif found["reset"]:
                facts.cursor_shape = facts.modify_other_keys = 0
                facts.mouse_tracking = facts.mouse_format = 0
            elif found["style"]:
                codes = _COLOR.sub(b"", found["style"]).split(b";")
                facts.has_concealed |= b"8" in codes or b"08" in codes
            elif found["modes"]:
                for number in map(int, filter(None, found["modes"].split(b";"))):
                    chosen = number if found["switch"] == b"h" else 0
                    if number in MOUSE_TRACKING:
                        facts.mouse_tracking = chosen
                    elif number in MOUSE_FORMATS and (chosen or number == facts.mouse_format):
                        facts.mouse_format = chosen
            elif found["shape"] is not None:
                facts.cursor_shape = int(found["shape"] or 0)
            else:
                facts.modify_other_keys = int(found["other_keys"][1:] or 0)
        # The tail may be the start of a sequence, so it is read again next time.
        self._scanned = max(self._scanned, self.total - _LONGEST_FACT)
        return facts
