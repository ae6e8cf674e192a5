"""Sixel: `DCS q data ST`. As on a VT340, the cursor ends on the image's last row."""

from functools import partial

from tuios_py.images import decoding
from tuios_py.images.anchoring import anchor, cell_of, is_alternate
from tuios_py.images.geometry import fit_to
from tuios_py.images.jobs import Finish, do_nothing
from tuios_py.images.limits import MAX_PIXELS, MAX_SIDE, Refused
from tuios_py.images.picture import Picture
from tuios_py.images.store import Image, Placement, Store
from tuios_py.vt.scrolling import index
from tuios_py.vt.sixel import REGISTERS
from tuios_py.vt.state import State

_COLORS, _GEOMETRY = 1, 2
_READ, _READ_LARGEST = 1, 4
_LARGEST_SQUARE = int(MAX_PIXELS**0.5)


def decode(store: Store, string: bytearray) -> Finish:
    try:
        return partial(_show, store, *decoding.from_sixel(bytes(string)))
    except Refused:
        return do_nothing


def _show(store: Store, picture: Picture, last_band: int, vt: State) -> None:
    fit = fit_to((0, 0, *picture.size), picture.size, cell_of(vt))
    store.add_image(image := Image(picture, is_alternate(vt)))
    anchor(vt, store, Placement(store.next_serial(), image, fit, is_text=True), scrolls=True)
    if last_band >= fit.rows * fit.cell[1]:  # the data ended with a new line of its own
        index(vt)


def report_limits(vt: State, item: int, action: int) -> None:
    """XTSMGRAPHICS. Nothing can be set, and the reply says what holds."""
    if item not in (_COLORS, _GEOMETRY):
        vt.reply(f"\x1b[?{item};1;0S")
    elif not _READ <= action <= _READ_LARGEST:
        vt.reply(f"\x1b[?{item};2;0S")
    elif item == _COLORS:
        vt.reply(f"\x1b[?1;0;{REGISTERS}S")
    elif action == _READ_LARGEST:
        vt.reply(f"\x1b[?2;0;{_LARGEST_SQUARE};{_LARGEST_SQUARE}S")
    else:
        width, height = cell_of(vt)
        vt.reply(f"\x1b[?2;0;{min(vt.cols * width, MAX_SIDE)};{min(vt.rows * height, MAX_SIDE)}S")
