"""The meaning of one whole character or sequence from the host. None means: swallow it."""

import re
from functools import lru_cache

from msgspec.structs import replace

from tuios_py.input.events import (
    BACKGROUND,
    FOREGROUND,
    LAST_CELL,
    TEXT_LIMIT,
    Button,
    CellSizeReport,
    ColorReport,
    ColorSchemeChanged,
    CursorReport,
    DeviceAttributes,
    Focus,
    GraphicsReport,
    HostEvent,
    Key,
    KeyAction,
    KeyboardFlagsReport,
    Mod,
    ModeReport,
    Mouse,
    MouseAction,
    NamedKey,
    StatusUnderstood,
)
from tuios_py.input.keyboard import (
    APPLICATION_KEYPAD,
    LETTER_KEYS,
    TILDE_KEYS,
    character_key,
    character_of,
    is_character,
    is_text,
    with_text,
)
from tuios_py.input.mouse import MOD_BITS, MOTION

_CONTROL_KEYS = (NamedKey.TAB, NamedKey.ENTER, NamedKey.ESCAPE, NamedKey.BACKSPACE)
_BY_LETTER = {letter: code for code, letter in LETTER_KEYS.items()}
_BY_SS3 = _BY_LETTER | {letter: code for code, letter in APPLICATION_KEYPAD.items()}
_BY_NUMBER = {number: code for code, number in TILDE_KEYS.items()} | {
    # The VT220's, which the Linux console, screen and rxvt send.
    1: NamedKey.HOME,
    4: NamedKey.END,
    7: NamedKey.HOME,
    8: NamedKey.END,
    **{11 + n: NamedKey.F1 + n for n in range(4)},
    NamedKey.KP_BEGIN: NamedKey.KP_BEGIN,
}
_RXVT_ARROWS = {letter.lower(): _BY_LETTER[letter] for letter in "ABCD"}
_RXVT_SUFFIXES = {"$": Mod.SHIFT, "^": Mod.CTRL, "@": Mod.CTRL | Mod.SHIFT}

# Sequences that have no parameters to read, without their CSI.
_FIXED: dict[str, HostEvent] = {
    "I": Focus(True),
    "O": Focus(False),
    "?997;1n": ColorSchemeChanged(),
    "?997;2n": ColorSchemeChanged(),
    "G": Key(NamedKey.KP_BEGIN),
    **{f"[{letter}": Key(code) for code, letter in enumerate("ABCDE", NamedKey.F1)},
    **{letter: Key(code, Mod.SHIFT) for letter, code in _RXVT_ARROWS.items()},
}

_KEY = re.compile(
    r"""(?P<code>\d*) (?::(?P<shifted>\d*) (?::(?P<base>\d*))?)?
        (?:;(?P<mods>\d*) (?::(?P<action>[123]?))? (?:;(?P<text>[\d:]*))?)?
        (?P<final>[A-Zu~$^@])""",
    re.VERBOSE,
)
_OTHER_KEY = re.compile(r"27;(\d+);(\d+)~")
_MOUSE = re.compile(r"(<?)(\d+);(-?\d+);(-?\d+)([Mm])")
_MODE_REPORT = re.compile(r"\?(\d{1,5});(\d)\$y")
_FLAGS_REPORT = re.compile(r"\?(\d{1,3})u")
_CURSOR_REPORT = re.compile(r"([0-9]{1,5});([0-9]{1,5})R")
_CELL_SIZE = re.compile(r"6;(\d{1,4});(\d{1,4})t")
_DEVICE_ATTRIBUTES = re.compile(r"\?[\d;]*c")
_SIXEL_LIMIT = re.compile(r"\?([12]);0;(\d{1,5}(?:;\d{1,5})?)S")
_KITTY_GRAPHICS = re.compile(rb"_Gi=(\d{1,10});OK")
_COLOR_REPORT = re.compile(
    rb"(?:4;(\d{1,3})|1([01]));rgba?:([\da-f]{1,4})/([\da-f]{1,4})/([\da-f]{1,4})(?:/[\da-f]+)?",
    re.IGNORECASE,
)


@lru_cache(maxsize=4096)  # a host without bracketed paste types a whole text
def plain_key(data: bytes, mods: Mod = Mod.NONE) -> Key:
    """The key that sends one character, one control byte, or bytes that are not UTF-8."""
    character = data.decode(errors="ignore")
    code = ord(character) if character else -1
    if is_text(code):
        return character_key(character, mods)
    if code in _CONTROL_KEYS:
        return Key(code, mods)
    if 0 <= code < 0x20:
        return Key(ord(chr(code + 64).lower() if code else " "), mods | Mod.CTRL)
    return Key(0, mods, raw=data)


def ss3_key(parameter: str, final: str) -> Key | None:
    mods = _modifiers(parameter.rpartition(";")[2])
    if final in _RXVT_ARROWS:
        return Key(_RXVT_ARROWS[final], Mod.CTRL)
    if final in _BY_SS3 and mods is not None:
        return Key(_BY_SS3[final], mods)
    return None


