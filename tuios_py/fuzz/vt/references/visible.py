"""The dump of a reference that shows little but its screen.

It has no widths, and a blank has no look. A pending wrap is a cursor one past the last column.
"""

import re
from collections.abc import Callable, Iterable

from tuios_py.fuzz.vt.dump import (
    EMPTY,
    PLAIN,
    Dump,
    Look,
    look_of,
    spell_look,
    spell_row,
    spell_text,
)
from tuios_py.fuzz.vt.profile import CSI
from tuios_py.vt import Mode, Row, Terminal
from tuios_py.vt.cell import KIND
from tuios_py.vt.unicode import (
    CLASS,
    CONSONANT,
    HANGUL_LV,
    HANGUL_LVT,
    OTHER,
    PICTOGRAPH,
    char_width,
    properties,
)

Span = tuple[str, Look]


def spell_visible(spans: Iterable[Span]) -> str:
    return spell_row(
        (EMPTY, PLAIN) if character == " " else (spell_text(character), spell_look(look))
        for text, look in spans
        for character in text
    )


def dump_visible(terminal: Terminal, modes: Iterable[Mode], reduce: Callable[[Look], Look]) -> Dump:
    """Ours. `reduce` leaves of a look what the reference keeps."""

    def spans(row: Row) -> Iterable[Span]:
        cells = [row.cell(x) for x in range(row.end)]
        return [(cell.text or " " * cell.width, reduce(look_of(cell))) for cell in cells]

    vt, cursor = terminal.state, terminal.state.screen.cursor
    return {
        "cursor": f"{cursor.x + cursor.pending_wrap},{cursor.y}",
        "margins": f"rows {vt.top}-{vt.bottom}",
        "modes": " ".join(mode.name for mode in modes if terminal.mode(mode)),
        "tab stops": " ".join(str(x) for x, stop in enumerate(vt.tab_stops) if stop),
        "title": terminal.title,
        **{f"row {y}": spell_visible(spans(row)) for y, row in enumerate(vt.screen.rows)},
    }


def is_text(sequence: str) -> bool:
    return sequence >= " "


def may_cluster(sequence: str) -> bool:
    """Whether this is a character that can join the one before it, or take the next."""
    lone = (OTHER, PICTOGRAPH, CONSONANT, HANGUL_LV, HANGUL_LVT)
    return is_text(sequence) and properties(ord(sequence[0])) & CLASS not in lone


def deferred_wrap(terminal: Terminal, sequence: str) -> bool:
    """After the last column its cursor stands off the screen, where moves and edits go wrong."""
    vt, cursor = terminal.state, terminal.state.screen.cursor
    if is_text(sequence):
        return not terminal.mode(Mode.AUTOWRAP) and cursor.x >= vt.cols - char_width(
            ord(sequence[0])
        )
    return cursor.pending_wrap and not re.fullmatch(rf"\r|{CSI}[\d;:]*[Hfm]", sequence)


def halves_of_wide_characters(terminal: Terminal, sequence: str) -> bool:
    """It leaves half of a wide character behind when the other is overwritten, or does not fit."""
    vt, cursor = terminal.state, terminal.state.screen.cursor
    rows = vt.screen.rows
    if not is_text(sequence):
        edits = re.fullmatch(rf"{CSI}\d*[@JKPXb]", sequence)
        return bool(edits) and any(cell & KIND for cell in rows[cursor.y].cells)
    x, y, width = cursor.x, cursor.y, char_width(ord(sequence[0]))
    if cursor.pending_wrap:
        x, y = 0, min(y + 1, vt.rows - 1)
    covered = rows[y].cells[x : vt.cols if terminal.mode(Mode.INSERT) else x + width]
    return x + width > vt.cols or any(cell & KIND for cell in covered)
