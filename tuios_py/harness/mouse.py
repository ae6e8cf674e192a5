"""Mouse events to the reports that xterm sends."""

from collections.abc import Iterable

from tuios_py.harness.keys import unknown

ACTIONS = ("Press", "Release", "Move", "Drag")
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


def encode_mouse(action: str, button: str, x: int, y: int, options: Iterable[str] = ()) -> bytes:
    """The report of one event; options are modifiers and an encoding. Raises ValueError."""
    options = set(options)
    for kind, words, known in [
        ("action", [action], [*ACTIONS]),
        ("button", [button], [*BUTTONS]),
        ("option", [*options], [*MOUSE_MODIFIERS, *ENCODINGS]),
    ]:
        for word in words:
            if word not in known:
                raise ValueError(unknown(f"mouse {kind}", word, known))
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
