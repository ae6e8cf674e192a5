"""UTF-8, one character at a time. Bytes held in a number have the first one lowest."""

from typing import Final

from librt.strings import BytesWriter, read_u32_le, write_u16_le, write_u32_le
from mypy_extensions import i64, u8, u16, u32

from tuios_py.vt.unicode import REPLACEMENT

UNFINISHED: Final = -1


def read_utf8(data: bytes, at: i64) -> tuple[i64, i64]:
    """The code point that starts at a byte above 0x7F, and where it ends.

    Each maximal ill-formed part is one REPLACEMENT. If the data ends too soon, it is UNFINISHED.
    """
    lead: i64 = data[at]
    if lead < 0xC2 or lead > 0xF4:
        return REPLACEMENT, at + 1
    length: i64 = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    # Narrower bounds on the second byte rule out overlong forms, surrogates and beyond.
    lowest: i64 = 0xA0 if lead == 0xE0 else 0x90 if lead == 0xF0 else 0x80
    highest: i64 = 0x9F if lead == 0xED else 0x8F if lead == 0xF4 else 0xBF
    code = lead & (0x7F >> length)
    for following in range(at + 1, at + length):
        if following == len(data):
            return UNFINISHED, following
        byte: i64 = data[following]
        if byte < lowest or byte > highest:
            return REPLACEMENT, following
        code = code << 6 | byte & 0x3F
        lowest = 0x80
        highest = 0xBF
    return code, at + length


def read_utf8_quickly(data: bytes, at: i64) -> tuple[i64, i64]:
    """`read_utf8` where four bytes are left and start with a well-formed character; else code 0."""
    word = i64(read_u32_le(data, at)) if at + 4 <= len(data) else i64(0)
    if word & 0xC0C0F0 == 0x8080E0:
        code = word << 12 & 0xF000 | word >> 2 & 0xFC0 | word >> 16 & 0x3F
        return code if code >= 0x800 and code & 0xF800 != 0xD800 else i64(0), at + 3
    if word & 0xC0E0 == 0x80C0:
        code = word << 6 & 0x7C0 | word >> 8 & 0x3F
        return code if code >= 0x80 else i64(0), at + 2
    code = word << 18 & 0x1C0000 | word << 4 & 0x3F000 | word >> 10 & 0xFC0 | word >> 24 & 0x3F
    is_whole = word & 0xC0C0C0F8 == 0x808080F0 and 0x10000 <= code <= 0x10FFFF
    return code if is_whole else i64(0), at + 4


def two_bytes_of(code: i64) -> i64:
    return 0x80C0 | code >> 6 | code << 8 & 0x3F00


def three_bytes_of(code: i64) -> i64:
    return 0x8080E0 | code >> 12 | code << 2 & 0x3F00 | code << 16 & 0x3F0000


def write_utf8(out: BytesWriter, code: i64) -> None:
    last_two = 0x8080 | code >> 6 & 0x3F | code << 8 & 0x3F00
    if code >= 0x10000:
        write_u32_le(out, u32(0x80F0 | code >> 18 | code >> 4 & 0x3F00 | last_two << 16))
    elif code >= 0x800:
        out.append(u8(0xE0 | code >> 12))
        write_u16_le(out, u16(last_two))
    elif code >= 0x80:
        write_u16_le(out, u16(two_bytes_of(code)))
    else:
        out.append(u8(code))
