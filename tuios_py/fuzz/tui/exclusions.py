"""The keys that must never reach the program, by any way of sending them."""

from collections.abc import Iterable
from functools import cache

from tuios_py.harness.keys import encode_key
from tuios_py.harness.modes import NO_MODES, Modes
from tuios_py.harness.tape.inputs import Key, Mouse, Raw, Type
from tuios_py.harness.tape.player import TapeCommand

# A suspended program has no shell here to resume it, and would pass for a hung one.
_NEVER_SENT = ["Ctrl+z"]
# Chords that differ in one mode may be one key in another, as Ctrl+Enter and Enter are.
_MODES = [
    NO_MODES,
    Modes(application_cursor=True, wheel_sends_arrows=True),
    Modes(kitty_flags=1),
    Modes(modify_other_keys=2),
]
_ESC = b"\x1b"


class Exclusions:
    def __init__(self, keys: Iterable[str]) -> None:
        """Raises ValueError for a key that has no such name."""
        self._forms = {form for key in [*_NEVER_SENT, *keys] for form in _forms(key)}

    def allows(self, command: TapeCommand) -> bool:
        match command:
            case Key(keys):
                # To many programs, Alt+q is Esc and then q.
                plain = {*keys, *(key.removeprefix("Alt+") for key in keys)}
                return not any(self._forms & _forms(key) for key in plain)
            case Mouse(button="WheelUp" | "WheelDown"):
                return not self._forms & {command.encode(modes) for modes in _MODES}
            case Raw() | Type():
                # An unbracketed paste is typing.
                data = command.encode()
                # Excluding Esc means the key, not every sequence that starts with its byte.
                return not any(
                    data.endswith(form) if form == _ESC else form in data for form in self._forms
                )
        return True


@cache
def _forms(key: str) -> frozenset[bytes]:
    return frozenset(encode_key(key, modes=modes) for modes in _MODES) - {b""}
