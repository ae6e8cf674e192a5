from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tuios_py.fuzz.tui import Options
from tuios_py.fuzz.tui.generate import Generator
from tuios_py.harness.keys import encode_key
from tuios_py.harness.modes import Modes
from tuios_py.harness.tape import TapeError, format_tape, load_tape, parse_tape
from tuios_py.harness.tape.checks import WaitStable
from tuios_py.harness.tape.decode import decode_input
from tuios_py.harness.tape.player import VERBS
from tuios_py.harness.tape.setup import Spawn

CANONICAL = r"""Set Size 100 30
Set Term vt100
Set Env "A=b c"
Set WaitTimeout 1.5s
Set StabilizeInterval 20ms
Spawn sh -c "echo \"hi\"" a"b ""
Type  two  spaces # and no comment
Key Ctrl+b | Alt++ +
Key a +Release +Shifted A +Base a +Text "á b"
Mouse Drag Left 0 9999 +Ctrl +Urxvt
Paste "a\nb"
Raw "\x1b\xff\u200d界"
Focus Out
Resize 1 1
Wait /a/b c/ +Line @2s
Expect /^x$/
WaitStable
WaitOutput @250ms
WaitPrompt
WaitCommand
Hide
Snapshot menu/open +Styled
Show
Sleep 90s
ExpectNoCrash @1s
ExpectResponsive F5 +Redraw @1s
ExpectClean
ExpectExit -1
Set TypingSpeed 50ms
Include "log in.tape"
Output demo.gif
Screenshot shots/a.png
Click "Save" +Within 0 -1 80 1 +Nth -1 +Right +Ctrl +Double @1s
Hover /a+/ +Nth 0
WaitIdle
Wait "a/b" +History +Not
Expect /x/ +Within 1 2 3 4 @1s
ExpectCount "a" 0
ExpectStyle /a b/ bold no-italic fg:1 bg:#0a0b0c +Nth 1 +Not
ExpectCursor 0 0 +Hidden +Shape 0
ExpectCursor +Visible
ExpectTitle "vim"
ExpectClipboard /^a/ +Not
ExpectBell 0
ExpectMode ApplicationCursor Off
ExpectMode KittyFlags 0
Snapshot a +Within 0 0 9 9 +Mask /\d+ a/b/ +Mask /x/ +Mask -8 0 8 1 @9s
"""
SPELLINGS = {
    "Wait Stable @1m30s": "WaitStable @90s",
    "  Wait @1s +Screen /x/ ": "Wait /x/ @1s",
    r"Raw `\n`": r'Raw "\\n"',
    r'Raw "\033\u00e9\U0001F600"': r'Raw "\x1bé😀"',
    "Spawn sh -c 'echo hi'": 'Spawn sh -c "echo hi"',
    "Key Shift+' +Shifted \"": 'Key Shift+\' +Shifted "\\""',
}
PLAIN = Modes()
MOUSE = Modes(mouse_tracking=1003, mouse_format=1006, bracketed_paste=True, focus_reports=True)
CURSES = Modes(application_cursor=True, mouse_tracking=1000)
KITTY, ALL_KITTY = Modes(kitty_flags=1), Modes(kitty_flags=31)
BYTES = [
    ("Key Enter Return Tab Esc Space Backspace", PLAIN, "\r\r\t\x1b \x7f"),
    ("Key Up Home Delete F1 F5 F12", PLAIN, "\x1b[A\x1b[H\x1b[3~\x1bOP\x1b[15~\x1b[24~"),
    ("Key Ctrl+a C+A M+x S+a Ctrl+Alt+] Alt+Enter", PLAIN, "\x01\x01\x1bxA\x1b\x1d\x1b\r"),
    ("Key Ctrl+Left Shift+F3 Alt+PageUp", PLAIN, "\x1b[1;5D\x1b[1;2R\x1b[5;3~"),
    ("Key Shift+Tab Ctrl+Enter Super+a Ctrl+1", PLAIN, "\x1b[Z\r1"),
    ("Key Down End Ctrl+Down", CURSES, "\x1bOB\x1bOF\x1b[1;5B"),
    ("Key Shift+Tab Ctrl+Enter Super+a Ctrl+1", KITTY, "\x1b[9;2u\x1b[13;5u\x1b[97;9u\x1b[49;5u"),
    ("Key Esc Ctrl+C A", KITTY, "\x1b[27u\x1b[99;5uA"),
    ("Key Ctrl+Enter", Modes(modify_other_keys=2), "\x1b[27;5;13~"),
    ("Key a +Release", PLAIN, ""),
    ("Key a +Release", ALL_KITTY, "\x1b[97;1:3u"),
    ("Type A", ALL_KITTY, "\x1b[97:65;2;65u\x1b[97:65;2:3u"),
    ('Key a +Press +Text "á"', ALL_KITTY, "\x1b[97;;225u"),
    ("Key Ctrl+и +Base b", Modes(kitty_flags=5), "\x1b[1080::98;5u"),
    ("Mouse Press Left 10 5 +Ctrl", MOUSE, "\x1b[<16;11;6M"),
    ("Mouse Release Right 0 0", MOUSE, "\x1b[<2;1;1m"),
    ("Mouse Move Left 0 0", MOUSE, "\x1b[<35;1;1M"),
    ("Mouse Press Left 0 0", PLAIN, ""),
    ("Mouse Press Left 0 1", CURSES, '\x1b[M !"'),
    ("Mouse Drag Left 0 1", CURSES, ""),
    ("Mouse Press WheelUp 0 0", Modes(wheel_sends_arrows=True), "\x1b[A"),
    ("Mouse Press Left 0 0 +SGR", PLAIN, "\x1b[<0;1;1M"),
    ("Mouse Drag Middle 0 0 +Shift +Urxvt", PLAIN, "\x1b[69;1;1M"),
    ("Mouse Release Left 1 2 +X10", MOUSE, '\x1b[M#"#'),
    (r'Paste "x\n"', MOUSE, "\x1b[200~x\n\x1b[201~"),
    (r'Paste "x\ny\r\n"', PLAIN, "x\ry\r"),
    ("Focus Out", MOUSE, "\x1b[O"),
    ("Focus Out", PLAIN, ""),
    ('Type "x"', PLAIN, '"x"'),
    (r'Raw "a\x1b[B"', ALL_KITTY, "a\x1b[B"),
]
# A bad line, the column of its fault, and a piece of the message.
ERRORS = [
    ("Wiat /x/", 1, "did you mean Wait?"),
    ("  spawn ls", 3, "did you mean Spawn?"),
    ("Enter", 1, "did you mean Key Enter?"),
    ("Wait /ok/ +Screne", 11, "did you mean +Screen?"),
    ("Wait ok", 6, "/regex/"),
    ("Wait //", 6, "/regex/"),
    ("Wait /(/", 6, "bad regex"),
    ("Click Save", 7, '"text" in quotes'),
    ('Click "a" +Within 0 0 0 1', 23, "the width must be from 1"),
    ('ExpectStyle "a" blod', 17, "did you mean bold?"),
    ('ExpectStyle "a" fg:red', 17, "palette index or #rrggbb"),
    ("ExpectCursor", 13, "the column is missing"),
    ("Snapshot a +Mask /(/", 18, "bad regex"),
    ("Output a.mp4", 8, ".cast or .gif"),
    ("WaitStable /x/", 12, "unexpected"),
    ("Key a Entr", 7, "did you mean Enter?"),
    ("Key ctrl+c", 5, "did you mean Ctrl?"),
    ("Key a b +Release", 9, "exactly one key"),
    ("Key", 4, "missing"),
    ("Hide # why", 6, "a line of its own"),
    ("Sleep 5", 7, "not a duration"),
    ("Sleep 0s", 7, "more than zero"),
    ("Set Size 80 10001", 13, "from 1 to 10000"),
    ("Set Env A", 9, "NAME=VALUE"),
    (r'Raw "\e"', 5, r"write ESC as \x1b"),
    (r'Raw "\ud800"', 5, "not a character"),
    (r'Paste "\x1b[201~"', 7, "markers"),
    ('Spawn sh -c "echo', 13, "quoted string"),
    ("Snapshot ../x", 10, "inside the golden folder"),
    ("Mouse Press Left 300 0 +X10", 24, "222"),
    pytest.param("Type " + "x" * (1 << 20), 1, "1 MiB", id="long"),
]


