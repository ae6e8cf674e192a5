"""A row as self-contained bytes, for history and for the wire.

    row   = "" | flags text [END_OF_TEXT run* [u16(0) link*] [slice+ u8(count)]]
    text  = for each cell: its character in UTF-8, a cluster between two CLUSTER_BRACKETs,
            EMPTY_CELL, IN_TAB, END_OF_TAB, SPACER_CELL, or TAIL_CELL (which makes the cell before
            it wide)
    run   = u16(cell count | HAS_STYLE | HAS_EXTRAS) [i64 style] [i64 extras]
    link  = u16(size) "id;uri" in UTF-8
    slice = the fields of a Slice: u64, five u16 and u8. Only if the flags have HAS_SLICES

Numbers are little-endian. Cells after the last run have the default style. Rows that look the
same pack to the same bytes, whatever their width.
"""

import re
from typing import Final

from librt.strings import (
    BytesWriter,
    read_i64_le,
    read_u16_le,
    write_i64_le,
    write_u16_le,
    write_u32_le,
)
from mypy_extensions import i64, u8, u16, u32

from tuios_py.vt.cell import (
    CLUSTER,
    CODE,
    END_OF_TAB,
    EXTRAS,
    IN_TAB,
    KIND,
    LINK,
    LINK_SHIFT,
    MAX_CLUSTER_LENGTH,
    SPACER,
    TAIL,
    TEXT,
    WIDE,
    Link,
    has_text,
    underline_color,
)
from tuios_py.vt.row import CONTINUATION, FLAGS, MAX_COLUMNS, MAX_LINK_TEXT, WRAPPED, Row, with_tabs
from tuios_py.vt.slices import pack_slices, packed_size, unpack_slices
from tuios_py.vt.style import is_color, is_style
from tuios_py.vt.unicode import is_control
from tuios_py.vt.utf8 import three_bytes_of, two_bytes_of, write_utf8

EMPTY_CELL: Final = 0
TAIL_CELL: Final = 1
SPACER_CELL: Final = 2
CLUSTER_BRACKET: Final = 3
END_OF_TEXT: Final = 4

# Beside the flags of row.py.
HAS_SLICES: Final = 0x80

HAS_STYLE: Final = 1 << 15
HAS_EXTRAS: Final = 1 << 14
RUN_LENGTH: Final = HAS_EXTRAS - 1

_CONTROL: Final = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_EMPTY_TO_SPACE: Final = bytes.maketrans(bytes([EMPTY_CELL]), b" ")
_BLANKS_TO_SPACE: Final = bytes.maketrans(bytes([EMPTY_CELL, IN_TAB, END_OF_TAB]), b"   ")
_NOT_TEXT: Final = bytes([TAIL_CELL, SPACER_CELL, CLUSTER_BRACKET])


def pack(row: Row) -> bytes:
    packed = row.packed
    if packed is None:
        packed = row.packed = _pack(row)
    return packed


def _pack(row: Row) -> bytes:
    cells = row.cells
    styles = row.styles
    end = row.end
    while end > 0 and cells[end - 1] == 0 and styles[end - 1] == 0:
        end -= 1
    slices = row.slices
    if end == 0 and row.flags == 0 and slices is None:
        return b""
    out = BytesWriter()
    out.append(u8(row.flags if slices is None else row.flags | HAS_SLICES))
    decorated: i64 = 0
    x: i64 = 0
    while x < end:
        cell = cells[x]
        decorated |= styles[x] | cell & EXTRAS
        shown = cell & (TEXT | KIND)
        x += 1
        if shown < 0x80:
            out.append(u8(shown))
        elif shown < 0x800:
            write_u16_le(out, u16(two_bytes_of(shown)))
        elif WIDE | 0x800 <= shown <= WIDE | 0xFFFF and x < end and cells[x] == TAIL:
            # Most of East Asian text, both halves at once.
            write_u32_le(out, u32(three_bytes_of(shown & CODE) | TAIL_CELL << 24))
            decorated |= styles[x]
            x += 1
        elif shown >= TAIL:
            out.append(u8(TAIL_CELL if shown == TAIL else SPACER_CELL))
        elif shown & CLUSTER:
            out.append(u8(CLUSTER_BRACKET))
            cluster = row.clusters[shown & CODE]
            for at in range(len(cluster)):
                write_utf8(out, ord(cluster[at]))
            out.append(u8(CLUSTER_BRACKET))
        else:
            write_utf8(out, shown & CODE)
    if decorated or slices is not None:
        out.append(u8(END_OF_TEXT))
        _pack_runs(out, row, end)
        if slices is not None:
            out.write(pack_slices(slices))
    return out.getvalue()


