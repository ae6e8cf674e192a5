"""Pixels that have been checked, in the form in which they are kept, saved and sent."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from tuios_py.images.limits import MAX_PIXELS, MAX_SIDE

# Keys become the names of files.
Key = Annotated[str, Meta(pattern=r"\A[0-9a-f]{32}\Z")]
Side = Annotated[int, Meta(ge=1, le=MAX_SIDE)]
Format = Literal["rgb", "rgba", "png"]


class Header(Struct, frozen=True, array_like=True):
    key: Key
    width: Side
    height: Side
    format: Format
    is_deflated: bool
    is_opaque: bool

    def __post_init__(self) -> None:
        if self.width * self.height > MAX_PIXELS:
            raise ValueError("an image has too many pixels")


class Picture(Struct, frozen=True):
    header: Header
    data: bytes

    @property
    def key(self) -> str:
        return self.header.key

    @property
    def size(self) -> tuple[int, int]:
        return self.header.width, self.header.height


def key_of(data: bytes, size: tuple[int, int], format: Format) -> str:
    import hashlib  # which loads OpenSSL

    digest = hashlib.sha256(f"{format} {size}".encode())
    digest.update(data)
    return digest.hexdigest()[:32]
