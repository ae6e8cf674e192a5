import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tuios_py.vt import cell, style
from tuios_py.vt.cell import Link
from tuios_py.vt.packing import pack, packed_flags, packed_text, unpack
from tuios_py.vt.row import WRAPPED, Row

LINK = Link("https://example.com/a;b", "one")
RED = style.PALETTE | 1


def sample():
    row = Row(8)
    row.cells[0] = ord("a") | row.link_bits(LINK) | RED << cell.UNDERLINE_COLOR_SHIFT
    row.cells[2] = ord("界") | cell.WIDE
    row.cells[3] = cell.TAIL
    row.cells[4] = row.cluster_bits("e\u0301") | cell.PROTECTED
    row.cells[7] = cell.SPACER
    row.styles[4] = RED | style.BOLD | 3 << style.UNDERLINE_SHIFT
    row.set_flags(WRAPPED, True)
    row.touch(8)
    return row


def cells(row):
    return [row.cell(x) for x in range(row.cols)]


def test_a_row_comes_back_as_it_was():
    packed = pack(sample())
    row = unpack(packed, 8)
    assert cells(row) == cells(sample())
    assert (row.cell(0).link, row.cell(0).underline_color) == (LINK, RED)
    assert (row.cell(4).text, row.cell(4).underline, row.cell(4).bold) == ("e\u0301", 3, True)
    assert row.wrapped
    assert packed_flags(packed) == WRAPPED
    assert packed_text(packed) == row.text().rstrip() == "a 界e\u0301"


def test_an_empty_row_is_no_bytes():
    assert pack(Row(80)) == b""


def test_cropping_blanks_half_a_wide_character():
    assert [c.width for c in cells(unpack(pack(sample()), 3))] == [1, 1, 1]


@pytest.mark.parametrize(
    "packed",
    [
        b"\xff",
        b"\0\x1b",
        b"\0\xc2\x9b",
        b"\0\xed\xa0\x80",
        b"\0\x01",
        b"\0a\x01\x01",
        b"\0\x03a\x1b\x03",
        b"\0\x03" + b"a" * 100 + b"\x03",
        b"\0" + b"a" * 5000,
        b"\0a\x04\x02\x00",
        b"\0a\x04\x01\x80\x00",
        b"\0a\x04\x01\x80" + b"\xff" * 8,
        b"\0a\x04\x01\x40" + (1 << cell.LINK_SHIFT).to_bytes(8, "little"),
        b"\0a\x04\0\0\x03\0;a\x07",
    ],
    ids=lambda packed: repr(packed[:16]),
)
def test_malformed_bytes_are_refused(packed):
    with pytest.raises(ValueError):
        unpack(packed, 8)


@given(st.dictionaries(st.integers(0, len(pack(sample())) - 1), st.integers(0, 255), max_size=3))
def test_damage_never_yields_a_control_character(damage):
    packed = bytearray(pack(sample()))
    for at, byte in damage.items():
        packed[at] = byte
    try:
        row = unpack(bytes(packed), 8)
    except ValueError:
        return
    shown = "".join(c.text + "".join(c.link or ()) for c in cells(row))
    assert not re.search(r"[\x00-\x1f\x7f-\x9f]", shown)
    assert cells(unpack(pack(row), 8)) == cells(row)
