"""Ghostty's emulator, through pyghostty."""

import re
from functools import partial
from typing import Any

import pyghostty
from pyghostty._ffi import check, ffi, lib
from pyghostty.core import init_sized, read_buf

from tuios_py.fuzz.vt.case import Case, Step
from tuios_py.fuzz.vt.dump import BACKGROUND, CELL_PIXELS, FOREGROUND, Dump
from tuios_py.fuzz.vt.references.ghostty_snapshot import read_snapshot
from tuios_py.vt import Mode
from tuios_py.vt.colors import XTERM_PALETTE
from tuios_py.vt.reports import VERSION

_PALETTE = ffi.new("GhosttyColorRgb[256]", [tuple(color.to_bytes(3)) for color in XTERM_PALETTE])


@ffi.callback("GhosttyTerminalSizeFn")  # type: ignore[untyped-decorator]
def _report_size(handle: Any, userdata: Any, size: Any) -> bool:
    lib.ghostty_terminal_get(handle, lib.GHOSTTY_TERMINAL_DATA_COLS, ffi.addressof(size, "columns"))
    lib.ghostty_terminal_get(handle, lib.GHOSTTY_TERMINAL_DATA_ROWS, ffi.addressof(size, "rows"))
    size.cell_width, size.cell_height = CELL_PIXELS
    return True


class Driver:
    def __init__(self, case: Case) -> None:
        # Ghostty drops history a page at a time, so it gets no limit but zero.
        self._terminal = pyghostty.Terminal(
            *case.size, 1 << 30, tuple(FOREGROUND.to_bytes(3)), tuple(BACKGROUND.to_bytes(3))
        )
        self._handle = self._terminal._t[0]
        self._set("SCROLLBACK_MAX_BYTES", ffi.NULL if case.history else ffi.new("size_t*", 0))
        self._set("CONTINUATION_MAX_BYTES", ffi.new("size_t*", 1 << 24))
        self._set("MODE_DEFAULT", ffi.new("GhosttyTerminalModeConfig*", (Mode.CLUSTERS, True)))
        self._set("COLOR_PALETTE", _PALETTE)
        self._set("SIZE", _report_size)
        # What XTRESTORE falls back on does not follow the default.
        self._terminal.feed(b"\x1b[?2027s")
        self._replies: list[bytes] = []
        self._terminal.on_reply(self._replies.append)

    def _set(self, option: str, value: Any) -> None:
        key = getattr(lib, f"GHOSTTY_TERMINAL_OPT_{option}")
        check(lib.ghostty_terminal_set(self._handle, key, value), option)

    def apply(self, step: Step) -> None:
        if isinstance(step, bytes):
            self._terminal.feed(step)
        else:
            self._terminal.resize(*step, *CELL_PIXELS)

    def dump(self) -> Dump:
        data, size = ffi.new("uint8_t**"), ffi.new("size_t*")
        check(lib.ghostty_snapshot_encode_alloc(self._handle, ffi.NULL, data, size), "snapshot")
        snapshot = ffi.buffer(data[0], size[0])[:]
        lib.ghostty_free(ffi.NULL, data[0], size[0])
        replies = b"".join(self._replies).replace(b"\x1bP>|libghostty\x1b\\", VERSION.encode())
        text = re.sub(r" +$", "", self._text(), flags=re.MULTILINE).rstrip("\n")
        return read_snapshot(snapshot) | {"replies": repr(replies)[2:-1], "text": repr(text)}

    def _text(self) -> str:
        """Untrimmed, because Ghostty would trim a space that carries a mark."""
        cols, rows = self._terminal.size
        selection = init_sized("GhosttySelection")
        selection.start = self._terminal.ref(0, 0)[0]
        selection.end = self._terminal.ref(cols - 1, rows - 1)[0]
        options = init_sized("GhosttyTerminalSelectionFormatOptions")
        options.selection = selection
        write = partial(lib.ghostty_terminal_selection_format_buf, self._handle, options[0])
        return str(read_buf(write))

    def close(self) -> None:
        self._terminal.close()
