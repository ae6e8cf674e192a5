"""What a browser says of a key, on layouts that Playwright cannot type with."""

import pytest

from tuios_py.input import KeyAction, Mod, chords_of
from tuios_py.protocol.page import Keystroke
from tuios_py.ui.browser.keys import key_of, keys_of

CASES = {
    "Cyrillic leader": (Keystroke("и", "KeyB", Mod.CTRL), "ctrl+b", ""),
    "Dvorak keeps its letters": (Keystroke("b", "KeyN", Mod.CTRL), "ctrl+b", ""),
    "German slash is Shift+7": (Keystroke("/", "Digit7", Mod.SHIFT), "/", "/"),
    "French digit is shifted": (Keystroke("1", "Digit1", Mod.SHIFT), "1", "1"),
    "AltGr": (Keystroke("@", "KeyQ"), "@", "@"),
    "Caps Lock": (Keystroke("A", "KeyA", Mod.CAPS_LOCK), "A", "A"),
    "Caps Lock and Ctrl": (Keystroke("B", "KeyB", Mod.CAPS_LOCK | Mod.CTRL), "ctrl+b", ""),
    "sharp s": (Keystroke("ß", "Minus"), "ß", "ß"),
    "keypad": (Keystroke("5", "Numpad5"), "5", "5"),
    "keypad without Num Lock": (Keystroke("ArrowUp", "Numpad8"), "up", ""),
    "Caps Lock made into Esc": (Keystroke("Escape", "CapsLock"), "esc", ""),
    "a release": (Keystroke("a", "KeyA", action=KeyAction.RELEASE), "a", ""),
}


@pytest.mark.parametrize("name", CASES)
def test_a_key(name):
    stroke, chord, text = CASES[name]
    key = key_of(stroke)
    assert chord in chords_of(key)
    assert key.text == text


@pytest.mark.parametrize("key", ["Dead", "", "\x02", "AudioVolumeUp"])
def test_what_is_no_key(key):
    assert key_of(Keystroke(key)) is None


def test_text_cannot_press_the_leader():
    assert [chords_of(key)[0] for key in keys_of("a\x02\x1bB\n")] == ["a", "B", "enter"]
