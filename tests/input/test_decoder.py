import tracemalloc

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tuios_py.input import (
    BACKGROUND,
    FOREGROUND,
    PASTE_LIMIT,
    Button,
    ColorReport,
    ColorSchemeChanged,
    CursorReport,
    Decoder,
    DeviceAttributes,
    Focus,
    GraphicsReport,
    HostEvent,
    InputModes,
    Key,
    KeyAction,
    KeyboardFlagsReport,
    Mod,
    ModeReport,
    Mouse,
    MouseAction,
    NamedKey,
    Paste,
    PasteRefused,
    chords_of,
    encode_key,
)

A = Key(97, text="a")
ESC = Key(NamedKey.ESCAPE)
PRESS, RELEASE, MOVE = MouseAction

CASES = {
    "text": ("a界".encode(), [A, Key(0x754C, text="界")]),
    "capital": (b"A", [Key(97, Mod.SHIFT, 65, text="A")]),
    "private use is text": ("\ue008".encode(), [Key(0, text="\ue008")]),
    "controls": (b"\x02\x00\r", [Key(98, Mod.CTRL), Key(32, Mod.CTRL), Key(NamedKey.ENTER)]),
    "lone escape": (b"\x1b", [ESC]),
    "alt": (b"\x1bb\x1b\x7f", [Key(98, Mod.ALT), Key(NamedKey.BACKSPACE, Mod.ALT)]),
    "alt+esc": (b"\x1b\x1b", [Key(NamedKey.ESCAPE, Mod.ALT)]),
    "alt+[": (b"\x1b[", [Key(91, Mod.ALT)]),
    "alt+P is no DCS": (b"\x1bPa", [Key(112, Mod.ALT | Mod.SHIFT, 80), A]),
    "alt+] is no OSC": (b"\x1b]a", [Key(93, Mod.ALT), A]),
    "alt+_ is no APC": (b"\x1b_a", [Key(95, Mod.ALT), A]),
    "not UTF-8": (b"\xff\xc3a", [Key(0, raw=b"\xff"), Key(0, raw=b"\xc3"), A]),
    "arrows": (b"\x1b[A\x1bOA", [Key(NamedKey.UP)] * 2),
    "ctrl+left": (b"\x1b[1;5D\x1bOd\x1bO5D", [Key(NamedKey.LEFT, Mod.CTRL)] * 3),
    "rxvt alt": (b"\x1b\x1b[D", [Key(NamedKey.LEFT, Mod.ALT)]),
    "rxvt shift": (
        b"\x1b[a\x1b[3$a",
        [Key(NamedKey.UP, Mod.SHIFT), Key(NamedKey.DELETE, Mod.SHIFT), A],
    ),
    "rxvt ctrl": (b"\x1b[7^", [Key(NamedKey.HOME, Mod.CTRL)]),
    "console": (b"\x1b[[E\x1b[4~", [Key(NamedKey.F5), Key(NamedKey.END)]),
    "keypad": (b"\x1bOM\x1bOq", [Key(NamedKey.KP_ENTER), Key(NamedKey.KP_1)]),
    "shift+f3": (b"\x1b[1;2R", [Key(NamedKey.F3, Mod.SHIFT)]),
    "shift+enter": (b"\x1b[13;2u\x1b[27;2;13~", [Key(NamedKey.ENTER, Mod.SHIFT)] * 2),
    "other keys": (b"\x1b[27;6;65~\x1b[65;6u", [Key(97, Mod.CTRL | Mod.SHIFT, 65)] * 2),
    "kitty, every field": (
        b"\x1b[1080:1048:98;2:2;1048u",
        [Key(1080, Mod.SHIFT, 1048, 98, "И", KeyAction.REPEAT)],
    ),
    "kitty release": (b"\x1b[97;1:3u", [Key(97, action=KeyAction.RELEASE)]),
    "kitty text alone": (b"\x1b[0;;101:769u", [Key(0, text="e\u0301")]),
    "kitty without text": (b"\x1b[97;65u", [Key(97, Mod.CAPS_LOCK, text="A")]),
    "kitty keypad": (b"\x1b[57400;129u", [Key(NamedKey.KP_1, Mod.NUM_LOCK, text="1")]),
    "kitty shortcut with text": (b"\x1b[97;3;97u", [Key(97, Mod.ALT)]),
    "impossible keys": (b"\x1b[55296u\x1b[9999999u\x1b[97;999u\x1b[27;5;1114112~\x1b[u", []),
    "X10 click beyond ASCII": (
        b"\x1b[M\x20\x90\x25\xffa",
        [Mouse(PRESS, Button.LEFT, 111, 4), Key(0, raw=b"\xff"), A],
    ),
    "X10 release is of the held button": (
        b'\x1b[M"!!\x1b[M#!!',
        [Mouse(PRESS, Button.RIGHT, 0, 0), Mouse(RELEASE, Button.RIGHT, 0, 0)],
    ),
    "SGR drag": (b"\x1b[<48;300;2M", [Mouse(MOVE, Button.LEFT, 299, 1, Mod.CTRL)]),
    "SGR hover": (b"\x1b[<35;1;1M", [Mouse(MOVE, Button.NONE, 0, 0)]),
    "SGR release outside": (b"\x1b[<128;-4;0m", [Mouse(RELEASE, Button.BACK, 0, 0)]),
    "urxvt wheel": (b"\x1b[97;3;4M", [Mouse(PRESS, Button.WHEEL_DOWN, 2, 3)]),
    "focus": (b"\x1b[I\x1b[O", [Focus(True), Focus(False)]),
    "escape before a report": (b"\x1b\x1b[I", [ESC, Focus(True)]),
    "paste": (b"\x1b[200~\x02d\x1b[A\xff\x1b[201~a", [Paste(b"\x02d\x1b[A\xff"), A]),
    "paste without an end": (b"\x1b[200~abcdefgh", [Paste(b"abcdefgh")]),
    "stray paste end": (b"\x1b[201~a", [A]),
    "background": (b"\x1b]11;rgb:1212/3434/5656\a", [ColorReport(BACKGROUND, 0x123456)]),
    "foreground": (b"\x1b]10;rgb:f/80/000\x1b\\", [ColorReport(FOREGROUND, 0xFF8000)]),
    "palette": (b"\x1b]4;0;rgba:01/02/03/ff\a", [ColorReport(0, 0x010203)]),
    "reports": (
        b"\x1b[?997;1n\x1b[?2026;2$y\x1b[?5u\x1b[?62;22c",
        [ColorSchemeChanged(), ModeReport(2026, 2), KeyboardFlagsReport(5), DeviceAttributes()],
    ),
    "the cursor, below the top row": (b"\x1b[12;2R", [CursorReport(1, 11)]),
    "other replies": (
        b"\x1b[1;1R\x1b[1;80R\x1b[>1;2c\x1b[4;2$y\x1b[8;24;80t\x1b[0n"
        b"\x1bP>|xterm\x1b\\\x1b_Gi=1;EINVAL\x1b\\\x1b]52;c;YQ==\aa",
        [A],
    ),
    "which images it takes": (
        b"\x1b_Gi=31;OK\x1b\\\x1b]1337;ReportCellSize=17.0;8.0\a\x1b[?1;0;16S\x1b[?2;0;640;480S"
        b"\x1b[?1;3;0S\x1b[?62;4;22c\x1b[?4;6c",
        [
            GraphicsReport("kitty", (31,)),
            GraphicsReport("iterm2"),
            GraphicsReport("colors", (16,)),
            GraphicsReport("geometry", (640, 480)),
            DeviceAttributes(has_sixel=True),
            DeviceAttributes(has_sixel=False),
        ],
    ),
    "endless sequences": (b"\x1b[" + b"1" * 5000 + b"u\x1b]52;" + b"x" * 5000 + b"\x1b\\a", [A]),
    "a control breaks off a reply": (b"\x1b]11;rgb\x03\x1b[1;\x03", [Key(99, Mod.CTRL)] * 2),
    "half a reply": (b"\x1b]11;rgb:12", []),
}

