"""Key names to bytes: xterm's where xterm has some, else the kitty protocol's.

The modes that a program has set play no part, so a tape always sends the same bytes.
"""

from collections.abc import Collection
from dataclasses import dataclass

from tuios_py.errors import nearest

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
# The number and the final byte of each key's CSI sequence.
FUNCTION_KEYS = {
    "Up": (1, "A"),
    "Down": (1, "B"),
    "Right": (1, "C"),
    "Left": (1, "D"),
    "Home": (1, "H"),
    "End": (1, "F"),
    "Insert": (2, "~"),
    "Delete": (3, "~"),
    "PageUp": (5, "~"),
    "PageDown": (6, "~"),
    **{f"F{n}": (1, final) for n, final in enumerate("PQRS", 1)},
    **{f"F{n}": (number, "~") for n, number in enumerate([15, 17, 18, 19, 20, 21, 23, 24], 5)},
}
_CONTROLS = {" ": "\0", **{chr(code): chr(code & 31) for code in [*range(64, 96), *range(97, 123)]}}


@dataclass(frozen=True)
class KittyDetail:
    """What only the kitty protocol can say about a key."""

    event: str = ""
    shifted: str = ""
    base: str = ""
    text: str = ""


def encode_key(chord: str, detail: KittyDetail | None = None) -> bytes:
    """The bytes of a chord such as `q`, `Enter` or `Ctrl+Alt+Left`. Raises ValueError."""
    name, modifiers = _split_chord(chord)
    legacy = None if detail else _legacy(name, modifiers)
    return (legacy or _kitty(name, modifiers, detail or KittyDetail())).encode()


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


def _legacy(name: str, modifiers: int) -> str | None:
    if modifiers & ~(SHIFT | ALT | CTRL):
        return None
    if name in FUNCTION_KEYS:
        number, final = FUNCTION_KEYS[name]
        if modifiers:
            return f"\x1b[{number};{modifiers + 1}{final}"
        return f"\x1b[{number}~" if final == "~" else f"\x1b{'O' if final >= 'P' else '['}{final}"
    character: str | None = CHARACTER_KEYS.get(name, name)
    if modifiers & SHIFT:
        # What Shift makes of anything but a letter depends on the keyboard's layout.
        if modifiers & CTRL or len(name.upper()) > 1 or not name.isalpha():
            return None
        character = name.upper()
    if modifiers & CTRL:
        character = _CONTROLS.get(character or "")
    return character and "\x1b" * bool(modifiers & ALT) + character


def _kitty(name: str, modifiers: int, detail: KittyDetail) -> str:
    if name in FUNCTION_KEYS:
        # CSI R is the cursor report, so kitty gave F3 a number.
        number, final = (13, "~") if name == "F3" else FUNCTION_KEYS[name]
    else:
        number, final = ord(CHARACTER_KEYS.get(name, name)), "u"
    alternates = [str(ord(key)) if key else "" for key in (detail.shifted, detail.base)]
    state = f"{modifiers + 1}:{EVENTS[detail.event]}" if detail.event else str(modifiers + 1)
    fields = [
        ":".join([str(number), *alternates]).rstrip(":"),
        "" if state == "1" else state,
        ":".join(str(ord(character)) for character in detail.text),
    ]
    return f"\x1b[{';'.join(fields).rstrip(';')}{final}"
