"""Cases from a seed: real sequences, with hostile parameters."""

from collections.abc import Callable

from tuios_py.fuzz.vt.case import Case, Size, Step
from tuios_py.fuzz.vt.rectangles import FILLERS
from tuios_py.fuzz.vt.splitmix import SplitMix
from tuios_py.vt import Mode
from tuios_py.vt.modes import ANSI

TOKENS = 24

EXTREME_SIZES = [Size(1, 1), Size(1, 5), Size(2, 2), Size(7, 1), Size(80, 24), Size(300, 3)]
SMALL_SIZES = [
    Size(3, 3),
    Size(4, 6),
    Size(5, 2),
    Size(8, 4),
    Size(10, 5),
    Size(13, 7),
    Size(20, 8),
]
SIZES = [*EXTREME_SIZES, Size(40, 12), *SMALL_SIZES * 6]
HISTORIES = [0, 0, 3, 50, 1000, 10_000, 10_000, 100_000]

NARROW = "éñßΩж─│€☃❤☝#"
WIDE = "界日本語한Ａ😀👩⌚"
MARKS = "\u0301\u0308\u20d7\u200d\u200c\u200b\ufe0e\ufe0f\u094d"
CLUSTERS = [
    *["e\u0301", "a\u0308\u0301", "界\u0301", "x\u200d", "❤\ufe0f", "⌚\ufe0e", "a\ufe0f"],
    *["#\ufe0f\u20e3", "👩\u200d👩\u200d👧", "❤\ufe0f\u200d🔥", "👍🏽", "☝🏽", "🇩🇪", "🇩🇪🇫", "🇫"],
    *["क्ष", "क्\u200dष", "स्त्र", "\u1100\u1161\u11a8", "가\u11a8", "각\u11a8"],
]
ODD_CHARACTERS = [
    "\x7f",
    "\u0600",
    "\u0903",
    "कि",
    "কা",
    "ကာ",
    "ｶﾞ",
    "🏽",
    "\u00ad",
    "\ufeff",
    "\U0010ffff",
    "\u1cf5",
    "\u009b",
]
ILL_FORMED = [
    *[b"\xc0\xa9", b"\xe4\xa9\xf0", b"\xe4\xb8", b"\xf0\x9f\x98", b"\xed\xa0\x80", b"\xc3"],
    *[b"\xf4\x90\x80\x80", b"\xe0\x80\x80", b"\xff", b"\x80", b"\x9b", b"\x85", b"\xc2\x85"],
]
QUERIES = [
    *["[c", "[>c", "[=c", "[>q", "Z", "[5n", "[6n", "[6n", "[?6n", "[?996n", "[?u", "[?4m"],
    *["[14t", "[16t", "[18t", "[19t", "[21t", "[22t", "[23t", "[1;1;1;1;2;2*y"],
]
COLOR_SPECS = ["?", "?", "rgb:12/34/56", "rgb:f/80/abcd", "#abc", "#102030", "red", "bogus"]
OSC_TEXTS = [
    *[
        "0;title",
        "2;日本語",
        "2;",
        "1;icon",
        "7;file://host/a%20b",
        "7;kitty-shell-cwd:///tmp",
        "7;",
    ],
    *["9;hello", "9;4;1;50", "777;notify;title;body", "52;c;aGk=", "52;c;?", "52;!", "5555;x"],
    *["104", "104;1", "110", "111", "112"],
]
PROMPT_MARKS = ["A", "A", "B", "C", "D", "D;1", "P;k=s", "L"]
STRINGS = [
    *["P$qm", "P$qm", "P$qr", "P$qs", "P$q q", 'P$q"q', "P$qrm -rf", "P+q436f", "P+q6c73"],
    *["P1;2|text", "P1<qx", "_payload", "^private", "Xstring"],
]
# Left on for a whole case, these would hide most of what else it does.
BRIEF_MODES = [(Mode.AUTOWRAP, False), (Mode.CLUSTERS, False), (Mode.INSERT, True)]
SCREEN_MODES = [47, 1047, 1048, 1049, 1049]
MOTION_MODES = [Mode.ORIGIN, Mode.REVERSE_WRAP, Mode.REVERSE_WRAP_ANYWHERE, Mode.NEWLINE]


