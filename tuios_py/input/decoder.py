"""Cut the host's byte stream into keys, sequences and pastes, wherever its reads end."""

import re

from msgspec.structs import replace

from tuios_py.input.events import (
    PASTE_LIMIT,
    Button,
    HostEvent,
    Key,
    KeyboardFlagsReport,
    Mod,
    Mouse,
    MouseAction,
    NamedKey,
    Paste,
    PasteRefused,
)
from tuios_py.input.paste import PASTE_END, PASTE_START
from tuios_py.input.sequences import csi_event, mouse_event, plain_key, ss3_key, string_event

# Seconds of silence after which a beginning is all there is. Esc must feel instant. The rest of
# a reply or a paste would be typed as keys, so those get time to cross a bad link.
KEY_TIMEOUT = 0.025
SEQUENCE_TIMEOUT = PASTE_TIMEOUT = 5.0
# Any letter ends a control sequence, but an open string would swallow all that is typed.
STRING_TIMEOUT = 1.0

# Nothing that we understand is longer; the rest of a longer sequence is dropped as it streams.
SEQUENCE_LIMIT = 2048

_ESC = 0x1B
_ASCII_KEYS = [plain_key(bytes([byte])) for byte in range(128)]

# A string opens with the bytes of Alt+], Alt+P or Alt+_; the byte after them tells a reply.
_STRING = rb"(?:\][0-9lL]|P[0-9>!=+$@]|_[0-9G])[^\x00-\x1f]*+"
_UNFINISHED_SEQUENCE = re.compile(
    rb"\x1b{1,2}(?:\[M.{0,2}|\[(?!\d\d?\$)[0-?][ -?]*+|" + _STRING + rb"\x1b?)\Z", re.DOTALL
)
_UNFINISHED_KEY = re.compile(
    rb"""(?: \x1b{1,2} (?: \[\[? | O[\d;]{0,5} | [\]P_] )?
           | \x1b? (?: [\xc2-\xdf] | [\xe0-\xef][\x80-\xbf]? | [\xf0-\xf4][\x80-\xbf]{0,2} )
         ) \Z""",
    re.VERBOSE,
)
_SEQUENCE = re.compile(
    rb"""\x1b(?: \[M (?P<mouse>...)
               | \[ (?P<csi> \[[A-E] | \d\d?\$ | [0-?][ -?]*+[@-~] | (?![M\[])[@-~] )
               | O (?P<ss3>[\d;]{0,5}) (?P<final>[A-Za-z])
               | (?P<string>%b) (?:\x07|\x1b\\)
               | \[[0-?][ -?]*+ | %b  # broken off by something else
             )"""
    % (_STRING, _STRING),
    re.VERBOSE | re.DOTALL,
)
_MULTIBYTE = rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}"
_CHARACTER = re.compile(_MULTIBYTE + rb"|.", re.DOTALL)
# Whole characters, and stray bytes that no later read can complete.
_NON_ASCII_RUN = re.compile(rb"(?:%b|[\x80-\xff](?=...))++" % _MULTIBYTE, re.DOTALL)


