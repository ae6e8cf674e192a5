r"""The canonical dump: a terminal's state as named lines, the same for every emulator.

In a row, `_` is an empty cell, `<界>` a wide character, `$` the cell that a wrapped one left empty
and `(e\u0301)` a cluster. `{bold fg=1}` gives the look of the cells after it.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from tuios_py.fuzz.vt.case import Case, Step, apply
from tuios_py.vt import COMPILED, Cell, Link, Mode, Row, Terminal
from tuios_py.vt import cell as cells
from tuios_py.vt import row as rows
from tuios_py.vt import style as styles
from tuios_py.vt.charsets import Charsets
from tuios_py.vt.events import Reply
from tuios_py.vt.integrity import check_integrity
from tuios_py.vt.modes import ANSI, ON_BY_DEFAULT
from tuios_py.vt.screen import Cursor, Screen

Dump = dict[str, str]

ATTRIBUTES = "bold", "faint", "italic", "blink", "inverse", "invisible", "strikethrough", "overline"
ROW_FLAGS = {
    "wrapped": rows.WRAPPED,
    "continuation": rows.CONTINUATION,
    "prompt": rows.PROMPT,
    "prompt-continuation": rows.PROMPT_CONTINUATION,
}
ZONES = "output", "command", "prompt"
CELL_PIXELS = 8, 16
_MODES = sorted(Mode)
_INDICES = cells.CLUSTER | cells.LINK

# What the host is taken to show, so that colour queries have the same answer everywhere.
FOREGROUND, BACKGROUND = 0xDDDDDD, 0x101010


class Look(NamedTuple):
    """A colour is "", a palette index or "#rrggbb", so that kinds of colour never compare equal."""

    attributes: frozenset[str] = frozenset()
    underline: int = 0
    fg: str = ""
    bg: str = ""
    underline_color: str = ""
    protected: bool = False
    link: Link | None = None


@lru_cache(maxsize=4096)
def spell_look(look: Look) -> str:
    words = [name for name in ATTRIBUTES if name in look.attributes]
    for name in ("underline", "fg", "bg", "underline_color"):
        if value := getattr(look, name):
            words.append(f"{name}={value}")
    if look.protected:
        words.append("protected")
    if look.link:
        words.append(f"link={look.link.uri!r}" + (f" id={look.link.id!r}" if look.link.id else ""))
    return "{" + " ".join(words) + "}"


PLAIN = spell_look(Look())
EMPTY, TAIL, SPACER = "_", ">", "$"


@lru_cache(maxsize=4096)
def spell_text(text: str, wide: bool = False) -> str:
    shown = "".join(
        f"\\{character}"
        if character in "_<>$(){}\\"
        else character
        if character.isprintable() and (at == 0 or character.isalpha())
        else ascii(character)[1:-1]
        for at, character in enumerate(text)
    )
    return "<" * wide + (f"({shown})" if len(text) > 1 else shown or EMPTY)


def spell_row(spelled_cells: Iterable[tuple[str, str]]) -> str:
    """A row from the spelled text and look of each cell, without its empty end."""
    out, current, used = [], PLAIN, 0
    for text, look in spelled_cells:
        if look != current:
            out.append(current := look)
        out.append(text)
        if text != EMPTY or look != PLAIN:
            used = len(out)
    return "".join(out[:used])


@lru_cache(maxsize=1024)
def spell_modes(*modes: int) -> str:
    return " ".join(f"?{mode}" if mode < ANSI else str(mode - ANSI) for mode in sorted(modes))


@cache
def spell_flags(flags: int) -> str:
    return " ".join(name for name, bit in ROW_FLAGS.items() if flags & bit)


def spell_charsets(slots: str, left: int, right: int, single_shift: int) -> str:
    return f"{slots} GL=G{left} GR=G{right}" + (f" SS{single_shift}" if single_shift >= 0 else "")


def spell_colors(redefined: Mapping[int, int]) -> str:
    names = {256: "fg", 257: "bg", 258: "cursor"}
    return " ".join(f"{names.get(slot, slot)}=#{redefined[slot]:06x}" for slot in sorted(redefined))


def spell(dump: Dump) -> str:
    return "".join(f"{name}: {value}\n" for name, value in dump.items() if value)


def _color(color: int) -> str:
    value = color & styles.COLOR_VALUE
    return f"#{value:06x}" if color & styles.RGB else str(value) if color else ""


def look_of(cell: Cell) -> Look:
    fg, bg, line = map(_color, (cell.foreground, cell.background, cell.underline_color))
    attributes = frozenset(name for name in ATTRIBUTES if getattr(cell, name))
    return Look(attributes, cell.underline, fg, bg, line, cell.protected, cell.link)


@lru_cache(maxsize=4096)
def _look(style: int, extras: int, link: Link | None) -> str:
    return spell_look(look_of(cells.spell_out(extras, style, "", link)))


def spelled_cells(row: Row) -> list[tuple[str, str]]:
    return [
        _spell_cell(cell, style, row.text_of(x), row.link_of(x))
        if cell & _INDICES
        else _spell_cell(cell, style)
        for x, (cell, style) in enumerate(zip(row.cells[: row.end], row.styles, strict=False))
    ]


@lru_cache(maxsize=4096)
def _spell_cell(cell: int, style: int, text: str = "", link: Link | None = None) -> tuple[str, str]:
    kind, code = cell & cells.KIND, cell & cells.CODE
    if kind >= cells.TAIL:
        text = TAIL if kind == cells.TAIL else SPACER
    else:
        text = spell_text(text or (chr(code) if cells.has_text(cell) else ""), kind == cells.WIDE)
    return text, _look(style, cell & cells.EXTRAS, link)


def _charsets(charsets: Charsets) -> str:
    slots = "".join(chr(charsets.in_slot(slot)) for slot in range(4))
    return spell_charsets(slots, charsets.left, charsets.right, charsets.single_shift)


def _cursor(name: str, cursor: Cursor) -> Dump:
    return {
        f"{name} cursor": f"{cursor.x},{cursor.y}",
        f"{name} pending wrap": "yes" * cursor.pending_wrap,
        f"{name} pen": _look(cursor.style, cursor.extras, cursor.link),
    }


def _screen(name: str, screen: Screen) -> Dump:
    dump = _cursor(name, screen.cursor)
    dump[f"{name} shape"] = ("block", "underline", "bar")[max(screen.cursor.shape - 1, 0) // 2]
    dump[f"{name} zone"] = ZONES[screen.cursor.zone]
    dump[f"{name} guarded"] = "yes" * screen.guarded
    dump[f"{name} charsets"] = _charsets(screen.charsets)
    dump[f"{name} keyboard"] = " ".join(map(str, screen.keyboard))
    if saved := screen.saved:
        dump |= _cursor(f"{name} saved", saved.cursor)
        dump[f"{name} saved charsets"] = _charsets(saved.charsets)
        dump[f"{name} saved origin"] = "yes" * saved.origin
    old = screen.history.unpacked()
    dump[f"{name} history"] = str(len(old))
    for y, row in enumerate(old + screen.rows, -len(old)):
        dump[f"{name} row {y}"] = spell_row(spelled_cells(row))
        dump[f"{name} flags {y}"] = spell_flags(row.flags)
    return dump


def dump_terminal(terminal: Terminal, replies: bytes = b"") -> Dump:
    vt, modes = terminal.state, bytes(terminal.state.modes)
    saved = dict.fromkeys(ON_BY_DEFAULT, True) | vt.saved_modes
    dump = {
        "size": f"{vt.cols}x{vt.rows}",
        "active": "alternate" if terminal.alternate else "main",
        "margins": f"rows {vt.top}-{vt.bottom}",
        "side margins": f"columns {vt.left}-{vt.right}",
        "modes": spell_modes(*[mode for mode in _MODES if modes[mode]]),
        "saved modes": spell_modes(*[mode for mode, on in saved.items() if on]),
        "mouse": f"{terminal.mouse_tracking} {terminal.mouse_format}",
        "modify other keys": "all" * (terminal.modify_other_keys == 2),
        "tab stops": " ".join(str(x) for x, stop in enumerate(vt.tab_stops) if stop),
        "last printed": ascii(chr(vt.last_printed)),
        "title": terminal.title,
        "cwd": vt.directory_url,
        "colours": spell_colors(vt.colors.redefined),
        "replies": repr(replies)[2:-1],
        "text": repr("\n".join(terminal.lines()).rstrip("\n")),
    }
    dump |= _screen("main", vt.main)
    if vt.alternate:
        dump |= _screen("alternate", vt.alternate)
    return dump


Dumper = Callable[[Terminal, bytes], Dump]


class Subject:
    """Our emulator, behind the interface that every reference has."""

    def __init__(self, case: Case, dumper: Dumper = dump_terminal) -> None:
        self._dumper = dumper
        self.terminal = case.terminal()
        self.terminal.set_default_colors(FOREGROUND, BACKGROUND, [])
        self.terminal.set_cell_size(*CELL_PIXELS)
        self.replies = b""

    def apply(self, step: Step) -> None:
        for event in apply(self.terminal, step):
            if isinstance(event, Reply):
                self.replies += event.payload
        if not COMPILED:
            check_integrity(self.terminal.state)

    def dump(self) -> Dump:
        return self._dumper(self.terminal, self.replies)
