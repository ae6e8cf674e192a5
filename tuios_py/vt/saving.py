"""Saving a terminal between any two bytes, and bringing it back.

A save is a snapshot, which is small, and pieces of history, which are appended to a log:

    log = HistoryLog(terminal)
    piece = log.take()        # None if nothing is new; if `piece.whole`, the old pieces can go
    state = snapshot(terminal)
    ...
    terminal = restore(state, every_piece_joined)

Each is a record: u16 version, u32 size, u32 CRC-32, then the MessagePack that saved.py describes.
"""

import struct
import time
import zlib
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

import msgspec
from librt.vecs import vec
from mypy_extensions import u8

from tuios_py.vt import saved
from tuios_py.vt.cell import PROTECTED, UNDERLINE_COLOR, Link, underline_color
from tuios_py.vt.charsets import Charsets
from tuios_py.vt.frame import Frame
from tuios_py.vt.history import History, Stretch
from tuios_py.vt.integrity import check_integrity
from tuios_py.vt.modes import DEFAULTS, Mode
from tuios_py.vt.packing import check_packed, pack, unpack
from tuios_py.vt.parser import Parser
from tuios_py.vt.reflow import used_columns
from tuios_py.vt.row import WRAPPED, Row
from tuios_py.vt.screen import Cursor, SavedCursor, Screen
from tuios_py.vt.scrolling import index
from tuios_py.vt.state import ImageHandler, State
from tuios_py.vt.style import is_color, is_style
from tuios_py.vt.terminal import Terminal
from tuios_py.vt.unicode import char_width

T = TypeVar("T")

_HEAD = struct.Struct("<HII")
_MODES = list(Mode)
# What a piece adds to a log beyond its rows, reckoned in rows.
_PIECE_COST = 4
_SMALL_LOG = 1000
_ROWS_AT_ONCE = 1000
_SAMPLE_ROWS = 200
_GAP = b"\x1b[?7l\x1b[2m[lines were lost here]"
# MessagePack's array with a 32-bit length. Shorter ones have a head of 1 or 3 bytes.
_LONG_ARRAY = b"\xdd"
# Fields of `State` that are saved as they are.
_PLAIN_FIELDS = (
    *("cols", "rows", "cell_width", "cell_height", "answers_checksums"),
    *("top", "bottom", "left", "right", "saved_modes"),
    *("mouse_tracking", "mouse_format", "modify_other_keys", "last_printed", "refused"),
    *("title", "saved_titles", "directory_url", "unhandled", "changes_rectangles"),
    *("host_splits_clusters", "asked_for_clusters"),
)


class DamagedState(ValueError):
    """These bytes are not a saved terminal."""


class NewerState(DamagedState):
    """A later release wrote these bytes."""


class Piece(NamedTuple):
    """Some history. It shares nothing with the terminal, so any thread may encode it."""

    lines: saved.Lines

    @property
    def whole(self) -> bool:
        """Whether it replaces the pieces before it."""
        return self.lines.after is None

    def encode(self) -> bytes:
        """A few rows at a time, since one call for them all would keep other threads waiting."""
        mark, after, rows = msgspec.structs.astuple(self.lines)
        if len(rows) <= _ROWS_AT_ONCE:
            return _record(self.lines)
        # The rows are the last field, so the empty array at the end can give way to theirs.
        before_rows = msgspec.msgpack.encode(saved.Lines(mark, after, []))[:-1]
        parts = [before_rows, _LONG_ARRAY, len(rows).to_bytes(4)]
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            some = rows[start : start + _ROWS_AT_ONCE]
            parts.append(msgspec.msgpack.encode(some)[1 if len(some) < 16 else 3 :])
            time.sleep(0)
        return _sealed(b"".join(parts))


