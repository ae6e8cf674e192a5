"""Input bytes to the commands that send exactly those bytes again."""

import contextlib
import re
from collections.abc import Iterator

from tuios_py.harness import keys, mouse
from tuios_py.harness.tape.inputs import Focus, Input, Key, Mouse, Paste, Raw, Type
from tuios_py.harness.terminal import PASTE_START

# Small enough that a command stays under the limit of a line, even with every byte escaped.
_LONGEST = 100_000
_KEYS_PER_LINE = 12
_TOKEN = re.compile(
    r"""\x1b\[200~ (?P<paste>(?:(?!\x1b\[20[01]~).)*+) \x1b\[201~
    | \x1b\[< (?P<mouse>[0-9]{1,3};[0-9]{1,4};[0-9]{1,4}) [Mm]
    | \x1b\[ (?P<kitty>[0-9:;]{1,99}) u
    | \x1b\[M .{3} | \x1b\[ [ -?]*+ [@-~] | \x1bO [@-~] | \x1b[]PX^_] [^\x07\x1b]*+ (?:\x07|\x1b\\)
    | (?P<text>[^\x00-\x1f\x7f-\x9f\udc80-\udcff]+) | [\udc80-\udcff]+ | \x1b[^\x1b] | .""",
    re.VERBOSE | re.DOTALL,
)


def _chord(modifiers: int, name: str) -> str:
    return "+".join([*(held for held, bit in keys.MODIFIERS.items() if modifiers & bit), name])


def _fixed_sequences() -> dict[bytes, Input]:
    names = [*keys.CHARACTER_KEYS, *keys.FUNCTION_KEYS, *map(chr, range(126, 32, -1))]
    table: dict[bytes, Input] = {focus.encode(): focus for focus in (Focus("In"), Focus("Out"))}
    # The first spelling wins: Enter rather than Ctrl+m, Alt+A rather than Alt+Shift+a.
    for modifiers in (0, keys.ALT, keys.CTRL, keys.CTRL | keys.ALT, 1, 3, 5, 7):
        for name in names:
            key = Key((_chord(modifiers, name),))
            table.setdefault(key.encode(), key)
    return table


_FIXED = _fixed_sequences()


def decode_input(data: bytes) -> list[Input]:
    """Naming input only makes a tape easier to read; what has no exact name stays Raw."""
    commands: list[Input] = []
    for command in _commands(data):
        match commands[-1:], command:
            case [Key(earlier, None)], Key(later, None) if len(earlier) < _KEYS_PER_LINE:
                commands[-1] = Key(earlier + later)
            case _:
                commands.append(command)
    return commands


def _commands(data: bytes) -> Iterator[Input]:
    for token in _TOKEN.finditer(data.decode(errors="surrogateescape")):
        sent, command = token[0].encode(errors="surrogateescape"), None
        with contextlib.suppress(ValueError, LookupError, OverflowError):
            named = _name(token, sent)
            command = named if len(sent) <= _LONGEST and named.encode() == sent else None
        if command:
            yield command
        else:
            yield from (Raw(sent[at : at + _LONGEST]) for at in range(0, len(sent), _LONGEST))


def _name(token: re.Match[str], sent: bytes) -> Input:
    if token["text"]:
        # An editor may strip a line's last blank, and nobody would see an invisible character.
        plain = token["text"].isprintable() and not token["text"].endswith(" ")
        return Type(token["text"]) if plain else _FIXED[sent]
    if token["paste"] is not None:
        return Paste(sent[len(PASTE_START) : -len(PASTE_START)])
    if token["mouse"]:
        return _mouse(*map(int, token["mouse"].split(";")), released=sent.endswith(b"m"))
    if token["kitty"] and sent not in _FIXED:
        return _kitty_key(token["kitty"])
    return _FIXED[sent]


def _mouse(*numbers: int, released: bool) -> Mouse:
    code, x, y = numbers
    if not (x and y):
        raise ValueError("cells count from 1")
    held = tuple(name for name, bit in mouse.MOUSE_MODIFIERS.items() if code & bit)
    flags = mouse.MOTION + sum(mouse.MOUSE_MODIFIERS.values())
    button = {number: name for name, number in mouse.BUTTONS.items()}[code & ~flags]
    moved = "Move" if button == "None" else "Drag"
    action = "Release" if released else moved if code & mouse.MOTION else "Press"
    return Mouse(action, button, x - 1, y - 1, held)


def _kitty_key(parameters: str) -> Key:
    codes, state, text = (field.split(":") for field in [*parameters.split(";"), "", ""][:3])
    key, shifted, base = (code and chr(int(code)) for code in [*codes, "", ""][:3])
    name = {character: name for name, character in keys.CHARACTER_KEYS.items()}.get(key, key)
    events = {str(number): event for event, number in keys.EVENTS.items()}
    inserted = "".join(chr(int(code)) for code in text if code)
    if not (name and (name + shifted + base + inserted).isprintable()):
        raise ValueError("a key that has no name")
    detail = keys.KittyDetail(events[state[1]] if state[1:] else "", shifted, base, inserted)
    chord = _chord(int(state[0] or 1) - 1, name)
    return Key((chord,), None if detail == keys.KittyDetail() else detail)
