"""The kitty graphics protocol, `APC G keys ; data ST`, less animation and relative placements."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

from tuios_py.images import decoding, files
from tuios_py.images.anchoring import anchor, cell_of, is_alternate, move_past
from tuios_py.images.geometry import Fit, contained, fit_to, scaled
from tuios_py.images.jobs import SMALL, Finish, Job
from tuios_py.images.limits import MAX_BYTES, MAX_CELLS, Refused, check_size
from tuios_py.images.picture import Format, Picture
from tuios_py.images.store import Image, Placement, Store
from tuios_py.vt.state import State

_FORMATS: dict[int, Format] = {0: "rgba", 24: "rgb", 32: "rgba", 100: "png"}
_LONGEST_KEYS = 1024
_LONGEST_PATH = 8192
_PAIR = re.compile(rb"([adto])=([A-Za-z])|([zHV])=(-[0-9]{1,10})|([A-Za-z])=([0-9]{1,10})")
# A later chunk may repeat these. With another value, it begins another image.
_NAMING_KEYS = "iIsvf"
_UNREADABLE = "EBADF:that names no image that may be read"


class Keys(dict[str, int]):
    """A key that is left out is 0."""

    def __missing__(self, key: str) -> int:
        return 0

    def letter(self, key: str, default: str) -> str:
        return chr(self[key]) if 0 < self[key] < 0x80 else "?" if self[key] else default


def parse_keys(text: bytes) -> Keys | None:
    keys = Keys()
    for pair in filter(None, text.split(b",")):
        if not (match := _PAIR.fullmatch(pair)):
            return None
        keys[chr(pair[0])] = pair[2] if match[1] else int(pair[2:])
    return keys if all(-(1 << 31) <= value < 1 << 32 for value in keys.values()) else None


@dataclass
class Upload:
    """An image whose chunks are arriving."""

    keys: Keys
    text: bytearray = field(default_factory=bytearray)
    refusal: str = ""
    """Then the rest is dropped, and this is the reply to the last chunk."""
    is_terse: bool = False
    """Its later chunks leave out the size and format, so one that has them begins an image."""
    head: bytes = field(default=b"", compare=False, repr=False)
    longest: int = field(default=0, compare=False, repr=False)

    def is_continued_by(self, keys: Keys) -> bool:
        """Not if its program was interrupted, and this is the next one's image."""
        if self.is_terse and not _is_terse(keys):
            return False
        return all(keys[key] == self.keys[key] for key in _NAMING_KEYS if key in keys)


def _is_terse(keys: Keys) -> bool:
    return keys.keys().isdisjoint("svf")


