"""What Ghostty's emulator (revision 6467b1dab) lacks, and where we differ from it."""

import re

from tuios_py.fuzz.vt.case import Case, Size, example
from tuios_py.fuzz.vt.dump import Dump, dump_terminal
from tuios_py.fuzz.vt.profile import CSI, Moment, Profile
from tuios_py.fuzz.vt.references.ghostty_snapshot import without_saved_clusters
from tuios_py.vt import Mode, Terminal
from tuios_py.vt.cell import END_OF_TAB, EXTRAS, KIND, LINK, WIDE
from tuios_py.vt.keyboard import OTHER_KEYS
from tuios_py.vt.motion import last_column
from tuios_py.vt.parser import APC_STRING, DCS_STRING, IGNORED_STRING, OSC_STRING
from tuios_py.vt.printing import MAX_SURPLUS_REPEATS
from tuios_py.vt.reflow import used_columns
from tuios_py.vt.row import CONTINUATION, PROMPT, PROMPT_CONTINUATION
from tuios_py.vt.screen import IN_COMMAND, IN_OUTPUT
from tuios_py.vt.unicode import (
    CLASS,
    CONTROL,
    EMOJI_SELECTOR,
    PREPEND,
    TEXT_SELECTOR,
    char_width,
    properties,
)


def _dump(terminal: Terminal, replies: bytes) -> Dump:
    return without_saved_clusters(dump_terminal(terminal, replies))


def _mode(number: int, final: str) -> str:
    return rf"{CSI}\?(?:[\d;]*;)?{number}(?:;[\d;]*)?{final}"


# xterm acts on each of these, and so do we.
_LACKS = {
    # SL, SR, DECIC, DECDC and DECSTR.
    rf"{CSI}[\d;]*(?: [@A]|'[}}~])": "ab\x1b[ @",
    rf"{CSI}[\d;]*!p": "\x1b[1m\x1b[!p",
    # The rectangle operations, DECBI and DECFI.
    rf"{CSI}[\d;]*\$[rtvxz{{]": "a\x1b[$z",
    r"\x1b[69]": "\x1b9",
    # A count of 0 means 1, a parameter that is left out is 0, and surplus ones do not matter.
    rf"{CSI}(?:0+[ILMPSTZae]|<0+u|=\d*;0+u)": "a\x1b[0S",
    rf"{CSI}(?:g|\??\$p|[\d;:]*[;:]m)": "\x1b[1;m",
    rf"{CSI}\??\d*;[\d;]*(?:[@A-GI-MPSWXZ`abdegjkn]|[ \"]q|\$p)": "\x1b[1;1C",
    rf"{CSI}(?:\d*;\d*;[\d;]*[Hfrs]|[<>]\d*;[\d;]*u)": "\x1b[2;2;2H",
    rf"{CSI}(?:=\d*;\d*;[\d;]*u|>\d*;\d*;[\d;]*m)": "\x1b[>4;2;2m",
    rf"{CSI}(?:\d*[;:]){{24,}}\d*m": "\x1b[" + "1;" * 24 + "1m",
    r"\x1b\]1[0-2](?:;[^;\a\x1b]+)*;;[^\a\x1b]*[\a\x1b]": "\x1b]10;;red\a",
    # Queries that it leaves to its embedder or does not know, and the stack of titles.
    rf"{CSI}(?:\?0*(?:6|996)n|\?0*4(?:;[\d;]*)?m|0*(?:19|22|23)(?:;[\d;]*)?t)": "\x1b[?6n",
    r"\x1b\]52;[^;\a\x1b]*;\?[\a\x1b]": "\x1b]52;c;?\a",
    r'\x1bP[\d;]*\$q(?:"q|[^\x1b]{3,})\x1b': '\x1bP$q"q\x1b\\',
    r"\x1bP\+q(?!436[fF]\x1b)[^\x1b]*\x1b": "\x1bP+q6c73\x1b\\",
}

