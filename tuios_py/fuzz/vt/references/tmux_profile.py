"""What tmux (3.3a and 3.6a) lacks, and where we differ from it."""

import re

from tuios_py.fuzz.vt.case import Size, example
from tuios_py.fuzz.vt.dump import Dump, Look
from tuios_py.fuzz.vt.profile import CSI, Moment, Profile
from tuios_py.fuzz.vt.references import tmux, visible
from tuios_py.vt import Mode, Terminal


def _reduce(look: Look) -> Look:
    return look._replace(protected=False, link=None)


def _dump(terminal: Terminal, replies: bytes) -> Dump:
    active = {"active": "alternate" if terminal.alternate else "main"}
    return active | visible.dump_visible(terminal, tmux.MODES, _reduce)


_BYTE = r"(?:1?\d?\d|2[0-4]\d|25[0-5])"
_COLOR = rf"[345]8(?:;5;{_BYTE}|:5:{_BYTE}|;2(?:;{_BYTE}){{3}}|:2:?(?::{_BYTE}){{3}})"
_SGR = rf"(?:\d?|2\d|[34][0-79]|5[359]|(?:9|10)[0-7]|4:[0-5]|{_COLOR})"
_NUMBER = r"\d{0,9}"
_IMPLEMENTED = [
    r"[^\x1b\t\x7f-\x9f\ufffd]+",
    r"\x1b(?:[cDEHM78=>]|#8|[()][0B])",
    r"\x1b\][02];[^\x00-\x1f\x7f-\x9f\ufffd]*(?:\a|\x1b\\?)",
    rf"{CSI}(?:{_NUMBER}[@A-GLMPSTXZ`d]|{_NUMBER}(?:;{_NUMBER})?[Hfr]|[0-3]?[JK]|[03]?g|[su])",
    rf"{CSI}(?:4|\?(?:1|6|7|25|47|1047|1049))[hl]",
    rf"{CSI}{_SGR}(?:;{_SGR}){{0,20}}m",
]
# All else. That includes REP, which it takes only straight after ASCII and within a row, and HT,
# which a capture by 3.6 shows as a tab of no known width.
_LACKS = {rf"\A(?!(?:{'|'.join(_IMPLEMENTED)})\Z).+": "\x1b[a"}

PROFILE = Profile(_LACKS, _dump, resizes=False)
lacks_when = PROFILE.lacks_when

lacks_when(example("abcd\x1b[K"))(visible.deferred_wrap)
lacks_when(example("界x\x1b[2G\x1b[P"))(visible.halves_of_wide_characters)


@lacks_when(example("क्ष\u200b"))
def clusters(terminal: Terminal, sequence: str) -> bool:
    """What joins, and how wide that makes it, depends on its version and the C library's."""
    # 3.6 widens all that can take a skin tone.
    return visible.may_cluster(sequence) or sequence in set("☝⛹✌✍")


@lacks_when(example("abcd\r\x1b[4@"))
def wide_insertions(terminal: Terminal, sequence: str) -> bool:
    """ICH blanks no more cells than it moves."""
    count = re.fullmatch(rf"{CSI}(\d*)@", sequence)
    return count is not None and 2 * max(int(count[1] or 0), 1) > terminal.cols - terminal.cursor_x


@lacks_when(example("a\x1b[L"))
def line_edits_return_the_carriage(terminal: Terminal, sequence: str) -> bool:
    """IL and DL leave its cursor in its column, and act outside the region too."""
    at_rest = terminal.cursor_x == 0 and terminal.state.cursor_is_in_region()
    return re.fullmatch(rf"{CSI}\d*[LM]", sequence) is not None and not at_rest


@lacks_when(example("abcde\b\b"))
def backspace_stops_at_the_edge(terminal: Terminal, sequence: str) -> bool:
    """It always wraps back."""
    return sequence == "\b" and terminal.cursor_x == 0


@lacks_when(example("a\x1b[?1049l"))
def screens_share_nothing(terminal: Terminal, sequence: str) -> bool:
    """It has one saved cursor, apart from that of mode 1049, and forgets the alternate screen."""
    vt = terminal.state
    if re.fullmatch(rf"{CSI}\?(?:47|1047|1049)h", sequence):
        return vt.alternate is not None or vt.main.saved is not None
    if re.fullmatch(rf"{CSI}\?(?:47|1047)l", sequence):
        return terminal.alternate
    if sequence == "\x1b[?1049l":
        return not terminal.alternate or vt.main.saved is None
    return vt.alternate is not None and sequence in ("\x1b7", "\x1b8", "\x1b[s", "\x1b[u", "\x1bc")


@lacks_when(example("a\x1bM", size=Size(4, 1)))
def scrolling_one_row(terminal: Terminal, sequence: str) -> bool:
    """On a screen of one row, scrolling down does nothing."""
    return terminal.rows == 1 and re.fullmatch(rf"\x1bM|{CSI}\d*[LT]", sequence) is not None


@lacks_when(example("\x1b[?1049ha\n", size=Size(4, 1)))
def alternate_screen_of_one_row(terminal: Terminal, sequence: str) -> bool:
    """It does not scroll up either."""
    return terminal.rows == 1 and re.fullmatch(rf"{CSI}\?(?:47|1047|1049)h", sequence) is not None


@lacks_when(example("\x1b[31m\x1b#8"))
def alignment_takes_the_pen(terminal: Terminal, sequence: str) -> bool:
    """Its DECALN neither draws with the pen nor resets that or origin mode."""
    cursor = terminal.state.screen.cursor
    return sequence == "\x1b#8" and bool(cursor.style | cursor.extras or terminal.mode(Mode.ORIGIN))


@lacks_when(example("\x1b[?6h\x1b[2;3r", size=Size(4, 4)))
def margins_home_to_the_origin(terminal: Terminal, sequence: str) -> bool:
    """DECSTBM sends its cursor to the top of the screen, even in origin mode."""
    return terminal.mode(Mode.ORIGIN) and re.fullmatch(rf"{CSI}[\d;]*r", sequence) is not None


@PROFILE.differs(example("\x1b]2;a\a\x1bc"))
def a_reset_clears_the_title(moment: Moment) -> bool:
    """tmux keeps it through RIS."""
    return moment.fields == {"title"} and moment.matches(r"\x1bc")


@PROFILE.differs(example("\x1b[2;0r", size=Size(4, 4)))
def a_bottom_margin_of_0_is_the_default(moment: Moment) -> bool:
    """tmux takes it for 1, and so refuses the region."""
    return moment.matches(rf"{CSI}\d*;0+r")


@PROFILE.differs(example("\x1b[2Hx\x1b[H\x1b[4habcde"))
def insertion_follows_the_wrap(moment: Moment) -> bool:
    """In insert mode, the character that wraps overwrites in tmux."""
    before = moment.before
    return moment.prints and before.mode(Mode.INSERT) and before.state.screen.cursor.pending_wrap
