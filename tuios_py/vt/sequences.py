"""The tables of control characters and of ESC, CSI and DCS sequences.

A sequence is named by its bytes without the parameters: `CSI ? 25 h` is "?h". To add one, write
its handler and give it a line here. OSC has its own table in osc.py.
"""

from collections.abc import Callable
from typing import Final

from mypy_extensions import i64

from tuios_py.vt import (
    editing,
    keyboard,
    motion,
    printing,
    rectangles,
    reports,
    scrolling,
    sgr,
    switching,
)
from tuios_py.vt.charsets import ASCII, BRITISH, LINE_DRAWING
from tuios_py.vt.events import Bell
from tuios_py.vt.modes import Mode
from tuios_py.vt.params import Params
from tuios_py.vt.state import State

Action = Callable[[State], None]


def _ignore(vt: State) -> None:
    pass


def _lock_left(vt: State, slot: i64) -> None:
    vt.screen.charsets.left = slot


def _lock_right(vt: State, slot: i64) -> None:
    vt.screen.charsets.right = slot


def _shift_once(vt: State, slot: i64) -> None:
    vt.screen.charsets.single_shift = slot


def _designator(slot: i64, charset: i64) -> Action:
    return lambda vt: vt.screen.charsets.designate(slot, charset)


_BELL: Final = Bell()

_CONTROLS: Final[dict[str, Action]] = {
    "\a": lambda vt: vt.events.append(_BELL),
    "\b": lambda vt: motion.move_back(vt, 1),
    "\t": motion.horizontal_tab,
    "\n": scrolling.line_feed,
    "\v": scrolling.line_feed,
    "\f": scrolling.line_feed,
    "\r": motion.carriage_return,
    "\x0e": lambda vt: _lock_left(vt, 1),  # SO
    "\x0f": lambda vt: _lock_left(vt, 0),  # SI
}

_ESC: Final[dict[str, Action]] = {
    "6": editing.back_index,  # DECBI
    "7": motion.save_cursor,  # DECSC
    "8": motion.restore_cursor,  # DECRC
    "9": editing.forward_index,  # DECFI
    "=": lambda vt: vt.remember(Mode.APPLICATION_KEYPAD, True),  # DECKPAM
    ">": lambda vt: vt.remember(Mode.APPLICATION_KEYPAD, False),  # DECKPNM
    "D": scrolling.index,  # IND
    "E": scrolling.next_line,  # NEL
    "H": motion.set_tab_stop,  # HTS
    "M": scrolling.reverse_index,  # RI
    "N": lambda vt: _shift_once(vt, 2),  # SS2
    "O": lambda vt: _shift_once(vt, 3),  # SS3
    "V": editing.start_guarded_area,  # SPA
    "W": editing.end_guarded_area,  # EPA
    "Z": lambda vt: vt.reply(reports.identity(vt)),  # DECID
    "\\": _ignore,  # ST: its ESC has already ended the string.
    "c": switching.full_reset,  # RIS
    "n": lambda vt: _lock_left(vt, 2),  # LS2
    "o": lambda vt: _lock_left(vt, 3),  # LS3
    "|": lambda vt: _lock_right(vt, 3),  # LS3R
    "}": lambda vt: _lock_right(vt, 2),  # LS2R
    "~": lambda vt: _lock_right(vt, 1),  # LS1R
    "#8": switching.align_screen,  # DECALN
    "%G": _ignore,  # Select UTF-8.
    **{
        "()*+"[slot] + chr(charset): _designator(slot, charset)  # SCS
        for slot in range(4)
        for charset in [ASCII, BRITISH, LINE_DRAWING]
    },
}