class Decoder:
    """Feed it each read. If `timeout` seconds then pass with no further byte, call `flush`."""

    def __init__(self) -> None:
        self._pending = b""
        self._paste: bytearray | None = None
        self._paste_refused = False
        self._held_button = Button.LEFT
        self._host_is_kitty = False

    @property
    def timeout(self) -> float | None:
        if self._paste is not None:
            return PASTE_TIMEOUT
        if not self._pending:
            return None
        if not _UNFINISHED_SEQUENCE.match(self._pending):
            return KEY_TIMEOUT
        is_string = not self._pending.lstrip(b"\x1b").startswith(b"[")
        return STRING_TIMEOUT if is_string else SEQUENCE_TIMEOUT

    def feed(self, data: bytes) -> list[HostEvent]:
        return self._decode(self._pending + data, final=False)

    def flush(self) -> list[HostEvent]:
        """Take what is pending as complete: keys are typed, half a reply is dropped."""
        return self._decode(self._pending, final=True)

    def _decode(self, data: bytes, final: bool) -> list[HostEvent]:
        events: list[HostEvent] = []
        at = 0
        while True:
            if self._paste is not None:
                at = self._read_paste(self._paste, data, at, final, events)
            if at == len(data) or self._paste is not None:
                break
            byte = data[at]
            if byte < 128 and byte != _ESC:
                key = _ASCII_KEYS[byte]
                events.append(key if key.text else self._keep_if_mapped(key, data[at : at + 1]))
                at += 1
            elif byte != _ESC and (run := _NON_ASCII_RUN.match(data, at)):
                events += map(plain_key, _CHARACTER.findall(run[0]))
                at = run.end()
            elif _UNFINISHED_SEQUENCE.match(data, at):
                at = len(data) if final else at
                break
            elif not final and _UNFINISHED_KEY.match(data, at):
                break
            else:
                at = self._read_event(data, at, events)
        self._pending = data[at:]
        if len(self._pending) > SEQUENCE_LIMIT + 2:
            # Still too long to mean anything, and the last byte may be half a terminator.
            self._pending = self._pending[: SEQUENCE_LIMIT + 1] + self._pending[-1:]
        return events

    def _read_event(self, data: bytes, at: int, events: list[HostEvent]) -> int:
        is_escape = data[at] == _ESC
        if sequence := _SEQUENCE.match(data, at):
            if event := self._interpret(sequence):
                events.append(event)
            return sequence.end()
        if is_escape and (sequence := _SEQUENCE.match(data, at + 1)):
            # rxvt puts Esc before a key's sequence for Alt. Before anything else it is Esc.
            event = self._interpret(sequence)
            if isinstance(event, Key) and not sequence[0].endswith(b"u"):
                events.append(replace(event, mods=event.mods | Mod.ALT))
            else:
                events += filter(None, (Key(NamedKey.ESCAPE), event))
            return sequence.end()
        has_alt = is_escape and at + 1 < len(data)
        character = _CHARACTER.match(data, at + has_alt)
        assert character
        key = plain_key(character[0], Mod.ALT if has_alt else Mod.NONE)
        events.append(self._keep_if_mapped(key, data[at : character.end()]))
        return character.end()

    def _keep_if_mapped(self, key: Key, data: bytes) -> Key:
        """A kitty-protocol host sends a chord as these bytes only if the user has mapped it so.

        On any host a bare LF is more often a mapped Shift+Enter than Ctrl+J.
        """
        is_chord = key.mods & (Mod.CTRL | Mod.ALT) and data.isascii()
        return (
            replace(key, raw=data) if data == b"\n" or (self._host_is_kitty and is_chord) else key
        )

    def _interpret(self, sequence: re.Match[bytes]) -> HostEvent | None:
        event: HostEvent | None = None
        if len(sequence[0]) >= SEQUENCE_LIMIT:
            return None
        if sequence[0] == PASTE_START:
            self._paste = bytearray()
        elif sequence["csi"]:
            event = csi_event(sequence["csi"].decode())
        elif sequence["final"]:
            event = ss3_key(sequence["ss3"].decode(), sequence["final"].decode())
        elif sequence["mouse"]:
            # xterm sends a zero byte for a cell that this form cannot count to.
            code, column, row = ((byte - 32) % 256 for byte in sequence["mouse"])
            event = mouse_event(code, column, row)
        elif sequence["string"]:
            event = string_event(sequence["string"])
        if isinstance(event, KeyboardFlagsReport):
            self._host_is_kitty = bool(event.flags)
        return self._name_button(event) if isinstance(event, Mouse) else event

    def _name_button(self, mouse: Mouse) -> Mouse:
        """Only the SGR format says which button was released, and a pane may want that one."""
        if mouse.action is MouseAction.PRESS and not mouse.button.is_wheel:
            self._held_button = mouse.button
        elif mouse.action is MouseAction.RELEASE and mouse.button is Button.NONE:
            return replace(mouse, button=self._held_button)
        return mouse

    def _read_paste(
        self, paste: bytearray, data: bytes, at: int, final: bool, events: list[HostEvent]
    ) -> int:
        marker = data.find(PASTE_END, at)
        if marker >= 0:
            end, resume = marker, marker + len(PASTE_END)
        else:
            # The last few bytes may be the start of the end marker.
            end = resume = len(data) if final else max(at, len(data) - len(PASTE_END) + 1)
        if not self._paste_refused:
            if len(paste) + end - at > PASTE_LIMIT:
                self._paste_refused = True
                paste.clear()
                events.append(PasteRefused())
            else:
                paste += data[at:end]
        if marker >= 0 or final:
            if not self._paste_refused:
                events.append(Paste(bytes(paste)))
            self._paste, self._paste_refused = None, False
        return resume