class HistoryLog:
    """Hands out a terminal's history, each line once. If a piece is lost, start a new log."""

    def __init__(self, terminal: Terminal) -> None:
        self._history = terminal.state.main.history
        self.held: saved.History | None = None
        """What the pieces so far add up to."""
        self._logged = 0

    def take(self) -> Piece | None:
        """What is new. All of it at first, after a reflow or a clear, and to keep the log short."""
        history, count = self._history, self._rows_to_append()
        before, self.held = self.held, _describe(history)
        mark = self.held.mark
        if before and mark == before.mark:
            return None
        if before and count is not None:
            self._logged += count + _PIECE_COST
            return Piece(saved.Lines(mark, before.mark, _newest(history, count)))
        self._logged = history.size
        return Piece(saved.Lines(mark, None, _newest(history, history.size)))

    def next_size(self) -> int:
        """About how many bytes `take` would give now."""
        count = self._rows_to_append()
        return size_of_newest(self._history, self._history.size if count is None else count)

    def _rows_to_append(self) -> int | None:
        """None if the log is to start afresh."""
        history, mark = self._history, _mark(self._history)
        if not self.held or (after := self.held.mark).rewrites != mark.rewrites:
            return None
        count = mark.end - after.end + mark.taken_back - after.taken_back
        is_short = self._logged + count + _PIECE_COST <= 2 * history.size + _SMALL_LOG
        return count if mark == after or (count < history.size and is_short) else None


