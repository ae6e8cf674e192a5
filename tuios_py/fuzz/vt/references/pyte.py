"""pyte as it comes, without the repairs that the harness makes to it."""

import pyte
from pyte import graphics, modes
from pyte.screens import Char

from tuios_py.fuzz.vt.case import Case, Step
from tuios_py.fuzz.vt.dump import Dump, Look
from tuios_py.fuzz.vt.references.visible import spell_visible
from tuios_py.vt import Mode

MODES = {
    Mode.AUTOWRAP: modes.DECAWM,
    Mode.CURSOR_VISIBLE: modes.DECTCEM,
    Mode.INSERT: modes.IRM,
    Mode.NEWLINE: modes.LNM,
    Mode.ORIGIN: modes.DECOM,
}
ATTRIBUTES = {
    "bold": "bold",
    "italic": "italics",
    "blink": "blink",
    "inverse": "reverse",
    "strikethrough": "strikethrough",
}
# It keeps no palette index: a colour is a name, or else the digits of its value.
_NAMED = {
    name: graphics.FG_BG_256[code % 10 + 8 * (code >= 90)]
    for names in (graphics.FG_ANSI, graphics.FG_AIXTERM, graphics.BG_AIXTERM)
    for code, name in names.items()
} | {"default": ""}


def _look(char: Char) -> Look:
    attributes = frozenset(name for name, field in ATTRIBUTES.items() if getattr(char, field))
    fg, bg = (_NAMED.get(color, color) for color in (char.fg, char.bg))
    return Look(attributes, int(char.underscore), fg, bg)


class Driver:
    def __init__(self, case: Case) -> None:
        self._screen = pyte.Screen(*case.size)
        self._stream = pyte.ByteStream(self._screen)

    def apply(self, step: Step) -> None:
        for byte in step if isinstance(step, bytes) else b"":
            # Rows are made as they are read, and DL skips those that are missing.
            for y in range(self._screen.lines):
                self._screen.buffer[y]
            self._stream.feed(bytes([byte]))

    def dump(self) -> Dump:
        screen = self._screen
        top, bottom = screen.margins or (0, screen.lines - 1)
        dump = {
            "cursor": f"{screen.cursor.x},{screen.cursor.y}",
            "margins": f"rows {top}-{bottom}",
            "modes": " ".join(mode.name for mode, number in MODES.items() if number in screen.mode),
            "tab stops": " ".join(map(str, sorted(screen.tabstops))),
            "title": screen.title,
        }
        for y in range(screen.lines):
            chars = [screen.buffer[y][x] for x in range(screen.columns)]
            dump[f"row {y}"] = spell_visible((char.data, _look(char)) for char in chars)
        return dump

    def close(self) -> None:
        pass
