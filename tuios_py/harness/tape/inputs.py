"""The verbs that give the program input."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Self

from tuios_py.harness.errors import Mismatch, ProgramExited, WaitTimeout
from tuios_py.harness.keys import EVENTS, KittyDetail, encode_key, encode_text
from tuios_py.harness.modes import NO_MODES, Modes
from tuios_py.harness.mouse import ACTIONS, BUTTONS, ENCODINGS, MOUSE_MODIFIERS, encode_mouse
from tuios_py.harness.paste import encode_focus, encode_paste
from tuios_py.harness.tape.player import Command, Player, verb
from tuios_py.harness.tape.setup import read_size
from tuios_py.harness.tape.syntax import Line, quote, quote_if_needed
from tuios_py.input.paste import PASTE_END, PASTE_START

_KEY_ATTRIBUTES = [f"+{name}" for name in [*EVENTS, "Shifted", "Base", "Text"]]
_MOUSE_OPTIONS = [f"+{name}" for name in [*MOUSE_MODIFIERS, *ENCODINGS]]


class Input(Command):
    """A verb that sends bytes."""

    def encode(self, modes: Modes = NO_MODES) -> bytes:
        """What a terminal in these modes sends; by default, one that was asked for nothing."""
        raise NotImplementedError

    def play(self, player: Player) -> None:
        try:
            player.terminal.send(self.encode(player.terminal.input_modes))
        except WaitTimeout as stall:
            # The tape asked for no wait here: a program that stops reading is at fault.
            raise Mismatch(str(stall)) from None
        except ProgramExited:
            if not player.exit_is_judged:
                raise


@verb
class Type(Input):
    text: str

    @classmethod
    def parse(cls, line: Line) -> Self:
        return cls(line.rest())

    def arguments(self) -> Iterable[object]:
        return [self.text]

    def encode(self, modes: Modes = NO_MODES) -> bytes:
        return encode_text(self.text, modes)


@verb
class Key(Input):
    keys: tuple[str, ...]
    detail: KittyDetail | None = None

    @classmethod
    def parse(cls, line: Line) -> Self:
        keys: list[str] = []
        detail = None
        while not keys or line.peek():
            if keys and len(line.peek()) > 1 and line.peek()[0] == "+":
                detail = _read_attribute(line, detail or KittyDetail())
            else:
                keys.append(line.word("a key"))
                encode_key(keys[-1])
            if detail and len(keys) > 1:
                raise ValueError("a line with attributes names exactly one key")
        return cls(tuple(keys), detail)

    def arguments(self) -> Iterable[object]:
        yield from self.keys
        if detail := self.detail:
            yield detail.event and f"+{detail.event}"
            yield detail.shifted and f"+Shifted {quote_if_needed(detail.shifted)}"
            yield detail.base and f"+Base {quote_if_needed(detail.base)}"
            yield detail.text and f"+Text {quote(detail.text.encode(errors='surrogateescape'))}"

    def encode(self, modes: Modes = NO_MODES) -> bytes:
        return b"".join(encode_key(key, self.detail, modes) for key in self.keys)


def _read_attribute(line: Line, detail: KittyDetail) -> KittyDetail:
    name = line.choice("attribute", _KEY_ATTRIBUTES)[1:]
    if name in EVENTS:
        return replace(detail, event=name)
    value = line.word("a key") if name != "Text" and len(line.peek()) == 1 else line.argument(name)
    if not value or (name != "Text" and len(value) > 1):
        raise ValueError(f"+{name} takes {'some text' if name == 'Text' else 'one character'}")
    return replace(detail, **{name.lower(): value})


@verb
class Mouse(Input):
    action: str
    button: str
    x: int
    y: int
    options: tuple[str, ...] = ()

    @classmethod
    def parse(cls, line: Line) -> Self:
        action, button = line.choice("action", ACTIONS), line.choice("button", BUTTONS)
        x, y = line.number("the column", 0, 9999), line.number("the row", 0, 9999)
        options = []
        while line.peek():
            options.append(line.choice("option", _MOUSE_OPTIONS)[1:])
        mouse = cls(action, button, x, y, tuple(options))
        mouse.encode()
        return mouse

    def arguments(self) -> Iterable[object]:
        return self.action, self.button, self.x, self.y, *(f"+{name}" for name in self.options)

    def encode(self, modes: Modes = NO_MODES) -> bytes:
        return encode_mouse(self.action, self.button, self.x, self.y, self.options, modes)


@verb
class Raw(Input):
    data: bytes

    @classmethod
    def parse(cls, line: Line) -> Self:
        return cls(line.literal())

    def arguments(self) -> Iterable[object]:
        return [quote(self.data)]

    def encode(self, modes: Modes = NO_MODES) -> bytes:
        return self.data


@verb
class Paste(Raw):
    @classmethod
    def parse(cls, line: Line) -> Self:
        paste = super().parse(line)
        if PASTE_START in paste.data or PASTE_END in paste.data:
            raise ValueError("a paste cannot hold the markers of a paste; send those with Raw")
        return paste

    def encode(self, modes: Modes = NO_MODES) -> bytes:
        return encode_paste(self.data, modes)


@verb
class Focus(Input):
    direction: str

    @classmethod
    def parse(cls, line: Line) -> Self:
        return cls(line.choice("direction", ["In", "Out"]))

    def arguments(self) -> Iterable[object]:
        return [self.direction]

    def encode(self, modes: Modes = NO_MODES) -> bytes:
        return encode_focus(self.direction == "In", modes)


@verb
class Resize(Command):
    cols: int
    rows: int

    @classmethod
    def parse(cls, line: Line) -> Self:
        return cls(*read_size(line))

    def arguments(self) -> Iterable[object]:
        return self.cols, self.rows

    def play(self, player: Player) -> None:
        player.terminal.resize(self.cols, self.rows)
