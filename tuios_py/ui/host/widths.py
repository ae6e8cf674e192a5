"""How the host measures a cluster, such as a Devanagari syllable or an emoji family.

Mode 2027 has it keep each to two cells, as panes do. Some terminals do that with no such mode, so
samples are printed, unseen, and the cursor is asked where it stands.
"""

from tuios_py.input import CursorReport, HostEvent, ModeReport

_CLUSTERS = 2027
_RESET = 2
# Not on the top row, where a report reads as a function key.
_CLUSTERS_ROW, _FLAG_ROW, _MARK_ROW = 1, 2, 3
_SAMPLES = {_CLUSTERS_ROW: "स्थि👨\u200d👩\u200d👧", _FLAG_ROW: "🇯🇵", _MARK_ROW: "န\u103a"}
_LEAST_SIZE = 6, 4


class HostWidths:
    def __init__(self) -> None:
        self.splits_clusters: bool | None = None  # until the host has answered
        self.splits_flags = False
        self.splits_new_marks = False
        self._mode_was_off = False

    def questions(self, cols: int, rows: int, knows_modes: bool) -> bytes:
        """To be sent before the first paint, which clears the screen."""
        text = f"\x1b[?{_CLUSTERS}$p\x1b[?{_CLUSTERS}h" if knows_modes else ""
        if cols >= _LEAST_SIZE[0] and rows >= _LEAST_SIZE[1]:
            for row, sample in _SAMPLES.items():
                text += f"\x1b[{row + 1}H\x1b[8m{sample}\x1b[m\x1b[6n\x1b[2K"
        return text.encode()

    def take(self, event: HostEvent) -> None:
        match event:
            case ModeReport(mode, state) if mode == _CLUSTERS:
                self._mode_was_off = state == _RESET
            case CursorReport(x, y) if y == _CLUSTERS_ROW:
                self.splits_clusters = x != 4
            case CursorReport(x, y) if y == _FLAG_ROW:
                self.splits_flags = x > 2
            case CursorReport(x, y) if y == _MARK_ROW:
                self.splits_new_marks = x > 1

    def restoring(self) -> bytes:
        return b"\x1b[?%dl" % _CLUSTERS if self._mode_was_off else b""
