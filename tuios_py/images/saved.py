"""The saved form of a terminal's images. The data of each picture is saved apart, under its key.

Later releases must open what this one writes: give a new field a default.
"""

from collections.abc import Callable, Collection
from typing import Annotated

from msgspec import Meta, Struct, msgpack

from tuios_py.images import iterm2, kitty, store
from tuios_py.images.geometry import Fit
from tuios_py.images.picture import Header, Picture, key_of

Number = Annotated[int, Meta(ge=0, lt=1 << 32)]
Signed = Annotated[int, Meta(ge=-(1 << 31), lt=1 << 32)]
Printable = Annotated[str, Meta(pattern=r"\A[ -~]*\Z")]
Serial = Annotated[int, Meta(ge=0, lt=1 << 62)]


class Placement(Struct):
    serial: Serial
    fit: Fit
    id: Number
    z: Signed
    is_text: bool
    is_virtual: bool


class Image(Struct):
    header: Header
    is_alternate: bool
    id: Number
    number: Number
    placements: list[Placement]


class Images(Struct):
    last_serial: Serial
    images: list[Image]
    # Transfers that are under way, which only a daemon's successor gets.
    kitty_upload: tuple[dict[str, Signed], bytes, Printable] | None = None
    iterm2_file: tuple[dict[str, str], bytes] | None = None
    is_upload_terse: bool = False


def encode(
    held: store.Store,
    only: Collection[store.Placement] | None,
    upload: kitty.Upload | None = None,
    file: iterm2.File | None = None,
) -> bytes:
    if not (held.last_serial or held.images or upload or file):
        return b""
    images = []
    for image in held.images:
        placements = [
            Placement(*(getattr(each, name) for name in Placement.__struct_fields__))
            for each in image.placements.values()
            if only is None or each in only
        ]
        if placements or only is None:
            header = image.picture.header
            images.append(Image(header, image.is_alternate, image.id, image.number, placements))
    return msgpack.encode(
        Images(
            held.last_serial,
            images,
            (dict(upload.keys), bytes(upload.text), upload.refusal) if upload else None,
            (file.arguments, bytes(file.text)) if file else None,
            bool(upload and upload.is_terse),
        )
    )


def decode(
    record: bytes, into: store.Store, read: Callable[[str], bytes | None]
) -> tuple[kitty.Upload | None, iterm2.File | None]:
    """Returns the transfers that were under way. Raises ValueError."""
    if not record:
        return None, None
    saved = msgpack.decode(record, type=Images)
    into.last_serial = saved.last_serial
    placements: dict[int, tuple[store.Image, Placement]] = {}
    for each in saved.images:
        header, data = each.header, read(each.header.key)
        if data and key_of(data, (header.width, header.height), header.format) == header.key:
            image = store.Image(Picture(header, data), each.is_alternate, each.id, each.number)
            into.add_image(image)
            placements |= {placed.serial: (image, placed) for placed in each.placements}
    for serial in sorted(placements):
        image, placed = placements[serial]
        if serial > saved.last_serial:
            raise ValueError("a placement is newer than the newest")
        if image in into.images:
            flags = placed.is_text, placed.is_virtual
            into.add_placement(
                store.Placement(serial, image, placed.fit, placed.id, placed.z, *flags)
            )
    upload = file = None
    if saved.kitty_upload:
        numbers, text, refusal = saved.kitty_upload
        if any(value < 0 for key, value in numbers.items() if key not in "zHV"):
            raise ValueError("a key of an image is negative")
        keys = kitty.Keys(numbers)
        refusal = refusal or kitty.objection(keys)
        upload = kitty.Upload(keys, bytearray(text), refusal, saved.is_upload_terse)
    if saved.iterm2_file:
        file = iterm2.File(saved.iterm2_file[0], bytearray(saved.iterm2_file[1]))
    return upload, file
