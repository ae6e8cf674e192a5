"""The pyte emulator, as a second opinion on ours.

Its parser takes `CSI > 4 m` for SGR and prints what it does not know, so sequences are split
off here and only those that it understands reach it.
"""

import binascii
import codecs
import contextlib
import inspect
import re

import pyte

from tuios_py.harness.emulators import BACKGROUND, FOREGROUND
from tuios_py.harness.emulators.pyte_screen import ModernScreen
from tuios_py.harness.images import ScreenImage
from tuios_py.harness.screen import Cell

_TOKEN = re.compile(
    r"""(?P<text>[^\x1b]+)
    | \x1b\[ (?P<prefix>[<=>?]?) (?P<parameters>[0-9:;]*) (?P<command>[ -/]*[@-~])
    | \x1b (?P<string>[]PX^_][^\x07\x1b]*) (?P<end>\x07|\x1b\\)
    | (?P<unfinished>\x1b (?:\[[ -?]* | []PX^_][^\x07\x1b]*\x1b? | [ -/]*) \Z)
    | \x1b (?:\[[ -?]*[@-~]? | []PX^_][^\x07\x1b]*)
    | (?P<escape>\x1b[ -/]*[0-~])
    | \x1b""",
    re.VERBOSE,
)
_LONGEST_SEQUENCE = 4 << 20
_COMMANDS = {
    **pyte.Stream.csi,
    "`": "cursor_to_column",
    "S": "scroll_up",
    "T": "scroll_down",
    "b": "repeat",
    "s": "save_cursor",
    "u": "restore_cursor",
}
_ARITY = {
    name: len(inspect.signature(getattr(ModernScreen, name)).parameters) - 1
    for name in _COMMANDS.values()
}
_REPORTED_MODES = {1, 6, 7, 25, 47, 1000, 1002, 1003, 1004, 1006, 1047, 1049, 2004, 2026}
_COLORS = {"10": FOREGROUND, "11": BACKGROUND}


class Adapter:
    def __init__(self, cols: int, rows: int) -> None:
        self._screen = ModernScreen(cols, rows)
        self._screen.reset()  # pyte's constructor overwrites the modes after its own reset
        self._stream = pyte.Stream(self._screen)
        self._stream.use_utf8 = False  # or it ignores the line-drawing charset
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._unfinished = ""
        self.bells = 0
        self.clipboard: bytes | None = None
        self._kitty_stacks = [0], [0]

    def feed(self, data: bytes) -> bytes:
        text, self._unfinished = self._unfinished + self._decoder.decode(data), ""
        return "".join(self._apply(token) or "" for token in _TOKEN.finditer(text)).encode()

    def resize(self, cols: int, rows: int) -> bytes:
        self._screen.resize(rows, cols)
        return b""

    def line(self, y: int) -> str:
        return "".join(self._screen.texts(y)).rstrip(" ")

    def lines(self) -> list[str]:
        return [self.line(y) for y in range(self._screen.lines)]

    def conceals(self, y: int) -> bool:
        return any(each.style.conceal for each in self.row(y))

    def row(self, y: int) -> list[Cell]:
        return self._screen.row(y)

    def images(self) -> list[ScreenImage]:
        return []

    def history_size(self) -> int:
        return len(self._screen.history) if self._screen.hidden_buffer is None else 0

    def cursor(self) -> tuple[int, int]:
        return min(self._screen.cursor.x, self._screen.columns - 1), self._screen.cursor.y

    def mode(self, number: int, ansi: bool = False) -> bool:
        return (number if ansi else number << 5) in self._screen.mode

    def kitty_flags(self) -> int:
        return self._kitty_stack[-1]

    def title(self) -> str:
        return self._screen.title

    @property
    def _kitty_stack(self) -> list[int]:
        return self._kitty_stacks[self._screen.hidden_buffer is not None]

    def _apply(self, token: re.Match[str]) -> str | None:
        if token["text"]:
            self.bells += token["text"].count("\a")
            self._stream.feed(re.sub("[\x80-\x9f]", "", token["text"]))
        elif token["command"]:
            parameters = [
                [min(int(number[:9] or 0), 9999) for number in parameter.split(":")]
                for parameter in token["parameters"].split(";")
            ]
            return self._control(token["prefix"] + token["command"], parameters)
        elif token["string"] and token["string"][0] == "]":
            return self._system_command(token["string"][1:], token["end"])
        elif token["unfinished"]:
            self._unfinished = token["unfinished"][:_LONGEST_SEQUENCE]
        elif token["escape"]:
            self._escape(token["escape"])
        return None

    def _escape(self, sequence: str) -> None:
        if sequence == "\x1bc":
            self._kitty_stacks = [0], [0]
        if sequence == "\x1bE":
            self._screen.carriage_return()
        if len(sequence) == 2 or (len(sequence) == 3 and sequence[1] in "#()"):
            self._stream.feed(sequence)

    def _control(self, command: str, parameters: list[list[int]]) -> str | None:
        numbers = [parameter[0] for parameter in parameters]
        first = numbers[0]
        match command:
            case "m":
                self._screen.set_style(parameters)
            case "?h" | "?l":
                for number in numbers:
                    self._screen.switch_mode(number, command == "?h")
            case "h" | "l" if first not in (4, 20):
                pass
            case ">u" | "<u" | "=u":
                self._change_kitty_flags(command[0], *[*numbers, 0][:2])
            case "?u":
                return f"\x1b[?{self.kitty_flags()}u"
            case "?$p":
                state = (1 if self.mode(first) else 2) if first in _REPORTED_MODES else 0
                return f"\x1b[?{first};{state}$y"
            case "c":
                return "\x1b[?62;22c"
            case ">c":
                return "\x1b[>1;0;0c"
            case "n":
                x, y = self.cursor()
                return {5: "\x1b[0n", 6: f"\x1b[{y + 1};{x + 1}R"}.get(first)
            case _ if name := _COMMANDS.get(command):
                getattr(self._screen, name)(*numbers[: _ARITY[name]])
        return None

    def _change_kitty_flags(self, action: str, value: int, how: int) -> None:
        stack = self._kitty_stack
        if action == ">":
            stack.append(value)
        elif action == "<":
            stack[:] = stack[: -(value or 1)] or [0]
        else:
            stack[-1] = {2: stack[-1] | value, 3: stack[-1] & ~value}.get(how, value)

    def _system_command(self, body: str, end: str) -> str | None:
        code, _, argument = body.partition(";")
        if code in ("0", "2"):
            self._screen.set_title(argument)
        elif code == "8":
            self._screen.set_link(argument.partition(";")[2] or None)
        elif code == "52":
            with contextlib.suppress(ValueError):  # a query, or not base64
                self.clipboard = binascii.a2b_base64(argument.partition(";")[2], strict_mode=True)
        elif code in _COLORS and argument == "?":
            color = "/".join(f"{channel * 257:04x}" for channel in _COLORS[code])
            return f"\x1b]{code};rgb:{color}{end}"
        return None