_CSI: Final[dict[str, Callable[[State, Params], None]]] = {
    "@": editing.insert_characters,  # ICH
    "A": motion.up,  # CUU
    "B": motion.down,  # CUD
    "C": motion.forward,  # CUF
    "D": motion.back,  # CUB
    "E": motion.lines_down,  # CNL
    "F": motion.lines_up,  # CPL
    "G": motion.to_column,  # CHA
    "H": motion.position,  # CUP
    "I": motion.tabs_forward,  # CHT
    "J": editing.erase_in_display,  # ED
    "K": editing.erase_in_line,  # EL
    "L": scrolling.insert_lines,  # IL
    "M": scrolling.delete_lines,  # DL
    "P": editing.delete_characters,  # DCH
    "S": scrolling.scroll_up,  # SU
    "T": scrolling.scroll_down,  # SD
    "W": motion.control_tab_stops,  # CTC
    "X": editing.erase_characters,  # ECH
    "Z": motion.tabs_back,  # CBT
    "`": motion.to_column,  # HPA
    "a": motion.columns_on,  # HPR
    "b": printing.repeat,  # REP
    "c": lambda vt, params: reports.report_attributes(vt, params, reports.identity(vt)),  # DA1
    "d": motion.to_row,  # VPA
    "e": motion.rows_on,  # VPR
    "f": motion.position,  # HVP
    "g": motion.clear_tab_stops,  # TBC
    "h": lambda vt, params: switching.set_modes(vt, params, ansi=True, on=True),  # SM
    "j": motion.back,  # HPB
    "k": motion.up,  # VPB
    "l": lambda vt, params: switching.set_modes(vt, params, ansi=True, on=False),  # RM
    "m": sgr.select_rendition,  # SGR
    "n": reports.report_status,  # DSR
    "r": motion.set_top_and_bottom,  # DECSTBM
    "s": motion.set_sides_or_save_cursor,  # DECSLRM, SCOSC
    "t": reports.window_operation,  # XTWINOPS
    "u": lambda vt, params: motion.restore_cursor(vt),  # SCORC
    " @": editing.scroll_left,  # SL
    " A": editing.scroll_right,  # SR
    " q": motion.set_cursor_shape,  # DECSCUSR
    "!p": switching.soft_reset,  # DECSTR
    '"q': editing.select_protection,  # DECSCA
    "$p": lambda vt, params: reports.report_mode(vt, params, ansi=True),  # DECRQM
    "$r": rectangles.change_attributes,  # DECCARA
    "$t": rectangles.reverse_attributes,  # DECRARA
    "$v": rectangles.copy,  # DECCRA
    "$x": rectangles.fill,  # DECFRA
    "$z": rectangles.erase,  # DECERA
    "${": rectangles.erase_unprotected,  # DECSERA
    "'}": editing.insert_columns,  # DECIC
    "'~": editing.delete_columns,  # DECDC
    "*x": rectangles.select_extent,  # DECSACE
    "*y": reports.report_checksum,  # DECRQCRA
    "<u": keyboard.pop_flags,
    "=c": lambda vt, params: reports.report_attributes(vt, params, reports.UNIT),  # DA3
    "=u": keyboard.change_flags,
    ">c": lambda vt, params: reports.report_attributes(vt, params, reports.MODEL),  # DA2
    ">m": keyboard.set_key_modifiers,  # XTMODKEYS
    ">n": keyboard.disable_key_modifiers,
    ">q": lambda vt, params: reports.report_attributes(vt, params, reports.VERSION),  # XTVERSION
    ">u": keyboard.push_flags,
    "?J": editing.erase_unprotected_in_display,  # DECSED
    "?K": editing.erase_unprotected_in_line,  # DECSEL
    "?S": reports.report_sixel_limits,  # XTSMGRAPHICS
    "?W": motion.reset_tab_stops,  # DECST8C
    "?h": lambda vt, params: switching.set_modes(vt, params, ansi=False, on=True),  # DECSET
    "?l": lambda vt, params: switching.set_modes(vt, params, ansi=False, on=False),  # DECRST
    "?m": keyboard.report_key_modifiers,  # XTQMODKEYS
    "?n": reports.report_private_status,  # DECDSR
    "?r": switching.restore_modes,  # XTRESTORE
    "?s": switching.save_modes,  # XTSAVE
    "?u": keyboard.report_flags,
    "?$p": lambda vt, params: reports.report_mode(vt, params, ansi=False),  # DECRQM
}

_DCS: Final[dict[str, Callable[[State, str], None]]] = {
    "$q": reports.report_setting,  # DECRQSS
    "+q": reports.report_capabilities,  # XTGETTCAP
}


def _key(name: str) -> int:
    """A name as the parser collects it: its bytes as one number."""
    return int.from_bytes(name.encode(), "big")


def _name(key: int) -> str:
    return key.to_bytes(8, "big").lstrip(b"\0").decode()


_BY_CONTROL: Final = [_CONTROLS.get(chr(byte), _ignore) for byte in range(0x20)]
_ESC_BY_KEY: Final = {_key(name): handler for name, handler in _ESC.items()}
_CSI_BY_KEY: Final = {_key(name): handler for name, handler in _CSI.items()}
_DCS_BY_KEY: Final = {_key(name): handler for name, handler in _DCS.items()}


def dispatch_control(vt: State, byte: i64) -> None:
    _BY_CONTROL[byte](vt)


def dispatch_esc(vt: State, key: i64) -> None:
    handler = _ESC_BY_KEY.get(key)
    if handler is None:
        vt.note_unhandled(f"ESC {_name(key)}")
    else:
        handler(vt)


def dispatch_csi(vt: State, key: i64, params: Params) -> None:
    if key == ord("m"):
        # Most sequences are this one. It alone takes colons.
        sgr.select_rendition(vt, params)
        return
    handler = _CSI_BY_KEY.get(key)
    if handler is None or params.colons:
        vt.note_unhandled(f"CSI {_name(key)}")
    else:
        handler(vt, params)


def dispatch_dcs(vt: State, key: i64, payload: bytes) -> None:
    handler = _DCS_BY_KEY.get(key)
    if handler is None:
        vt.note_unhandled(f"DCS {_name(key)}")
    else:
        handler(vt, payload.decode("ascii", "replace"))