def test_parse_and_print_are_inverses_for_every_verb():
    tape = parse_tape(CANONICAL)
    assert format_tape(tape) == CANONICAL
    assert {type(command).__name__ for command in tape} == set(VERBS)


def test_the_manual_lists_every_verb():
    manual = (Path(__file__).parents[2] / "docs/tapes.md").read_text()
    assert [name for name in VERBS if f"`{name}" not in manual] == []


@pytest.mark.parametrize("line", SPELLINGS)
def test_other_spellings(line):
    assert str(*parse_tape(line)) == SPELLINGS[line]


@pytest.mark.parametrize(("line", "modes", "sent"), BYTES)
def test_what_is_sent(line, modes, sent):
    assert parse_tape(line)[0].encode(modes) == sent.encode()


@pytest.mark.parametrize(("line", "column", "message"), ERRORS)
def test_errors_point_at_the_fault(line, column, message):
    with pytest.raises(TapeError) as caught:
        parse_tape(f"# comment\n{line}", "t.tape")
    heading, _, caret = str(caught.value).split("\n")
    assert heading.startswith(f"t.tape:2:{column}: ")
    assert message in heading
    assert caret == "     | " + " " * (column - 1) + "^"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_files_as_editors_save_them(tmp_path, newline, encoding):
    (path := tmp_path / "t.tape").write_text(CANONICAL.rstrip(), encoding, newline=newline)
    (tmp_path / "log in.tape").write_text("Key a\nKey b\n", encoding, newline=newline)
    assert load_tape(path) == parse_tape(CANONICAL.replace('Include "log in.tape"', "Key a\nKey b"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'NewWindow\nType "ls"\nEnter\n', "tuios automation tape"),
        (b'Session "work"\nRun "make"\n', "tuios automation tape"),
        (b'SetTheme "nord"\n', "tuios automation tape"),
        (b"Spwan cat\n", "did you mean Spawn"),
        (b"Set Size 9 9\nKey a\nSpawn cat\n", ":2:1: no program has been started"),
        (b"", "no program has been started"),
        ("Spawn cat".encode("utf-16"), "save it as UTF-8"),
        ("Spawn cat".encode("utf-16-le"), "save it as UTF-8"),
    ],
)
def test_files_that_are_no_tapes(tmp_path, content, message):
    (path := tmp_path / "t.tape").write_bytes(content)
    with pytest.raises(TapeError, match=message):
        load_tape(path)