_SAVED_CURSOR = {"saved cursor", "saved pending wrap"}
_TEXT = {"row", "text"}
_DISPUTED = re.compile(
    r"[\u115f\u2e3a\u2e3b\ud7c7-\ud7ca\ud7fc-\ud7ff\ufff9-\ufffb"
    r"\U00013430-\U0001343f\U00016d63\U00016d67-\U00016d6a]"
)

PROFILE = Profile(_LACKS, _dump)
differs = PROFILE.differs


@differs(example("\x7f"))
def delete_is_not_text(moment: Moment) -> bool:
    """Ghostty gives DEL a cell. xterm ignores it."""
    return moment.sequence.endswith("\x7f") and "\x1b" not in moment.sequence


@differs(example("a🏽"))
def skin_tone_joins_anything(moment: Moment) -> bool:
    """Ghostty joins a skin tone only to an emoji that takes one. UAX #29 always joins it."""
    return 0x1F3FB <= moment.code <= 0x1F3FF


@differs(example("\u06001"))
def latin_1_joins_a_prefix(moment: Moment) -> bool:
    """Ghostty never joins a code point below U+0100 to a cluster. UAX #29 does, after a prefix."""
    text = moment.cell_before_cursor
    return moment.code <= 0xFF and text != "" and properties(ord(text[-1])) & CLASS == PREPEND


@differs(example("\x1b[?7labc界\u0301"))
def refused_cluster_stays_refused(moment: Moment) -> bool:
    """When a wide character finds no room, Ghostty puts its marks on the character before."""
    return moment.before.state.refused != 0 and moment.after.state.refused != 0


@differs(example("abcक्ष", size=Size(4, 1))._replace(history=0))
def widened_cluster_wraps_whole(moment: Moment) -> bool:
    """Ghostty loses a cluster's marks if the wrap that widening causes scrolls its row away."""
    before, after = moment.before.state, moment.after
    return (
        moment.fields <= _TEXT
        and len(moment.cell_before_cursor) > 1
        and before.screen.cursor.pending_wrap
        and after.cursor_y == before.screen.cursor.y
        and after.state.screen.cursor_row().cells[after.state.left] & KIND == WIDE
    )


@differs(example("\x1b[?69h\x1b[;2s\x1b[;4Hx界"))
def wrapping_enters_the_margins(moment: Moment) -> bool:
    """Text that wraps from beyond the right margin lands inside it, but Ghostty forgets it has."""
    before = moment.before.state
    return (
        (moment.fields >= {"pending wrap", "cursor"} or moment.matches(f"{CSI}\\d*b"))
        and before.screen.cursor.x > before.right >= moment.after.cursor_x
        and moment.prints
    )


@differs(example("\x1b(0界"))
def charsets_leave_unicode_alone(moment: Moment) -> bool:
    """Under a charset other than ASCII, Ghostty blanks all beyond Latin-1. xterm draws it."""
    translated = not moment.before.state.screen.charsets.are_plain()
    beyond = (
        moment.before.parser.partial or max(moment.code, moment.after.state.last_printed) > 0xFF
    )
    return moment.prints and translated and bool(beyond)


@differs(example("\x1b[?69h\x1b[2s\x1b[;3H\x1b[5D"))
def left_margin_stops_the_cursor(moment: Moment) -> bool:
    """Ghostty moves back through the left margin. xterm and DEC stop at it."""
    at_margin = moment.after.cursor_x == moment.after.state.left > 0
    return at_margin and moment.fields == {"cursor"} and moment.matches(rf"\x08|{CSI}\d*[Dj]")


@differs(example("\x1b[2r\x1b[?6h\x1b[G", size=Size(4, 4)))
def origin_counts_once(moment: Moment) -> bool:
    """In origin mode, Ghostty adds the margin again to the coordinate that should stay."""
    moved = moment.fields == {"cursor"} and moment.matches(rf"{CSI}\d*[G`ade]")
    return moved and moment.before.mode(Mode.ORIGIN)


