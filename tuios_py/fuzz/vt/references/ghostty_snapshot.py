"""Reads Ghostty's binary snapshot (version 1) into a dump. One call gives its whole state."""

import struct
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from tuios_py.fuzz.vt import dump as dumps
from tuios_py.fuzz.vt.dump import Dump, Look
from tuios_py.vt import Link
from tuios_py.vt.modes import ANSI

TERMINAL, SCREEN, PAGE, HISTORY = 1, 2, 3, 4

# In the order of their bits.
MODES = [
    *[ANSI + 2, ANSI + 4, ANSI + 12, ANSI + 20, 1, 3, 4, 5, 6, 7, 8, 9, 12, 25, 40, 45, 47, 66],
    *[67, 69, 1000, 1002, 1003, 1004, 1005, 1006, 1007, 1015, 1016, 1035, 1036, 1039, 1045],
    *[1047, 1048, 1049, 2004, 2026, 2027, 2031, 2033, 2048, 5522],
]
ATTRIBUTES = "bold", "italic", "faint", "blink", "inverse", "invisible", "strikethrough", "overline"
MOUSE_TRACKING = 0, 9, 1000, 1002, 1003
MOUSE_FORMATS = 0, 1005, 1006, 1015, 1016
SCREENS = "main", "alternate"

Rows = list[tuple[str, str]]


@cache
def _struct(layout: str) -> struct.Struct:
    return struct.Struct("<" + layout)


class Reader:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.at = 0

    def take(self, layout: str) -> tuple[Any, ...]:
        fields = _struct(layout)
        self.at += fields.size
        return fields.unpack_from(self.data, self.at - fields.size)

    def raw(self, size: int) -> bytes:
        self.at += size
        return self.data[self.at - size : self.at]

    def string(self) -> str:
        return self.raw(*self.take("I")).decode(errors="replace")

    def link(self) -> Link | None:
        (kind,) = self.take("B")
        if kind == 0:
            return None
        if kind == 1:
            self.raw(4)  # A serial number, in place of the id that the program did not give.
            return Link(self.string())
        name = self.string()
        return Link(self.string(), name)

    def records(self) -> Iterator[tuple[int, "Reader"]]:
        while self.at < len(self.data):
            tag, size = self.take("HI4x")
            yield tag, Reader(self.raw(size))


def read_snapshot(data: bytes) -> Dump:
    reader = Reader(data)
    if reader.take("8sH") != (b"GHOSTSNP", 1):
        raise ValueError("this Ghostty writes snapshots of another version")
    dump: Dump = {}
    rows: dict[str, Rows] = {}
    name, in_history = "", False
    for tag, record in reader.records():
        if tag == TERMINAL:
            dump |= _terminal(record)
        elif tag in (SCREEN, HISTORY):
            name, in_history = SCREENS[record.take("H")[0]], tag == HISTORY
            dump |= {} if in_history else _screen(name, record)
        elif tag == PAGE:
            held = rows.get(name, [])
            rows[name] = _page(record.data) + held if in_history else held + _page(record.data)
    height = int(dump["size"].partition("x")[2])
    for name, held in rows.items():
        dump[f"{name} history"] = str(len(held) - height)
        for y, (cells, flags) in enumerate(held, height - len(held)):
            dump[f"{name} row {y}"] = cells
            dump[f"{name} flags {y}"] = flags
    return without_saved_clusters(dump)


def without_saved_clusters(dump: Dump) -> Dump:
    """Mode 2027 is on only because we ask, and a reset forgets that in the saved modes."""
    return dump | {"saved modes": dump["saved modes"].replace(" ?2027", "")}


@lru_cache(maxsize=1024)
def _modes(bits: int) -> str:
    return dumps.spell_modes(*[mode for bit, mode in enumerate(MODES) if bits >> bit & 1])