class Writer:
    """Collects one case's steps."""

    def __init__(self, random: SplitMix, size: Size) -> None:
        self.random = random
        self.size = size
        self.steps: list[Step] = []

    def write(self, text: str) -> None:
        self.steps.append(text.encode())

    def csi(self, body: str) -> None:
        self.write(f"\x1b[{body}")

    def osc(self, body: str) -> None:
        self.write(f"\x1b]{body}" + self.random.pick(["\a", "\x1b\\"]))

    def mode(self, mode: int, on: bool) -> None:
        self.csi(f"{'' if mode > ANSI else '?'}{mode % ANSI}{'h' if on else 'l'}")

    def number(self, extent: int) -> str:
        """A parameter: mostly within `extent`, or at its edge, or absurd."""
        if self.random.one_in(5):
            edges = ["", "", 0, 1, extent, extent + 1, 255, 65535, 65536, 2**31, 2**64 + 1]
            return str(self.random.pick(edges))
        return str(self.random.between(1, extent))

    def column(self) -> str:
        return self.number(self.size.cols)

    def row(self) -> str:
        return self.number(self.size.rows)

    def several(self, characters: str | list[str], most: int) -> str:
        return "".join(self.random.pick(characters) for _ in range(self.random.between(1, most)))

    def tokens(self, count: int) -> None:
        for _ in range(count):
            self.random.pick(_KINDS)(self)


Kind = Callable[[Writer], None]
_KINDS: list[Kind] = []


def kind(weight: int) -> Callable[[Kind], Kind]:
    def register(function: Kind) -> Kind:
        _KINDS.extend([function] * weight)
        return function

    return register


def generate(
    seed: int, size: Size | None = None, history: int | None = None, tokens: int = TOKENS
) -> Case:
    random = SplitMix(seed)
    drawn_size, drawn_history = random.pick(SIZES), random.pick(HISTORIES)
    writer = Writer(random, size or drawn_size)
    writer.tokens(tokens)
    return Case(writer.steps, size or drawn_size, drawn_history if history is None else history)


@kind(150)
def ascii_text(out: Writer) -> None:
    cols = out.size.cols
    length = out.random.pick([1, 2, 3, 5, max(cols - 1, 1), cols, cols + 1, 2 * cols + 1])
    start = out.random.between(0x20, 0x7E)
    out.write("".join(chr(0x20 + (start + n) % 0x5F) for n in range(length)))


@kind(70)
def unicode_text(out: Writer) -> None:
    out.write(out.several(out.random.pick([NARROW, WIDE, WIDE, NARROW + WIDE + "ab "]), 6))


@kind(50)
def cluster(out: Writer) -> None:
    out.write(out.several(CLUSTERS, 3))


@kind(15)
def stray_mark(out: Writer) -> None:
    out.write(out.random.pick(MARKS))


@kind(1)
def rarity(out: Writer) -> None:
    choice = out.random.between(0, 9)
    if choice < 3:
        out.write(out.random.pick(ODD_CHARACTERS) + out.random.pick(["", "1", "界"]))
    elif choice < 5:
        out.write("o" + "\u0301" * out.random.pick([63, 64, 65, 200]))
    elif choice < 7:
        out.csi(";".join(["1"] * out.random.pick([23, 24, 25, 32, 33, 100])) + "m")
    elif choice == 7:
        out.csi(out.random.pick(["255b", "2000b", "65535b"]))
    else:
        for number in range(12):
            out.osc(f"8;;https://example.com/{number}")
            out.write("\rx")


@kind(12)
def ill_formed(out: Writer) -> None:
    out.steps.append(out.random.pick(ILL_FORMED))


@kind(90)
def control(out: Writer) -> None:
    common = ["\r\n", "\r\n", "\r\n\r\n\r\n", "\n", "\r", "\b", "\b\b", "\t"]
    rare = "\x00\x05\a\v\f\x18\x1a\x1c"
    out.write(out.random.pick(rare) if out.random.one_in(6) else out.random.pick(common))


@kind(70)
def position(out: Writer) -> None:
    near_edge = str(max(out.size.cols - out.random.between(0, 1), 1))
    column = near_edge if out.random.one_in(3) else out.column()
    out.csi(f"{out.row()};{column}{out.random.pick('HHf')}")


@kind(70)
def move(out: Writer) -> None:
    if out.random.one_in(2):
        out.csi(out.column() + out.random.pick("CDDG`aj"))
    else:
        out.csi(out.row() + out.random.pick("ABEFdek"))


@kind(30)
def index(out: Writer) -> None:
    out.write("\x1b" + out.random.pick("DEMM"))


