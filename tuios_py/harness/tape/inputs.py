"""The verbs that give the program input."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Self

from tuios_py.harness import interrupts
from tuios_py.harness.errors import Mismatch, ProgramExited, WaitTimeout
from tuios_py.harness.keys import EVENTS, KittyDetail, encode_key, encode_text, has_legacy_form
from tuios_py.harness.modes import NO_MODES, Modes
from tuios_py.harness.mouse import ACTIONS, BUTTONS, ENCODINGS, MOUSE_MODIFIERS, encode_mouse
from tuios_py.harness.paste import encode_focus, encode_paste
from tuios_py.harness.tape.options import NTH, WITHIN, Target, read_options, show_timeout, switch
from tuios_py.harness.tape.player import Player, TapeCommand, verb
from tuios_py.harness.tape.setup import read_size
from tuios_py.harness.tape.syntax import Line, quote, quote_if_needed
from tuios_py.input.paste import PASTE_END, PASTE_START

__tracebackhide__ = True

_KEY_ATTRIBUTES = [f"+{name}" for name in [*EVENTS, "Shifted", "Base", "Text"]]
_MOUSE_OPTIONS = [f"+{name}" for name in [*MOUSE_MODIFIERS, *ENCODINGS]]
_CLICK_OPTIONS = {
    **WITHIN,
    **NTH,
    **{f"+{name}": switch("button", name) for name in ("Left", "Middle", "Right")},
    **{f"+{name}": switch(name) for name in MOUSE_MODIFIERS},
    "+Double": switch("double"),
}


class Input(TapeCommand):
    """A verb that sends bytes."""

    def encode(self, modes: Modes = NO_MODES) -> bytes:
        """What a terminal in these modes sends; by default, one that was asked for nothing."""
        raise NotImplementedError

    def keystrokes(self) -> Iterable["Input"]:
        """The parts between which `Set TypingSpeed` pauses."""
        return [self]

    def play(self, player: Player) -> None:
        terminal, pause = player.terminal, 0 if player.hidden else player.settings["TypingSpeed"]
        try:
            for part in self.keystrokes() if pause else [self]:
                terminal.send(part.encode(terminal.input_modes))
                if pause:
                    interrupts.sleep(pause / player.speed)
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

    def keystrokes(self) -> Iterable[Input]:
        return map(Type, self.text)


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

    def encode(self, modes: Modes | None = None) -> bytes:
        """Without modes: in the kitty protocol if a plain terminal could not say all of it."""
        if modes is None:
            is_plain = not self.detail and all(map(has_legacy_form, self.keys))
            modes = NO_MODES if is_plain else Modes(kitty_flags=31 if self.detail else 1)
        return b"".join(encode_key(key, self.detail, modes) for key in self.keys)

    def keystrokes(self) -> Iterable[Input]:
        return (Key((key,), self.detail) for key in self.keys)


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
class Click(TapeCommand):
    target: Target
    button: str = "Left"
    modifiers: tuple[str, ...] = ()
    double: bool = False
    timeout: float | None = None

    @classmethod
    def parse(cls, line: Line) -> Self:
        text, fields = Target.read_text(line), read_options(line, _CLICK_OPTIONS)
        held = tuple(name for name in MOUSE_MODIFIERS if fields.pop(name, False))
        return cls(Target.take(text, fields), modifiers=held, **fields)

    def arguments(self) -> Iterable[object]:
        yield from (self.target.text, *self.target.options())
        yield "" if self.button == "Left" else f"+{self.button}"
        yield from (f"+{name}" for name in self.modifiers)
        yield from ("+Double" if self.double else "", show_timeout(self.timeout))

    def play(self, player: Player) -> None:
        locator, count = self.target.on(player.terminal), 2 if self.double else 1
        locator.click(self.button, *self.modifiers, count=count, timeout=self.timeout)


@verb
class Hover(TapeCommand):
    target: Target
    timeout: float | None = None

    @classmethod
    def parse(cls, line: Line) -> Self:
        text, fields = Target.read_text(line), read_options(line, WITHIN | NTH)
        return cls(Target.take(text, fields), **fields)

    def arguments(self) -> Iterable[object]:
        return self.target.text, *self.target.options(), show_timeout(self.timeout)

    def play(self, player: Player) -> None:
        self.target.on(player.terminal).hover(self.timeout)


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
class Resize(TapeCommand):
    cols: int
    rows: int

    @classmethod
    def parse(cls, line: Line) -> Self:
        return cls(*read_size(line))

    def arguments(self) -> Iterable[object]:
        return self.cols, self.rows

    def play(self, player: Player) -> None:
        player.terminal.resize(self.cols, self.rows)
