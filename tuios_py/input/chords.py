"""Names for key presses, so that a binding is a dictionary look-up.

A canonical name has its modifiers in the order ctrl, alt, shift, super. Shift is folded into the
character where a legacy host would do so: `M`, `!`, `alt+!`, but `alt+shift+m` and `shift+tab`.
"""

import re
import sys
from functools import lru_cache

from msgspec.structs import replace

from tuios_py.errors import did_you_mean
from tuios_py.input.events import Key, Mod, NamedKey
from tuios_py.input.keyboard import (
    KEYPAD,
    US_SHIFTED,
    character_of,
    is_character,
    latin_code,
    other_case,
    with_shift,
    with_text,
)

_MODS = {"ctrl": Mod.CTRL, "alt": Mod.ALT, "shift": Mod.SHIFT, "super": Mod.SUPER}
_ALL_MODS = _MODS | {"hyper": Mod.HYPER, "meta": Mod.META}
_MAC_MODS = {"opt": Mod.ALT, "option": Mod.ALT}
MODIFIER_KEYS = {
    side + name: (NamedKey[f"{side}_{name}".upper()], mod)
    for side in ("left", "right")
    for name, mod in _ALL_MODS.items()
}
_OWN_MOD: dict[int, Mod] = dict(MODIFIER_KEYS.values())
_NAMES: dict[int, str] = {
    ord(" "): "space",
    NamedKey.ESCAPE: "esc",
    NamedKey.PAGE_UP: "pgup",
    NamedKey.PAGE_DOWN: "pgdown",
    **{
        NamedKey[name.upper()]: name
        for name in ("enter", "tab", "backspace", "insert", "delete", "home", "end")
    },
    **{NamedKey[name.upper()]: name for name in ("up", "down", "left", "right")},
    **{NamedKey.F1 + n: f"f{n + 1}" for n in range(12)},
    **{code: name for name, (code, _) in MODIFIER_KEYS.items()},
}
_CODES = {name: code for code, name in _NAMES.items()} | {
    "return": NamedKey.ENTER,
    "escape": NamedKey.ESCAPE,
    "pageup": NamedKey.PAGE_UP,
    "pagedown": NamedKey.PAGE_DOWN,
}
_US_UNSHIFTED = {shifted: plain for plain, shifted in US_SHIFTED.items()}

# A legacy host sends one byte for both.
_LOOKALIKES = {Key(ord("_"), Mod.CTRL): "ctrl+/", Key(ord(" "), Mod.CTRL): "ctrl+@"}


def parse_chord(spelling: str) -> str:
    """The canonical name of a key as a config file spells it. Raises ValueError."""
    return _name(*_parse(spelling))


def key_for(chord: str) -> Key:
    """The key that a US keyboard sends for a chord. Raises ValueError."""
    code, mods = _parse(chord)
    if chr(code) in _US_UNSHIFTED:
        code, mods = ord(_US_UNSHIFTED[chr(code)]), mods | Mod.SHIFT
    shifted = ord(with_shift(chr(code))) if Mod.SHIFT in mods else code
    return with_text(Key(code, mods, shifted if shifted != code else 0))


@lru_cache(maxsize=256)
def chords_of(key: Key) -> tuple[str, ...]:
    """The canonical names that a key matches, best first. A release matches as its press does."""
    mods = key.held & ~own_modifier(key)
    lookalike = _LOOKALIKES.get(replace(key, raw=b""))
    code = KEYPAD.get(key.code, key.code)
    if len(key.text) > 1 or not (key.text or code in _NAMES or is_character(code)):
        return ()
    if code in _NAMES:
        return _unique(_name(code, mods), lookalike)
    if key.text and key.text != character_of(key):
        # AltGr, Option or a dead key made this text, so the key under it says nothing.
        return (_name(ord(key.text), Mod.NONE),)
    # Caps Lock changes what is typed, but no shortcut.
    character = key.text or character_of(replace(key, mods=mods))
    made = _name(ord(character), mods & ~Mod.SHIFT)
    if other_case(character) != character or key.code in KEYPAD:
        mods = mods & ~Mod.SHIFT | (Mod.SHIFT if character.isupper() else Mod.NONE)
    pressed = (_name(place, mods) for place in (code, latin_code(key)) if is_character(place))
    return _unique(made, *pressed, lookalike)


def command_chord(key: Key) -> str:
    """The one name that a mode with fixed Latin keys, such as copy mode, knows a key by."""
    chords = chords_of(key)
    return next((chord for chord in chords if chord.isascii()), chords[0] if chords else "")


def own_modifier(key: Key) -> Mod:
    """The modifier that this key is, if it is one."""
    return _OWN_MOD.get(key.code, Mod.NONE)


def _unique(*names: str | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, names)))


def _name(code: int, mods: Mod) -> str:
    name = _NAMES.get(code)
    if name is None:
        name = with_shift(chr(code)) if Mod.SHIFT in mods else chr(code)
        mods &= ~Mod.SHIFT
        if mods and name.isupper() and other_case(name) != name:
            name, mods = other_case(name), mods | Mod.SHIFT
    return "".join(f"{prefix}+" for prefix, mod in _ALL_MODS.items() if mod in mods) + name


def _parse(spelling: str) -> tuple[int, Mod]:
    chord = spelling.strip() or spelling
    # The last character is always the key's, even a plus.
    *prefixes, name = re.split(r"\s*\+(?=.)\s*", chord)
    mods = Mod.NONE
    for prefix in prefixes:
        mod = _modifier(prefix.lower(), spelling)
        if mod in mods:
            raise ValueError(f"The key {spelling!r} has {prefix.lower()} twice. Remove one.")
        mods |= mod
    if name.lower() in _CODES:
        return _CODES[name.lower()], mods
    if len(name) != 1 or not is_character(ord(name)):
        hint = did_you_mean(name, _CODES) or "Write a character or a name, as in ctrl+b or alt+up."
        raise ValueError(f"{spelling!r} names no key. {hint}")
    if name.isupper() and other_case(name) != name:
        return ord(other_case(name)), mods or Mod.SHIFT
    return ord(name), mods


def _modifier(name: str, spelling: str) -> Mod:
    known = _MODS | _MAC_MODS if sys.platform == "darwin" else _MODS
    if name in known:
        return known[name]
    if name in _MAC_MODS:
        raise ValueError(f"The key {spelling!r} has {name}, which only macOS has. Write alt.")
    hint = did_you_mean(name, known) or f"The modifiers are {', '.join(known)}."
    raise ValueError(f"The key {spelling!r} has an unknown modifier, {name!r}. {hint}")