def _pack_runs(out: BytesWriter, row: Row, end: i64) -> None:
    cells = row.cells
    styles = row.styles
    links: list[Link] = []
    x: i64 = 0
    while x < end:
        start = x
        style = styles[x]
        extras = cells[x] & EXTRAS
        x += 1
        while x < end and styles[x] == style and cells[x] & EXTRAS == extras:
            x += 1
        if extras & LINK:
            link = row.links[(extras >> LINK_SHIFT) - 1]
            if link not in links:
                links.append(link)
            extras = extras & ~LINK | i64(links.index(link) + 1) << LINK_SHIFT
        header = x - start
        if style:
            header |= HAS_STYLE
        if extras:
            header |= HAS_EXTRAS
        write_u16_le(out, u16(header))
        if style:
            write_i64_le(out, style)
        if extras:
            write_i64_le(out, extras)
    if links:
        write_u16_le(out, 0)
        for link in links:
            encoded = f"{link.id};{link.uri}".encode()
            write_u16_le(out, u16(len(encoded)))
            out.write(encoded)


def packed_flags(packed: bytes) -> i64:
    """The flags of a packed row (see row.py), without unpacking it."""
    return packed[0] if len(packed) else 0


def packed_text(packed: bytes, tabs: bool = False) -> str:
    """The text of a packed row that `pack` made, without trailing spaces."""
    return _plain(packed[1 : _end_of_text(packed)], tabs).decode().rstrip(" ")


def joined_text(rows: list[bytes], tabs: bool = False) -> bytes:
    """The UTF-8 of packed rows. Where a line ends, its trailing spaces give way to a newline.

    A tab is a space for each of its cells, unless `tabs` are wanted.
    """
    out = BytesWriter()
    last_blank: i64 = IN_TAB if tabs else END_OF_TAB
    for packed in rows:
        end = _end_of_text(packed)
        wrapped = packed_flags(packed) & WRAPPED != 0
        while not wrapped and end > 1 and packed[end - 1] in (EMPTY_CELL, 0x20, IN_TAB, last_blank):
            end -= 1
        out.write(packed[1:end])
        if not wrapped:
            out.append(u8(0x0A))
    return _plain(out.getvalue(), tabs)


def _plain(text: bytes, tabs: bool) -> bytes:
    if tabs:
        return with_tabs(text.translate(_EMPTY_TO_SPACE, _NOT_TEXT))
    return text.translate(_BLANKS_TO_SPACE, _NOT_TEXT)


def is_short_line(packed: bytes, cols: i64) -> bool:
    """Whether a packed row is a whole line that surely fits in `cols` columns."""
    if packed_flags(packed) & (WRAPPED | CONTINUATION):
        return False
    # A cell takes at least a byte. Whether empty ones at the end count depends on their style.
    end = _end_of_text(packed)
    return end <= 1 or (end <= cols + 1 and packed[end - 1] not in (EMPTY_CELL, IN_TAB, END_OF_TAB))


def _end_of_text(packed: bytes) -> i64:
    size: i64 = len(packed)
    for at in range(i64(1), size):
        if packed[at] == END_OF_TEXT:
            return at
    return size