def size_of_newest(history: History, count: int) -> int:
    """About how many bytes that many rows take, going by a sample."""
    size = 0
    for stretch in reversed((*history.stale, history.recent)):
        if taken := min(count, stretch.size()):
            sample = stretch.rows[-taken :: taken // _SAMPLE_ROWS + 1]
            size += taken * sum(map(len, sample)) // len(sample)
            count -= taken
    return size


def snapshot(
    terminal: Terminal, hidden_text: bool = True, earlier: saved.History | None = None
) -> bytes:
    """All but the lines of history. Equal states give equal bytes.

    Without `hidden_text`, an alternate screen that was left is blank: whoever quits a pager
    expects its text to be gone. So is an image that has not arrived in full.

    `earlier` is what a log holds that has been let fall behind. The snapshot then goes with that.
    """
    vt = terminal.state
    main, history, modes = _save_screen(vt.main), _describe(vt.main.history), bytes(vt.modes)
    if earlier:
        # All of it counts as yet to be rewrapped, and its rows need numbers at any width.
        stale = [(cols, size) for cols, size in earlier.stretches if size]
        history = saved.History(history.limit, earlier.mark, [*stale, (vt.cols, 0)], lags=True)
        most = sum(size * (cols // max(vt.cols - 1, 1) + 1) for cols, size in stale)
        main.top_line = max(main.top_line, most)
    alternate = _save_screen(vt.alternate) if vt.alternate else None
    if alternate and not terminal.alternate and not hidden_text:
        alternate.rows = [pack(Row(vt.cols))] * vt.rows
    state = saved.Terminal(
        main=main,
        alternate=alternate,
        shows_alternate=terminal.alternate,
        history=history,
        held_frame=_save_frame(vt.held_frame) if vt.held_frame else None,
        parser=_save_parser(terminal.parser, hidden_text),
        tab_stops=[x for x, stop in enumerate(vt.tab_stops) if stop],
        modes=[mode for mode in _MODES if modes[mode]],
        default_colors=vt.colors.defaults,
        redefined_colors=vt.colors.redefined,
        images=vt.images.save(vt, hidden_text) if vt.images else b"",
        **{name: getattr(vt, name) for name in _PLAIN_FIELDS},
    )
    return _record(state)


def restore(
    state: bytes,
    history: bytes | None = None,
    load_images: Callable[[bytes], ImageHandler] | None = None,
) -> Terminal:
    """The terminal as it was at a snapshot. Raises DamagedState.

    `history` is the pieces up to the one taken with the snapshot, joined. What follows that one
    is not read, so a log may be ahead of its snapshot, or torn. Without it, history is empty.
    """
    try:
        records = list(_records(state, saved.Terminal))
        _require(len(records) == 1, "it is not one snapshot")
        terminal = _load(records[0])
        if history is not None:
            _load_history(terminal.state.main.history, records[0].history, history)
        check_integrity(terminal.state)
        if load_images:
            terminal.state.images = load_images(records[0].images)
    except DamagedState:
        raise
    except (ValueError, AssertionError, RecursionError) as error:
        raise DamagedState(str(error)) from error
    return terminal


def for_a_new_program(old: Terminal) -> Terminal:
    """A fresh terminal that takes over the history and main screen, with its cursor below them."""
    terminal = Terminal(old.cols, old.rows)
    vt, rows = terminal.state, old.state.main.rows
    vt.main.history, vt.main.rows = old.state.main.history, rows
    vt.images = old.state.images
    if used := [y for y, row in enumerate(rows) if used_columns(row) or row.slices]:
        vt.main.cursor.y = used[-1]
        rows[used[-1]].set_flags(WRAPPED, False)
        index(vt)
    return terminal


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise DamagedState(fault)


def _record(content: msgspec.Struct) -> bytes:
    return _sealed(msgspec.msgpack.encode(content))


def _sealed(body: bytes) -> bytes:
    # Unlike +, a join lets other threads run while it copies.
    return b"".join([_HEAD.pack(saved.VERSION, len(body), zlib.crc32(body)), body])


def _records(data: bytes, kind: type[T]) -> Iterator[T]:
    rest = memoryview(data)
    while rest:
        _require(len(rest) >= _HEAD.size, "it is cut short")
        version, size, checksum = _HEAD.unpack_from(rest)
        body, rest = rest[_HEAD.size : _HEAD.size + size], rest[_HEAD.size + size :]
        _require(len(body) == size, "it is cut short")
        _require(zlib.crc32(body) == checksum and version > 0, "its checksum is wrong")
        if version > saved.VERSION:
            raise NewerState(f"its format is version {version}, and this is {saved.VERSION}")
        yield msgspec.msgpack.decode(body, type=kind)


def _mark(history: History) -> saved.Mark:
    return saved.Mark(history.rewrites, history.taken_back, history.end)


def _describe(history: History) -> saved.History:
    stretches = [(stretch.cols, stretch.size()) for stretch in (*history.stale, history.recent)]
    return saved.History(history.limit, _mark(history), stretches)


def _newest(history: History, count: int) -> list[bytes]:
    rows: list[bytes] = []
    for stretch in reversed((*history.stale, history.recent)):
        rows[:0] = stretch.rows[len(stretch.rows) - min(count - len(rows), stretch.size()) :]
    return rows


def _load_history(history: History, state: saved.History, log: bytes) -> None:
    rows: list[bytes] = []
    mark = None
    for piece in _records(log, saved.Lines):
        if piece.after is None:
            rows = piece.rows
        else:
            _require(piece.after == mark, "a piece of history is missing")
            replaced = piece.after.end - (piece.mark.end - len(piece.rows))
            _require(0 <= replaced <= len(rows), "a piece of history is out of place")
            rows[len(rows) - replaced :] = piece.rows
        mark = piece.mark
        if mark == state.mark:
            break
    _require(mark == state.mark, "its history is from another moment")
    history.size = sum(size for _, size in state.stretches)
    _require(history.size <= len(rows), "its history is cut short")
    stretches, start = [], len(rows) - history.size
    for cols, size in state.stretches:
        stretches.append(Stretch(cols))
        stretches[-1].rows = rows[start : start + size]
        check_packed(stretches[-1].rows, cols)
        start += size
    *history.stale, history.recent = stretches
    _require(all(stretch.rows for stretch in history.stale), "a run of history is empty")
    if state.lags:
        notice = Terminal(history.recent.cols, 1)
        notice.feed(_GAP)
        history.keep(notice.row_at(0))


def _load(state: saved.Terminal) -> Terminal:
    _require(len(state.main.rows) == state.rows, "a row is missing")
    terminal = Terminal(state.cols, state.rows, state.history.limit)
    vt = terminal.state
    for name in _PLAIN_FIELDS:
        setattr(vt, name, getattr(state, name))
    _require(vt.last_printed == 0 or _is_printed(vt.last_printed), "REP has nothing to repeat")
    _load_screen(vt, vt.main, state.main)
    vt.main.history.rewrites = state.history.mark.rewrites
    vt.main.history.taken_back = state.history.mark.taken_back
    if state.alternate:
        vt.alternate = Screen(vt.cols, 0, 0)
        _load_screen(vt, vt.alternate, state.alternate)
        vt.screen = vt.alternate if state.shows_alternate else vt.main
    if frame := state.held_frame:
        check_packed(frame.rows, vt.cols)
        fits = frame.cursor_x < vt.cols and frame.cursor_y < len(frame.rows) == vt.rows
        _require(fits, "the held frame has another size")
        vt.held_frame = Frame(*msgspec.structs.astuple(frame))
    vt.tab_stops = _flags(state.tab_stops, vt.cols)
    vt.modes = _flags(list(state.modes), len(DEFAULTS))
    vt.colors.defaults = state.default_colors
    vt.colors.redefined = state.redefined_colors
    _load_parser(terminal.parser, state.parser)
    return terminal


def _is_printed(code: int) -> bool:
    return char_width(code) > 0 and not 0xD800 <= code < 0xE000


def _flags(raised: list[int], size: int) -> vec[u8]:
    flags = bytearray(size)
    for at in raised:
        _require(at < size, "a tab stop is off the screen")
        flags[at] = 1
    return vec[u8](bytes(flags))


def _save_screen(screen: Screen) -> saved.Screen:
    kept = screen.saved
    return saved.Screen(
        rows=[pack(row) for row in screen.rows],
        top_line=screen.history.end,
        cursor=_save_cursor(screen.cursor),
        charsets=_save_charsets(screen.charsets),
        saved=(_save_cursor(kept.cursor), _save_charsets(kept.charsets), kept.origin)
        if kept
        else None,
        guarded=screen.guarded,
        keyboard=screen.keyboard,
    )


def _load_screen(vt: State, screen: Screen, state: saved.Screen) -> None:
    _require(len(state.rows) == vt.rows, "a row is missing")
    screen.rows = [unpack(packed, vt.cols) for packed in state.rows]
    screen.history.end = state.top_line
    screen.cursor = _load_cursor(state.cursor)
    screen.charsets = _load_charsets(state.charsets)
    if state.saved:
        cursor, charsets, origin = state.saved
        screen.saved = SavedCursor(_load_cursor(cursor), _load_charsets(charsets), origin)
    screen.guarded = state.guarded
    screen.keyboard = state.keyboard


def _save_cursor(cursor: Cursor) -> saved.Cursor:
    return saved.Cursor(*[getattr(cursor, name) for name in saved.Cursor.__struct_fields__])


def _load_cursor(state: saved.Cursor) -> Cursor:
    _require(is_style(state.style), "the pen has an unknown style")
    known = state.extras & ~(PROTECTED | UNDERLINE_COLOR) == 0
    _require(known and is_color(underline_color(state.extras)), "the pen has unknown extras")
    cursor = Cursor()
    for name in state.__struct_fields__:
        value = getattr(state, name)
        setattr(cursor, name, Link(*value) if name == "link" and value else value)
    return cursor


def _save_charsets(charsets: Charsets) -> saved.Charsets:
    slots = int(charsets.slots).to_bytes(4, "little").decode()
    return saved.Charsets(slots, charsets.left, charsets.right, charsets.single_shift)


def _load_charsets(state: saved.Charsets) -> Charsets:
    charsets = Charsets()
    charsets.slots = int.from_bytes(state.slots.encode(), "little")
    charsets.left, charsets.right = state.left, state.right
    charsets.single_shift = state.single_shift
    return charsets


def _save_frame(frame: Frame) -> saved.Frame:
    return saved.Frame(*[getattr(frame, name) for name in saved.Frame.__struct_fields__])


def _save_parser(parser: Parser, images_too: bool) -> saved.Parser:
    is_left_out = not images_too and parser.is_in_image()
    return saved.Parser(
        state=parser.state,
        partial=parser.partial,
        key=int(parser.key).to_bytes(8).lstrip(b"\0").decode(),
        params=parser.params.all(),
        colons=parser.params.colons,
        string=b"" if is_left_out else bytes(parser.string),
        spoiled=parser.spoiled or is_left_out,
    )


def _load_parser(parser: Parser, state: saved.Parser) -> None:
    parser.state = state.state
    parser.partial = state.partial
    parser.key = int.from_bytes(state.key.encode())
    for at, value in enumerate(state.params):
        parser.params.values[at] = value
    parser.params.count = len(state.params)
    parser.params.colons = state.colons
    parser.string = bytearray(state.string)
    parser.spoiled = state.spoiled
