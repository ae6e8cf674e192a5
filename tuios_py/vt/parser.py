"""The VT500 state machine, with UTF-8. Its fields are all that lasts from one read to the next.

It departs from DEC's in these ways. Text is UTF-8, so a C1 control counts only inside an ESC or
CSI sequence; in a string those bytes are data. BEL also ends an OSC. Parameters may be joined by
colons.
"""

from typing import Final, final

from mypy_extensions import i64

from tuios_py.vt.osc import dispatch_osc
from tuios_py.vt.params import MAX_PARAMS, MAX_VALUE, Params
from tuios_py.vt.printing import print_code, print_run
from tuios_py.vt.sequences import dispatch_control, dispatch_csi, dispatch_dcs, dispatch_esc
from tuios_py.vt.state import ImageHandler, State
from tuios_py.vt.unicode import is_control
from tuios_py.vt.utf8 import UNFINISHED, read_utf8

MAX_STRING: Final = 4 << 20
MAX_IMAGE_STRING: Final = 64 << 20

GROUND: Final = 0
ESCAPE: Final = 1
# Between the introducer of a CSI or DCS and its final byte.
CSI_HEAD: Final = 2
DCS_HEAD: Final = 3
OSC_STRING: Final = 4
DCS_STRING: Final = 5
# PM, SOS, and a DCS that is malformed.
IGNORED_STRING: Final = 6
APC_STRING: Final = 7

BEL: Final = 0x07
CAN: Final = 0x18
SUB: Final = 0x1A
ESC: Final = 0x1B
DEL: Final = 0x7F

# What the byte after ESC starts.
_INTRODUCERS: Final = {
    ord("P"): DCS_HEAD,
    ord("X"): IGNORED_STRING,
    ord("]"): OSC_STRING,
    ord("^"): IGNORED_STRING,
    ord("_"): APC_STRING,
}
_C0: Final = bytes(range(0x20))


