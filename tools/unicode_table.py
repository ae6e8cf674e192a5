"""Write tuios_py/vt/unicode_table.py from wcwidth. Run it after upgrading wcwidth."""

import sys
import textwrap
from collections.abc import Iterable
from itertools import chain, groupby
from pathlib import Path

import wcwidth
from wcwidth import table_grapheme as ucd
from wcwidth.table_mc import CATEGORY_MC
from wcwidth.table_vs15 import VS15_WIDE_TO_NARROW
from wcwidth.table_vs16 import VS16_NARROW_TO_WIDE

from tuios_py.vt import unicode

TARGET = Path(__file__).parent.parent / "tuios_py/vt/unicode_table.py"
WIDE_MARKS = (0x302E, 0x302F, 0x16FF0, 0x16FF1)
TEMPLATE = '''"""Properties of Unicode {version}. Written by tools/unicode_table.py."""

from typing import Final

# count:properties, in hexadecimal, from U+0000 on. unicode.py explains the properties.
RUNS: Final = """
{runs}
"""
'''


def codes(*tables: Iterable[tuple[int, int]]) -> set[int]:
    return {code for first, last in chain(*tables) for code in range(first, last + 1)}


def properties() -> bytearray:
    extend, linkers = codes(ucd.GRAPHEME_EXTEND), codes(ucd.INCB_LINKER)
    classes = {
        unicode.PICTOGRAPH: codes(ucd.EXTENDED_PICTOGRAPHIC),
        unicode.CONSONANT: codes(ucd.INCB_CONSONANT),
        unicode.LINKING_LETTER: linkers - extend,
        unicode.CONTROL: codes(ucd.GRAPHEME_CONTROL, ucd.GRAPHEME_CR, ucd.GRAPHEME_LF),
        unicode.PREPEND: codes(ucd.GRAPHEME_PREPEND),
        unicode.REGIONAL: codes(ucd.GRAPHEME_REGIONAL_INDICATOR),
        unicode.HANGUL_L: codes(ucd.GRAPHEME_L),
        unicode.HANGUL_V: codes(ucd.GRAPHEME_V),
        unicode.HANGUL_T: codes(ucd.GRAPHEME_T),
        unicode.HANGUL_LV: codes(ucd.GRAPHEME_LV),
        unicode.HANGUL_LVT: codes(ucd.GRAPHEME_LVT),
        unicode.SPACING_MARK: codes(ucd.GRAPHEME_SPACINGMARK),
        unicode.JOINER: codes(ucd.GRAPHEME_ZWJ),
        unicode.NON_JOINER: extend - linkers - codes(ucd.INCB_EXTEND),
        unicode.LINKER: extend & linkers,
        unicode.EXTEND: extend & codes(ucd.INCB_EXTEND),
    }
    table = bytearray(
        max(wcwidth.wcwidth(chr(code)), 0) << unicode.WIDTH_SHIFT
        for code in range(sys.maxunicode + 1)
    )
    # wcwidth counts a spacing mark only within a string. Terminals give it a cell anywhere.
    for code in codes(*CATEGORY_MC.values(), ucd.GRAPHEME_SPACINGMARK):
        table[code] = (2 if code in WIDE_MARKS else 1) << unicode.WIDTH_SHIFT
    for number, members in classes.items():
        for code in members:
            assert not table[code] & unicode.CLASS, f"U+{code:04X} is in two classes"
            table[code] |= number
    for code in codes(*VS15_WIDE_TO_NARROW.values(), *VS16_NARROW_TO_WIDE.values()):
        table[code] |= unicode.VARIES
    return table


def source() -> str:
    runs = " ".join(f"{len(list(run)):x}:{value:02x}" for value, run in groupby(properties()))
    return TEMPLATE.format(version=wcwidth.list_versions()[-1], runs=textwrap.fill(runs, 100))


if __name__ == "__main__":
    TARGET.write_text(source())
