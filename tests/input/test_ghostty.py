"""Ghostty's encoders as a witness: a pane gets through us what it would get from Ghostty itself."""

import re
from itertools import product

import pytest

from tuios_py.input import (
    Button,
    Decoder,
    InputModes,
    KeyAction,
    Mod,
    Mouse,
    MouseAction,
    encode_key,
    encode_mouse,
)

pyghostty = pytest.importorskip("pyghostty")
ffi, lib = pyghostty.ffi, pyghostty.lib

# Ghostty's name for a key, and the characters on it.
TEXT_KEYS = {"A": "aA", "Z": "zZ", "DIGIT_1": "1!", "PERIOD": ".>", "SPACE": "  ", "C": "сС"}
SHELL_KEYS = ["ENTER", "TAB", "BACKSPACE", "ESCAPE"]
CURSOR_KEYS = ["ARROW_UP", "ARROW_LEFT", "HOME", "END", "INSERT", "DELETE", "PAGE_UP"]
FUNCTION_KEYS = ["F1", "F2", "F4", "F5", "F11", "F12"]
KITTY_KEYS = ["F3", "F13", "F25", "NUMPAD_ENTER", "NUMPAD_UP", "SHIFT_LEFT", "CAPS_LOCK", "PAUSE"]
KEY_MODS = {Mod.SHIFT: 1, Mod.CTRL: 2, Mod.ALT: 4, Mod.SUPER: 8, Mod.NUM_LOCK: 32}
KEY_ACTIONS = {KeyAction.RELEASE: 0, KeyAction.PRESS: 1, KeyAction.REPEAT: 2}
BUTTONS = [
    Button.NONE,
    Button.LEFT,
    Button.RIGHT,
    Button.MIDDLE,
    Button.WHEEL_UP,
    Button.WHEEL_DOWN,
    Button.WHEEL_LEFT,
    Button.WHEEL_RIGHT,
    Button.BACK,
    Button.FORWARD,
]
TRACKING = [0, 9, 1000, 1002, 1003]
FORMATS = [0, 1005, 1006, 1015]


def new(kind):
    handle = ffi.new(f"Ghostty{kind.title().replace('_', '')}*")
    assert getattr(lib, f"ghostty_{kind}_new")(ffi.NULL, handle) == 0
    return ffi.gc(handle[0], getattr(lib, f"ghostty_{kind}_free"))


def output(encode, encoder, event):
    buffer, size = ffi.new("char[]", 128), ffi.new("size_t*")
    assert encode(encoder, event, buffer, len(buffer), size) == 0
    return ffi.buffer(buffer, size[0])[:]


def ghostty_mods(mods):
    return sum(bit for mod, bit in KEY_MODS.items() if mod in mods)


def ghostty_key(name, mods, action, modes):
    encoder, event = new("key_encoder"), new("key_event")
    for option, ctype, value in [
        ("KITTY_FLAGS", "uint8_t", modes.kitty_flags),
        ("CURSOR_KEY_APPLICATION", "bool", modes.application_cursor),
        ("MODIFY_OTHER_KEYS_STATE_2", "bool", modes.modify_other_keys == 2),
        ("ALT_ESC_PREFIX", "bool", True),
        ("MACOS_OPTION_AS_ALT", "int", lib.GHOSTTY_OPTION_AS_ALT_TRUE),
    ]:
        key = getattr(lib, f"GHOSTTY_KEY_ENCODER_OPT_{option}")
        lib.ghostty_key_encoder_setopt(encoder, key, ffi.new(f"{ctype}*", value))
    lib.ghostty_key_event_set_key(event, getattr(lib, f"GHOSTTY_KEY_{name}"))
    lib.ghostty_key_event_set_action(event, KEY_ACTIONS[action])
    lib.ghostty_key_event_set_mods(event, ghostty_mods(mods))
    if name in TEXT_KEYS:
        text = TEXT_KEYS[name][Mod.SHIFT in mods].encode()
        lib.ghostty_key_event_set_utf8(event, text, len(text))
        lib.ghostty_key_event_set_unshifted_codepoint(event, ord(TEXT_KEYS[name][0]))
        lib.ghostty_key_event_set_consumed_mods(event, ghostty_mods(mods & Mod.SHIFT))
    data = output(lib.ghostty_key_encoder_encode, encoder, event)
    # On some keys Ghostty spells out that an event is a press, which is the default.
    return re.sub(rb"(?:(?<=\[)1;1|;1)?:1(?=[A-Z~]$)", b"", data)


