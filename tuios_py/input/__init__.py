"""Keys, mouse and paste: host bytes to events, events to the bytes a pane expects. No I/O."""

from tuios_py.input.chords import chords_of, command_chord, key_for, parse_chord
from tuios_py.input.decoder import Decoder
from tuios_py.input.encoder import KittyFlags, encode_key
from tuios_py.input.events import (
    BACKGROUND,
    FOREGROUND,
    PASTE_LIMIT,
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
    Paste,
    PasteRefused,
    StatusUnderstood,
)
from tuios_py.input.modes import InputModes
from tuios_py.input.mouse import encode_mouse
from tuios_py.input.paste import encode_paste

__all__ = [
    "BACKGROUND",
    "FOREGROUND",
    "PASTE_LIMIT",
    "Button",
    "CellSizeReport",
    "ColorReport",
    "ColorSchemeChanged",
    "CursorReport",
    "Decoder",
    "DeviceAttributes",
    "Focus",
    "GraphicsReport",
    "HostEvent",
    "InputModes",
    "Key",
    "KeyAction",
    "KeyboardFlagsReport",
    "KittyFlags",
    "Mod",
    "ModeReport",
    "Mouse",
    "MouseAction",
    "NamedKey",
    "Paste",
    "PasteRefused",
    "StatusUnderstood",
    "chords_of",
    "command_chord",
    "encode_key",
    "encode_mouse",
    "encode_paste",
    "key_for",
    "parse_chord",
]
