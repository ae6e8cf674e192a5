"""The saved form of a terminal: MessagePack maps, with the range of every value.

Later releases must open what this one writes. Give a new field a default, and raise VERSION only
when an old field changes its meaning. Rows are packed as in packing.py.
"""

from typing import Annotated, Final, Literal

from msgspec import Meta, Struct

from tuios_py.vt.colors import CURSOR_SLOT
from tuios_py.vt.keyboard import ALL_FLAGS
from tuios_py.vt.modes import Mode
from tuios_py.vt.osc import MAX_COMMAND
from tuios_py.vt.params import MAX_PARAMS, MAX_VALUE
from tuios_py.vt.parser import APC_STRING, MAX_IMAGE_STRING
from tuios_py.vt.row import MAX_COLUMNS
from tuios_py.vt.screen import IN_PROMPT, KEYBOARD_STACK_SIZE
from tuios_py.vt.titles import MAX_TEXT

VERSION: Final = 1

_TEXT = r"\A[^\x00-\x1f\x7f-\x9f]*\Z"

Count = Annotated[int, Meta(ge=0, lt=1 << 48)]
Extent = Annotated[int, Meta(ge=1, le=MAX_COLUMNS)]
Index = Annotated[int, Meta(ge=0, lt=MAX_COLUMNS)]
Bits = Annotated[int, Meta(ge=0, le=(1 << 63) - 1)]
Color = Annotated[int, Meta(ge=0, le=0xFFFFFF)]
Slot = Annotated[int, Meta(ge=0, le=3)]
Title = Annotated[str, Meta(pattern=_TEXT, max_length=MAX_TEXT)]
Uri = Annotated[str, Meta(pattern=_TEXT, min_length=1, max_length=MAX_COMMAND)]
LinkId = Annotated[str, Meta(pattern=r"\A[^\x00-\x1f\x7f-\x9f:;]*\Z", max_length=MAX_COMMAND)]


class Mark(Struct, frozen=True):
    """A moment in the life of a history."""

    rewrites: Count
    taken_back: Count
    end: Count


class Lines(Struct):
    """Rows of history, the last of which is number `mark.end - 1`."""

    mark: Mark
    after: Mark | None
    """The mark of the piece that this one follows; none if it holds the whole history."""
    rows: list[bytes]


class Cursor(Struct):
    x: Index
    y: Index
    pending_wrap: bool
    style: Bits
    extras: Bits
    link: tuple[Uri, LinkId] | None
    shape: Annotated[int, Meta(ge=0, le=6)]
    zone: Annotated[int, Meta(ge=0, le=IN_PROMPT)]


class Charsets(Struct):
    slots: Annotated[str, Meta(pattern=r"\A[AB0]{4}\Z")]
    left: Slot
    right: Slot
    single_shift: Annotated[int, Meta(ge=-1, le=3)]


class Screen(Struct):
    rows: list[bytes]
    top_line: Count
    cursor: Cursor
    charsets: Charsets
    saved: tuple[Cursor, Charsets, bool] | None
    guarded: bool
    keyboard: Annotated[
        list[Annotated[int, Meta(ge=0, le=ALL_FLAGS)]],
        Meta(min_length=KEYBOARD_STACK_SIZE, max_length=KEYBOARD_STACK_SIZE),
    ]


class History(Struct):
    limit: Count
    mark: Mark
    stretches: Annotated[list[tuple[Extent, Count]], Meta(min_length=1)]
    """The width and number of each run of rows, oldest first."""
    lags: bool = False
    """Whether lines that came between it and the screen are missing."""


class Frame(Struct):
    rows: list[bytes]
    cursor_x: Index
    cursor_y: Index
    cursor_visible: bool
    cursor_shape: Annotated[int, Meta(ge=0, le=6)]


class Parser(Struct):
    state: Annotated[int, Meta(ge=0, le=APC_STRING)]
    partial: Annotated[bytes, Meta(max_length=3)]
    key: Annotated[str, Meta(pattern=r"\A[ -~]{0,5}\Z")]
    params: Annotated[
        list[Annotated[int, Meta(ge=0, le=MAX_VALUE)]], Meta(max_length=MAX_PARAMS + 1)
    ]
    colons: Bits
    string: Annotated[bytes, Meta(max_length=MAX_IMAGE_STRING)]
    spoiled: bool


class Terminal(Struct):
    cols: Extent
    rows: Extent
    cell_width: Count
    cell_height: Count
    answers_checksums: bool

    main: Screen
    alternate: Screen | None
    shows_alternate: bool
    history: History
    held_frame: Frame | None
    parser: Parser

    top: Index
    bottom: Index
    left: Index
    right: Index
    tab_stops: list[Index]

    modes: list[Mode]
    saved_modes: dict[Mode, bool]
    mouse_tracking: Literal[0, 9, 1000, 1002, 1003]
    mouse_format: Literal[0, 1005, 1006, 1015, 1016]
    modify_other_keys: Literal[0, 1, 2]
    last_printed: Annotated[int, Meta(ge=0, le=0x10FFFF)]
    refused: Annotated[int, Meta(ge=0, le=256)]

    title: Title
    saved_titles: list[Title]
    directory_url: Annotated[str, Meta(max_length=MAX_COMMAND)]
    default_colors: Annotated[list[Color], Meta(min_length=CURSOR_SLOT, max_length=CURSOR_SLOT)]
    redefined_colors: dict[Annotated[int, Meta(ge=0, le=CURSOR_SLOT)], Color]
    unhandled: list[str]

    changes_rectangles: bool = False
    host_splits_clusters: bool = False
    asked_for_clusters: bool = False
    images: bytes = b""
    """What the image handler saved."""
