"""Operating system commands: `ESC ] number ; text`, ended by BEL or ST."""

import binascii
import re
from collections.abc import Callable
from typing import Final, NamedTuple

from tuios_py.vt.cell import Link
from tuios_py.vt.colors import CURSOR_SLOT, FOREGROUND_SLOT, format_color, parse_color
from tuios_py.vt.events import (
    ClipboardWrite,
    Notification,
    NotificationPart,
    ProgramStatus,
    Progress,
    PromptMark,
)
from tuios_py.vt.motion import carriage_return, first_column
from tuios_py.vt.row import OUTPUT, PROMPT, PROMPT_CONTINUATION
from tuios_py.vt.screen import IN_COMMAND, IN_OUTPUT, IN_PROMPT
from tuios_py.vt.scrolling import index
from tuios_py.vt.state import State
from tuios_py.vt.titles import CONTROLS, displayable, set_title

# The longest text of any command but a clipboard write or a title.
MAX_COMMAND: Final = 8192

_NUMBER: Final = re.compile(r"-?[0-9]{1,10}")
_SELECTIONS: Final = re.compile(r"[cpqs0-7]{0,12}")


class Osc(NamedTuple):
    number: int
    text: str
    terminator: str
    """A reply ends the way that its query did."""


def dispatch_osc(vt: State, payload: bytes, terminator: str) -> None:
    name, _, text = payload.decode(errors="replace").partition(";")
    handler = _COMMANDS.get(name)
    if handler is None:
        vt.note_unhandled(f"OSC {displayable(name)}")
    elif len(text) <= MAX_COMMAND or handler in (_write_clipboard, _set_title):
        handler(vt, Osc(int(name), text, terminator))


def _number(text: str) -> int | None:
    return int(text) if _NUMBER.fullmatch(text) else None


def _ignore(vt: State, command: Osc) -> None:
    pass


def _set_title(vt: State, command: Osc) -> None:
    set_title(vt, command.text)


def _set_directory(vt: State, command: Osc) -> None:
    vt.directory_url = command.text


def _set_link(vt: State, command: Osc) -> None:
    options, separator, uri = CONTROLS.sub("", command.text).partition(";")
    ids = [option[3:] for option in options.split(":") if option.startswith("id=")]
    if separator:
        vt.screen.cursor.link = Link(uri, ids[-1] if ids else "") if uri else None


def _set_or_report_color(vt: State, slot: int, spec: str, name: str, terminator: str) -> bool:
    """Returns whether the request made sense. The first that does not ends a list of them."""
    if spec == "?":
        vt.reply(f"\x1b]{name};{format_color(vt.colors.get(slot))}{terminator}")
        return True
    color = parse_color(spec)
    if color is not None:
        vt.colors.redefined[slot] = color
    return color is not None


def _palette_slot(text: str) -> int | None:
    slot = _number(text)
    return slot if slot is not None and 0 <= slot < FOREGROUND_SLOT else None


def _palette_colors(vt: State, command: Osc) -> None:
    fields = command.text.split(";")
    for number, spec in zip(fields[::2], fields[1::2], strict=False):
        slot = _palette_slot(number)
        if slot is None or not _set_or_report_color(
            vt, slot, spec, f"4;{slot}", command.terminator
        ):
            return


def _special_colors(vt: State, command: Osc) -> None:
    """OSC 10, 11 and 12. Each further field goes on to the next of the three."""
    for number, spec in zip(range(command.number, 13), command.text.split(";"), strict=False):
        slot = FOREGROUND_SLOT + number - 10
        if spec and not _set_or_report_color(vt, slot, spec, str(number), command.terminator):
            return


def _reset_palette(vt: State, command: Osc) -> None:
    named = [_palette_slot(field) for field in command.text.split(";") if field]
    for slot in list(vt.colors.redefined):
        if slot in named or (not named and slot < FOREGROUND_SLOT):
            del vt.colors.redefined[slot]


def _reset_special_color(vt: State, command: Osc) -> None:
    vt.colors.redefined.pop(CURSOR_SLOT + command.number - 112, None)


