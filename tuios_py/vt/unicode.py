"""Widths of characters, and where one cluster ends and the next begins (UAX #29)."""

from typing import Final

from mypy_extensions import i64

from tuios_py.vt.unicode_table import RUNS

# A code point's properties are one byte: its class, its width and VARIES.
CLASS: Final = 0x1F
WIDTH_SHIFT: Final = 5
# A variation selector chooses between its narrow text form and its wide emoji form.
VARIES: Final = 0x80

OTHER: Final = 0
PICTOGRAPH: Final = 1
CONSONANT: Final = 2
LINKING_LETTER: Final = 3
CONTROL: Final = 4
PREPEND: Final = 5
REGIONAL: Final = 6
HANGUL_L: Final = 7
HANGUL_V: Final = 8
HANGUL_T: Final = 9
HANGUL_LV: Final = 10
HANGUL_LVT: Final = 11
# The classes from here on join whatever is before them.
SPACING_MARK: Final = 12
JOINER: Final = 13
NON_JOINER: Final = 14
LINKER: Final = 15
EXTEND: Final = 16

# A cluster's state is the class of its last code point, and these.
IN_PICTOGRAPH: Final = 0x20
LINKED: Final = 0x40
HALF_A_FLAG: Final = 0x80

TEXT_SELECTOR: Final = 0xFE0E
EMOJI_SELECTOR: Final = 0xFE0F
REPLACEMENT: Final = 0xFFFD


def _expand(runs: str) -> bytes:
    pairs = [run.split(":") for run in runs.split()]
    return b"".join([bytes.fromhex(value) * int(count, 16) for count, value in pairs])


PROPERTIES: Final = _expand(RUNS)


def properties(code: i64) -> i64:
    return PROPERTIES[code]


def char_width(code: i64) -> i64:
    """The cells that a code point takes by itself: 0, 1 or 2."""
    return (properties(code) >> WIDTH_SHIFT) & 3


def is_control(code: i64) -> bool:
    return code < 0x20 or 0x7F <= code < 0xA0


def is_skin_tone(code: i64) -> bool:
    return 0x1F3FB <= code <= 0x1F3FF


def joins(state: i64, code: i64) -> bool:
    """Whether `code` belongs to the cluster that is in `state`."""
    before = state & CLASS
    after = properties(code) & CLASS
    if before == CONTROL or after == CONTROL:
        return False
    if after >= SPACING_MARK or before == PREPEND:
        return True
    if after == OTHER:
        return False
    if after == PICTOGRAPH:
        return before == JOINER and state & IN_PICTOGRAPH != 0
    if after == CONSONANT:
        return state & LINKED != 0
    if after == REGIONAL:
        return state & HALF_A_FLAG != 0
    if before == HANGUL_L:
        return after >= HANGUL_L and after != HANGUL_T
    if before in (HANGUL_V, HANGUL_LV):
        return after in (HANGUL_V, HANGUL_T)
    return after == HANGUL_T and (before in (HANGUL_T, HANGUL_LVT))


def advance(state: i64, code: i64) -> i64:
    """The state of a cluster once `code` has joined it. An empty cluster's state is 0."""
    after = properties(code) & CLASS
    result = after
    if after == PICTOGRAPH:
        result |= IN_PICTOGRAPH
    elif after >= JOINER and state & CLASS != JOINER:
        result |= state & IN_PICTOGRAPH
    if after in (LINKER, LINKING_LETTER):
        result |= LINKED
    elif after in (EXTEND, JOINER):
        result |= state & LINKED
    if after == REGIONAL:
        result |= ~state & HALF_A_FLAG
    return result


def cluster_state(cluster: str) -> i64:
    state: i64 = 0
    for at in range(len(cluster)):
        state = advance(state, ord(cluster[at]))
    return state


def joined_width(width: i64, last: i64, code: i64) -> i64:
    """The width of a cluster that ends in `last` once `code` has joined it; 0 to refuse it."""
    if code in (EMOJI_SELECTOR, TEXT_SELECTOR):
        if not properties(last) & VARIES:
            return 0
        return 2 if code == EMOJI_SELECTOR else 1
    if char_width(code) == 0 or is_skin_tone(code) or properties(code) & CLASS == PREPEND:
        return width
    return 2


def summed_width(text: str) -> i64:
    """The cells that this takes in a terminal that measures each code point by itself."""
    width: i64 = 0
    for at in range(len(text)):
        width += char_width(ord(text[at]))
    return width


def overflows(cluster: str, code: i64) -> bool:
    """Whether such a terminal would need a third cell for `code`. Most fit a flag into two."""
    width = char_width(code)
    return width > 0 and summed_width(cluster) + width > 2 and properties(code) & CLASS != REGIONAL


def clusters(text: str) -> list[str]:
    """Split text at its cluster boundaries."""
    found: list[str] = []
    state: i64 = CONTROL
    for character in text:
        code: i64 = ord(character)
        if joins(state, code) or (character == "\n" and found and found[-1] == "\r"):
            found[-1] += character
        else:
            found.append(character)
            state = 0
        state = advance(state, code)
    return found


def cluster_width(cluster: str) -> i64:
    """The cells that the emulator gives to one cluster."""
    last: i64 = ord(cluster[0])
    width = char_width(last)
    for at in range(1, len(cluster)):
        code: i64 = ord(cluster[at])
        joined = joined_width(width, last, code)
        if joined:
            width = joined
            last = code
    return width