@kind(45)
def erase(out: Writer) -> None:
    part = out.random.pick(["", "0", "1", "1", "2", "3", "22", "9"])
    out.csi(out.random.pick(["", "", "?"]) + part + out.random.pick("JKK"))


@kind(55)
def edit_row(out: Writer) -> None:
    out.csi(out.column() + out.random.pick(["@", "P", "X"] * 4 + [" @", " A", "'}", "'~"]))


@kind(40)
def edit_rows(out: Writer) -> None:
    out.csi(out.row() + out.random.pick("LMST"))


def _corners(out: Writer) -> str:
    """Mostly the right way round, or little would happen."""
    rows, columns = [out.row(), out.row()], [out.column(), out.column()]
    if not out.random.one_in(8):
        rows, columns = (sorted(pair, key=lambda n: int(n or 0)) for pair in (rows, columns))
    return f"{rows[0]};{columns[0]};{rows[1]};{columns[1]}"


@kind(30)
def rectangle(out: Writer) -> None:
    choice = out.random.between(0, 7)
    if choice < 2:
        out.csi(f"{_corners(out)};1;{out.row()};{out.column()};1$v")
    elif choice == 2:
        filler = out.random.pick([*FILLERS, *[code for code in FILLERS if FILLERS[code]] * 3])
        out.csi(f"{filler};{_corners(out)}$x")
    elif choice < 5:
        out.csi(("" if out.random.one_in(8) else _corners(out)) + out.random.pick(["$z", "${"]))
    else:
        if out.random.one_in(2):
            out.csi(f"{out.random.pick(['', 1, 2, 2, 2, 3])}*x")
        codes = [f";{code}" for code in (0, 1, 4, 5, 7, 8, 22, 24, 25, 27, 28, 3, 31)]
        out.csi(_corners(out) + out.several([*codes, ""], 3) + out.random.pick(["$r", "$t"]))


@kind(8)
def side_index(out: Writer) -> None:
    out.write("\x1b" + out.random.pick("69"))


@kind(12)
def repeat(out: Writer) -> None:
    out.csi(f"{out.random.pick(['', 0, 2, out.size.cols, 2 * out.size.cols + 1])}b")


def _color(out: Writer) -> str:
    index, red, green, blue = (out.random.pick([0, 1, 9, 16, 128, 255]) for _ in range(4))
    forms = [f";5;{index}", f":5:{index}", f";2;{red};{green};{blue}", f":2::{red}:{green}:{blue}"]
    broken = [f":2:{red}:{green}:{blue}", "", ";5", ";2;1", ";5;256", ";2;1;2;999", ";7"]
    return out.random.pick(broken if out.random.one_in(8) else forms)


@kind(70)
def rendition(out: Writer) -> None:
    codes = []
    for _ in range(out.random.between(0, 3)):
        plain = [0, *range(10), *range(21, 30), 31, 37, 39, 41, 44, 49, 53, 55, 59, 92, 107, 200]
        choice = out.random.between(0, 9)
        if choice < 3:
            codes.append(out.random.pick(["38", "48", "48", "58"]) + _color(out))
        elif choice == 3:
            codes.append(f"4:{out.random.between(0, 6)}")
        else:
            codes.append(str(out.random.pick(plain)))
    out.csi(";".join(codes) + "m")


@kind(25)
def margins(out: Writer) -> None:
    out.csi("r" if out.random.one_in(5) else f"{out.row()};{out.row()}r")


@kind(14)
def side_margins(out: Writer) -> None:
    out.mode(Mode.SIDE_MARGINS, not out.random.one_in(5))
    out.csi(f"{out.random.pick(['', out.column()])};{out.column()}s")


@kind(20)
def motion_mode(out: Writer) -> None:
    out.mode(out.random.pick(MOTION_MODES), not out.random.one_in(3))


@kind(14)
def brief_mode(out: Writer) -> None:
    mode, on = out.random.pick(BRIEF_MODES)
    out.mode(mode, on)
    for _ in range(out.random.between(1, 4)):
        out.random.pick([ascii_text, unicode_text, cluster, stray_mark, position, control])(out)
    if not out.random.one_in(20):
        out.mode(mode, not on)


@kind(20)
def any_mode(out: Writer) -> None:
    mode = out.random.pick([*Mode, 1234])
    action = out.random.pick(["h", "h", "l", "s", "r", "$p"])
    out.csi(f"{'' if mode > ANSI else '?'}{mode % ANSI}{action}")


