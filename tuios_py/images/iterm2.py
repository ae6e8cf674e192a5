"""iTerm2's inline images: `OSC 1337 ; File = arguments : data ST`, or the same in parts.

A file that is not inline is a download, and is dropped.
"""

import re
from dataclasses import dataclass, field
from functools import partial

from tuios_py.images import decoding
from tuios_py.images.anchoring import anchor, cell_of, is_alternate
from tuios_py.images.geometry import Size, contained, fit_to, scaled
from tuios_py.images.jobs import Finish, Job, do_nothing
from tuios_py.images.limits import MAX_BYTES, Refused
from tuios_py.images.picture import Picture
from tuios_py.images.store import Image, Placement, Store
from tuios_py.vt.state import State

_COMMAND = re.compile(rb"1337;(File=|MultipartFile=|FilePart=|FileEnd\Z|ReportCellSize\Z)")
_LENGTH = re.compile(r"([0-9]{1,6})(px|%|)")
_LONGEST_ARGUMENTS = 8192
_LONGEST_TEXT = MAX_BYTES * 4 // 3

Arguments = dict[str, str]


@dataclass
class File:
    """A file whose parts are arriving."""

    arguments: Arguments
    text: bytearray = field(default_factory=bytearray)


class Iterm2:
    def __init__(self, store: Store) -> None:
        self.file: File | None = None
        self._store = store

    def take(self, vt: State, string: bytearray) -> Job | None:
        if not (match := _COMMAND.match(string)):
            vt.note_unhandled("OSC 1337")
            return None
        command = bytes(match[1])
        del string[: match.end()]
        if command == b"ReportCellSize":
            width, height = cell_of(vt)
            vt.reply(f"\x1b]1337;ReportCellSize={height}.0;{width}.0;1.0\x1b\\")
        elif command == b"MultipartFile=":
            arguments = _inline_arguments(string[:_LONGEST_ARGUMENTS])
            self.file = File(arguments) if arguments else None
        elif command == b"FilePart=" and self.file:
            self.file.text += string
            self.file = self.file if len(self.file.text) <= _LONGEST_TEXT else None
        elif command == b"FileEnd" and (file := self.file):
            self.file = None
            return self._job(vt, file)
        elif command == b"File=":
            end = max(string.find(b":", 0, _LONGEST_ARGUMENTS), 0)
            if arguments := _inline_arguments(string[:end]):
                del string[: end + 1]
                return self._job(vt, File(arguments, string))
        return None

    def _job(self, vt: State, file: File) -> Job:
        room = vt.cols - vt.screen.cursor.x
        return Job(partial(self._decode, file, cell_of(vt), (vt.cols, vt.rows), room))

    def _decode(self, file: File, cell: Size, screen: Size, room: int) -> Finish:
        try:
            picture = decoding.from_file(decoding.from_base64(file.text))
            size = _size(picture.size, file.arguments, cell, screen, room)
            # Nothing can show it any larger later. Twice the size is for a finer screen.
            if picture.size[0] > 2 * size[0] and picture.size[1] > 2 * size[1]:
                image = decoding.to_image(picture).resize((2 * size[0], 2 * size[1]))
                picture = min(picture, decoding.from_image(image), key=lambda each: len(each.data))
        except Refused:
            return do_nothing
        return partial(self._show, picture, size, file.arguments.get("doNotMoveCursor") != "1")

    def _show(self, picture: Picture, size: Size, moves: bool, vt: State) -> None:
        store, cursor = self._store, vt.screen.cursor
        fit = fit_to((0, 0, *picture.size), size, cell_of(vt))
        store.add_image(image := Image(picture, is_alternate(vt)))
        anchor(vt, store, Placement(store.next_serial(), image, fit, is_text=True), scrolls=moves)
        if moves:
            cursor.pending_wrap = cursor.x + fit.cols >= vt.cols
            cursor.x = min(cursor.x + fit.cols, vt.cols - 1)


def _inline_arguments(text: bytearray) -> Arguments:
    pairs = (each.partition("=") for each in text.decode("ascii", "replace").split(";"))
    arguments = {name: value for name, _, value in pairs}
    return arguments if arguments.get("inline") == "1" else {}


def _size(natural: Size, arguments: Arguments, cell: Size, screen: Size, room: int) -> Size:
    width = _length(arguments.get("width", ""), cell[0], screen[0])
    height = _length(arguments.get("height", ""), cell[1], screen[1])
    if arguments.get("preserveAspectRatio") == "0":
        size = width or natural[0], height or natural[1]
    elif width and height:
        size = contained(natural, (width, height))
    else:
        size = scaled(natural, width, height)
    return scaled(size, room * cell[0], 0) if size[0] > room * cell[0] and not width else size


def _length(text: str, cell: int, cells: int) -> int:
    """In pixels, or 0 for "auto"."""
    if not (match := _LENGTH.fullmatch(text)):
        return 0
    return int(match[1]) * {"px": 100, "%": cell * cells, "": 100 * cell}[match[2]] // 100
