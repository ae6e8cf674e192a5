import struct
import zlib
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tuios_py.fuzz.vt.case import apply
from tuios_py.fuzz.vt.dump import dump_terminal
from tuios_py.fuzz.vt.generator import generate
from tuios_py.vt import Mode, Terminal, style
from tuios_py.vt.events import Reply
from tuios_py.vt.integrity import check_integrity
from tuios_py.vt.saving import (
    DamagedState,
    HistoryLog,
    NewerState,
    for_a_new_program,
    restore,
    snapshot,
)

# Leaves little as it was in a new terminal, and stops in the middle of a sequence.
BUSY = (
    "\x1b[31mone\r\ntwo 界\r\n\x1b]8;id=1;http://a\athree\r\ne\u0301\r\nfive\x1b[>1u\x1b(0\x1b7"
    '\x1b]2;title\a\x1b[22t\x1b]7;file:///tmp\a\x1b]4;1;red\a\x1b[?2004;1002;1006h\x1b[1"q\x1b[3g'
    "\x1b[?1s\x1b[>4;2m\x1b[?1049h\x1b[4 q\x1b[?69h\x1b[2;7s\x1b[2;3r\x1b[?2026h\x1b[y\x1b[4:3;5"
).encode()
CACHES = {"recolorer", "packed", "end", "values", "start"}
# Only ever compared with their own earlier values, within one process.
TALLIES = {"pushed", "clears"}


def busy():
    terminal = Terminal(8, 3, 100, checksums=True)
    terminal.set_cell_size(8, 16)
    terminal.set_default_colors(1, 2, [3])
    terminal.feed(BUSY)
    return terminal


def save(terminal):
    return snapshot(terminal), HistoryLog(terminal).take().encode()


def numbered(start, stop):
    return b"".join(b"line %d\r\n" % n for n in range(start, stop))


def all_text(terminal):
    return [terminal.text_at(n) for n in range(terminal.first_line, terminal.screen_line)]


def fields(value):
    """Every attribute that can be reached, so that a new one cannot be left out of the format."""
    kind = type(value)
    if isinstance(value, dict):
        return value
    if kind.__name__ == "Row":
        return value.flags, [value.cell(x) for x in range(value.cols)]
    if isinstance(value, list | tuple) or kind.__name__.startswith("vec"):
        return [fields(item) for item in value]
    if not kind.__module__.startswith("tuios_py"):
        return value
    names = [name for name in dir(value) if name[0] != "_" and name not in CACHES | TALLIES]
    return {name: fields(field) for name in names if not callable(field := getattr(value, name))}


def test_every_field_comes_back():
    terminal = busy()
    restored = restore(*save(terminal))
    assert "saved_modes" in fields(terminal)["state"]
    assert fields(restored) == fields(terminal)
    assert snapshot(restored) == snapshot(terminal)


@pytest.mark.parametrize(
    "text",
    ["\x1b[38:2::1:2:3mx", "界", "👩\u200d👧", "\x1b]2;title\x1b\\", "\x1bP$qm\x1b\\", "\x1b(0q"],
)
def test_saving_between_any_two_bytes(text):
    terminal, plain, events = Terminal(8, 2), Terminal(8, 2), []
    for byte in text.encode():
        terminal = restore(*save(terminal))
        events += terminal.feed(bytes([byte]))
    assert events == plain.feed(text.encode())
    assert fields(terminal) == fields(plain)


def test_version_1_still_opens():
    folder = Path(__file__).parent / "saved"
    terminal = restore((folder / "1.state").read_bytes(), (folder / "1.history").read_bytes())
    expected = busy()
    assert terminal.feed(b"mx\x1b[6n") == expected.feed(b"mx\x1b[6n") == [Reply(b"\x1b[1;2R")]
    assert dump_terminal(terminal) == dump_terminal(expected)


def test_a_log_hands_out_only_what_is_new():
    terminal = Terminal(20, 2)
    log = HistoryLog(terminal)
    terminal.feed(numbered(0, 1000))
    first = log.take()
    assert first.whole
    terminal.feed(b"typing")
    assert log.take() is None
    terminal.feed(numbered(1000, 1003))
    second = log.take()
    assert not second.whole
    assert len(second.encode()) < 200
    restored = restore(snapshot(terminal), first.encode() + second.encode())
    assert all_text(restored) == all_text(terminal)


@pytest.mark.parametrize(
    ("step", "whole"),
    [(b"\x1b[3J", True), (b"\x1bc", True), ((5, 2), True), ((20, 9), False), ((20, 1), False)],
)
def test_only_a_reflow_or_a_clear_starts_the_log_anew(step, whole):
    terminal = Terminal(20, 2)
    terminal.feed(numbered(0, 100))
    log = HistoryLog(terminal)
    first = log.take()
    apply(terminal, step)
    terminal.feed(b"\x1b[2J" + numbered(100, 120))
    piece = log.take()
    assert piece.whole == whole
    restored = restore(snapshot(terminal), first.encode() + piece.encode())
    assert all_text(restored) == all_text(terminal)