def _write_clipboard(vt: State, command: Osc) -> None:
    """A query gets an empty answer, or any program that prints could read the user's clipboard."""
    selection, separator, encoded = command.text.partition(";")
    if not separator or not _SELECTIONS.fullmatch(selection):
        return
    if encoded == "?":
        vt.reply(f"\x1b]52;{selection[:1] or 'c'};{command.terminator}")
        return
    encoded = encoded.rstrip("=")
    try:
        data = binascii.a2b_base64(encoded + "=" * (-len(encoded) % 4), strict_mode=True)
    except ValueError:
        return
    vt.events.append(ClipboardWrite(selection or "c", data))


def _notify_or_show_progress(vt: State, command: Osc) -> None:
    """OSC 9 is iTerm2's notification, unless it starts with the number of a ConEmu command."""
    fields = [_number(field) for field in [*command.text.split(";", 3), "", ""]]
    kind, state, percent = fields[0], fields[1], fields[2]
    if kind == 4 and state is not None and 0 <= state <= 4:
        vt.events.append(Progress(state, max(0, min(percent or 0, 100))))
    elif command.text and (kind is None or not 1 <= kind <= 12):
        vt.events.append(Notification("", displayable(command.text)))


def _notify(vt: State, command: Osc) -> None:
    extension, _, rest = command.text.partition(";")
    title, _, body = rest.partition(";")
    if extension == "notify":
        vt.events.append(Notification(displayable(title), displayable(body)))


def _notify_in_parts(vt: State, command: Osc) -> None:
    """Kitty's protocol. Its queries go unanswered, since a reply must repeat the program's id."""
    metadata, separator, payload = command.text.partition(";")
    keys = {pair[:1]: pair[2:] for pair in CONTROLS.sub("", metadata).split(":")}
    field = keys.get("p", "title")
    if separator and field not in ("?", "alive", "close"):
        is_base64, is_last = keys.get("e") == "1", keys.get("d") != "0"
        vt.events.append(
            NotificationPart(keys.get("i", ""), field, payload.encode(), is_base64, is_last)
        )


def _report_status(vt: State, command: Osc) -> None:
    """The Program Status Protocol. Some programs use it only once their query is answered."""
    if command.text == "?":
        vt.reply(f"\x1b]7501;?{command.terminator}")
    else:
        # Not dropped, which could make a valid pair of a malformed one.
        vt.events.append(ProgramStatus(CONTROLS.sub("?", command.text)))


def _mark_prompt(vt: State, command: Osc) -> None:
    kind, *options = command.text.split(";")
    cursor = vt.screen.cursor
    if kind in ("A", "L") and cursor.x != first_column(vt):
        carriage_return(vt)
        index(vt)
    row = vt.screen.cursor_row()
    if kind in ("A", "P"):
        cursor.zone = IN_PROMPT
        continues = "k=c" in options or "k=s" in options
        row.set_flags(PROMPT, not continues)
        row.set_flags(PROMPT_CONTINUATION, continues)
    elif kind == "B":
        cursor.zone = IN_COMMAND
    elif kind in ("C", "D"):
        cursor.zone = IN_OUTPUT
    if kind == "C":
        row.set_flags(OUTPUT, True)
        if cursor.x == 0:
            # The newline that ended the command marked this row as more of it.
            row.set_flags(PROMPT | PROMPT_CONTINUATION, False)
    if kind in ("A", "B", "C", "D"):
        vt.events.append(PromptMark(kind, _number(options[0]) if kind == "D" and options else None))


_COMMANDS: Final[dict[str, Callable[[State, Osc], None]]] = {
    "0": _set_title,
    "1": _ignore,  # The icon's name.
    "2": _set_title,
    "4": _palette_colors,
    "7": _set_directory,
    "8": _set_link,
    "9": _notify_or_show_progress,
    "10": _special_colors,
    "11": _special_colors,
    "12": _special_colors,
    "22": _ignore,  # The pointer's shape.
    "52": _write_clipboard,
    "99": _notify_in_parts,
    "104": _reset_palette,
    "110": _reset_special_color,
    "111": _reset_special_color,
    "112": _reset_special_color,
    "133": _mark_prompt,
    "777": _notify,
    "7501": _report_status,
}
