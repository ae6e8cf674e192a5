"""Setting modes, changing screens, and resets."""

from collections.abc import Callable
from typing import Final

from librt.vecs import vec
from mypy_extensions import u8

from tuios_py.vt.charsets import Charsets
from tuios_py.vt.editing import clear_screen, protect
from tuios_py.vt.events import ProgramStatus
from tuios_py.vt.modes import DEFAULTS, ON_BY_DEFAULT, Mode, find_mode
from tuios_py.vt.motion import home, restore_cursor, save_cursor
from tuios_py.vt.params import Params
from tuios_py.vt.reports import report_size_in_band
from tuios_py.vt.screen import Screen
from tuios_py.vt.sgr import reset_pen
from tuios_py.vt.state import State, default_tab_stops
from tuios_py.vt.style import BACKGROUND, FOREGROUND
from tuios_py.vt.titles import set_title


def set_mode(vt: State, mode: Mode, on: bool) -> None:
    vt.remember(mode, on)
    effect = _EFFECTS.get(mode)
    if effect is not None:
        effect(vt, mode, on)


def _named_modes(vt: State, params: Params, ansi: bool) -> list[Mode]:
    modes: list[Mode] = []
    for number in params.all():
        mode = find_mode(number, ansi)
        if mode is None:
            vt.note_unhandled(f"mode {number}" if ansi else f"mode ?{number}")
        else:
            modes.append(mode)
    return modes


def set_modes(vt: State, params: Params, ansi: bool, on: bool) -> None:
    for mode in _named_modes(vt, params, ansi):
        set_mode(vt, mode, on)


def save_modes(vt: State, params: Params) -> None:
    for mode in _named_modes(vt, params, False):
        vt.saved_modes[mode] = vt.has(mode)


def restore_modes(vt: State, params: Params) -> None:
    for mode in _named_modes(vt, params, False):
        set_mode(vt, mode, vt.saved_modes.get(mode, mode in ON_BY_DEFAULT))


def _go_home(vt: State, mode: Mode, on: bool) -> None:
    home(vt)


def _switch_columns(vt: State, mode: Mode, on: bool) -> None:
    """A pane's width is the window manager's to choose, so only the side effects happen."""
    if vt.has(Mode.ALLOW_COLUMNS_132):
        vt.reset_margins()
        clear_screen(vt)
        home(vt)
    else:
        vt.remember(mode, False)


def _switch_side_margins(vt: State, mode: Mode, on: bool) -> None:
    if not on:
        vt.left = 0
        vt.right = vt.cols - 1


def _track_mouse(vt: State, mode: Mode, on: bool) -> None:
    vt.mouse_tracking = mode if on else 0


def _format_mouse(vt: State, mode: Mode, on: bool) -> None:
    vt.mouse_format = mode if on else 0


def _save_or_restore_cursor(vt: State, mode: Mode, on: bool) -> None:
    if on:
        save_cursor(vt)
    else:
        restore_cursor(vt)


def _synchronize(vt: State, mode: Mode, on: bool) -> None:
    if not on:
        vt.held_frame = None
    elif vt.held_frame is None:
        vt.held_frame = vt.frame(0)


def _ask_for_clusters(vt: State, mode: Mode, on: bool) -> None:
    vt.asked_for_clusters = on


def _report_size(vt: State, mode: Mode, on: bool) -> None:
    report_size_in_band(vt)


def _show_screen(vt: State, alternate: bool) -> Screen:
    """Change screens, and return the one that was showing."""
    old = vt.screen
    if alternate:
        vt.screen = vt.alternate = vt.alternate or Screen(vt.cols, vt.rows, 0)
    else:
        vt.screen = vt.main
    if vt.screen is not old:
        old.cursor.link = None
        vt.screen.charsets = old.charsets.copy()
    return old


def _bring_cursor(vt: State, old: Screen) -> None:
    if vt.screen is not old:
        vt.screen.cursor = old.cursor.copy()


