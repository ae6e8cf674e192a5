"""Ghostty's emulator, through pyghostty."""

from functools import partial
from typing import Any

from pyghostty import GhosttyError, Terminal, ffi, lib
from pyghostty.core import init_sized, read_buf

from tuios_py.harness.emulators import BACKGROUND, CELL_HEIGHT, CELL_WIDTH, FOREGROUND, HISTORY
from tuios_py.harness.emulators.ghostty_images import GhosttyImages
from tuios_py.harness.images import ScreenImage
from tuios_py.harness.screen import Cell, Color, Style

_WIDTHS = {lib.GHOSTTY_CELL_WIDE_WIDE: 2, lib.GHOSTTY_CELL_WIDE_SPACER_TAIL: 0}


class Adapter:
    def __init__(self, cols: int, rows: int) -> None:
        self._terminal = Terminal(cols, rows, scrollback=HISTORY, fg=FOREGROUND, bg=BACKGROUND)
        self._replies = bytearray()
        self._terminal.on_reply(self._replies.extend)
        # Cluster as Ghostty's application does, also after a full reset.
        clustering = ffi.new("GhosttyTerminalModeConfig*", {"mode": 2027, "value": True})
        self._handle = self._terminal._t[0]
        lib.ghostty_terminal_set(self._handle, lib.GHOSTTY_TERMINAL_OPT_MODE_DEFAULT, clustering)
        self._images = GhosttyImages(self._handle)
        self.bells = 0
        self.clipboard: bytes | None = None
        # Held here, because the library keeps only the pointers.
        self._callbacks = {
            lib.GHOSTTY_TERMINAL_OPT_BELL: ffi.callback("GhosttyTerminalBellFn", self._ring),
            lib.GHOSTTY_TERMINAL_OPT_CLIPBOARD_WRITE: ffi.callback(
                "GhosttyTerminalClipboardWriteFn", self._copy
            ),
            lib.GHOSTTY_TERMINAL_OPT_SIZE: ffi.callback("GhosttyTerminalSizeFn", self._measure),
        }
        for option, callback in self._callbacks.items():
            lib.ghostty_terminal_set(self._handle, option, callback)
        self.resize(cols, rows)

    def feed(self, data: bytes) -> bytes:
        self._terminal.feed(data)
        return self._take_replies()

    def resize(self, cols: int, rows: int) -> bytes:
        self._cols, self._rows = cols, rows
        self._terminal.resize(cols, rows, CELL_WIDTH, CELL_HEIGHT)
        return self._take_replies()

    def line(self, y: int) -> str:
        return self._lines(y, y)[0]

    def lines(self) -> list[str]:
        return self._lines(0, self._rows - 1)

    def conceals(self, y: int) -> bool:
        # Its formatter gives each attribute a sequence of its own.
        return "\x1b[8m" in self._format(y, y, lib.GHOSTTY_FORMATTER_FORMAT_VT)

    def row(self, y: int) -> list[Cell]:
        place = self._place(0, y)
        cells = []
        for x in range(self._cols):
            place.x = x
            cells.append(_cell(place))
        return cells

    def images(self) -> list[ScreenImage]:
        return self._images.on_screen(self._cols, self._rows)

    def read_shared_memory(self) -> None:
        """As Ghostty's application does. Off at first, since a recording would lack such images."""
        option = lib.GHOSTTY_TERMINAL_OPT_KITTY_IMAGE_MEDIUM_SHARED_MEM
        lib.ghostty_terminal_set(self._handle, option, ffi.new("bool*", True))

    def history_size(self) -> int:
        return int(self._terminal.get("scrollback_rows", "size_t"))

    def cursor(self) -> tuple[int, int]:
        x, y = self._terminal.cursor
        return x, y

    def mode(self, number: int, ansi: bool = False) -> bool:
        try:
            return bool(self._terminal.mode(number, ansi))
        except GhosttyError:  # a mode that Ghostty does not know
            return False

    def kitty_flags(self) -> int:
        return int(self._terminal.get("kitty_keyboard_flags", "uint8_t"))

    def title(self) -> str:
        title = ffi.new("GhosttyString*")
        lib.ghostty_terminal_get(self._handle, lib.GHOSTTY_TERMINAL_DATA_TITLE, title)
        return bytes(ffi.buffer(title.ptr, title.len)).decode(errors="replace")

    def _ring(self, terminal: Any, userdata: Any) -> None:
        self.bells += 1

    def _measure(self, terminal: Any, userdata: Any, size: Any) -> bool:
        size.columns, size.rows = self._cols, self._rows
        size.cell_width, size.cell_height = CELL_WIDTH, CELL_HEIGHT
        return True

    def _copy(self, terminal: Any, userdata: Any, write: Any) -> None:
        data = write.contents[0].data if write.contents_len else None
        self.clipboard = bytes(ffi.buffer(data.ptr, data.len)) if data else b""

    def _place(self, x: int, y: int) -> Any:
        if y < 0:
            return self._terminal.ref(x, self.history_size() + y, "screen")
        return self._terminal.ref(x, y)

    def _take_replies(self) -> bytes:
        replies = bytes(self._replies)
        self._replies.clear()
        return replies

    def _lines(self, top: int, bottom: int) -> list[str]:
        text = self._format(top, bottom, lib.GHOSTTY_FORMATTER_FORMAT_PLAIN)
        lines = [line.rstrip(" ") for line in text.split("\n")]
        return lines + [""] * (bottom + 1 - top - len(lines))

    def _format(self, top: int, bottom: int, form: int) -> str:
        selection = ffi.new("GhosttySelection*", {"size": ffi.sizeof("GhosttySelection")})
        start, end = self._place(0, top), self._place(self._cols - 1, bottom)
        selection.start, selection.end = start[0], end[0]
        options = init_sized("GhosttyTerminalSelectionFormatOptions")
        options.emit, options.trim, options.selection = form, True, selection
        write = partial(lib.ghostty_terminal_selection_format_buf, self._handle, options[0])
        return str(read_buf(write))