def unpack(packed: bytes, cols: i64) -> Row:
    """A row of `cols` columns, padded or cropped. Raises ValueError for malformed bytes."""
    if not 0 <= cols <= MAX_COLUMNS:
        raise ValueError(f"a row has at most {MAX_COLUMNS} columns, not {cols}")
    row = Row(cols)
    if packed:
        row.flags = packed[0]
        if row.flags & HAS_SLICES:
            row.flags &= ~HAS_SLICES
            row.slices = unpack_slices(packed)
            packed = packed[: -packed_size(packed)]
        _require(row.flags & ~FLAGS == 0, "unknown flags")
        text_end = _end_of_text(packed)
        count = _unpack_text(row, packed[1:text_end].decode())
        row.end = min(count, cols)
        try:
            _unpack_links(row, packed, _unpack_runs(row, packed, text_end + 1, count))
        except IndexError:
            raise ValueError("malformed row: it is cut short") from None
    return row


def check_packed(rows: list[bytes], cols: i64) -> None:
    """Raises ValueError unless `unpack` takes every one of these rows."""
    for packed in rows:
        if not _is_plain(packed):
            unpack(packed, cols)


def _is_plain(packed: bytes) -> bool:
    """Whether a row is nothing but its flags and printable ASCII, as most are."""
    size: i64 = len(packed)
    for at in range(i64(1), size):
        if packed[at] < 0x20 or packed[at] >= 0x7F:
            return False
    return size <= MAX_COLUMNS and packed_flags(packed) & ~FLAGS == 0


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise ValueError(f"malformed row: {fault}")


def _unpack_text(row: Row, text: str) -> i64:
    """Fill in the cells that fit, and count them all."""
    cells = row.cells
    size: i64 = len(text)
    at: i64 = 0
    x: i64 = 0
    previous: i64 = 0
    while at < size:
        cell: i64 = ord(text[at])
        at += 1
        if cell == TAIL_CELL:
            _require(has_text(previous), "half a wide character")
            if x <= row.cols:
                cells[x - 1] = previous | WIDE if x < row.cols else i64(0)
            cell = TAIL
        elif cell == SPACER_CELL:
            cell = SPACER
        elif cell == CLUSTER_BRACKET:
            start = at
            while at < size and not is_control(ord(text[at])):
                at += 1
            _require(at < size and ord(text[at]) == CLUSTER_BRACKET, "an open cluster")
            _require(2 <= at - start <= MAX_CLUSTER_LENGTH, "a cluster of a wrong size")
            cell = CLUSTER | len(row.clusters)
            row.clusters.append(text[start:at])
            at += 1
        elif cell not in (EMPTY_CELL, IN_TAB, END_OF_TAB):
            _require(not is_control(cell), "a control character")
        _require(x < MAX_COLUMNS, "too many cells")
        if x < row.cols:
            cells[x] = cell
        previous = cell
        x += 1
    return x


def _unpack_runs(row: Row, packed: bytes, at: i64, count: i64) -> i64:
    """Apply the runs from offset `at`, and return the offset of the links."""
    cells = row.cells
    styles = row.styles
    start: i64 = 0
    while at < len(packed):
        header = i64(read_u16_le(packed, at))
        at += 2
        if header == 0:
            break
        style: i64 = 0
        extras: i64 = 0
        if header & HAS_STYLE:
            style = read_i64_le(packed, at)
            at += 8
            _require(is_style(style), "an unknown style")
        if header & HAS_EXTRAS:
            extras = read_i64_le(packed, at)
            at += 8
            _require(extras & ~EXTRAS == 0 and is_color(underline_color(extras)), "unknown extras")
        stop = start + (header & RUN_LENGTH)
        _require(start < stop <= count, "a run outside the text")
        for x in range(start, min(stop, row.cols)):
            cells[x] |= extras
            styles[x] = style
        start = stop
    return at


def _unpack_links(row: Row, packed: bytes, at: i64) -> None:
    room: i64 = MAX_LINK_TEXT
    while at < len(packed):
        stop = at + 2 + i64(read_u16_le(packed, at))
        text = packed[at + 2 : stop].decode()
        name, _, uri = text.partition(";")
        room -= len(text) - 1
        _require(stop <= len(packed) and uri != "" and room >= 0, "a link of a wrong size")
        _require(_CONTROL.search(text) is None and ":" not in name, "a link that is not text")
        row.links.append(Link(uri, name))
        at = stop
    known: i64 = len(row.links)
    for x in range(row.end):
        _require(row.cells[x] >> LINK_SHIFT <= known, "a missing link")
