"""tmux's names for keys, as our chords."""

import re

_NAMES = {
    "enter": "enter", "tab": "tab", "btab": "shift+tab", "escape": "esc", "space": "space",
    "bspace": "backspace", "up": "up", "down": "down", "left": "left", "right": "right",
    "home": "home", "end": "end", "ic": "insert", "insert": "insert", "dc": "delete",
    "delete": "delete", "ppage": "pgup", "pageup": "pgup", "pgup": "pgup", "npage": "pgdown",
    "pagedown": "pgdown", "pgdn": "pgdown", "kpenter": "enter",
    **{f"f{number}": f"f{number}" for number in range(1, 13)},
    **{f"kp{key}": key for key in "/*-+.0123456789"},
}  # fmt: skip
_MODIFIERS = {"c": "ctrl", "m": "alt", "s": "shift"}
_KEY = re.compile(r"(\^(?=.))?((?:[cms]-)*)(.+)", re.IGNORECASE | re.DOTALL)
_MOUSE = re.compile(r"(?:[cms]-)*(?:mouse|wheel|(?:second|double|triple)click)\w+", re.IGNORECASE)


def chord_of(name: str) -> str | None:
    """None if it names no key, in which case `send-keys` takes it for text."""
    if re.fullmatch(r"0x0*[0-9a-fA-F]{1,5}", name):
        return chr(int(name, 16))
    found = _KEY.fullmatch(name)
    if not found:
        return None
    caret, prefixes, key = found.groups()
    key = "space" if key == " " else key if len(key) == 1 else _NAMES.get(key.lower(), "")
    if key < " ":
        return None
    held = prefixes.lower() + "c" * bool(caret)
    if "c" in held and len(key) == 1:
        key = key.lower()  # a terminal sends C-A as C-a
    return "+".join([*(word for flag, word in _MODIFIERS.items() if flag in held), key])


def name_of(chord: str) -> str:
    """The other way, for the prefix."""
    *modifiers, key = re.split(r"\+(?=.)", chord)
    held = "".join(f"{flag.upper()}-" for flag, word in _MODIFIERS.items() if word in modifiers)
    named = next((name.capitalize() for name, ours in _NAMES.items() if ours == key), key)
    return held + (key if len(key) == 1 else named)


def is_mouse(name: str) -> bool:
    return _MOUSE.fullmatch(name) is not None