def ghostty_mouse(mouse, modes):
    encoder, event = new("mouse_encoder"), new("mouse_event")
    size = ffi.new(
        "GhosttyMouseEncoderSize*", [ffi.sizeof("GhosttyMouseEncoderSize"), 999, 999, 1, 1]
    )
    for option, value in [
        ("EVENT", ffi.new("int*", TRACKING.index(modes.mouse_tracking))),
        ("FORMAT", ffi.new("int*", FORMATS.index(modes.mouse_format))),
        ("SIZE", size),
    ]:
        key = getattr(lib, f"GHOSTTY_MOUSE_ENCODER_OPT_{option}")
        lib.ghostty_mouse_encoder_setopt(encoder, key, value)
    lib.ghostty_mouse_event_set_action(event, mouse.action - 1)
    if mouse.button is not Button.NONE:
        lib.ghostty_mouse_event_set_button(event, BUTTONS.index(mouse.button))
    lib.ghostty_mouse_event_set_mods(event, ghostty_mods(mouse.mods))
    lib.ghostty_mouse_event_set_position(event, [mouse.x, mouse.y])
    return output(lib.ghostty_mouse_encoder_encode, encoder, event)


def decode(data):
    decoder = Decoder()
    return decoder.feed(data) + decoder.flush()


def disagreements(names, all_mods, host, pane):
    found = []
    for name, mods, action in product(names, map(Mod, all_mods), KeyAction):
        sent = ghostty_key(name, mods, action, host)
        ours = b"".join(encode_key(key, pane) for key in decode(sent))
        if ours != (theirs := ghostty_key(name, mods, action, pane)):
            found.append((name, mods, action, ours, theirs))
    return found


@pytest.mark.parametrize("flags", [1, 3, 5, 7, 9, 11, 13, 15, 25, 31])
def test_a_kitty_pane(flags):
    names = [*TEXT_KEYS, *SHELL_KEYS, *CURSOR_KEYS, *FUNCTION_KEYS, *KITTY_KEYS]
    host, pane = InputModes(kitty_flags=flags | 5), InputModes(kitty_flags=flags)
    assert disagreements(names, [*range(9), 128, 132], host, pane) == []


@pytest.mark.parametrize("application", [False, True])
@pytest.mark.parametrize("host", [InputModes(kitty_flags=5), InputModes(modify_other_keys=2)])
def test_a_legacy_pane(host, application):
    pane = InputModes(application_cursor=application)
    assert disagreements(CURSOR_KEYS + FUNCTION_KEYS, range(8), host, pane) == []
    assert disagreements(TEXT_KEYS, range(4), host, pane) == []
    assert disagreements(["A", "Z", "SPACE", "BACKSPACE"], [4, 6], host, pane) == []
    assert disagreements(SHELL_KEYS, [0, 2], host, pane) == []


def test_a_pane_with_modify_other_keys():
    host, pane = InputModes(kitty_flags=5), InputModes(modify_other_keys=2)
    assert disagreements(["A", "DIGIT_1", "SPACE", "ENTER", "TAB"], range(2, 8), host, pane) == []


@pytest.mark.parametrize("mouse_format", FORMATS)
@pytest.mark.parametrize("tracking", TRACKING)
def test_mouse(tracking, mouse_format):
    modes = InputModes(mouse_tracking=tracking, mouse_format=mouse_format)
    host = InputModes(mouse_tracking=1003, mouse_format=1006)
    for action, button, mods, x in product(MouseAction, BUTTONS, map(Mod, range(8)), [0, 111, 222]):
        if (button is Button.NONE and action is not MouseAction.MOVE) or (
            button.is_wheel and action is not MouseAction.PRESS
        ):
            continue
        mouse = Mouse(action, button, x, 4, mods)
        assert decode(ghostty_mouse(mouse, host)) == [mouse]
        expected = ghostty_mouse(mouse, modes)
        if mouse_format == 1005 and expected:
            # xterm encodes the button in UTF-8 too; Ghostty only the cell.
            expected = expected[:4].decode("latin-1").encode() + expected[4:]
        assert encode_mouse(mouse, modes) == expected, mouse