def _terminal(record: Reader) -> Dump:
    cols, rows, top, bottom, left, right, active, previous = record.take("HH8xHHHHxH2xI")
    other_keys, tracking, mouse_format, modes, saved_modes = record.take("4xBBB3xQQ8x")
    colors = {}
    for slot in (257, 256, 258):
        redefined, value = record.take("4xB3s")
        if redefined:
            colors[slot] = int.from_bytes(value)
    record.raw(16)
    stops = int.from_bytes(record.raw((cols + 7) // 8), "little")
    record.raw(3 * 256)
    if palette := int.from_bytes(record.raw(32), "little"):
        colors |= {n: int.from_bytes(record.raw(3)) for n in range(256) if palette >> n & 1}
    return {
        "size": f"{cols}x{rows}",
        "active": SCREENS[active],
        "margins": f"rows {top}-{bottom}",
        "side margins": f"columns {left}-{right}",
        "modes": _modes(modes),
        "saved modes": _modes(saved_modes),
        "mouse": f"{MOUSE_TRACKING[tracking]} {MOUSE_FORMATS[mouse_format]}",
        "modify other keys": "all" * other_keys,
        "tab stops": " ".join(str(x) for x in range(cols) if stops >> x & 1),
        "last printed": ascii(chr(0 if previous == 0xFFFFFFFF else previous)),
        "cwd": record.string(),
        "title": record.string(),
        "colours": dumps.spell_colors(colors),
    }


def _color(raw: bytes) -> str:
    return ("", str(raw[1]), f"#{raw[1:].hex()}")[raw[0]]


@lru_cache(maxsize=4096)
def _look(style: bytes, protected: bool, link: Link | None) -> str:
    attributes = frozenset(name for bit, name in enumerate(ATTRIBUTES) if style[12] >> bit & 1)
    fg, bg, line = _color(style[:4]), _color(style[4:8]), _color(style[8:12])
    return dumps.spell_look(Look(attributes, style[13], fg, bg, line, protected, link))


def _charsets(bits: int) -> str:
    slots = "".join("BBA0"[bits >> 2 * slot & 3] for slot in range(4))
    return dumps.spell_charsets(slots, bits >> 8 & 3, bits >> 10 & 3, (bits >> 12) - 1)


def _screen(name: str, record: Reader) -> Dump:
    x, y, shape, flags, pen, charsets, protection = record.take("10xHHBB16s4xHB")
    current, keyboard, has_saved = record.take("B8s2xB")
    dump = {
        f"{name} cursor": f"{x},{y}",
        f"{name} pending wrap": "yes" * (flags & 1),
        f"{name} shape": ("bar", "block", "underline", "hollow")[shape],
        f"{name} zone": dumps.ZONES[flags >> 2 & 3],
        f"{name} guarded": "yes" * (protection == 1),
        f"{name} charsets": _charsets(charsets),
        f"{name} keyboard": " ".join(map(str, keyboard[current + 1 :] + keyboard[: current + 1])),
    }
    if has_saved:
        x, y, saved_pen, saved_flags, charsets = record.take("HH16sBH")
        dump |= {
            f"{name} saved cursor": f"{x},{y}",
            f"{name} saved pending wrap": "yes" * (saved_flags >> 1 & 1),
            f"{name} saved pen": _look(saved_pen, bool(saved_flags & 1), None),
            f"{name} saved charsets": _charsets(charsets),
            f"{name} saved origin": "yes" * (saved_flags >> 2 & 1),
        }
    dump[f"{name} pen"] = _look(pen, bool(flags & 2), record.link())
    return dump


@lru_cache(maxsize=256)
def _page(data: bytes) -> Rows:
    record = Reader(data)
    row_count, style_count, link_count = record.take("2xHHH12x")
    styles = {0: bytes(16)} | dict(record.take("H16s") for _ in range(style_count))
    links = {record.take("H")[0]: record.link() for _ in range(link_count)}
    grid = []
    for _ in range(row_count):
        flags, count = record.take("BH")
        words = record.take(f"{count}{'BHIQ'[flags >> 4]}")
        # The two short forms hold nothing but a code point.
        grid.append((flags, words if flags >> 4 >= 2 else [code << 2 for code in words]))
    marks = {}
    for _ in range(*record.take("I")):
        y, x, count = record.take("HHH")
        marks[x, y] = "".join(map(chr, record.take(f"{count}I")))

    def spell(word: int, place: tuple[int, int]) -> tuple[str, str]:
        style, link = styles[word >> 26 & 0xFFFF], links.get(word >> 48)
        return _cell(word, style, link, marks.get(place, ""))

    return [
        (
            dumps.spell_row([spell(word, (x, y)) for x, word in enumerate(words)]),
            _flags(flags),
        )
        for y, (flags, words) in enumerate(grid)
    ]


@cache
def _flags(bits: int) -> str:
    return " ".join(name for bit, name in enumerate(dumps.ROW_FLAGS) if bits >> bit & 1)


@lru_cache(maxsize=4096)
def _cell(word: int, style: bytes, link: Link | None, suffix: str) -> tuple[str, str]:
    content, kind = word >> 2 & 0xFFFFFF, word >> 42 & 3
    if word & 2:
        # An erased cell keeps its background where its text would be.
        style = bytes(4) + bytes([(word & 3) - 1]) + content.to_bytes(11, "little")
        content = 0
    text = dumps.spell_text(chr(content) + suffix if content else "", kind == 1)
    return (text, text, dumps.TAIL, dumps.SPACER)[kind], _look(style, bool(word >> 44 & 1), link)
