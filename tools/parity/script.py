"""A seeded script: how the terminal is set up, and then modes, queries, keys and the mouse."""

from random import Random
from typing import Any, NamedTuple

from tuios_py.config.keybindings import default_bindings
from tuios_py.config.keymap import Keymap, Rules, Table
from tuios_py.input import parse_chord

SETUPS = [
    "stty erase ^H", "stty intr ^G susp undef", "stty kill ^X werase ^T", "umask 027",
    "ulimit -Sn 500", "ulimit -Sc 0", "ulimit -Ss 4096", "cd link", "export EDITOR='é \"x'",
    "export KITTY_WINDOW_ID=1",
]  # fmt: skip
MODES = [
    *(f"[?{mode}{state}" for mode in (1, 66, 67, 1004, 1049, 2004) for state in "hl"),
    *(f"[={flags};1u" for flags in (0, 0, 1, 3, 5, 9, 15, 31)),
    *(f"[>4;{level}m" for level in (0, 0, 2)),
    *(f"[?{tracking}h\x1b[?{form}h" for tracking in (1000, 1002, 1003) for form in (1006, 1015)),
]
QUERIES = [
    "[c", "[>c", "[=c", "[>q", "[5n", "[6n", "[?u", "[14t", "[16t", "[18t", "[?2004$p", "[?1$p",
    "[?2026$p", "]10;?\a", "]11;?\a", "]4;1;?\a", "]52;c;?\a", "P$qm\x1b\\",
]  # fmt: skip
KEYS = [
    *"acz1/[.", "Enter", "Tab", "Backspace", "Space", "Up", "Down", "Left", "Right", "Home", "End",
    "PageUp", "Delete", "Insert", "F1", "F5", "F12",
]  # fmt: skip
MODIFIERS = ["", "", "", "Ctrl+", "Alt+", "Shift+", "Ctrl+Shift+", "Ctrl+Alt+"]
TEXTS = ["word", "é界", "привет", "A Z", "👍🏽"]
# What users map keys to in their terminals.
MAPPED = [b"\n", b"\x1b\r", b"\x1bb", b"\x01", b"\x17"]

_KEYMAP = Keymap("ctrl+b", default_bindings(), Rules())


class Step(NamedTuple):
    """`print` is for the program. Any other kind is a method of the harness's terminal."""

    kind: str
    arguments: tuple[Any, ...]


class Script(NamedTuple):
    setup: list[str]
    steps: list[Step]


def generate(seed: int, length: int) -> Script:
    random = Random(seed)
    # A terminal emulator sets this, and the harness does not.
    setup = ["stty iutf8"]
    setup += [line for line in SETUPS if random.random() < 0.5]
    # With no tracking, the mouse would be ours: it would select text.
    steps = [Step("print", ("\x1b[?1000h\x1b[?1006h",))]
    return Script(setup, steps + [_step(random) for _ in range(length)])


def _step(random: Random) -> Step:
    pick, cell = random.choice, (random.randrange(40), random.randrange(12))
    match pick(["mode", "mode", "query", "query", "key", "key", "key", "other", "other"]):
        case "mode":
            return Step("print", (f"\x1b{pick(MODES)}",))
        case "query":
            return Step("print", (f"\x1b{pick(QUERIES)}",))
        case "key":
            chord = pick(MODIFIERS) + pick(KEYS)
            return _step(random) if _is_ours(chord) else Step("press", (chord,))
    return pick(
        [
            Step("type", (pick(TEXTS),)),
            Step("paste", (f"{pick(TEXTS)}\r\t{pick(TEXTS)}",)),
            Step("send", (pick(MAPPED),)),
            Step("click", (*cell, pick(["Left", "Middle", "Right"]))),
            Step("drag", (cell, (cell[0] + 3, cell[1]))),
            Step("mouse", ("Press", pick(["WheelUp", "WheelDown"]), *cell)),
            Step("resize", (random.randrange(60, 120), random.randrange(15, 40))),
        ]
    )


def _is_ours(chord: str) -> bool:
    """The leader and the few keys of terminal mode never reach a pane."""
    return _KEYMAP.lookup(Table.TERMINAL, [parse_chord(chord.lower())], tiling=True) is not None