def csi_event(body: str) -> HostEvent | None:
    """The meaning of CSI followed by `body`."""
    if body in _FIXED:
        return _FIXED[body]
    if match := _MOUSE.fullmatch(body):
        is_sgr, code, x, y, final = match.groups()
        return mouse_event(int(code) - (0 if is_sgr else 32), int(x), int(y), final == "m")
    if match := _OTHER_KEY.fullmatch(body):
        return _other_key(int(match[2]), _modifiers(match[1]))
    if (match := _CURSOR_REPORT.fullmatch(body)) and int(match[1]) > 1:
        return CursorReport(int(match[2]) - 1, int(match[1]) - 1)
    if match := _KEY.fullmatch(body):
        return _csi_key(match)
    if match := _MODE_REPORT.fullmatch(body):
        return ModeReport(int(match[1]), int(match[2]))
    if match := _FLAGS_REPORT.fullmatch(body):
        return KeyboardFlagsReport(int(match[1]))
    if match := _CELL_SIZE.fullmatch(body):
        return CellSizeReport(int(match[2]), int(match[1]))
    if match := _SIXEL_LIMIT.fullmatch(body):
        numbers = tuple(map(int, match[2].split(";")))
        return GraphicsReport("colors" if match[1] == "1" else "geometry", numbers)
    if _DEVICE_ATTRIBUTES.fullmatch(body):
        return DeviceAttributes(has_sixel="4" in body[:-1].split(";")[1:])
    return None


def string_event(string: bytes) -> HostEvent | None:
    """The meaning of an OSC, a DCS or an APC, from the byte after its ESC."""
    if match := _KITTY_GRAPHICS.fullmatch(string):
        return GraphicsReport("kitty", (int(match[1]),))
    if string.startswith(b"]1337;ReportCellSize="):
        return GraphicsReport("iterm2")
    return osc_event(string[1:]) if string.startswith(b"]") else None


def osc_event(body: bytes) -> ColorReport | StatusUnderstood | None:
    if body.startswith(b"7501;?"):
        return StatusUnderstood()
    match = _COLOR_REPORT.fullmatch(body)
    if not match or int(match[1] or 0) > 255:
        return None
    slot = int(match[1]) if match[1] else BACKGROUND if match[2] == b"1" else FOREGROUND
    channels = (round(int(part, 16) * 255 / (16 ** len(part) - 1)) for part in match.groups()[2:])
    return ColorReport(slot, int.from_bytes(bytes(channels)))


def mouse_event(code: int, column: int, row: int, released: bool = False) -> Mouse | None:
    """The event for xterm's button code at a cell counted from 1."""
    try:
        button = Button(code & ~(MOTION | sum(MOD_BITS.values())))
    except ValueError:
        return None
    if button.is_wheel:
        if released:
            return None
        action = MouseAction.PRESS
    elif code & MOTION and not released:
        action = MouseAction.MOVE
    else:
        action = MouseAction.RELEASE if released or button is Button.NONE else MouseAction.PRESS
    # A drag that leaves the host's window reports cells outside it.
    x, y = (min(max(place - 1, 0), LAST_CELL) for place in (column, row))
    return Mouse(action, button, x, y, Mod(sum(mod for mod, bit in MOD_BITS.items() if code & bit)))


def _modifiers(parameter: str | None) -> Mod | None:
    number = int(parameter or 1)
    return Mod(number - 1) if 1 <= number <= 256 else None


def _other_key(code: int, mods: Mod | None) -> Key | None:
    """modifyOtherKeys names the character that the key made, with Shift already applied."""
    if mods is None:
        return None
    if code == 8:
        return Key(NamedKey.BACKSPACE, mods)
    if code in _CONTROL_KEYS:
        return Key(code, mods)
    if not is_character(code):
        return None
    key = character_key(chr(code), mods)
    if Mod.SHIFT not in mods and key.shifted:
        return with_text(Key(key.code, mods | Mod.CAPS_LOCK))
    if Mod.SHIFT in mods and not key.shifted:
        return with_text(Key(code, mods, shifted=code))
    return key


def _csi_key(match: re.Match[str]) -> Key | None:
    final, number, mods = match["final"], int(match["code"] or 1), _modifiers(match["mods"])
    if mods is None:
        return None
    action = KeyAction(int(match["action"] or 1))
    if final == "u":
        return _kitty_key(match, mods, action)
    if final == "~" or final in _RXVT_SUFFIXES:
        code = _BY_NUMBER.get(number) if match["code"] else None
        mods |= _RXVT_SUFFIXES.get(final, Mod.NONE)
    elif number != 1 or (final == "R" and match["mods"] and not 0 < mods < 16):
        # A cursor position report ends like F3.
        return None
    elif final == "Z":
        code, mods = NamedKey.TAB, mods | Mod.SHIFT
    else:
        code = _BY_LETTER.get(final)
    return None if code is None else Key(code, mods, action=action)


def _kitty_key(match: re.Match[str], mods: Mod, action: KeyAction) -> Key | None:
    code, shifted, base = (int(match[name] or 0) for name in ("code", "shifted", "base"))
    points = [int(point) for point in (match["text"] or "").split(":") if point]
    text = "".join(map(chr, filter(is_text, points)))[:TEXT_LIMIT]
    if not (is_text(code) or code in _CONTROL_KEYS or (code == 0 and text)):
        return None
    shifted, base = (other if is_text(other) else 0 for other in (shifted, base))
    key = Key(code, mods, shifted, base, action=action)
    if is_character(code) and chr(code).isupper() and not shifted:
        # xterm and tmux use this form for modifyOtherKeys too.
        spelled = _other_key(code, mods) or key
        key = replace(key, code=spelled.code, mods=spelled.mods, shifted=spelled.shifted)
    # Under Ctrl or Alt, only other text than the key's own is typed: AltGr or Option made it.
    is_shortcut = key.held & ~Mod.SHIFT and text.lower() == character_of(key).lower()
    if text and not key.is_release and not is_shortcut:
        return replace(key, text=text)
    return with_text(key)