@differs(example("\x1b_日x\x1b\\"))
def strings_hold_utf_8(moment: Moment) -> bool:
    """Ghostty ends an APC, PM or SOS at a byte of a UTF-8 character, and prints the rest."""
    inside = moment.before.parser.state in (IGNORED_STRING, APC_STRING)
    return inside and not moment.sequence[2:].isascii()


@differs(example("\x1b[1c"))
def replies_are_not_queries(moment: Moment) -> bool:
    """Ghostty answers DA and XTVERSION with any parameter, so an echoed reply never ends."""
    return moment.fields == {"replies"} and moment.matches(rf"{CSI}(?:[>=]?[\d;]+c|>[\d;]+q)")


@differs(example("x\x1b[2000b"))
def repeats_are_bounded(moment: Moment) -> bool:
    """Beyond a screenful, we leave whole rows out of a REP, so that it cannot stall the daemon."""
    count = moment.before.parser.params.get(0)
    in_history = moment.fields <= {"history", "row", "flags"} and moment.screens_agree
    return moment.matches(rf"{CSI}\d+b") and count > MAX_SURPLUS_REPEATS and in_history


@differs(example("\x1bc\x1b[?2027r"))
def clusters_are_the_default(moment: Moment) -> bool:
    """XTRESTORE of a mode that was never saved gives its default, and for us 2027 is on."""
    return moment.fields == {"modes"} and moment.matches(_mode(2027, "r"))


@differs(example("\x1b[?40h\x1b[?3h"))
def panes_keep_their_width(moment: Moment) -> bool:
    """DECCOLM resizes Ghostty. A pane's size is the window manager's."""
    return moment.before.mode(Mode.ALLOW_COLUMNS_132) and moment.matches(_mode(3, "[hlr]"))


@differs(example("\x1b[?2048h", Size(4, 2)))
def only_changes_are_reported(moment: Moment) -> bool:
    """Ghostty reports the size in band even after a resize that changes nothing."""
    return moment.size == (moment.before.cols, moment.before.rows) and moment.fields == {"replies"}


@differs(example("abcde\x1b[2K\r\nf", Size(8, 3), size=Size(4, 3)))
def blank_rows_end_their_line(moment: Moment) -> bool:
    """In reflow Ghostty drops an erased continuation row, and with it the end of the line."""
    rows = moment.main_rows if moment.changes_width else []
    return any(row.flags & CONTINUATION and not used_columns(row) for row in rows)


@differs(example("abc\r\n\x1b[2C\x1b7\r", Size(5, 2)))
def saved_cursor_keeps_its_column(moment: Moment) -> bool:
    """In reflow Ghostty pulls a saved cursor left by the length of the line before its own."""
    saved, rows = moment.before.state.main.saved, moment.before.state.main.rows
    if not (moment.changes_width and saved and saved.cursor.y < len(rows)):
        return False
    in_blanks = saved.cursor.x >= used_columns(rows[saved.cursor.y])
    return in_blanks and bool(moment.fields & _SAVED_CURSOR)


@differs(example("\x1b]133;A\aabc", Size(2, 2)))
def prompts_start_once(moment: Moment) -> bool:
    """In reflow Ghostty repeats a prompt's mark on each row, or overwrites it when rows join."""
    rows = moment.main_rows if moment.changes_width and moment.fields == {"flags"} else []
    return any(row.flags & (PROMPT | PROMPT_CONTINUATION) for row in rows)


@differs(example("\x1bc\x1b]133;A\a$", Size(5, 2)))
def prompts_survive_a_resize(moment: Moment) -> bool:
    """After a full reset, and only then, Ghostty erases the prompt for the shell to redraw."""
    at_prompt = moment.before.state.main.cursor.zone != IN_OUTPUT
    return moment.size is not None and at_prompt and b"\x1bc" in moment.output


