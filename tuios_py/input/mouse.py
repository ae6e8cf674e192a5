"""Mouse reports for a pane."""

from tuios_py.input.events import Button, Mod, Mouse, MouseAction
from tuios_py.input.modes import InputModes

# The bits that xterm adds to a button's code.
MOD_BITS = {Mod.SHIFT: 4, Mod.ALT: 8, Mod.CTRL: 16}
MOTION = 32

# A click this soon after another makes it a double or a triple one.
MULTIPLE_CLICK_SECONDS = 0.4

_PRESSES, _CLICKS, _DRAGS, _ALL_MOTION = 9, 1000, 1002, 1003
_UTF8, _SGR, _URXVT, _SGR_PIXELS = 1005, 1006, 1015, 1016
_USUAL_CELL = (8, 16)


def encode_mouse(mouse: Mouse, modes: InputModes) -> bytes:
    """The report for an event at a cell of the pane; nothing if the pane did not ask for it."""
    if not _is_wanted(mouse, modes.mouse_tracking):
        return b""
    released = mouse.action is MouseAction.RELEASE
    is_sgr = modes.mouse_format in (_SGR, _SGR_PIXELS)
    code = int(Button.NONE if released and not is_sgr else mouse.button)
    if mouse.action is MouseAction.MOVE:
        code += MOTION
    if modes.mouse_tracking != _PRESSES:
        code += sum(bit for mod, bit in MOD_BITS.items() if mod in mouse.mods)

    x, y = mouse.x + 1, mouse.y + 1
    if modes.mouse_format == _SGR_PIXELS:
        width, height = modes.cell_pixels if all(modes.cell_pixels) else _USUAL_CELL
        x, y = mouse.x * width + width // 2, mouse.y * height + height // 2
    if is_sgr:
        return f"\x1b[<{code};{x};{y}{'m' if released else 'M'}".encode()
    if modes.mouse_format == _URXVT:
        return f"\x1b[{code + 32};{x};{y}M".encode()

    encoding, last = ("utf-8", 2015) if modes.mouse_format == _UTF8 else ("latin-1", 223)
    # A click on the wrong cell is worse than none, but a lost release leaves the button down.
    if max(x, y) > last and not released:
        return b""
    report = "".join(chr(32 + number) for number in (code, min(x, last), min(y, last)))
    return b"\x1b[M" + report.encode(encoding)


def _is_wanted(mouse: Mouse, tracking: int) -> bool:
    if mouse.action is MouseAction.MOVE:
        return tracking == _ALL_MOTION or (tracking == _DRAGS and mouse.button is not Button.NONE)
    if mouse.action is MouseAction.RELEASE:
        return tracking >= _CLICKS and not mouse.button.is_wheel
    return tracking >= _CLICKS or (tracking == _PRESSES and mouse.button <= Button.RIGHT)