class Kitty:
    def __init__(self, store: Store) -> None:
        self.reads_files = False
        self.upload: Upload | None = None
        self._store = store

    def take_chunk(self, string: bytearray) -> bool:
        """A short way for most chunks: those that begin as the last one did."""
        upload = self.upload
        if not (upload and upload.head and string.startswith(upload.head)):
            return False
        if len(upload.text) + len(string) > upload.longest:
            return False
        upload.text += memoryview(string)[len(upload.head) :]
        return True

    def take(self, vt: State, string: bytearray) -> Job | None:
        end = string.find(b";")
        end = len(string) if end < 0 else end
        keys = parse_keys(bytes(string[1:end])) if end <= _LONGEST_KEYS else None
        if keys is None:
            return None
        head = bytes(string[: end + 1])
        del string[: end + 1]
        action = keys.letter("a", "t")
        if action in "tTqf":
            job = self._receive(vt, keys, string)
            if upload := self.upload:
                is_later = upload.keys is not keys
                upload.head = head if is_later and head.endswith(b";") else b""
                upload.longest = 0 if upload.refusal else _longest(upload.keys)
            return job
        if action == "d":
            self.upload = None
            self._delete(vt, keys)
        elif action == "p":
            _answer(vt, keys, partial(self._put, vt, keys))
        elif action == "c":  # kitty answers no `a=a`, so the shell would get that reply
            _reply(vt, keys, "ENOTSUP:animation is not supported")
        return None

    def _receive(self, vt: State, keys: Keys, text: bytearray) -> Job | None:
        upload = self.upload
        if not (upload and upload.is_continued_by(keys)):
            upload = self.upload = Upload(keys, text, objection(keys))
        else:
            upload.text += text
            upload.is_terse = _is_terse(keys)
            upload.keys["q"] = keys["q"] or upload.keys["q"]
        first = upload.keys
        is_inline = first.letter("t", "d") == "d"
        if not upload.refusal and len(upload.text) > (
            _longest(first) if is_inline else _LONGEST_PATH
        ):
            upload.refusal = "EFBIG:there is too much data" if is_inline else _UNREADABLE
        if upload.refusal:
            upload.text.clear()
        if keys["m"] and is_inline:
            return None
        self.upload = None
        if upload.refusal:
            _reply(vt, first, upload.refusal)
            return None
        is_quick = is_inline and first["f"] != 100 and max(len(upload.text), _length(first)) < SMALL
        return Job(partial(self._decode, first, upload.text), is_quick, first["a"] == ord("q"))

    def _decode(self, keys: Keys, text: bytearray) -> Finish:
        try:
            data = decoding.from_base64(text)
            picture = (
                _picture(keys, data) if keys.letter("t", "d") == "d" else self._read(keys, data)
            )
        except Refused as refusal:
            return partial(_reply, keys=keys, message=str(refusal))
        return lambda vt: _answer(vt, keys, partial(self._keep, vt, keys, picture))

    def _read(self, keys: Keys, name: bytes) -> Picture:
        """Every failure reads the same, or a program could learn what files there are."""
        medium = keys.letter("t", "d")
        length = keys["S"] or (0 if keys["o"] or keys["f"] == 100 else _length(keys))
        try:
            if not self.reads_files:
                raise Refused
            if medium == "s":
                return _picture(keys, files.read_shared_memory(name, keys["O"], length))
            return _picture(keys, files.read_file(name, keys["O"], length, medium == "t"))
        except (OSError, ValueError, Refused):
            raise Refused(_UNREADABLE) from None

    def _keep(self, vt: State, keys: Keys, picture: Picture) -> None:
        action, store = keys.letter("a", "t"), self._store
        if action == "q" or (action == "t" and not keys["i"] and not keys["I"]):
            return
        if keys["I"]:
            keys["i"] = store.free_id(is_alternate(vt))
        store.add_image(image := Image(picture, is_alternate(vt), keys["i"], keys["I"]))
        try:
            if action == "T":
                self._place(vt, keys, image)
        finally:
            if not image.id and not image.placements:
                store.remove_image(image)

    def _put(self, vt: State, keys: Keys) -> None:
        if keys["i"] and keys["I"]:
            raise Refused("EINVAL:an image has an id or a number, not both")
        if not (image := self._store.find(is_alternate(vt), keys["i"], keys["I"])):
            raise Refused("ENOENT:there is no such image")
        keys["i"] = image.id
        self._place(vt, keys, image)

    def _place(self, vt: State, keys: Keys, image: Image) -> None:
        if keys["P"]:
            raise Refused("ENOTSUP:relative placements are not supported")
        if max(keys["c"], keys["r"]) > MAX_CELLS:
            raise Refused(f"EINVAL:a placement has at most {MAX_CELLS} columns and rows")
        store, is_virtual = self._store, bool(keys["U"])
        fit = (_virtual_fit if is_virtual else _fit)(vt, keys, image.picture)
        id, z = keys["p"] if image.id else 0, keys["z"]
        placement = Placement(store.next_serial(), image, fit, id, z, is_virtual=is_virtual)
        if not is_virtual:
            anchor(vt, store, placement, scrolls=keys["C"] != 1)
            if keys["C"] != 1:
                move_past(vt, fit.cols)
        elif image.id:
            store.add_placement(placement)

    def _delete(self, vt: State, keys: Keys) -> None:
        store, letter = self._store, keys.letter("d", "a")
        kind, frees, screen = letter.lower(), letter.isupper(), is_alternate(vt)
        images: list[Image] = []
        if kind in "in":
            found = store.find(screen, *((keys["i"], 0) if kind == "i" else (0, keys["I"])))
            images = [found] if found else []
        elif kind == "r":
            ids = range(max(keys["x"], 1), keys["y"] + 1)
            images = [
                each for each in store.images if each.is_alternate == screen and each.id in ids
            ]
        elif kind == "z":
            for each in list(store.placements.values()):
                is_placed = not (each.is_virtual or each.is_text)
                if is_placed and (each.z, each.image.is_alternate) == (keys["z"], screen):
                    store.remove_placement(each, frees)
        elif kind in "acpqxy":
            for each in set(self._on_screen(vt, kind, keys)):
                store.remove_placement(each, frees)
        for image in images:
            for each in list(image.placements.values()):
                if kind == "r" or keys["p"] in (0, each.id):
                    store.remove_placement(each)
            if frees and not image.placements:
                store.remove_image(image)

    def _on_screen(self, vt: State, kind: str, keys: Keys) -> Iterator[Placement]:
        """Those that touch the cell, the column or the row that a delete names."""
        cursor = vt.screen.cursor
        x, y = (cursor.x, cursor.y) if kind == "c" else (keys["x"] - 1, keys["y"] - 1)
        for at, row in enumerate(vt.screen.rows):
            for each in row.slices or () if kind in "ax" or at == y else ():
                placement = self._store.placements.get(each.placement)
                if not placement or each.is_text or (kind == "q" and placement.z != keys["z"]):
                    continue
                if kind in "ay" or each.x <= x < each.x + each.cols:
                    yield placement