@differs(example("abc\r\n\n\x1b[?7l", Size(2, 2)))
def hidden_lines_always_reflow(moment: Moment) -> bool:
    """With autowrap off, a resize in Ghostty crops history and a hidden main screen as well."""
    before = moment.before
    hidden = before.alternate or before.state.main.history.size > 0
    return moment.changes_width and hidden and not before.mode(Mode.AUTOWRAP)


@differs(example("\x1b[?47habcde", Size(3, 2), Size(4, 2)))
def widening_unwraps_cropped_rows(moment: Moment) -> bool:
    """A screen that widens without reflow keeps its wrap flags in Ghostty if its page had room."""
    widens = moment.size is not None and moment.size.cols > moment.before.cols
    cropped = moment.before.state.alternate is not None or not moment.before.mode(Mode.AUTOWRAP)
    return widens and cropped and moment.fields == {"flags"}


@differs(example("ab界\x1b[2D", Size(3, 2), size=Size(6, 2)))
def cursors_follow_a_wrapped_character(moment: Moment) -> bool:
    """When reflow wraps the wide character under a cursor, Ghostty leaves the cursor behind."""
    screen = moment.after.state.main
    cursors = {"cursor": screen.cursor, "saved cursor": screen.saved and screen.saved.cursor}
    return moment.changes_width and any(
        name in moment.fields
        and cursor
        and cursor.x <= moment.before.state.main.cursor.pending_wrap
        and cursor.y < len(screen.rows)
        and screen.rows[cursor.y].cells[0] & KIND == WIDE
        for name, cursor in cursors.items()
    )


@differs(example("\x1b[41mabc界\x1b[T", Size(6, 3), size=Size(4, 3)))
def coloured_blanks_are_alike(moment: Moment) -> bool:
    """In reflow and ED 22, Ghostty keeps a last coloured blank if erased, but not if printed."""
    rows = [row for row in moment.main_rows if not row.wrapped] if moment.changes_width else []
    if moment.matches(rf"{CSI}\??22J"):
        rows = moment.before.state.screen.rows
    ends = [(row, used_columns(row) - 1) for row in rows]
    return any(x >= 0 and row.cells[x] <= END_OF_TAB and row.styles[x] for row, x in ends)


@differs(example("\x1b]133;A\a$\x1b]133;B\a\x1b[2J"))
def clearing_at_a_prompt_keeps_the_screen(moment: Moment) -> bool:
    """Ghostty moves it to history only if the prompt is on the bottom row."""
    before = moment.before
    at_prompt = not before.alternate and before.state.main.cursor.zone == IN_COMMAND
    return at_prompt and moment.matches(rf"{CSI}\??0*(?:2J|3[hlr])")


@differs(example("abc\x1b[22J", Size(2, 3))._replace(history=0))
def no_history_means_none(moment: Moment) -> bool:
    """With history off, Ghostty still keeps what ED 22 scrolls away, and a resize finds it."""
    without = moment.before.state.main.history.limit == 0 or moment.before.state.alternate
    # At a prompt, ED 2 scrolls away too.
    scrolled = re.search(rb"\x1b\[\??22J|\x1b\]133;.*\x1b\[\??2J", moment.output, re.DOTALL)
    return bool(moment.size and without and scrolled)


@differs(example("\x1b[?2027l👍\ufe0f"))
def selectors_join_every_pictograph(moment: Moment) -> bool:
    """Without mode 2027, Ghostty drops a selector after an emoji that takes a skin tone."""
    is_selector = moment.code in (TEXT_SELECTOR, EMOJI_SELECTOR)
    return is_selector and not moment.before.mode(Mode.CLUSTERS) and moment.fields <= _TEXT


@differs(Case([b"\x1b]2;a\xff\a"]))
def titles_are_made_displayable(moment: Moment) -> bool:
    """Ghostty ignores a title that is ill formed and keeps controls in one. We mend both."""
    return moment.fields == {"title"} and moment.matches(r"\][02];.*[\ufffd\x7f-\x9f].*")


