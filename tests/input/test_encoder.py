import itertools
import re
import subprocess

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tuios_py.input import (
    Button,
    Decoder,
    InputModes,
    Key,
    KeyAction,
    Mod,
    Mouse,
    MouseAction,
    encode_key,
    encode_mouse,
    encode_paste,
    is_sent_as_text,
)

LEGACY = InputModes()
APPLICATION = InputModes(application_cursor=True, application_keypad=True)
OTHER_1, OTHER_2 = InputModes(modify_other_keys=1), InputModes(modify_other_keys=2)
KITTY, EVERYTHING = InputModes(kitty_flags=1), InputModes(kitty_flags=31)

# What the host sends, the pane's modes, what the pane gets.
CASES = {
    "shift+enter, kitty": (b"\x1b[27;2;13~", KITTY, b"\x1b[13;2u"),
    "shift+enter, other keys": (b"\x1b[13;2u", OTHER_2, b"\x1b[27;2;13~"),
    "shift+enter, legacy": (b"\x1b[13;2u\x1b[27;2;13~", LEGACY, b"\r\r"),
    "application cursor": (b"\x1b[A\x1b[1;129A", APPLICATION, b"\x1bOA\x1bOA"),
    "normal cursor": (b"\x1bOA", LEGACY, b"\x1b[A"),
    "rxvt and console": (b"\x1b[7~\x1b[[A\x1b\x1b[A", LEGACY, b"\x1b[H\x1bOP\x1b[1;3A"),
    "numeric keypad": (b"\x1bOq\x1bOM\x1b[57419u", LEGACY, b"1\r\x1b[A"),
    "num lock wins": (b"\x1b[57400;129u\x1b[57414;129u", APPLICATION, b"1\r"),
    "newline mode": (b"\r", InputModes(newline_mode=True), b"\r\n"),
    "backspace": (b"\x1b[127;5u\x7f", LEGACY, b"\b\x7f"),
    "backspace as BS": (b"\x1b[127;5u\x7f", InputModes(backspace_sends_bs=True), b"\x7f\b"),
    "ctrl+c on any layout": (b"\x1b[99;133u\x1b[1089::99;5u\x1b[99:67;6u", LEGACY, b"\x03" * 3),
    "ctrl+symbols": (b"\x1b[47;5u\x1b[50:64;6u\x1b[91;5u\x1b[49;5u", LEGACY, b"\x1f\0\x1b1"),
    "alt keeps the layout": (b"\x1b[1089::99;3u", LEGACY, "\x1bс".encode()),
    "AltGr": (b"\x1b[113;7;64u", LEGACY, b"@"),
    "shifted digit on AZERTY": (b"\x1b[27;2;49~", LEGACY, b"1"),
    "no bytes for these": (b"\x1b[107;9u\x1b[97;1:3u\x1b[57441;2u\x1b[57428u", LEGACY, b""),
    "level 1, known keys": (b"\x01\x1ba\x1b[Z", OTHER_1, b"\x01\x1ba\x1b[Z"),
    "level 1, other keys": (b"\x1b[49;5u\x1b[9;5u", OTHER_1, b"\x1b[27;5;49~\x1b[27;5;9~"),
    "level 2": (b"\x01\x1bA", OTHER_2, b"\x1b[27;5;97~\x1b[27;4;65~"),
    "level 2, Cyrillic": (b"\x1b[1089::99;5u", OTHER_2, b"\x1b[27;5;99~"),
    "level 2, text": (b"aA!\r\x1b[Z", OTHER_2, b"aA!\r\x1b[Z"),
    "legacy host, kitty pane": (b"aA\r\x03\x1b", KITTY, b"aA\r\x1b[99;5u\x1b[27u"),
    "legacy host, all keys": (b"A\r", EVERYTHING, b"\x1b[97:65;2;65u\x1b[13u"),
    "only what was asked for": (b"\x1b[1089::99;5:2u\x1b[99;5:3u", KITTY, b"\x1b[1089;5u"),
    "text from no key": (b"\x1b[0;;229u", InputModes(kitty_flags=8), "å".encode()),
    "text from no key, all keys": (b"\x1b[0;;229u", EVERYTHING, b"\x1b[0;;229u"),
    "not UTF-8": (b"\xff\x1b\xe9", EVERYTHING, b"\xff\x1b\xe9"),
}