def test_a_log_stays_short():
    terminal = Terminal(20, 2, 500)
    log, history, longest = HistoryLog(terminal), b"", 0
    for n in range(0, 20_000, 10):
        terminal.feed(numbered(n, n + 10))
        piece = log.take()
        history = piece.encode() if piece.whole else history + piece.encode()
        longest = max(longest, len(history))
    assert longest < 10 * len(HistoryLog(terminal).take().encode())
    assert all_text(restore(snapshot(terminal), history)) == all_text(terminal)


def test_saving_does_not_wait_for_a_reflow():
    terminal = Terminal(80, 5)
    terminal.feed((b"x" * 70 + b"\r\n") * 5000)
    terminal.resize(30, 5)
    terminal.resize(50, 5)
    restored = restore(*save(terminal))
    assert terminal.rewrap_some()
    assert all_text(restored) == all_text(terminal)
    assert restored.first_line == terminal.first_line


def test_a_log_may_be_ahead_and_torn_but_not_behind():
    terminal = Terminal(20, 2)
    log, pieces, states = HistoryLog(terminal), [], []
    for n in range(0, 30, 10):
        terminal.feed(numbered(n, n + 10))
        pieces.append(log.take().encode())
        states.append(snapshot(terminal))
    assert all_text(restore(states[1], b"".join(pieces)[:-5]))[-1] == "line 18"
    with pytest.raises(DamagedState, match="another moment"):
        restore(states[2], pieces[0] + pieces[1])
    with pytest.raises(DamagedState, match="missing"):
        restore(states[2], pieces[0] + pieces[2])


def test_without_history_the_screen_comes_back():
    terminal = busy()
    restored = restore(snapshot(terminal))
    restored.feed(b"m\x1b[?1049l")
    assert restored.lines() == ["three", "e\u0301", "five"]
    assert restored.first_line == restored.screen_line == 2


def test_a_new_program_starts_below_the_old_text():
    terminal = for_a_new_program(restore(*save(busy())))
    terminal.feed(b"q$")
    assert all_text(terminal) + terminal.lines() == [
        "one",
        "two 界",
        "three",
        "e\u0301",
        "five",
        "q$",
    ]
    assert terminal.row_at(0).cell(0).foreground == style.PALETTE | 1
    assert terminal.row_at(5).cell(0).foreground == style.DEFAULT
    assert not terminal.mode(Mode.BRACKETED_PASTE)


def test_any_changed_or_missing_byte_is_noticed():
    state, history = save(busy())
    for at in range(len(state)):
        for damaged in (state[:at], state[:at] + bytes([state[at] ^ 1]) + state[at + 1 :]):
            with pytest.raises(DamagedState):
                restore(damaged, history)
    for at in range(len(history)):
        with pytest.raises(DamagedState):
            restore(state, history[:at] + bytes([history[at] ^ 1]) + history[at + 1 :])


def test_a_newer_format_is_told_from_damage():
    with pytest.raises(NewerState, match="version 2"):
        restore(b"\x02" + snapshot(busy())[1:])


def places(tree):
    for key in list(tree) if isinstance(tree, dict) else range(min(len(tree), 4)):
        yield tree, key
        if isinstance(tree[key], dict | list):
            yield from places(tree[key])


WRONG = [None, True, -1, 0, 1, 3, 7, 200, 0x301, 0xD800, 3999, 1 << 47, 1 << 62, (1 << 64) - 1]
WRONG += ["", "\x1b", "é", "(((((", b"", b"\x1b[", b"\xff", b"\0\x01", [], [[1, 0], [8, 2]], {}]


@settings(max_examples=600, deadline=None)
@given(st.data(), st.booleans(), st.sampled_from(WRONG), st.integers(0, 1000))
def test_a_wrong_value_is_refused_or_harmless(data, in_history, wrong, seed):
    records = list(save(busy()))
    tree = msgspec.msgpack.decode(records[in_history][10:])
    everywhere = list(places(tree))
    parent, key = everywhere[data.draw(st.integers(0, len(everywhere) - 1))]
    parent[key] = wrong
    body = msgspec.msgpack.encode(tree)
    records[in_history] = struct.pack("<HII", 1, len(body), zlib.crc32(body)) + body
    try:
        terminal = restore(*records)
    except DamagedState:
        return
    terminal.frame()
    for step in [b"m\x1b[b\x1b[?1049l\x1b8x", *generate(seed).steps]:
        apply(terminal, step)
    check_integrity(terminal.state)
    all_text(terminal)