FRAGMENTS = [
    *(bytes([byte]) for byte in b"\x1b\x1b[]OP_M<?;:$~u\\\a01279Aa\xc3\xa9\xe2\xff"),
    *(b"\x1b[", b"\x1b[200~", b"\x1b[201~", b"27;", b"57400", b"1" * 1023),
    *(data for data, _ in CASES.values() if len(data) < 100),
]
streams = st.lists(st.sampled_from(FRAGMENTS) | st.binary(max_size=3), max_size=20).map(b"".join)


def decode(data, size=1 << 30):
    decoder = Decoder()
    events = [e for at in range(0, len(data), size) for e in decoder.feed(data[at : at + size])]
    events += decoder.flush()
    assert decoder.timeout is None
    return events


@pytest.mark.parametrize("size", [1, 1 << 30])
@pytest.mark.parametrize("name", CASES)
def test_events(name, size):
    data, events = CASES[name]
    assert decode(data, size) == events


@given(streams, st.integers(1, 9))
def test_reads_may_end_anywhere(data, size):
    assert decode(data, size) == decode(data)


@given(streams, st.integers(0, 31), st.integers(0, 2))
def test_whatever_is_decoded_can_be_sent_named_and_encoded(data, flags, level):
    for event in decode(data):
        assert msgspec.msgpack.decode(msgspec.msgpack.encode(event), type=HostEvent) == event
        if isinstance(event, Key):
            assert all(chords_of(event))
            encoded = encode_key(event, InputModes(kitty_flags=flags, modify_other_keys=level))
            assert encoded or not event.text


