"""What pyte 0.8.2 lacks, and where we differ from it. It is a part of a VT220."""

import re
import unicodedata

from pyte.graphics import FG_BG_256

from tuios_py.fuzz.vt.case import Size, example
from tuios_py.fuzz.vt.dump import Dump, Look
from tuios_py.fuzz.vt.profile import CSI, Profile
from tuios_py.fuzz.vt.references import pyte, visible
from tuios_py.vt import Mode, Terminal
from tuios_py.vt.unicode import char_width


def _reduce(look: Look) -> Look:
    fg, bg = (FG_BG_256[int(c)] if c.isdigit() else c[1:] for c in (look.fg, look.bg))
    return Look(look.attributes.intersection(pyte.ATTRIBUTES), min(look.underline, 1), fg, bg)


def _dump(terminal: Terminal, replies: bytes) -> Dump:
    return visible.dump_visible(terminal, pyte.MODES, _reduce)


_BYTE = r"(?:1?\d?\d|2[0-4]\d|25[0-5])"
_SGR = rf"(?:[0-9]?|2[2-9]|[34][0-79]|(?:9|10)[0-7]|[34]8;5;{_BYTE}|[34]8;2(?:;{_BYTE}){{3}})"
_IMPLEMENTED = [
    r"[^\x00-\x06\x0e-\x1f\x7f-\x9f\ufffd]+",
    r"\x1b(?:[cDHM78]|#8)",
    r"\x1b\][02];[^\x00-\x1f\x7f-\x9f\ufffd]*(?:\a|\x1b\\?)",
    rf"{CSI}(?:\d*[@A-GLMPXade]|\d*(?:;\d*)?[Hfr]|[012]?[JK]|[03]?g)",
    rf"{CSI}(?:4|20|\?6|\?7|\?25)[hl]",
    rf"{CSI}{_SGR}(?:;{_SGR}){{0,20}}m",
]
_LACKS = {
    # All else. It prints the rest of many a sequence that it does not know.
    rf"\A(?!(?:{'|'.join(_IMPLEMENTED)})\Z).+": "\x1b[4:3m",
    rf"{CSI}(?:.*;)?6(?:;.*)?m": "\x1b[6mx",
}

PROFILE = Profile(_LACKS, _dump, resizes=False)
lacks_when = PROFILE.lacks_when

lacks_when(example("abcd\x1b[K"))(visible.deferred_wrap)
lacks_when(example("界\b\x1b[P"))(visible.halves_of_wide_characters)


@lacks_when(example("❤\ufe0f"))
def clusters(terminal: Terminal, sequence: str) -> bool:
    """It composes marks into their base, and gives up on other text of no width."""
    return visible.may_cluster(sequence)


@lacks_when(example("\u102c"))
def spacing_marks(terminal: Terminal, sequence: str) -> bool:
    """It gives no cell to one that stands alone."""
    return visible.is_text(sequence) and unicodedata.category(sequence[0]) == "Mc"


@lacks_when(example("\x1b[2;3r\x1b[A", size=Size(4, 4)))
def moves_outside_the_region(terminal: Terminal, sequence: str) -> bool:
    """A move up or down ends inside the margins, wherever it began."""
    vt = terminal.state
    moves = re.fullmatch(rf"[\n\v\f]|\x1b[DM]|{CSI}\d*[ABEF]", sequence)
    wraps = visible.is_text(sequence) and vt.screen.cursor.pending_wrap
    passes = re.fullmatch(rf"{CSI}\d*e", sequence) and vt.bottom < vt.rows - 1
    return bool(passes or ((moves or wraps) and not vt.cursor_is_in_region()))


@lacks_when(example("\x1b[2H\x1b7\x1b8\x1b8"))
def saved_cursor(terminal: Terminal, sequence: str) -> bool:
    """DECSC is a stack of other things than DEC's, which DECRC pops."""
    return sequence == "\x1b8"


@lacks_when(example("\x1b[2r\x1b[?6h\x1b[9;2H", size=Size(4, 4)))
def addresses_past_the_margin(terminal: Terminal, sequence: str) -> bool:
    """In origin mode it ignores a CUP below the region, and VPA raises without one."""
    row = re.fullmatch(rf"{CSI}(\d*)(?:;\d*)?[Hf]", sequence)
    vt = terminal.state
    past = row and int(row[1] or 1) > vt.bottom - vt.top + 1
    return terminal.mode(Mode.ORIGIN) and bool(past or re.fullmatch(rf"{CSI}\d*d", sequence))


@lacks_when(example("abcd\r\x1b[@\x1b[P"))
def insertion_drops_what_it_pushes_off(terminal: Terminal, sequence: str) -> bool:
    """It keeps a character that was pushed off the row, and DCH brings that back."""
    room = terminal.cols - terminal.state.screen.cursor_row().end
    if count := re.fullmatch(rf"{CSI}(\d*)@", sequence):
        return max(int(count[1] or 0), 1) > room
    inserts = terminal.mode(Mode.INSERT) and visible.is_text(sequence)
    return inserts and char_width(ord(sequence[0])) > room


@lacks_when(example("a\x1b#8"))
def alignment_resets(terminal: Terminal, sequence: str) -> bool:
    """Its DECALN changes the characters and nothing else."""
    return sequence == "\x1b#8"


@lacks_when(example("\x1b[2H\x1b[r"))
def default_margins(terminal: Terminal, sequence: str) -> bool:
    """A bottom margin that is left out or 0 is not the last row to it."""
    return re.fullmatch(rf"{CSI}\d*(?:;0*)?r", sequence) is not None