def _switch_screen(vt: State, mode: Mode, on: bool) -> None:
    if mode == Mode.ALTERNATE_SCREEN_CLEARED and not on and vt.screen is not vt.main:
        clear_screen(vt)
    _bring_cursor(vt, _show_screen(vt, on))


def _switch_screen_and_cursor(vt: State, mode: Mode, on: bool) -> None:
    if on:
        save_cursor(vt)
        old = _show_screen(vt, True)
        clear_screen(vt)
        _bring_cursor(vt, old)
    else:
        _show_screen(vt, False)
        restore_cursor(vt)


_EFFECTS: Final[dict[Mode, Callable[[State, Mode, bool], None]]] = {
    Mode.COLUMNS_132: _switch_columns,
    Mode.ORIGIN: _go_home,
    Mode.MOUSE_PRESSES: _track_mouse,
    Mode.ALTERNATE_SCREEN: _switch_screen,
    Mode.SIDE_MARGINS: _switch_side_margins,
    Mode.MOUSE_CLICKS: _track_mouse,
    Mode.MOUSE_DRAGS: _track_mouse,
    Mode.MOUSE_MOTION: _track_mouse,
    Mode.MOUSE_UTF8: _format_mouse,
    Mode.MOUSE_SGR: _format_mouse,
    Mode.MOUSE_URXVT: _format_mouse,
    Mode.MOUSE_SGR_PIXELS: _format_mouse,
    Mode.ALTERNATE_SCREEN_CLEARED: _switch_screen,
    Mode.SAVED_CURSOR: _save_or_restore_cursor,
    Mode.ALTERNATE_SCREEN_AND_CURSOR: _switch_screen_and_cursor,
    Mode.SYNCHRONIZED_OUTPUT: _synchronize,
    Mode.CLUSTERS: _ask_for_clusters,
    Mode.SIZE_REPORTS: _report_size,
}

_SOFTLY_RESET: Final = [
    Mode.APPLICATION_CURSOR,
    Mode.APPLICATION_KEYPAD,
    Mode.AUTOWRAP,
    Mode.CURSOR_VISIBLE,
    Mode.INSERT,
    Mode.KEYBOARD_LOCKED,
    Mode.ORIGIN,
    Mode.REVERSE_WRAP,
    Mode.REVERSE_WRAP_ANYWHERE,
    Mode.SIDE_MARGINS,
]


def soft_reset(vt: State, params: Params) -> None:
    for mode in _SOFTLY_RESET:
        vt.remember(mode, mode in ON_BY_DEFAULT)
    vt.reset_margins()
    vt.modify_other_keys = 0
    screen = vt.screen
    reset_pen(screen.cursor)
    protect(vt, False)
    screen.cursor.shape = 0
    screen.guarded = False
    screen.charsets = Charsets()
    screen.saved = None


def full_reset(vt: State) -> None:
    # Line numbers are never used twice, so history is emptied, not replaced.
    history = vt.main.history
    history.clear()
    vt.screen = vt.main = Screen(vt.cols, vt.rows, 0)
    vt.main.history = history
    vt.alternate = None
    if vt.images is not None:
        vt.images.reset()
    vt.reset_margins()
    vt.tab_stops = default_tab_stops(vt.cols)
    vt.modes = vec[u8](DEFAULTS)
    vt.saved_modes = {}
    vt.mouse_tracking = vt.mouse_format = vt.modify_other_keys = 0
    vt.changes_rectangles = vt.asked_for_clusters = False
    vt.last_printed = 0
    vt.held_frame = None
    vt.directory_url = ""
    vt.saved_titles = []
    set_title(vt, "")
    vt.events.append(ProgramStatus("state=clear"))


def align_screen(vt: State) -> None:
    """DECALN: fill the screen with E."""
    cursor = vt.screen.cursor
    colors = cursor.style & (FOREGROUND | BACKGROUND)
    reset_pen(cursor)
    cursor.style = colors
    vt.reset_margins()
    vt.remember(Mode.ORIGIN, False)
    home(vt)
    for row in vt.screen.rows:
        row.reset(colors)
        for x in range(vt.cols):
            row.cells[x] = ord("E")
        row.touch(vt.cols)