def objection(keys: Keys) -> str:
    """What is wrong with an image, as far as its first keys tell."""
    if keys.letter("a", "t") == "f":
        return "ENOTSUP:animation is not supported"
    if keys["i"] and keys["I"]:
        return "EINVAL:an image has an id or a number, not both"
    if keys["f"] not in _FORMATS or keys.letter("o", "z") != "z":
        return "EINVAL:unknown format"
    if keys.letter("t", "d") not in "dfts":
        return "EINVAL:unknown medium"
    try:
        if keys["f"] != 100:
            check_size(keys["s"], keys["v"])
    except Refused as refusal:
        return str(refusal)
    return ""


def _length(keys: Keys) -> int:
    return keys["s"] * keys["v"] * len(_FORMATS[keys["f"]])


def _longest(keys: Keys) -> int:
    """In base64, with room for each chunk's padding and for data that compression grew."""
    return (MAX_BYTES if keys["f"] == 100 else _length(keys)) * 7 // 5 + SMALL


def _picture(keys: Keys, data: bytes) -> Picture:
    if len(data) > MAX_BYTES:
        raise Refused("EFBIG:there is too much data")
    if keys["f"] == 100:
        return decoding.from_png(data, bool(keys["o"]))
    return decoding.from_pixels(data, (keys["s"], keys["v"]), _FORMATS[keys["f"]], bool(keys["o"]))


def _fit(vt: State, keys: Keys, picture: Picture) -> Fit:
    (width, height), cell = picture.size, cell_of(vt)
    x, y = keys["x"], keys["y"]
    width, height = min(keys["w"] or width, width - x), min(keys["h"] or height, height - y)
    if width < 1 or height < 1:
        raise Refused("EINVAL:the rectangle lies outside the image")
    offset = min(keys["X"], cell[0] - 1), min(keys["Y"], cell[1] - 1)
    across = keys["c"] and keys["c"] * cell[0] - offset[0]
    down = keys["r"] and keys["r"] * cell[1] - offset[1]
    return fit_to((x, y, width, height), scaled((width, height), across, down), cell, offset)


def _virtual_fit(vt: State, keys: Keys, picture: Picture) -> Fit:
    """The whole picture keeps its shape, in the middle of its cells."""
    cell, source = cell_of(vt), (0, 0, *picture.size)
    natural = fit_to(source, picture.size, cell)
    cols, rows = keys["c"] or natural.cols, keys["r"] or natural.rows
    room = cols * cell[0], rows * cell[1]
    width, height = contained(picture.size, room)
    box = (room[0] - width) // 2, (room[1] - height) // 2, width, height
    return Fit(source, box, cell, cols, rows)


def _answer(vt: State, keys: Keys, act: Callable[[], None]) -> None:
    try:
        act()
    except Refused as refusal:
        _reply(vt, keys, str(refusal))
    else:
        _reply(vt, keys, "OK")


def _reply(vt: State, keys: Keys, message: str) -> None:
    if (keys["i"] or keys["I"]) and keys["q"] < (1 if message == "OK" else 2):
        names = ",".join(f"{key}={keys[key]}" for key in "iIp" if keys[key])
        vt.reply(f"\x1b_G{names};{message}\x1b\\")
