"""Keys for a pane, in the protocol that it asked for: xterm's, modifyOtherKeys or kitty's."""

from enum import IntFlag

from msgspec.structs import replace

from tuios_py.input.events import Key, KeyAction, Mod, NamedKey
from tuios_py.input.keyboard import (
    APPLICATION_KEYPAD,
    FUNCTIONAL,
    KEYPAD,
    LETTER_KEYS,
    TILDE_KEYS,
    character_of,
    latin_code,
)
from tuios_py.input.modes import InputModes


class KittyFlags(IntFlag):
    DISAMBIGUATE = 1
    EVENT_TYPES = 2
    ALTERNATE_KEYS = 4
    ALL_KEYS = 8
    TEXT = 16


# What Ctrl makes of a character, as on a VT220 and under X.
_CONTROLS = {
    **{chr(code): chr(code & 0x1F) for code in range(0x40, 0x7F)},
    **dict(zip(" 2345678/?-", "\0\0\x1b\x1c\x1d\x1e\x1f\x7f\x1f\x7f\x1f", strict=True)),
}
_ALL_KEYS = int(KittyFlags.ALL_KEYS)
_SHELL_KEYS = (NamedKey.ENTER, NamedKey.TAB, NamedKey.BACKSPACE)


def is_sent_as_text(key: Key, kitty_flags: int) -> bool:
    """Whether its bytes are its text whatever the other modes, as for most of what is typed."""
    if not key.text or key.raw or key.is_release or kitty_flags & _ALL_KEYS:
        return False
    return (
        0x20 <= key.code < FUNCTIONAL.start
        and key.code != 0x7F
        and not (key.mods and key.text == " ")
    )


def encode_key(key: Key, modes: InputModes) -> bytes:
    """The bytes for a key; none if the pane's protocol does not report it."""
    flags = KittyFlags(modes.kitty_flags)
    if key.raw and key.code:
        return key.raw
    if key.code == 0 and not (key.text and KittyFlags.ALL_KEYS | KittyFlags.TEXT in flags):
        prefix = b"\x1b" if Mod.ALT in key.mods else b""
        return b"" if key.is_release else prefix + key.raw + key.text.encode()
    # The other two flags only add to sequences that these three cause.
    if flags & (KittyFlags.DISAMBIGUATE | KittyFlags.EVENT_TYPES | KittyFlags.ALL_KEYS):
        return _kitty(key, flags, modes).encode()
    return b"" if key.is_release else _xterm(key, modes).encode()


def _xterm(key: Key, modes: InputModes) -> str:
    if key.code in KEYPAD:
        is_numeric = key.text or key.mods or not modes.application_keypad
        if key.code in APPLICATION_KEYPAD and not is_numeric:
            return "\x1bO" + APPLICATION_KEYPAD[key.code]
        twin = KEYPAD[key.code]
        key = replace(key, code=twin, shifted=twin)
    code = NamedKey.F16 if key.code == NamedKey.MENU else key.code
    modifiers = f";{key.held + 1}" if key.held else ""
    if code in TILDE_KEYS:
        return f"\x1b[{TILDE_KEYS[code]}{modifiers}~"
    if code in LETTER_KEYS:
        is_ss3 = modes.application_cursor or NamedKey.F1 <= code <= NamedKey.F4
        opening = f"[1{modifiers}" if modifiers else "O" if is_ss3 else "["
        return f"\x1b{opening}{LETTER_KEYS[code]}"

    character = chr(code) if code in (*_SHELL_KEYS, NamedKey.ESCAPE) else character_of(key)
    if character and _needs_other_keys(key, character, modes.modify_other_keys):
        return f"\x1b[27{modifiers};{ord(_shortcut_character(key) or character)}~"
    if key.text:
        return key.text
    # There are no bytes for Super, Hyper or Meta, and Cmd+K must not type a k.
    if not character or key.held & ~(Mod.SHIFT | Mod.ALT | Mod.CTRL):
        return ""
    return ("\x1b" if Mod.ALT in key.mods else "") + _without_alt(key, character, modes)


def _without_alt(key: Key, character: str, modes: InputModes) -> str:
    if key.code == NamedKey.ENTER and modes.newline_mode:
        return "\r\n"
    if key.code == NamedKey.TAB and Mod.SHIFT in key.mods:
        return "\x1b[Z"
    if key.code == NamedKey.BACKSPACE and modes.backspace_sends_bs != (Mod.CTRL in key.mods):
        return "\b"
    if Mod.CTRL in key.mods:
        return _CONTROLS.get(_shortcut_character(key), character)
    return character


def _shortcut_character(key: Key) -> str:
    """The key's character, taken from the US layout where Ctrl needs a Latin one."""
    if Mod.CTRL in key.mods and latin_code(key) != key.code:
        key = Key(latin_code(key), key.mods)
    return character_of(key)


def _needs_other_keys(key: Key, character: str, level: int) -> bool:
    """Level 2 reports every modified key; level 1 only those with no bytes of their own."""
    held = key.held
    if not level or not held or (held == Mod.SHIFT and key.code == NamedKey.TAB):
        return False
    if key.text:
        return level > 1 and key.text == " " and held == Mod.SHIFT
    if level > 1:
        return True
    if character in "\r\t":
        return bool(held & (Mod.SHIFT | Mod.CTRL))
    return (
        Mod.CTRL in held and character.isprintable() and _shortcut_character(key) not in _CONTROLS
    )


def _kitty(key: Key, flags: KittyFlags, modes: InputModes) -> str:
    if key.is_release and KittyFlags.EVENT_TYPES not in flags:
        return ""
    if KittyFlags.ALL_KEYS not in flags:
        if key.is_modifier:
            return ""
        if key.text:
            return key.text
        # These keep their bytes, so that `reset` can be typed after a program crashes.
        if key.code in _SHELL_KEYS and not key.held:
            return "" if key.is_release else _xterm(key, modes)

    # Here F3 has a number, because its letter also ends a cursor position report.
    if key.code == NamedKey.F3:
        number, final = "13", "~"
    elif key.code in LETTER_KEYS:
        number, final = "1", LETTER_KEYS[key.code]
    elif key.code in TILDE_KEYS and key.code <= NamedKey.F12:
        number, final = str(TILDE_KEYS[key.code]), "~"
    else:
        number, final = str(int(key.code)), "u"
        if KittyFlags.ALTERNATE_KEYS in flags:
            shifted = key.shifted if Mod.SHIFT in key.mods and key.shifted != key.code else 0
            number = f"{number}:{shifted or ''}:{key.base or ''}".rstrip(":")

    modifiers = str(key.mods + 1) if key.mods else ""
    if KittyFlags.EVENT_TYPES in flags and key.action is not KeyAction.PRESS:
        modifiers = f"{key.mods + 1}:{key.action:d}"
    text = ":".join(str(ord(point)) for point in key.text) if KittyFlags.TEXT in flags else ""
    parameters = f"{number};{modifiers};{text}".rstrip(";")
    return f"\x1b[{'' if parameters == '1' else parameters}{final}"
