"""Random input with the structure of real input, and the simpler forms of each command."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random

from tuios_py.fuzz.tui.exclusions import Exclusions
from tuios_py.fuzz.tui.options import Options
from tuios_py.harness.keys import CHARACTER_KEYS, FUNCTION_KEYS
from tuios_py.harness.tape import Tape, parse_tape
from tuios_py.harness.tape.checks import ExpectNoCrash
from tuios_py.harness.tape.inputs import Focus, Input, Key, Mouse, Paste, Raw, Resize, Type
from tuios_py.harness.tape.player import TapeCommand

_NAMED_KEYS = [*CHARACTER_KEYS, *FUNCTION_KEYS]
_KEY_GROUPS = [
    _NAMED_KEYS,
    _NAMED_KEYS,
    [chr(code) for code in range(33, 127)],
    [f"Ctrl+{letter}" for letter in "abcdefghijklmnopqrstuvwxy"],
    [f"{modifier}+{key}" for modifier in ("Alt", "Shift", "Ctrl") for key in _NAMED_KEYS],
]
# Only a program that exits can be caught leaving the terminal dirty.
_QUITTING_KEYS = ["Ctrl+c", "Ctrl+c", "q", "q", "Esc", "Ctrl+d", "Ctrl+q", "F10"]

_TEXTS = [
    *["hello", "two words", " ", "0", "-1", "99999999999", "../a/b", "%s%n", "[b]", "\\", "'\""],
    *["café", "Größe", "señor", "漢字", "ひらがな", "한국어", "ｗｉｄｅ", "עברית", "عربي"],
    *[
        "😀",
        "👩\u200d👩\u200d👦",
        "👋🏽",
        "⚠\ufe0f",
        "1\ufe0f\u20e3",
        "🇯🇵",
        "🇧🇷🇨",
        "🏳\ufe0f\u200d🌈",
    ],
    *["e\u0301", "\u0301", "o\u0323\u0302\u0308", "\u200b", "\u200d", "\ufeff", "\u00ad"],
    *["\u202eright to left\u202c", "\u2067", "\u200f"],
]
_CONTROLS = ["\n", "\r", "\r\n", "\t", "\0", "\a", "\b", "\x7f", "\x1b", "\x1b[A", "\x03", "\x04"]
_HOSTILE = [
    # Sequences that stop halfway or never end.
    *[b"\x1b", b"\x1b[", b"\x1bO", b"\x1b[1;", b"\x1b[<0;", b"\x1b[M ", b"\x1b]0;", b"\x1bP1$r"],
    *[b"\x1b_G", b"\x1b[200~", b"\x1b[201~", b"\x1b" * 40, b"\x1b]11;" + b"f" * 3000],
    # Numbers and counts that fit nowhere.
    *[b"\x1b[" + b"1;" * 500 + b"A", b"\x1b[" + b"9" * 40 + b"~", b"\x1b[1114112u", b"\x1b[55296u"],
    *[b"\x1b[<0;0;0M", b"\x1b[<0;-1;-1M", b"\x1b[<999;99999;4294967296M", b"\x1b[;;;u"],
    # Answers that nobody asked for.
    *[b"\x1b[0;0R", b"\x1b[?62;c", b"\x1b[?31u", b"\x1b]11;rgb:zz/0/0\a", b"\x1b[48;0;0;0;0t"],
    # Keys, mouse reports, pastes and focus reports, in modes that the program may not have set.
    *[b"\x1b[A", b"\x1bOB", b"\x1b[9;2u", b"\x1b[97;1:3u", b"\x1b[27;5;13~", b"\x1b[I", b"\x1b[O"],
    *[b"\x1b[<0;5;3M\x1b[<0;5;3m", b"\x1b[<35;9;9M", b"\x1b[M %#", b"\x1b[200~a\nb\x1b[201~"],
    # Broken UTF-8: stray, cut short, overlong, a surrogate, past the last plane, and C1.
    *[
        b"\x80",
        b"\xe6\xbc",
        b"\xf0\x9f",
        b"\xc0\xaf",
        b"\xed\xa0\x80",
        b"\xf7\xbf\xbf\xbf",
        b"\xff",
    ],
    *[b"\x9b1A", b"\0" * 16],
]
_DEGENERATE_SIZES = [(1, 1), (1, 24), (80, 1), (2, 2), (3, 5), (1, 300), (500, 1), (400, 150)]


class Generator:
    """The input of one iteration. The same seed and options give the same commands."""

    def __init__(self, options: Options, seed: int) -> None:
        self._options, self._random = options, Random(seed)
        self._size = options.cols, options.rows
        self._exclusions = Exclusions(options.exclude)
        self._dictionary = options.dictionary

    def resume_at(self, size: tuple[int, int]) -> None:
        """Go on from other input, which has left the screen at this size."""
        self._size = size

    def single_key(self) -> Tape:
        return [Key((self._random.choice(self._random.choice(_KEY_GROUPS)),))]

    def short_text(self) -> Tape:
        return [_typed(self._random.choice(_TEXTS))]

    def gesture(self, pause: TapeCommand) -> Tape:
        self._pause = pause
        return self._gesture()

    def generate(self, pause: TapeCommand, most: int | None = None) -> Tape:
        """`pause` goes wherever the program should get the time to catch up."""
        options, random = self._options, self._random
        most = options.actions if most is None else most
        self._pause = pause
        weights: dict[Callable[[], Tape], int] = {
            self._key: 10,
            self._text: 4,
            self._paste: 2,
            self._focus: 1,
            self._click: 3 * options.mouse,
            self._drag: 2 * options.mouse,
            self._resize: 3 * options.resize,
            self._hostile: 3 * options.hostile,
            self._gesture: 25 * bool(self._dictionary),
        }
        # Each iteration leaves out some kinds, or the ones that quit or wedge a program early
        # would hide the rest.
        kinds = [kind for kind in weights if weights[kind] and random.random() < 0.6] or [self._key]
        if self._dictionary and self._gesture not in kinds:
            kinds.append(self._gesture)
        tape: Tape = []
        for _ in range(random.randint((most + 1) // 2, most)):
            tape += random.choices(kinds, [weights[kind] for kind in kinds])[0]()
            if tape[-1] is not pause and random.random() < 0.15:
                tape.append(pause)
        if random.random() < 0.5:
            tape += [pause, Key((random.choice(_QUITTING_KEYS),))]
        return [*filter(self._exclusions.allows, tape)]

    def _key(self) -> Tape:
        group = self._random.choice(_KEY_GROUPS)
        count, repeats = self._random.choices([(1, 1), (6, 1), (1, 3), (1, 20)], [12, 8, 3, 1])[0]
        return [Key((key,) * repeats) for key in self._random.sample(group, count)]

    def _words(self, pieces: list[str]) -> str:
        chosen = self._random.choices(pieces, k=self._random.randint(1, 6))
        return "".join(chosen) * self._random.choices([1, 4, 30], [12, 3, 1])[0]

    def _text(self) -> Tape:
        return [_typed(self._words(_TEXTS))]

    def _paste(self) -> Tape:
        return [Paste(self._words(_TEXTS + _CONTROLS * 2).encode())]

    def _focus(self) -> Tape:
        return [Focus(self._random.choice(["In", "Out"]))]

    def _point(self) -> tuple[int, int]:
        x, y = (
            self._random.choices(
                [self._random.randrange(side), 0, side - 1, min(side, 9999), 9999], [16, 2, 2, 1, 1]
            )[0]
            for side in self._size
        )
        return x, y

    def _click(self) -> Tape:
        point, times = self._point(), self._random.choice([1, 1, 2, 3])
        held = self._random.choice([(), (), (), ("Ctrl",), ("Alt",), ("Shift",)])
        button = self._random.choice(["Left"] * 3 + ["Right", "Middle", "WheelUp", "WheelDown"])
        actions = ["Press"] if button.startswith("Wheel") else ["Press", "Release"]
        hover: Tape = [Mouse("Move", "None", *point)] if self._random.random() < 0.3 else []
        return hover + [Mouse(action, button, *point, held) for action in actions * times]

    def _drag(self) -> Tape:
        button, point = self._random.choice(["Left", "Left", "Right", "Middle"]), self._point()
        tape: Tape = [Mouse("Press", button, *point)]
        for _ in range(self._random.randint(1, 4)):
            if self._options.resize and self._random.random() < 0.1:
                tape += [self._pause, *self._resize()]
            tape.append(Mouse("Drag", button, *(point := self._point())))
        return [*tape, Mouse("Release", button, *point)]

    def _resize(self) -> Tape:
        ordinary = self._random.randint(10, 200), self._random.randint(4, 60)
        self._size = self._random.choice([*_DEGENERATE_SIZES, *[ordinary] * 5])
        # Signals merge, so a program sees a size only if it gets a moment at that size.
        resize = Resize(*self._size)
        return [resize, self._pause] if self._random.random() < 0.8 else [resize]

    def _hostile(self) -> Tape:
        noise = self._random.randbytes(self._random.randint(1, 12))
        return [Raw(self._random.choice([*_HOSTILE, noise, noise, noise]))]

    def _gesture(self) -> Tape:
        tape = parse_tape(self._random.choice(self._dictionary), "dictionary") or self._key()
        for command in tape:
            if isinstance(command, Resize):
                self._size = command.cols, command.rows
        return [self._pause if command == ExpectNoCrash() else command for command in tape]


def _typed(text: str) -> TapeCommand:
    # Type has no escapes, so it would hide an invisible character from the reader.
    return Type(text) if text.isprintable() and text[-1] != " " else Raw(text.encode())


def simpler_forms(command: TapeCommand) -> Iterator[TapeCommand]:
    match command:
        case Key(keys) if len(keys) > 1:
            yield from (Key(keys[part]) for part in _parts(len(keys)))
        case Type(text):
            yield from (Type(text[part]) for part in _parts(len(text)))
        case Raw(data):
            # By characters, so that well-formed text stays well-formed.
            text = data.decode(errors="surrogateescape")
            for part in _parts(len(text)):
                yield replace(command, data=text[part].encode(errors="surrogateescape"))
        case Mouse(options=options) if options:
            yield replace(command, options=())
        case Resize(cols, rows):
            # An ordinary side shows that the other one is to blame.
            yield from (each for each in (Resize(80, rows), Resize(cols, 24)) if each != command)


def _parts(length: int) -> Iterator[slice]:
    """What is left after cutting a half, a quarter, an eighth or one item off either end."""
    for cut in dict.fromkeys([length // 2, length // 4, length // 8, 1]):
        if 0 < cut < length:
            yield from (slice(0, length - cut), slice(cut, length))


def is_well_formed(command: TapeCommand) -> bool:
    """Whether it gives a program no cause to show a replacement character."""
    return not isinstance(command, Input) or "\ufffd" not in command.encode().decode(
        errors="replace"
    )
