"""Key names to the bytes that a real terminal sends for them in a program's modes."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from msgspec.structs import replace

from tuios_py.errors import nearest
from tuios_py.harness.modes import NO_MODES, Modes
from tuios_py.input import encoder
from tuios_py.input.encoder import KittyFlags
from tuios_py.input.events import Key, KeyAction, Mod, NamedKey
from tuios_py.input.keyboard import character_key, character_of, is_text, with_text

__tracebackhide__ = True

SHIFT, ALT, CTRL = 1, 2, 4
MODIFIERS = {
    "Ctrl": CTRL,
    "Alt": ALT,
    "Shift": SHIFT,
    "Super": 8,
    "Hyper": 16,
    "Meta": 32,
    "CapsLock": 64,
    "NumLock": 128,
}
_SHORT_MODIFIERS = {"C": CTRL, "M": ALT, "S": SHIFT}
EVENTS = {"Press": 1, "Repeat": 2, "Release": 3}

CHARACTER_KEYS = {"Enter": "\r", "Tab": "\t", "Esc": "\x1b", "Space": " ", "Backspace": "\x7f"}
_ALIASES = {"Return": "Enter", "Escape": "Esc"}
FUNCTION_KEYS = {
    name: NamedKey[re.sub("(?<=Page)", "_", name).upper()]
    for name in [
        *["Up", "Down", "Right", "Left", "Home", "End", "Insert", "Delete", "PageUp", "PageDown"],
        *(f"F{number}" for number in range(1, 13)),
    ]
}


@dataclass(frozen=True)
class KittyDetail:
    """What only the kitty protocol can say about a key."""

    event: str = ""
    shifted: str = ""
    base: str = ""
    text: str = ""

    def __post_init__(self) -> None:
        if self.event and self.event not in EVENTS:
            raise ValueError(unknown("key event", self.event, EVENTS))


@lru_cache(4096)
def encode_key(chord: str, detail: KittyDetail | None = None, modes: Modes = NO_MODES) -> bytes:
    """The bytes of a chord such as `q`, `Enter` or `Ctrl+Alt+Left`. Raises ValueError.

    Unless `detail` names one event, the key goes down and up. A chord that these modes cannot
    express, such as `Super+a` in a plain terminal, has no bytes.
    """
    name, modifiers = _split_chord(chord)
    if len(name) == 1 and not is_text(ord(name)) and name not in CHARACTER_KEYS.values():
        return (f"\x1b{name}" if modifiers & ALT else name).encode()
    detail = detail or KittyDetail()
    key = _describe(name, Mod(modifiers), detail)
    actions = [EVENTS[detail.event]] if detail.event else [KeyAction.PRESS, KeyAction.RELEASE]
    return b"".join(
        encoder.encode_key(
            replace(key, action=action, text="" if action is KeyAction.RELEASE else key.text), modes
        )
        for action in map(KeyAction, actions)
    )


def has_legacy_form(chord: str) -> bool:
    """Whether a plain terminal tells a chord from the same with any one modifier less."""
    name, modifiers = _split_chord(chord)
    held = [modifier for modifier, bit in MODIFIERS.items() if modifiers & bit]
    lesser = ("+".join([*(each for each in held if each != dropped), name]) for dropped in held)
    return encode_key(chord) not in [b"", *map(encode_key, lesser)]


def encode_text(text: str, modes: Modes = NO_MODES) -> bytes:
    """Text as typed key by key, which only the kitty protocol can tell from plain UTF-8."""
    as_keys = modes.kitty_flags & (KittyFlags.EVENT_TYPES | KittyFlags.ALL_KEYS)
    # The characters of an escape sequence are not keys.
    if not as_keys or "\x1b" in text:
        return text.encode(errors="surrogateescape")
    keys = {
        character: encode_key(character, modes=modes)
        if is_text(ord(character)) or character in CHARACTER_KEYS.values()
        else character.encode(errors="surrogateescape")
        for character in set(text)
    }
    return b"".join(map(keys.__getitem__, text))


def _describe(name: str, mods: Mod, detail: KittyDetail) -> Key:
    if name in FUNCTION_KEYS:
        return Key(FUNCTION_KEYS[name], mods)
    character = CHARACTER_KEYS.get(name, name)
    # By custom Ctrl+C is the same chord as Ctrl+c.
    if Mod.CTRL in mods and character.isascii():
        character = character.lower()
    key = character_key(character, mods)
    if shifted := detail.shifted or (Mod.SHIFT in key.mods and character_of(key)):
        key = with_text(replace(key, shifted=ord(shifted))) if key.code else key
    return replace(key, base=ord(detail.base or "\0"), text=detail.text or key.text)


def _split_chord(chord: str) -> tuple[str, int]:
    # The last character is never a separator, which lets `Alt++` name the plus key.
    *held, name = chord[:-1].split("+")
    name += chord[-1:]
    modifiers = 0
    for modifier in held:
        bit = MODIFIERS.get(modifier) or _SHORT_MODIFIERS.get(modifier)
        if not bit:
            raise ValueError(unknown("modifier", modifier, MODIFIERS))
        modifiers |= bit
    name = _ALIASES.get(name, name)
    if len(name) != 1 and name not in CHARACTER_KEYS and name not in FUNCTION_KEYS:
        hint = suggest(name, [*CHARACTER_KEYS, *FUNCTION_KEYS, *_ALIASES])
        raise ValueError(f"unknown key {name[:40]!r}{hint or '; a key is one character or a name'}")
    return name, modifiers


def unknown(what: str, word: str, choices: Collection[str]) -> str:
    hint = suggest(word, choices) or f"; choose from {', '.join(choices)}"
    return f"unknown {what} {word[:40]!r}{hint}"


def suggest(word: str, choices: Collection[str]) -> str:
    """A clause that offers the nearest choice, or nothing if none is near."""
    by_lowercase = {choice.lower(): choice for choice in choices}
    guess = nearest(word.lower(), by_lowercase)
    return f" (did you mean {by_lowercase[guess]}?)" if guess else ""
