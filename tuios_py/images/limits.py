"""How large and how many images may be, and the refusal of one."""

MAX_SIDE = 10_000
MAX_PIXELS = 25_000_000
# Of a file, or of one image's data once it is out of base64.
MAX_BYTES = 4 * MAX_PIXELS
# The columns or rows of one placement.
MAX_CELLS = 1000

# Pictures count with the bytes that they are kept in, which may be compressed.
PANE_BYTES = 128 << 20
TOTAL_BYTES = 512 << 20
PANE_IMAGES = 4096
PANE_PLACEMENTS = 4096
VIEW_PATCHES = 4096

# What a cell is taken to measure until a terminal has told.
DEFAULT_CELL = (10, 20)


class Refused(Exception):
    """Reads as an error of the kitty protocol, and never holds text that the program chose."""


def check_size(width: int, height: int) -> None:
    if width < 1 or height < 1:
        raise Refused("EINVAL:the image has no width or no height")
    if max(width, height) > MAX_SIDE or width * height > MAX_PIXELS:
        raise Refused(f"EFBIG:an image has at most {MAX_SIDE} pixels a side, {MAX_PIXELS} in all")