WORDS = st.sampled_from(sorted(set(CANONICAL.split()))) | st.text(max_size=5)


@given(st.sampled_from(sorted(VERBS)), st.lists(WORDS, max_size=5))
def test_any_line_is_refused_or_survives_printing(name, words):
    try:
        tape = parse_tape(" ".join([name, *words]))
    except TapeError:
        return
    assert parse_tape(format_tape(tape)) == tape


@given(st.lists(st.text(), min_size=1))
def test_any_argv_survives_printing(argv):
    assert parse_tape(str(Spawn(tuple(argv)))) == [Spawn(tuple(argv))]


@pytest.mark.parametrize("seed", range(20))
def test_generated_tapes_survive_printing(seed):
    tape = Generator(Options(argv=["x"]), seed).generate(WaitStable())
    assert parse_tape(format_tape(tape)) == tape


PIECES = [sent.encode() for *_, sent in BYTES] + [b"\x1b[", b"\x1b[<", b";", b":", b"u", b"0"]


@settings(deadline=None)
@given(
    st.lists(st.sampled_from(PIECES) | st.binary(max_size=4) | st.text().map(str.encode)),
    st.sampled_from([modes for _, modes, _ in BYTES]),
)
def test_a_recording_loses_no_byte(pieces, modes):
    data = b"".join(pieces)
    replayed = parse_tape(format_tape(decode_input(data, modes)))
    assert b"".join(command.encode(modes) for command in replayed) == data


def test_a_huge_paste_is_recorded_in_lines_that_parse():
    data = b"\x1b[200~" + b"\x01" * 400_000 + b"\x1b[201~"
    assert b"".join(c.encode() for c in parse_tape(format_tape(decode_input(data)))) == data


@pytest.mark.parametrize(
    ("line", "modes"),
    [
        ("Type héllo wörld", PLAIN),
        ("Type Hello", Modes(kitty_flags=25)),
        ("Key Enter Ctrl+a Alt+x Alt+X Up Ctrl+Left F5 Shift+Tab", PLAIN),
        ("Key Up Down", CURSES),
        ("Key Esc Ctrl+a Shift+Tab", KITTY),
        ("Key a +Release", ALL_KITTY),
        ("Mouse Drag Left 3 4 +Ctrl", MOUSE),
        ("Mouse Drag Left 3 4 +SGR", PLAIN),
        ('Paste "a\\nb"', MOUSE),
        ("Focus In", MOUSE),
        (r'Raw "\x1b_Gi=1;OK\x1b\\"', PLAIN),
        (r'Raw "\x1bOA"', PLAIN),
        (r'Raw "\x1b[97;5u"', PLAIN),
        (r'Raw "\x01"', KITTY),
        (r'Raw "\x1b[<00;1;1M"', MOUSE),
    ],
)
def test_recorded_input_gets_its_name(line, modes):
    assert decode_input(parse_tape(line)[0].encode(modes), modes) == parse_tape(line)


def test_without_modes_a_key_is_spelled_in_full():
    lines = "Key Ctrl+a Shift+Tab\nKey Ctrl+Enter\nKey Super+a\nKey Esc +Press"
    spelled = [b"\x01\x1b[Z", b"\x1b[13;5u", b"\x1b[97;9u", b"\x1b[27u"]
    assert [command.encode() for command in parse_tape(lines)] == spelled


def test_an_unknown_key_is_a_value_error():
    with pytest.raises(ValueError, match="unknown key"):
        encode_key("")
