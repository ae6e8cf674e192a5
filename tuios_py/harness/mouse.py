"""Mouse events to the reports that xterm sends."""

from collections.abc import Iterable

from tuios_py.harness.keys import MODIFIERS, KittyDetail, encode_key, unknown
from tuios_py.harness.modes import NO_MODES, Modes
from tuios_py.input import mouse as reports
from tuios_py.input.events import Button, Mod, Mouse, MouseAction

__tracebackhide__ = True

_ACTIONS = {
    "Press": MouseAction.PRESS,
    "Release": MouseAction.RELEASE,
    "Move": MouseAction.MOVE,
    "Drag": MouseAction.MOVE,
}
ACTIONS = tuple(_ACTIONS)
_ARROWS = {"WheelUp": "Up", "WheelDown": "Down"}
BUTTONS = {
    "Left": 0,
    "Middle": 1,
    "Right": 2,
    "None": 3,
    "WheelUp": 64,
    "WheelDown": 65,
    "WheelLeft": 66,
    "WheelRight": 67,
    "Back": 128,
    "Forward": 129,
}
MOUSE_MODIFIERS = {"Ctrl": 16, "Alt": 8, "Shift": 4}
# A pixel report is an SGR report whose coordinates mean something else.
ENCODINGS = ("SGR", "X10", "Urxvt", "Pixel")
MOTION = 32


def encode_mouse(
    action: str, button: str, x: int, y: int, options: Iterable[str] = (), modes: Modes = NO_MODES
) -> bytes:
    """What a terminal in these modes sends for one event, which may be nothing.

    Options are modifiers, and an encoding in which to report it even unasked. Raises ValueError.
    """
    options = set(options)
    for kind, words, known in [
        ("action", [action], [*ACTIONS]),
        ("button", [button], [*BUTTONS]),
        ("option", [*options], [*MOUSE_MODIFIERS, *ENCODINGS]),
    ]:
        for word in words:
            if word not in known:
                raise ValueError(unknown(f"mouse {kind}", word, known))
    if options.intersection(ENCODINGS):
        return _forced_report(action, button, x, y, options)
    if modes.wheel_sends_arrows and not modes.mouse_tracking:
        arrow = _ARROWS.get(button) if action == "Press" else None
        return encode_key(arrow, KittyDetail("Press"), modes) if arrow else b""
    held = Mod(sum(MODIFIERS[name] for name in options))
    code = BUTTONS["None" if action == "Move" else button]
    return reports.encode_mouse(Mouse(_ACTIONS[action], Button(code), x, y, held), modes)


def _forced_report(action: str, button: str, x: int, y: int, options: set[str]) -> bytes:
    legacy = options & {"X10", "Urxvt"}
    # Only SGR can tell which button went up.
    anonymous = action == "Move" or (action == "Release" and legacy)
    code = BUTTONS["None" if anonymous else button]
    code += sum(bit for name, bit in MOUSE_MODIFIERS.items() if name in options)
    code += MOTION if action in ("Move", "Drag") else 0
    if "X10" in options:
        if max(x, y) > 222:
            raise ValueError("an X10 mouse report cannot reach past column or row 222")
        return b"\x1b[M" + bytes([code + 32, x + 33, y + 33])
    if "Urxvt" in options:
        return f"\x1b[{code + 32};{x + 1};{y + 1}M".encode()
    return f"\x1b[<{code};{x + 1};{y + 1}{'m' if action == 'Release' else 'M'}".encode()