@pytest.mark.parametrize(
    "message",
    [
        ["Key", -1],
        ["Key", 0x110000],
        ["Key", 97, 256],
        ["Key", 97, 0, 0, 0, "\x1b[201~"],
        ["Key", 97, 0, 0, 0, "", 4],
        ["Mouse", 1, 7, 0, 0],
        ["Mouse", 1, 0, -1, 0],
    ],
)
def test_a_bad_event_fails_at_decoding(message):
    with pytest.raises(msgspec.ValidationError):
        msgspec.msgpack.decode(msgspec.msgpack.encode(message), type=HostEvent)


@pytest.mark.parametrize("start", [b"\x1b", b"\x1b\x1b", b"\x1b[", b"\x1bO", b"\x1bP", b"\xe9"])
def test_what_may_be_a_key_waits_briefly(start):
    decoder = Decoder()
    assert decoder.feed(start) == []
    assert decoder.timeout <= 0.025
    assert len(decoder.flush()) == 1


@pytest.mark.parametrize("start", [b"\x1b]1", b"\x1b]11;rgb:12\x1b", b"\x1b[?", b"\x1b[200~"])
def test_a_reply_or_paste_outwaits_a_slow_link(start):
    decoder = Decoder()
    assert decoder.feed(start) == []
    assert decoder.timeout >= 0.5


@pytest.mark.parametrize("start", [b"\x1b[11", b"\x1b[<0;1", b"\x1b[M "])
def test_half_a_key_or_a_click_outwaits_a_stall(start):
    decoder = Decoder()
    assert decoder.feed(start) == []
    assert decoder.timeout >= 5


def test_escape_then_j_then_a_split_arrow():
    decoder = Decoder()
    events = decoder.feed(b"\x1b") + decoder.flush() + decoder.feed(b"j")
    events += decoder.feed(b"\x1b") + decoder.feed(b"[A")
    assert events == [ESC, Key(106, text="j"), Key(NamedKey.UP)]


@pytest.mark.parametrize("size", [PASTE_LIMIT, PASTE_LIMIT + 1])
def test_paste_limit(size):
    data = b"\x02" * size
    paste = Paste(data) if size <= PASTE_LIMIT else PasteRefused()
    assert decode(b"\x1b[200~" + data + b"\x1b[201~a", 65536) == [paste, A]


@pytest.mark.parametrize("start", [b"\x1b]52;", b"\x1b[", b"\x1b[200~"])
def test_an_endless_sequence_is_not_kept(start):
    decoder = Decoder()
    decoder.feed(start)
    tracemalloc.start()
    for _ in range(40):
        decoder.feed(b"1" * (1 << 20))
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 1 << 20