@final
class Parser:
    def __init__(self) -> None:
        self.state: i64 = GROUND
        # What has come since the terminal was paused.
        self.held = b""
        # The start of a character that the last read cut short.
        self.partial = b""
        # The private marker and intermediates so far, as one number, the latest lowest.
        self.key: i64 = 0
        self.params = Params()
        self.string = bytearray()
        # The sequence is malformed or too long: it is read to its end, and nothing is done.
        self.spoiled = False

    def feed(self, vt: State, data: bytes) -> None:
        if vt.is_paused:
            self.held += data
            return
        if self.held:
            data = self.held + data
            self.held = b""
        if self.partial:
            data = self.partial + data
            self.partial = b""
        at: i64 = 0
        size: i64 = len(data)
        while at < size:
            byte: i64 = data[at]
            if self.state == GROUND:
                if byte < 0x20:
                    self._control(vt, byte)
                    at += 1
                    continue
                at = print_run(vt, data, at)
                if at < size and data[at] >= 0x20:
                    at = self._read_character(vt, data, at)
            elif self.state >= OSC_STRING:
                at = self._read_string(vt, data, at)
                if vt.is_paused:
                    self.held = data[at:]
                    return
            elif byte < 0x20 or byte >= DEL:
                self._control(vt, byte)
                at += 1
            elif self.state == ESCAPE:
                self._escape(vt, byte)
                at += 1
            else:
                at = self._read_head(vt, data, at)
                if self.state == DCS_HEAD and (self.spoiled or self.params.colons):
                    self.state = IGNORED_STRING

    def is_in_image(self) -> bool:
        if self.state == APC_STRING:
            return self.string.startswith(b"G")
        if self.state == OSC_STRING:
            return self.string.startswith(b"1337;")
        return self.state == DCS_STRING and self.key == ord("q")

    def _begin(self, state: i64) -> None:
        self.state = state
        self.key = 0
        self.params.count = 0
        self.params.colons = 0
        self.spoiled = False

    def _control(self, vt: State, byte: i64) -> None:
        vt.refused = 0
        if byte == ESC:
            self._begin(ESCAPE)
        elif byte in (CAN, SUB):
            self.state = GROUND
        elif byte < 0x20:
            if self.state != DCS_HEAD:
                dispatch_control(vt, byte)
        elif 0x80 <= byte < 0xA0:
            self._begin(ESCAPE)
            self._escape(vt, byte - 0x40)

    def _read_character(self, vt: State, data: bytes, at: i64) -> i64:
        code: i64 = data[at]
        end = at + 1
        if code > DEL:
            code, end = read_utf8(data, at)
        if code == UNFINISHED:
            self.partial = data[at:]
        elif not is_control(code):
            print_code(vt, code)
        return end

    def _collect(self, byte: i64) -> None:
        if self.key >> 24:
            self.spoiled = True
        else:
            self.key = self.key << 8 | byte

    def _escape(self, vt: State, byte: i64) -> None:
        if byte == ord("[") and self.key == 0:
            self.state = CSI_HEAD
        elif byte < 0x30:
            self._collect(byte)
        elif self.key == 0 and byte in _INTRODUCERS:
            self.state = _INTRODUCERS[byte]
        else:
            self.state = GROUND
            dispatch_esc(vt, self.key << 8 | byte)

    def _read_head(self, vt: State, data: bytes, at: i64) -> i64:
        """Read parameters, then one byte that is not part of them."""
        byte: i64 = data[at]
        if 0x30 <= byte <= ord(";"):
            # Parameters come before intermediates.
            self.spoiled = self.spoiled or 0x20 <= self.key & 0xFF < 0x30
            return self._read_params(data, at)
        if byte >= 0x40:
            self._end_head(vt, self.key << 8 | byte)
        else:
            # A private marker comes before all else.
            if byte >= 0x30 and (self.key or self.params.count):
                self.spoiled = True
            self._collect(byte)
        return at + 1

    def _read_params(self, data: bytes, at: i64) -> i64:
        params = self.params
        values = params.values
        size: i64 = len(data)
        current: i64 = 0
        value: i64 = 0
        if params.count != 0:
            current = params.count - 1
            value = values[current]
        while at < size:
            byte: i64 = data[at]
            if 0x30 <= byte <= 0x39:
                value = min(value * 10 + byte - 0x30, i64(MAX_VALUE))
            elif byte in (0x3A, 0x3B):
                if byte == 0x3A:
                    params.colons |= 1 << current
                values[current] = value
                value = 0
                current = min(current + 1, i64(MAX_PARAMS))
            else:
                break
            at += 1
        values[current] = value
        params.count = current + 1
        return at

    def _end_head(self, vt: State, key: i64) -> None:
        if self.state == DCS_HEAD:
            self.state = DCS_STRING
            self.key = key
            return
        self.state = GROUND
        if not self.spoiled:
            self.params.count = min(self.params.count, i64(MAX_PARAMS))
            dispatch_csi(vt, key, self.params)

    def _read_string(self, vt: State, data: bytes, at: i64) -> i64:
        size: i64 = len(data)
        for end in range(at, size):
            byte: i64 = data[end]
            if byte in (ESC, CAN, SUB) or (byte == BEL and self.state == OSC_STRING):
                self._keep(data, at, end)
                self._end_string(vt, byte)
                return end + 1
        self._keep(data, at, size)
        return size

    def _keep(self, data: bytes, start: i64, stop: i64) -> None:
        if self.spoiled or self.state == IGNORED_STRING:
            return
        self.string.extend(data[start:stop])
        size = len(self.string)
        if size > MAX_STRING and (size > MAX_IMAGE_STRING or not self.is_in_image()):
            self.spoiled = True
            self.string.clear()

    def _end_string(self, vt: State, terminator: i64) -> None:
        state = self.state
        key = self.key
        complete = not self.spoiled and terminator in (ESC, BEL)
        if complete and vt.images is not None and self.is_in_image():
            self._end_image(vt, vt.images, terminator)
            return
        payload = bytes(self.string).translate(None, _C0)
        self.string.clear()
        self._begin(ESCAPE if terminator == ESC else GROUND)
        if complete and state == OSC_STRING:
            dispatch_osc(vt, payload, "\a" if terminator == BEL else "\x1b\\")
        elif complete and state == DCS_STRING:
            dispatch_dcs(vt, key, payload)

    def _end_image(self, vt: State, images: ImageHandler, terminator: i64) -> None:
        """The string may be large, so it is handed over and not copied."""
        state, string = self.state, self.string
        self.string = bytearray()
        self._begin(ESCAPE if terminator == ESC else GROUND)
        if state == APC_STRING:
            images.kitty(vt, string)
        elif state == DCS_STRING:
            images.sixel(vt, string)
        else:
            images.iterm2(vt, string)