@differs(example("\x1b[?2027l\x1b[?7labcd\u0301"))
def marks_join_the_last_column(moment: Moment) -> bool:
    """With autowrap and mode 2027 both off, Ghostty puts the last column's mark one to the left."""
    before = moment.before
    both_off = not before.mode(Mode.AUTOWRAP) and not before.mode(Mode.CLUSTERS)
    is_mark = moment.prints and char_width(moment.code) == 0
    return both_off and is_mark and before.cursor_x == last_column(before.state)


@differs(example("abcd\x1b7\r\nx", Size(4, 1))._replace(history=0))
def lost_saved_cursor_goes_home(moment: Moment) -> bool:
    """When a resize drops its row, Ghostty still spends a saved cursor's pending wrap."""
    screens = [moment.before.state.main, moment.before.state.alternate]
    return (
        moment.size is not None
        and moment.fields <= _SAVED_CURSOR
        and any(
            screen
            and screen.saved
            and screen.saved.cursor.pending_wrap
            and not screen.history.limit
            for screen in screens
        )
    )


@differs(example("\x1b[2Hxyz\x1b[;4H\x1b[4h界"))
def insertion_follows_the_wrap(moment: Moment) -> bool:
    """In insert mode, a wide character that wraps overwrites in Ghostty. In xterm it inserts."""
    before = moment.before
    room = last_column(before.state) - before.cursor_x
    wraps = room == 0 and not before.state.screen.cursor.pending_wrap
    if moment.matches(rf"{CSI}\d+b") and moment.fields <= _TEXT:
        wraps = 2 * before.parser.params.amount() > room
    return wraps and char_width(moment.code) == 2 and before.mode(Mode.INSERT)


@differs(example("\u00ad\u0301"))
def nothing_joins_a_control(moment: Moment) -> bool:
    """Ghostty joins a mark to a soft hyphen or a zero-width space. UAX #29 breaks around both."""
    if not (moment.prints and moment.cell_before_cursor):
        return False
    before = properties(ord(moment.cell_before_cursor[-1])) & CLASS
    return before == CONTROL or (before == PREPEND and properties(moment.code) & CLASS == CONTROL)


@differs(example("\x1b[>4;3m"))
def higher_key_levels_include_the_second(moment: Moment) -> bool:
    """Ghostty takes a modifyOtherKeys above 2 for off."""
    return moment.fields == {"modify other keys"} and moment.before.parser.params.get(1) > 2


@differs(example("\x1b[1$}x"))
def there_is_no_status_line(moment: Moment) -> bool:
    """After DECSASD, Ghostty throws text away. With no status line, xterm goes on printing."""
    return moment.prints and re.search(rb"\x1b\[0*1;?\$}", moment.output) is not None


@differs(example("x\x1b[1;T"))
def an_empty_last_parameter_counts(moment: Moment) -> bool:
    """Ghostty forgets it, and scrolls where xterm starts highlight tracking."""
    return moment.matches(rf"{CSI}\d*;T")


@differs(example("\x1b]8;;http://a\ax\x1b[65535b"))
def links_outlast_a_long_repeat(moment: Moment) -> bool:
    """Ghostty leaves the link off the cells of a REP once that has filled a page of its memory."""
    linked = moment.before.state.screen.cursor.link is not None
    count = moment.before.parser.params.get(0)
    in_rows = "row" in moment.fields and moment.fields <= {"history", "row", "flags"}
    return moment.matches(rf"{CSI}\d+b") and count > MAX_SURPLUS_REPEATS and linked and in_rows


@differs(example("\x1b[:1;3m"))
def a_colon_may_come_first(moment: Moment) -> bool:
    """Ghostty then ignores the whole SGR. We skip only the parameter, as anywhere else."""
    return moment.matches(rf"{CSI}:[\d;:]*m")


@differs(example("\x1bP$q\nr\x1b\\"))
def requests_skip_controls(moment: Moment) -> bool:
    """Ghostty takes a control in a DCS for part of the request. We skip it, as in an OSC."""
    return moment.fields == {"replies"} and moment.matches(r"\x1bP.*[\x00-\x1a\x1c-\x1f].*\x1b")