@kind(18)
def switch_screen(out: Writer) -> None:
    out.mode(out.random.pick(SCREEN_MODES), out.random.one_in(2))


@kind(25)
def save_or_restore(out: Writer) -> None:
    out.write("\x1b" + out.random.pick(["7", "7", "8", "8", "[s", "[u"]))


@kind(12)
def charset(out: Writer) -> None:
    slot = out.random.between(0, 3)
    out.write(f"\x1b{'()*+'[slot]}{out.random.pick('00AB')}")
    locking = ["\x0f", "\x0e", "\x1bn", "\x1bo"][slot]
    out.write(out.random.pick([locking, locking, "\x1bN", "\x1bO", "\x1b~", "\x1b}", "\x1b|"]))
    if out.random.one_in(12):
        save_or_restore(out)
    out.write(out.several("lqkx#_`~aA", 5))
    if not out.random.one_in(40):
        out.write(f"\x1b{'()*+'[slot]}B")


@kind(20)
def tabs(out: Writer) -> None:
    count = out.number(3)
    changes = ["H", "H", "[g", "[3g", "[W", "[2W", "[5W", "[?5W"]
    out.write("\x1b" + out.random.pick([*changes, *[f"[{count}I", f"[{count}Z"] * 3]))


@kind(18)
def protection(out: Writer) -> None:
    out.write("\x1b" + out.random.pick(['[1"q', '[1"q', '[0"q', '[2"q', '["q', "V", "W"]))


@kind(18)
def link(out: Writer) -> None:
    out.osc(out.random.pick(["8;;", "8;;", "8;;http://a", "8;id=1;http://b;c", "8;x=y:id=2;u"]))


@kind(8)
def command(out: Writer) -> None:
    out.osc(out.random.pick(OSC_TEXTS))


@kind(6)
def color(out: Writer) -> None:
    target = out.random.pick(["4;1", "4;9", "4;255", "4;1;?;16", "4;999", "10", "11", "12", "10;?"])
    out.osc(f"{target};{out.random.pick(COLOR_SPECS)}")


@kind(3)
def prompt(out: Writer) -> None:
    out.osc(f"133;{out.random.pick(PROMPT_MARKS)}")


@kind(8)
def string(out: Writer) -> None:
    out.write(f"\x1b{out.random.pick(STRINGS)}\x1b\\")


@kind(10)
def query(out: Writer) -> None:
    out.write("\x1b" + out.random.pick(QUERIES))


@kind(12)
def keyboard(out: Writer) -> None:
    flags = out.random.pick([0, 1, 5, 31, 32])
    kitty = [f">{flags}u", f">{flags}u", f"<{out.number(3)}u", f"={flags};{out.number(3)}u"]
    out.csi(out.random.pick([*kitty, ">4;2m", ">4;1m", ">4m", ">4n", f"{out.number(7)} q"]))


@kind(3)
def keypad(out: Writer) -> None:
    out.write("\x1b" + out.random.pick("=>"))


@kind(6)
def reset(out: Writer) -> None:
    out.write("\x1b" + out.random.pick(["c", "[!p", "#8", "#8"]))


@kind(14)
def resize(out: Writer) -> None:
    cols = max(out.size.cols + out.random.between(-3, 3), 2)
    rows = max(out.size.rows + out.random.between(-2, 2), 1)
    out.size = out.random.pick(SIZES) if out.random.one_in(10) else Size(cols, rows)
    out.steps.append(out.size)


@kind(6)
def odd_sequence(out: Writer) -> None:
    marker = out.random.pick(["", "", "?", ">", "=", "<"])
    numbers = out.random.pick(";;:").join(out.row() for _ in range(out.random.between(0, 3)))
    middle = out.random.pick(["", "", " ", "$", "!", "\n", "\x18", "?", " 1", "$$$$$"])
    out.csi(marker + numbers + middle + chr(out.random.between(0x40, 0x7E)))


@kind(6)
def mutation(out: Writer) -> None:
    """Any other token, with a byte changed, added or taken away, or cut short."""
    out.tokens(1)
    step = out.steps[-1]
    if isinstance(step, bytes) and step:
        at = out.random.between(0, len(step) - 1)
        byte = bytes([out.random.between(0, 255)])
        ending = out.random.pick([byte + step[at + 1 :], byte + step[at:], step[at + 1 :], b""])
        out.steps[-1] = step[:at] + ending
