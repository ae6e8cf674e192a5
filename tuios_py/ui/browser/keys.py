"""From what a browser says of a key to what a terminal with the kitty protocol would."""

from msgspec.structs import replace

from tuios_py.input import Key, Mod, NamedKey
from tuios_py.input.keyboard import (
    US_SHIFTED,
    character_key,
    is_character,
    is_text,
    other_case,
    with_text,
)
from tuios_py.protocol.page import Keystroke

# By KeyboardEvent.key.
_NAMED = {
    **{name: NamedKey[name.upper()] for name in ("Tab", "Enter", "Escape", "Backspace")},
    **{name: NamedKey[name.upper()] for name in ("Insert", "Delete", "Home", "End", "Pause")},
    **{f"Arrow{way}": NamedKey[way.upper()] for way in ("Left", "Right", "Up", "Down")},
    **{f"F{n + 1}": NamedKey.F1 + n for n in range(20)},
    "PageUp": NamedKey.PAGE_UP,
    "PageDown": NamedKey.PAGE_DOWN,
    "ContextMenu": NamedKey.MENU,
}
# The rest are by KeyboardEvent.code, which names a key's place.
_MODIFIERS = {
    name + side: NamedKey[f"{side}_{ours}".upper()]
    for name, ours in {"Shift": "shift", "Control": "ctrl", "Alt": "alt", "Meta": "super"}.items()
    for side in ("Left", "Right")
}
_KEYPAD = {
    (f"Numpad{name}", key): NamedKey[f"KP_{name.upper()}"]
    for name, key in [
        *zip("0123456789", "0123456789", strict=True),
        *zip(("Decimal", "Divide", "Multiply", "Subtract", "Add"), "./*-+", strict=True),
        ("Enter", "Enter"),
    ]
}
_US_KEYS = {
    **{f"Key{letter.upper()}": letter for letter in "abcdefghijklmnopqrstuvwxyz"},
    **{f"Digit{digit}": digit for digit in "0123456789"},
    "Backquote": "`", "Minus": "-", "Equal": "=", "BracketLeft": "[", "BracketRight": "]",
    "Backslash": "\\", "Semicolon": ";", "Quote": "'", "Comma": ",", "Period": ".", "Slash": "/",
}  # fmt: skip
_TYPED_CONTROLS = {"\n": NamedKey.ENTER, "\t": NamedKey.TAB}


def key_of(stroke: Keystroke) -> Key | None:
    """None for a key that means nothing to a terminal, such as a dead one."""
    named = _KEYPAD.get((stroke.code, stroke.key)) or _NAMED.get(stroke.key)
    if not named and stroke.key in ("Shift", "Control", "Alt", "Meta"):
        named = _MODIFIERS.get(stroke.code)
    if named:
        return with_text(Key(named, stroke.mods, action=stroke.action))
    if len(stroke.key) != 1 or not is_character(ord(stroke.key)):
        return None
    key = with_text(replace(_character(stroke), action=stroke.action))
    # The browser has applied the layout already, AltGr and Caps Lock included.
    return replace(key, text=stroke.key) if key.text else key


def keys_of(text: str) -> list[Key]:
    """Other controls are left out: text must not be able to press the leader."""
    return [
        Key(_TYPED_CONTROLS[each]) if each in _TYPED_CONTROLS else character_key(each)
        for each in text
        if each in _TYPED_CONTROLS or is_text(ord(each))
    ]


def _character(stroke: Keystroke) -> Key:
    made, mods, on_us_keyboard = stroke.key, stroke.mods, _US_KEYS.get(stroke.code, "")
    plain = made
    if other_case(made) != made:
        plain = made.lower()
        if made.isupper() and Mod.CAPS_LOCK not in mods:
            mods |= Mod.SHIFT
    elif Mod.SHIFT in mods and US_SHIFTED.get(on_us_keyboard) == made:
        plain = on_us_keyboard
    elif made != " ":
        mods &= ~Mod.SHIFT  # it went into making the character, from a key that we do not know
    shifted = (other_case(plain) if plain.islower() else made) if Mod.SHIFT in mods else plain
    base = ord(on_us_keyboard) if on_us_keyboard not in ("", plain) else 0
    return Key(ord(plain), mods, ord(shifted) if shifted != plain else 0, base)