@differs(example("\x1b]8;x:id=1;u\a"))
def a_bad_link_option_spoils_no_other(moment: Moment) -> bool:
    """After an option with no value, Ghostty misses a link's id."""
    return moment.fields == {"pen"} and moment.matches(r"\]8;[^;=]*=?:[^;]*id=.*")


@differs(example("\x1b[48:5:1:0m"))
def colons_bind_surplus_arguments(moment: Moment) -> bool:
    """Ghostty takes the arguments that a colour has no use for as codes, despite their colons."""
    surplus = r"[345]8:(?:5:\d*:|2(?::\d*){4}:|(?![25]:))"
    return moment.fields == {"pen"} and moment.matches(rf"{CSI}(?:[\d;:]*;)?{surplus}[\d;:]*m")


@differs(example("\x1b]11;abc\a"))
def hex_colours_need_their_hash(moment: Moment) -> bool:
    """Ghostty reads bare hex digits as a colour. xterm does not."""
    bare = moment.matches(r"\](?:4|1[012]);(?:.*;)? *(?:[0-9a-fA-F]{3}){1,4} *[;\a\x1b].*")
    return bare and moment.fields <= {"colours", "replies"}


@differs(example("\x1b]8;;u\a\x1b]8;id=1;\a"))
def an_empty_uri_ends_a_link(moment: Moment) -> bool:
    """Ghostty goes on with the link if the empty one has an id."""
    return moment.fields == {"pen"} and moment.matches(r"\]8;[^;]*id=[^;]+;[\a\x1b]")


@differs(example("\x1b]8;;a\x7fb\a"))
def links_hold_no_controls(moment: Moment) -> bool:
    """Ghostty keeps DEL and C1 in a link. We take them out, since the host is sent it."""
    return moment.fields == {"pen"} and moment.matches(r"\]8;.*[\x7f-\x9f].*")


@differs(example("abcक्\x1b[1mष"))
def spacers_take_the_pen(moment: Moment) -> bool:
    """When a cluster widens and wraps, Ghostty leaves its old look on the cell that it quit."""
    screen = moment.before.state.screen
    cursor, row = screen.cursor, screen.cursor_row()
    look = row.styles[cursor.x], row.cells[cursor.x] & EXTRAS & ~LINK, row.link_of(cursor.x)
    wraps = moment.prints and cursor.pending_wrap and len(moment.cell_before_cursor) > 1
    return wraps and moment.fields == {"row"} and look != (cursor.style, cursor.extras, cursor.link)


@differs(example("abcd\x1b[Z"))
def a_back_tab_ends_a_pending_wrap(moment: Moment) -> bool:
    """Ghostty carries it away from the edge."""
    return moment.fields == {"pending wrap"} and moment.matches(rf"{CSI}\d*Z")


@differs(example("\x1b[14;2t"))
def size_queries_take_a_second_parameter(moment: Moment) -> bool:
    """Ghostty then gives no answer. xterm does."""
    return moment.fields == {"replies"} and moment.matches(rf"{CSI}0*1[468];[\d;]*t")


@differs(example("\x1b[>4;2m\x1b[>n"))
def key_modifiers_are_separate(moment: Moment) -> bool:
    """Ghostty turns modifyOtherKeys off along with any other of xterm's key modifiers."""
    is_other = moment.before.parser.params.get(0) != OTHER_KEYS
    return moment.fields == {"modify other keys"} and is_other and moment.matches(r">[\d;]*[mn]")


@differs(example("\x1b]2;a\a\x1b]2\a"))
def missing_text_is_empty(moment: Moment) -> bool:
    """Ghostty ignores an OSC that ends at its number."""
    return moment.fields <= {"title", "cwd"} and moment.matches(r"\][027][\a\x1b]")