def relay(data, modes):
    decoder = Decoder()
    return b"".join(encode_key(key, modes) for key in decoder.feed(data) + decoder.flush())


@pytest.mark.parametrize("name", CASES)
def test_keys(name):
    host, modes, pane = CASES[name]
    assert relay(host, modes) == pane


def test_every_byte_arrives_as_it_came_with_and_without_alt():
    keys = [prefix + bytes([byte]) for prefix in (b"", b"\x1b") for byte in range(256)]
    keys += [b"\x1b[1;5D", b"\x1b[Z", *(f"\x1b{text}".encode() for text in "éÉßİǅ\ue000\x85")]
    assert [relay(key, LEGACY) for key in keys] == keys


@given(st.binary() | st.text().map(str.encode))
def test_any_text_arrives_as_it_came(data):
    data = data.replace(b"\x1b", b"")
    assert relay(data, LEGACY) == data


def test_every_key_of_our_terminfo_entry(program):
    command = [program("infocmp"), "-1", "-x", "xterm-256color"]
    entry = subprocess.run(command, capture_output=True, check=True).stdout
    keys = [b"\x1b" + key for key in re.findall(rb"\tk(?!mous|xIN|xOUT)\w+=\\E(.+),", entry)]
    assert len(keys) > 60
    assert [relay(key, APPLICATION) for key in keys] == keys


def test_a_cell_beyond_the_format_loses_the_press_but_not_the_release():
    modes = InputModes(mouse_tracking=1000)
    assert encode_mouse(Mouse(MouseAction.PRESS, Button.LEFT, 223, 0), modes) == b""
    assert encode_mouse(Mouse(MouseAction.RELEASE, Button.LEFT, 223, 0), modes) == b"\x1b[M#\xff!"


def test_the_wheel_is_reported_with_modifiers_only_when_asked_for():
    wheel = Mouse(MouseAction.PRESS, Button.WHEEL_UP, 2, 3, Mod.CTRL)
    assert encode_mouse(wheel, LEGACY) == b""
    modes = InputModes(mouse_tracking=1002, mouse_format=1006)
    assert encode_mouse(wheel, modes) == b"\x1b[<80;3;4M"


def test_a_paste_keeps_every_byte_but_its_markers():
    data = bytes(range(256))
    assert encode_paste(data + b"\x1b[201~", LEGACY) == data
    bracketed = encode_paste(b"\x1b[201~" + data, InputModes(bracketed_paste=True))
    assert bracketed == b"\x1b[200~" + data + b"\x1b[201~"


@given(st.lists(st.sampled_from([b"\x1b", b"[20", b"1~", b"\x1b[20", b"\x1b[201~"])).map(b"".join))
@example(b"\x1b\x1b[20\x1b[201~1~[201~")
def test_no_paste_can_end_itself(data):
    assert encode_paste(data, InputModes(bracketed_paste=True)).count(b"\x1b[201~") == 1


@given(
    st.builds(
        Key,
        code=st.sampled_from([0, 9, 13, 27, 32, 97, 127, 233, 57352, 57400, 57414, 57441]),
        mods=st.sampled_from([0, 1, 2, 4, 65, 128]).map(Mod),
        text=st.sampled_from(["", " ", "a", "É"]),
        action=st.sampled_from(KeyAction),
        raw=st.sampled_from([b"", b"", b"\n"]),
    )
)
@example(Key(32, Mod.SHIFT, text=" "))
@example(Key(97, text="a"))
def test_the_shortcut_for_text_gives_the_same_bytes_in_every_mode(key):
    for flags, other_keys, is_on in itertools.product(range(32), range(3), (False, True)):
        if is_sent_as_text(key, flags):
            modes = InputModes(is_on, is_on, is_on, is_on, flags, other_keys)
            assert encode_key(key, modes) == key.text.encode()
