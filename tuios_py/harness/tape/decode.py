"""Input bytes to the commands that send exactly those bytes again, in the same modes."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from tuios_py.harness import keys, mouse
from tuios_py.harness.modes import NO_MODES, Modes
from tuios_py.harness.tape.inputs import Focus, Input, Key, Mouse, Paste, Raw, Type
from tuios_py.input.paste import PASTE_START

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


@cache
def _fixed_sequences(modes: Modes) -> dict[bytes, Input]:
    names = [*keys.CHARACTER_KEYS, *keys.FUNCTION_KEYS, *map(chr, range(126, 32, -1))]
    # Letters first, so that Ctrl+x is not called by a digit or a sign with the same byte.
    names.sort(key=lambda name: not name.isalpha())
    candidates: list[Input] = [Focus("In"), Focus("Out")]
    # The first spelling wins: Enter rather than Ctrl+m, Alt+A rather than Alt+Shift+a.
    for detail in (None, *map(keys.KittyDetail, keys.EVENTS)):
        for modifiers in (0, keys.SHIFT, keys.ALT, keys.CTRL, keys.CTRL | keys.ALT, 3, 5, 7):
            candidates += [Key((_chord(modifiers, name),), detail) for name in names]
    return {command.encode(modes): command for command in reversed(candidates)}


def decode_input(data: bytes, modes: Modes = NO_MODES) -> list[Input]:
    """Naming input only makes a tape easier to read; what has no exact name stays Raw."""
    commands: list[Input] = []
    for command in _commands(data, modes):
        match commands[-1:], command:
            case [Type(before)], Type(after) if len(before) < _KEYS_PER_LINE**2:
                commands[-1] = Type(before + after)
            case [Key(earlier, None)], Key(later, None) if len(earlier) < _KEYS_PER_LINE:
                commands[-1] = Key(earlier + later)
            case _:
                commands.append(command)
    return commands


def _commands(data: bytes, modes: Modes) -> Iterator[Input]:
    for token in _TOKEN.finditer(data.decode(errors="surrogateescape")):
        sent, command = token[0].encode(errors="surrogateescape"), None
        with contextlib.suppress(ValueError, LookupError, OverflowError):
            names = _names(token, sent, modes) if len(sent) <= _LONGEST else ()
            command = next((each for each in names if each.encode(modes) == sent), None)
        if command:
            yield command
        else:
            yield from (Raw(sent[at : at + _LONGEST]) for at in range(0, len(sent), _LONGEST))


def _names(token: re.Match[str], sent: bytes, modes: Modes) -> Iterator[Input]:
    """The commands that may have sent a token, the most readable first."""
    known = _fixed_sequences(modes).get(sent)
    text = token["text"]
    if isinstance(known, Key) and len(known.keys[0]) == 1:
        text = known.keys[0]
    # An editor may strip a line's last blank, and nobody would see an invisible character.
    if text and text.isprintable() and not text.endswith(" "):
        yield Type(text)
    if known:
        yield known
    if token["paste"] is not None:
        yield Paste(sent[len(PASTE_START) : -len(PASTE_START)])
    elif token["mouse"]:
        event = _mouse(*map(int, token["mouse"].split(";")), released=sent.endswith(b"m"))
        yield event
        yield replace(event, x=event.x // modes.cell_pixels[0], y=event.y // modes.cell_pixels[1])
        yield replace(event, options=(*event.options, "SGR"))
    elif token["kitty"]:
        yield _kitty_key(token["kitty"])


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