def _cell(place: Any) -> Cell:
    packed = ffi.new("GhosttyCell*")
    lib.ghostty_grid_ref_cell(place, packed)

    def field(key: int, ctype: str) -> Any:
        value = ffi.new(ctype + "*")
        lib.ghostty_cell_get(packed[0], key, value)
        return value

    style = _style(place) if field(lib.GHOSTTY_CELL_DATA_HAS_STYLING, "bool")[0] else Style()
    # An erased cell keeps its background in its content, not in its style.
    content = field(lib.GHOSTTY_CELL_DATA_CONTENT_TAG, "int")[0]
    if content == lib.GHOSTTY_CELL_CONTENT_BG_COLOR_PALETTE:
        style = style._replace(bg=field(lib.GHOSTTY_CELL_DATA_COLOR_PALETTE, "uint8_t")[0])
    elif content == lib.GHOSTTY_CELL_CONTENT_BG_COLOR_RGB:
        rgb = field(lib.GHOSTTY_CELL_DATA_COLOR_RGB, "GhosttyColorRgb")
        style = style._replace(bg=(rgb.r, rgb.g, rgb.b))
    width = _WIDTHS.get(field(lib.GHOSTTY_CELL_DATA_WIDE, "int")[0], 1)
    text = "".join(map(chr, _array(lib.ghostty_grid_ref_graphemes, place, "uint32_t")))
    link = bytes(_array(lib.ghostty_grid_ref_hyperlink_uri, place, "uint8_t"))
    return Cell((text or " ") if width else "", width, style, link.decode(errors="replace") or None)


def _array(getter: Any, place: Any, ctype: str) -> list[int]:
    length = ffi.new("size_t*")
    getter(place, ffi.NULL, 0, length)
    if not length[0]:
        return []
    items = ffi.new(ctype + "[]", length[0])
    getter(place, items, len(items), length)
    return list(items)


def _style(place: Any) -> Style:
    style = ffi.new("GhosttyStyle*", {"size": ffi.sizeof("GhosttyStyle")})
    lib.ghostty_grid_ref_style(place, style)
    return Style(
        fg=_color(style.fg_color),
        bg=_color(style.bg_color),
        bold=style.bold,
        faint=style.faint,
        italic=style.italic,
        underline=style.underline,
        underline_color=_color(style.underline_color),
        blink=style.blink,
        reverse=style.inverse,
        conceal=style.invisible,
        strike=style.strikethrough,
        overline=style.overline,
    )


def _color(color: Any) -> Color:
    if color.tag == lib.GHOSTTY_STYLE_COLOR_PALETTE:
        return int(color.value.palette)
    if color.tag == lib.GHOSTTY_STYLE_COLOR_RGB:
        return color.value.rgb.r, color.value.rgb.g, color.value.rgb.b
    return None
