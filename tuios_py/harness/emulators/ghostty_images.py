"""The kitty graphics that Ghostty holds. It has no sixel, and gives no place to placeholders."""

from collections.abc import Iterator
from typing import Any

from pyghostty import ffi, lib

from tuios_py.harness.emulators import CELL_HEIGHT, CELL_WIDTH
from tuios_py.harness.images import ScreenImage
from tuios_py.images import decoding
from tuios_py.images.geometry import Fit, Patch
from tuios_py.images.limits import Refused
from tuios_py.images.picture import Format, Header, Picture

_QUOTA = 320_000_000  # as in Ghostty's application


@ffi.callback("GhosttySysDecodePngFn")  # type: ignore[untyped-decorator]
def _decode_png(userdata: Any, allocator: Any, data: Any, size: int, out: Any) -> bool:
    try:
        image = decoding.in_colour(decoding.open_file(ffi.buffer(data, size)[:])).convert("RGBA")
    except (Refused, OSError, SyntaxError, ValueError):
        return False
    pixels = image.tobytes()
    out.width, out.height = image.size
    out.data, out.data_len = lib.ghostty_alloc(allocator, len(pixels)), len(pixels)
    ffi.memmove(out.data, pixels, len(pixels))
    return True


class GhosttyImages:
    def __init__(self, terminal: Any) -> None:
        self._terminal = terminal
        self._pictures: dict[int, Picture] = {}
        lib.ghostty_sys_set(lib.GHOSTTY_SYS_OPT_DECODE_PNG, _decode_png)
        quota = ffi.new("uint64_t*", _QUOTA)
        lib.ghostty_terminal_set(
            terminal, lib.GHOSTTY_TERMINAL_OPT_KITTY_IMAGE_STORAGE_LIMIT, quota
        )

    def on_screen(self, cols: int, rows: int) -> list[ScreenImage]:
        known, self._pictures = self._pictures, {}
        found = []
        for image, placement in self._placements():
            info = ffi.new("GhosttyKittyGraphicsPlacementRenderInfo*")
            info.size = ffi.sizeof(info[0])
            lib.ghostty_kitty_graphics_placement_render_info(placement, image, self._terminal, info)
            x, y, width, height = (
                info.viewport_col,
                info.viewport_row,
                info.grid_cols,
                info.grid_rows,
            )
            left, top = max(x, 0), max(y, 0)
            size = min(x + width, cols) - left, min(y + height, rows) - top
            if not info.viewport_visible or min(*size, info.source_width, info.source_height) < 1:
                continue
            generation = _of_image(image, "GENERATION", "uint64_t")
            picture = self._pictures[generation] = known.get(generation) or _picture(image)
            source = info.source_x, info.source_y, info.source_width, info.source_height
            dx, dy = (_of_placement(placement, f"{axis}_OFFSET", "uint32_t") for axis in "XY")
            box = dx, dy, info.pixel_width, info.pixel_height
            fit = Fit(source, box, (CELL_WIDTH, CELL_HEIGHT), width, height)
            z = _of_placement(placement, "Z", "int32_t")
            patch = Patch(picture.key, fit, z, left, top, *size, left - x, top - y)
            order = z, _of_image(image, "ID", "uint32_t"), top, left
            found.append((order, ScreenImage.of(patch, picture)))
        return [image for _, image in sorted(found, key=lambda each: each[0])]

    def _placements(self) -> Iterator[tuple[Any, Any]]:
        store, placement = (
            ffi.new(f"GhosttyKittyGraphics{name}*") for name in ("", "PlacementIterator")
        )
        lib.ghostty_terminal_get(self._terminal, lib.GHOSTTY_TERMINAL_DATA_KITTY_GRAPHICS, store)
        lib.ghostty_kitty_graphics_placement_iterator_new(ffi.NULL, placement)
        try:
            key = lib.GHOSTTY_KITTY_GRAPHICS_DATA_PLACEMENT_ITERATOR
            lib.ghostty_kitty_graphics_get(store[0], key, placement)
            while lib.ghostty_kitty_graphics_placement_next(placement[0]):
                id = _of_placement(placement[0], "IMAGE_ID", "uint32_t")
                if image := lib.ghostty_kitty_graphics_image(store[0], id):
                    yield image, placement[0]
        finally:
            lib.ghostty_kitty_graphics_placement_iterator_free(placement[0])


def _picture(image: Any) -> Picture:
    size = _of_image(image, "WIDTH", "uint32_t"), _of_image(image, "HEIGHT", "uint32_t")
    length = _of_image(image, "DATA_LEN", "size_t")
    data = ffi.buffer(_of_image(image, "DATA_PTR", "uint8_t*"), length)[:]
    format: Format = "rgb" if length == 3 * size[0] * size[1] else "rgba"
    key = f"{_of_image(image, 'GENERATION', 'uint64_t'):032x}"
    return Picture(Header(key, *size, format, False, False), data)


def _of_image(image: Any, name: str, ctype: str) -> Any:
    key, value = getattr(lib, f"GHOSTTY_KITTY_IMAGE_DATA_{name}"), ffi.new(f"{ctype}*")
    lib.ghostty_kitty_graphics_image_get(image, key, value)
    return value[0]


def _of_placement(placement: Any, name: str, ctype: str) -> Any:
    key, value = getattr(lib, f"GHOSTTY_KITTY_GRAPHICS_PLACEMENT_DATA_{name}"), ffi.new(f"{ctype}*")
    lib.ghostty_kitty_graphics_placement_get(placement, key, value)
    return value[0]
