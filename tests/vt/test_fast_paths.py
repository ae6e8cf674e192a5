"""Each shortcut gives what the plain way gives."""

from hypothesis import given, settings
from hypothesis import strategies as st
from librt.strings import BytesWriter

from tuios_py.fuzz.vt.dump import dump_terminal
from tuios_py.fuzz.vt.generator import CLUSTERS, MARKS, NARROW, ODD_CHARACTERS, WIDE, generate
from tuios_py.vt.packing import check_packed, pack, unpack
from tuios_py.vt.printing import print_code
from tuios_py.vt.reflow import Rewrapper, rewrap_packed, used_columns
from tuios_py.vt.unicode import is_control
from tuios_py.vt.utf8 import read_utf8, read_utf8_quickly, write_utf8

seeds = st.integers(0, 1 << 32)
texts = st.lists(
    st.sampled_from([*"ab #", *NARROW, *WIDE, *MARKS, *CLUSTERS, *ODD_CHARACTERS]), max_size=30
).map("".join)


def at_rest(seed):
    terminal = generate(seed).replay()
    terminal.feed(b"\x18")
    return terminal


@settings(deadline=None, max_examples=500)
@given(seeds, texts)
def test_a_run_prints_as_its_characters_do(seed, text):
    quick, plain = at_rest(seed), at_rest(seed)
    quick.feed(text.encode())
    for code in map(ord, text):
        if not is_control(code):
            print_code(plain.state, code)
    assert dump_terminal(quick) == dump_terminal(plain)


@settings(deadline=None)
@given(seeds, st.sampled_from("x界"), st.integers(1500, 5000))
def test_a_shortened_repeat_leaves_the_same_screen(seed, character, count):
    quick, plain = at_rest(seed), at_rest(seed)
    quick.feed(f"{character}\x1b[{count}b".encode())
    plain.feed(character.encode() + b"\x1b[b" * count)
    assert quick.frame() == plain.frame()


def test_utf8_is_written_and_read_as_python_does():
    for code in [*range(0x80, 0xD800, 7), 0x7FF, 0x800, 0xFFFF, *range(0x10000, 0x110000, 255)]:
        out, data = BytesWriter(), chr(code).encode()
        write_utf8(out, code)
        assert out.getvalue() == data
        assert read_utf8(data, 0) == read_utf8_quickly(data + b"  ", 0) == (code, len(data))


def test_the_quick_reader_takes_nothing_ill_formed():
    edges = b"\x7f\x80\x8f\x90\x9f\xa0\xbf\xc0"
    for data in (bytes([a, b, c, c]) for a in range(0x80, 0x100) for b in edges for c in edges):
        code, end = read_utf8(data, 0)
        assert chr(code) == data.decode(errors="replace")[0]
        quick = read_utf8_quickly(data, 0)
        assert quick == (code, end) if code != 0xFFFD else quick[0] in (0, code)


@settings(deadline=None, max_examples=300)
@given(seeds, st.integers(1, 30))
def test_short_lines_need_no_rewrapping(seed, cols):
    terminal = at_rest(seed)
    rows = terminal.state.main.history.unpacked() + terminal.state.main.rows
    plain = Rewrapper(cols)
    for row in rows:
        plain.add(row, used_columns(row), [])
    quick = rewrap_packed([pack(row) for row in rows], terminal.cols, cols)
    assert [pack(unpack(packed, cols)) for packed in quick] == list(map(pack, plain.finish()))


def refuses(check, *arguments):
    try:
        check(*arguments)
    except ValueError:
        return True
    return False


@given(st.lists(st.sampled_from(b"\0\1\3\4\x1f a~\x7f\x80\xff"), max_size=5).map(bytes))
def test_plain_rows_need_no_unpacking(packed):
    assert refuses(check_packed, [packed], 4) == refuses(unpack, packed, 4)
