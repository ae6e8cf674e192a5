import pytest
import wcwidth
from hypothesis import given
from hypothesis import strategies as st

from tools import unicode_table
from tuios_py.vt import Terminal
from tuios_py.vt.unicode import cluster_width, clusters

ONE_OF_EACH_CLASS = (
    "a\r\n\u200b\u0600❤\u0915\u1cf5🇩\u1100\u1160\u11a8가각\u0903\u200d\u200c\u094d\u0301"
)


def test_the_table_is_what_wcwidth_says():
    assert unicode_table.TARGET.read_text() == unicode_table.source()


@given(st.text(ONE_OF_EACH_CLASS))
def test_boundaries_are_wcwidths(text):
    assert clusters(text) == list(wcwidth.iter_graphemes(text))


def test_unicodes_own_boundary_cases(public_data):
    lines = (public_data / "GraphemeBreakTest.txt").read_text().splitlines()
    cases = [case for line in lines if (case := line.partition("#")[0].strip("÷ \t"))]
    assert len(cases) > 800
    for case in cases:
        expected = ["".join(chr(int(c, 16)) for c in part.split("×")) for part in case.split("÷")]
        assert clusters("".join(expected)) == expected


@pytest.mark.parametrize(
    "cluster", ["a", "界", "e\u0301", "❤\ufe0f", "⌚\ufe0e", "a\ufe0f", "🇩🇪", "👩\u200d👧", "क्ष"]
)
def test_cluster_widths_are_wcwidths(cluster):
    assert cluster_width(cluster) == wcwidth.wcswidth(cluster)


@pytest.mark.parametrize("mode", "hl")
@pytest.mark.parametrize(("text", "cells"), [("ভাষা", 4), ("ဘာသာ", 4), ("நான்", 3), ("ｶﾞ", 2), ("ा", 1)])
def test_a_spacing_mark_has_a_cell(mode, text, cells):
    terminal = Terminal(10, 1)
    terminal.feed(f"\x1b[?2027{mode}{text}".encode())
    assert (terminal.lines(), terminal.cursor_x) == ([text], cells)
