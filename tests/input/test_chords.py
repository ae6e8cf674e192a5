import sys

import pytest

from tuios_py.input import Decoder, InputModes, chords_of, encode_key, key_for, parse_chord

SPELLINGS = {
    "M": ["shift+m", "Shift+M"],
    "alt+n": ["alt+N", " Alt + n "],
    "alt+shift+n": ["shift+alt+N"],
    "!": ["shift+1", "shift+!"],
    "alt+!": ["alt+shift+1"],
    "?": ["shift+/"],
    "+": ["shift+="],
    "ctrl++": ["CTRL++"],
    "ctrl+alt+shift+super+f12": ["super+shift+alt+ctrl+F12"],
    "enter": ["return"],
    "esc": ["Escape"],
    "pgdown": ["pagedown"],
    "space": [" "],
    "shift+tab": [],
    "leftalt": [],
    "É": ["shift+é"],
    "ß": [],
}

# What legacy, modifyOtherKeys and kitty hosts send for each chord.
PRESSES = {
    "ctrl+b": [
        b"\x02",
        b"\x1b[27;5;98~",
        b"\x1b[27;5;66~",
        b"\x1b[98;133u",
        b"\x1b[98;69u",
        b"\x1b[1080::98;5u",
    ],
    "|": [b"|", b"\x1b[27;2;124~", b"\x1b[92:124;2u", b"\x1b[60;;124u"],
    "?": [b"?", b"\x1b[47:63;2u", b"\x1b[223:63:45;2u", b"\x1b[47;2u"],
    "M": [b"M", b"\x1b[27;2;77~", b"\x1b[109:77;2u", b"\x1b[109;65u"],
    "alt+left": [b"\x1b[1;3D", b"\x1b\x1b[D", b"\x1b[1;131D", b"\x1b[57417;3u"],
    "shift+tab": [b"\x1b[Z", b"\x1b[27;2;9~", b"\x1b[9;2u"],
    "alt+shift+1": [b"\x1b!", b"\x1b[27;4;33~", b"\x1b[49:33;4u"],
    "alt+shift+2": [b"\x1b[50:34;4u"],
    "alt+shift+p": [b"\x1bP", b"\x1b[27;4;80~", b"\x1b[112:80;4u", b"\x1b[1079:1047:112;4u"],
    "ctrl+/": [b"\x1f", b"\x1b[47;5u"],
    "enter": [b"\r", b"\x1bOM", b"\x1b[57414;129u"],
    "1": [b"1", b"\x1b[57400;129u", b"\x1b[27;2;49~"],
    "leftalt": [b"\x1b[57443;3u", b"\x1b[57443;1:3u"],
}


def press(data):
    decoder = Decoder()
    (key,) = decoder.feed(data) + decoder.flush()
    return key


@pytest.mark.parametrize("name", SPELLINGS)
def test_spellings(name):
    for spelling in [name, *SPELLINGS[name]]:
        assert parse_chord(spelling) == name
        assert chords_of(key_for(spelling))[0] == name


@pytest.mark.parametrize(
    ("spelling", "advice"),
    [
        ("", "names no key"),
        ("ctrl+", "names no key"),
        ("\x02", "names no key"),
        ("C-b", "as in ctrl\\+b"),
        ("ctrl+entr", "Did you mean enter"),
        ("control+b", "Did you mean ctrl"),
        ("cmd+b", "ctrl, alt, shift, super"),
        ("ctrl+ctrl+b", "twice"),
    ],
)
def test_a_bad_spelling_gets_advice(spelling, advice):
    with pytest.raises(ValueError, match=advice):
        parse_chord(spelling)


def test_option_is_alt_on_macos_only(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert parse_chord("opt+1") == "alt+1"
    monkeypatch.setattr(sys, "platform", "linux")
    with pytest.raises(ValueError, match="Write alt"):
        parse_chord("opt+1")


@pytest.mark.parametrize(("chord", "data"), [(c, d) for c in PRESSES for d in PRESSES[c]])
def test_every_host_matches(chord, data):
    assert parse_chord(chord) in chords_of(press(data))


@pytest.mark.parametrize(
    ("data", "names"),
    [
        pytest.param(b"\x1b[120::98;5u", ("ctrl+x",), id="Dvorak keeps its letters"),
        pytest.param(b"\x1b[98:66;6u", ("ctrl+shift+b",), id="shift counts"),
        pytest.param(b"\x1b[98;21u", ("ctrl+hyper+b",), id="hyper counts"),
        pytest.param(b"\x1b[113;7;64u", ("@",), id="AltGr text is text"),
        pytest.param(b"\x1b[55:47;2u", ("/", "&"), id="the character before the place"),
        pytest.param(b"\xff", (), id="not a key"),
    ],
)
def test_a_key_matches_nothing_else(data, names):
    assert chords_of(press(data)) == names


@pytest.mark.parametrize(
    ("chord", "data"), [("ctrl+c", b"\x03"), ("A", b"A"), ("alt+!", b"\x1b!"), ("up", b"\x1b[A")]
)
def test_a_chord_can_be_typed(chord, data):
    assert encode_key(key_for(chord), InputModes()) == data