@differs(example("\x1bP$q界\x1b\\"))
def every_request_is_answered(moment: Moment) -> bool:
    """Ghostty is silent when a DECRQSS names more than two bytes, even in fewer characters."""
    return moment.fields == {"replies"} and moment.matches(r"\x1bP\$q.*[^\x00-\x7f].*\x1b")


@differs(example("\x1b]8;;u\a\x1b[?69h\x1b[2s界\n\n", Size(6, 1), size=Size(5, 2)))
def blanks_with_a_look_are_not_text(moment: Moment) -> bool:
    """Reflow in Ghostty keeps a row's last blank if a wide character left a link or style there."""
    rows = moment.main_rows if moment.changes_width else []
    blanks = [(row, x) for row in rows for x in range(used_columns(row), row.end)]
    return any(row.cells[x] & EXTRAS or row.styles[x] for row, x in blanks)


@differs(example("\x1b]4;1;red\a\x1b]104;x\a"))
def a_bad_index_resets_no_colour(moment: Moment) -> bool:
    """When OSC 104 names nothing that it can read, Ghostty resets the whole palette."""
    return moment.fields == {"colours"} and moment.matches(r"\]104;[^\a\x1b]+[\a\x1b]")


@differs(example("\x1b]8;x=y::id=2;u\a"))
def a_link_keeps_its_id_after_a_bad_option(moment: Moment) -> bool:
    """Ghostty stops reading a link's options at one that has no value."""
    is_bad = moment.matches(r"\]8;(?:[^;]*:)?[^;:=]*:[^;]*id=.*")
    return moment.fields == {"pen"} and is_bad


@differs(example("\x1bP$qr\x18"))
def a_cancelled_string_does_nothing(moment: Moment) -> bool:
    """Ghostty carries out a string that CAN or SUB ends."""
    is_in_string = moment.before.parser.state in (OSC_STRING, DCS_STRING)
    return is_in_string and moment.matches(r"[\x18\x1a]")


@differs(example("a\ud7c7"))
def widths_are_wcwidths(moment: Moment) -> bool:
    """Ghostty gives these few characters another width. They were found by trying every one."""
    return moment.prints and _DISPUTED.match(chr(moment.code)) is not None


@differs(example("\x1bP$qr\x7f\x1b\\"))
def a_request_keeps_its_delete(moment: Moment) -> bool:
    """Ghostty leaves DEL out of a DCS. To us the request is then an unknown one."""
    return moment.fields == {"replies"} and moment.matches(r"\x1bP.*\x7f.*\x1b")


@differs(example("\x1b[>4:2m"))
def only_sgr_takes_colons(moment: Moment) -> bool:
    """Ghostty reads them as semicolons in XTMODKEYS too."""
    return moment.fields == {"modify other keys"} and moment.matches(r">[\d;]*:[\d;:]*m")


@differs(example("a\x1b]133;L;\a"))
def a_fresh_line_takes_options(moment: Moment) -> bool:
    """Ghostty ignores an OSC 133 L that has any."""
    return moment.matches(r"\]133;L;.*")


@differs(example("\x1b]11;red4\a"))
def few_colours_have_names(moment: Moment) -> bool:
    """Ghostty knows all of X11's."""
    is_named = moment.matches(r"\](?:4|1[0-2]);(?:.*;)?[A-Za-z ]+\d*(?:;.*|[\a\x1b])")
    changed = moment.before.state.colors.redefined != moment.after.state.colors.redefined
    return moment.fields <= {"colours", "replies"} and is_named and not changed


@differs(example("\x1b[4h\x1b[?69h\x1b[;2s\x1b[?7l界界"))
def a_refused_character_inserts_nothing(moment: Moment) -> bool:
    """In insert mode Ghostty makes room at a right margin for a wide character that it drops."""
    before = moment.before
    is_confined = before.state.has_side_margins() and not before.mode(Mode.AUTOWRAP)
    return (
        moment.prints and is_confined and before.mode(Mode.INSERT) and char_width(moment.code) == 2
    )
