"""Answers to queries. A reply is typed input, so none holds text that the program chose."""

from typing import Final

from mypy_extensions import i64

from tuios_py import __version__
from tuios_py.vt.cell import PROTECTED
from tuios_py.vt.modes import Mode, find_mode
from tuios_py.vt.motion import origin_x, origin_y
from tuios_py.vt.params import Params
from tuios_py.vt.sgr import describe_style
from tuios_py.vt.state import State
from tuios_py.vt.titles import pop_title, push_title

# A VT220 with colour.
IDENTITY: Final = "\x1b[?62;22c"
IDENTITY_WITH_SIXEL: Final = "\x1b[?62;4;22c"
MODEL: Final = "\x1b[>1;0;0c"
UNIT: Final = "\x1bP!|00000000\x1b\\"
VERSION: Final[str] = f"\x1bP>|tuios {__version__}\x1b\\"

# What XTGETTCAP tells, beyond the terminfo entry. A flag has no value.
CAPABILITIES: Final = {
    "TN": "xterm-256color",
    "name": "xterm-256color",
    "Co": "256",
    "colors": "256",
    "RGB": "8",
    "Tc": "",
    "Su": "",
    "Ms": "\\E]52;%p1%s;%p2%s\\007",
    "Se": "\x1b[0 q",
    "Ss": "\\E[%p1%d q",
    "Smulx": "\\E[4:%p1%dm",
    "Setulc": "\\E[58:2::%p1%{65536}%/%d:%p1%{256}%/%{255}%&%d:%p1%{255}%&%d%;m",
    "setrgbf": "\\E[38:2:%p1%d:%p2%d:%p3%dm",
    "setrgbb": "\\E[48:2:%p1%d:%p2%d:%p3%dm",
}
MAX_CAPABILITY_REQUESTS: Final = 64


def _hex(text: str) -> str:
    return text.encode().hex().upper()


_CAPABILITY_REPLIES: Final = {
    _hex(name): f"{_hex(name)}={_hex(value)}" if value else _hex(name)
    for name, value in CAPABILITIES.items()
}


def report_attributes(vt: State, params: Params, reply: str) -> None:
    # With a parameter it is another terminal's reply, which an answer would only echo for ever.
    if params.get(0) == 0:
        vt.reply(reply)


def identity(vt: State) -> str:
    return IDENTITY if vt.images is None else IDENTITY_WITH_SIXEL


def report_sixel_limits(vt: State, params: Params) -> None:
    """XTSMGRAPHICS."""
    if vt.images is not None:
        vt.images.report_sixel_limits(vt, params.get(0), params.get(1))


def _cursor_position(vt: State) -> str:
    cursor = vt.screen.cursor
    return f"{max(cursor.y - origin_y(vt), 0) + 1};{max(cursor.x - origin_x(vt), 0) + 1}"


def report_status(vt: State, params: Params) -> None:
    if params.get(0) == 5:
        vt.reply("\x1b[0n")
    elif params.get(0) == 6:
        vt.reply(f"\x1b[{_cursor_position(vt)}R")


def report_private_status(vt: State, params: Params) -> None:
    if params.get(0) == 6:
        vt.reply(f"\x1b[?{_cursor_position(vt)};1R")
    elif params.get(0) == 996:
        report_color_scheme(vt)


def report_color_scheme(vt: State) -> None:
    vt.reply(f"\x1b[?997;{1 if vt.colors.is_dark() else 2}n")


def report_mode(vt: State, params: Params, ansi: bool) -> None:
    mode = find_mode(params.get(0), ansi)
    setting = 0 if mode is None else 1 if vt.has(mode) else 2
    if mode is Mode.CLUSTERS and vt.splits_clusters():
        setting = 2
    vt.reply(f"\x1b[{'' if ansi else '?'}{params.get(0)};{setting}$y")


def _pixels(vt: State) -> str:
    return f"{vt.rows * vt.cell_height};{vt.cols * vt.cell_width}"


def report_size_in_band(vt: State) -> None:
    if vt.has(Mode.SIZE_REPORTS):
        vt.reply(f"\x1b[48;{vt.rows};{vt.cols};{_pixels(vt)}t")


def window_operation(vt: State, params: Params) -> None:
    """XTWINOPS. A program may not move or resize its window, nor read a title back."""
    operation = params.get(0)
    if operation == 14:
        vt.reply(f"\x1b[4;{_pixels(vt)}t")
    elif operation == 16:
        vt.reply(f"\x1b[6;{vt.cell_height};{vt.cell_width}t")
    elif operation in (18, 19):
        vt.reply(f"\x1b[{operation - 10};{vt.rows};{vt.cols}t")
    elif operation == 22 and params.get(1) != 1:
        push_title(vt)
    elif operation == 23 and params.get(1) != 1:
        pop_title(vt)


def report_checksum(vt: State, params: Params) -> None:
    """DECRQCRA: the negated sum of a rectangle's characters, with a space for an empty cell."""
    if not vt.answers_checksums:
        return
    left, top = origin_x(vt), origin_y(vt)
    total: i64 = 0
    for row in vt.screen.rows[top + params.get(2, 1) - 1 : top + params.get(4, vt.rows)]:
        for character in row.text(left + params.get(3, 1) - 1, left + params.get(5, vt.cols)):
            total += ord(character)
    vt.reply(f"\x1bP{params.get(0)}!~{-total & 0xFFFF:04X}\x1b\\")


def report_setting(vt: State, request: str) -> None:
    """DECRQSS."""
    cursor = vt.screen.cursor
    steady = 0 if vt.has(Mode.CURSOR_BLINKS) else 1
    settings = {
        "m": describe_style(cursor.style),
        "r": f"{vt.top + 1};{vt.bottom + 1}",
        " q": str((max(cursor.shape, 1) - 1 | 1) + steady),
        '"q': "1" if cursor.extras & PROTECTED else "0",
    }
    if vt.has(Mode.SIDE_MARGINS):
        settings["s"] = f"{vt.left + 1};{vt.right + 1}"
    answer = f"1$r{settings[request]}{request}" if request in settings else "0$r"
    vt.reply(f"\x1bP{answer}\x1b\\")


def report_capabilities(vt: State, request: str) -> None:
    """XTGETTCAP. Unlike xterm's, a refusal does not repeat the name."""
    for name in request.upper().split(";")[:MAX_CAPABILITY_REQUESTS]:
        known = _CAPABILITY_REPLIES.get(name)
        vt.reply(f"\x1bP1+r{known}\x1b\\" if known else "\x1bP0+r\x1b\\")
