"""One row of cells. Columns count from 0, and a range of them leaves out its `stop`."""

from typing import Final, final

from librt.strings import StringWriter
from librt.vecs import vec
from mypy_extensions import i64

from tuios_py.vt.cell import (
    CLUSTER,
    CODE,
    END_OF_TAB,
    IN_TAB,
    KIND,
    LINK,
    LINK_SHIFT,
    TAIL,
    TEXT,
    Cell,
    Link,
    has_text,
    spell_out,
)
from tuios_py.vt.slices import MAX_SLICES, Slice, inside, outside
from tuios_py.vt.style import BACKGROUND

MAX_COLUMNS: Final = 4000
# Characters in all the links of one row. Past it, further text is not linked.
MAX_LINK_TEXT: Final = 16384
# How many entries an emptied row may leave behind in `clusters`.
_SPARE_CLUSTERS: Final = 32

# A row's flags.
WRAPPED: Final = 1  # Its line goes on in the next row.
CONTINUATION: Final = 2  # Its line began in an earlier row.
PROMPT: Final = 4  # A shell's prompt starts here.
PROMPT_CONTINUATION: Final = 8  # A further row of a prompt or of the command typed at it.
OUTPUT: Final = 16  # A command's output starts here.
MARKS: Final = PROMPT | PROMPT_CONTINUATION | OUTPUT
FLAGS: Final = WRAPPED | CONTINUATION | MARKS

_IN_TAB: Final = bytes([IN_TAB])


def with_tabs(text: bytes) -> bytes:
    """One character for the cells of each tab, and spaces for those of a tab that lost its end."""
    *tabbed, rest = text.split(b"\t")
    return b"\t".join([*[part.rstrip(_IN_TAB) for part in tabbed], rest]).replace(_IN_TAB, b" ")


@final
class Row:
    """Cells and their styles, side by side.

    Whoever writes to `cells` or `styles` calls `touch`. Overwritten cells leave their entries in
    `clusters` and `links` behind, so these indices compare equal only within one row.
    """

    def __init__(self, cols: i64) -> None:
        self.cols = cols
        self.cells = vec[i64]([0] * cols)
        self.styles = vec[i64]([0] * cols)
        self.clusters: list[str] = []
        self.links: list[Link] = []
        self.slices: list[Slice] | None = None
        self.flags: i64 = 0
        # From this column on, every cell and style is zero.
        self.end: i64 = 0
        # What `pack` last returned, until the row changes.
        self.packed: bytes | None = None

    @property
    def wrapped(self) -> bool:
        return self.flags & WRAPPED != 0

    def touch(self, stop: i64) -> None:
        """Note a change to cells before column `stop`."""
        self.packed = None
        if stop > self.end:
            self.end = stop

    def set_flags(self, flags: i64, on: bool) -> None:
        self.flags = self.flags | flags if on else self.flags & ~flags
        self.packed = None

    def set_slices(self, slices: list[Slice]) -> None:
        self.slices = slices[-MAX_SLICES:] if slices else None
        self.packed = None

    def erase_slices(self, start: i64, stop: i64, layers_too: bool = False) -> None:
        """To the end of the row means also what a resize has put past it."""
        if self.slices is not None:
            stop = i64(0xFFFF) if stop == self.cols else stop
            self.set_slices(outside(self.slices, start, stop, layers_too))

    def shift_slices(self, start: i64, stop: i64, distance: i64) -> None:
        """Move images that are text within these columns. What leaves them is lost."""
        if self.slices is not None:
            first, last = start - min(distance, 0), stop - max(distance, 0)
            moved = inside(self.slices, first, last, False, distance)
            self.set_slices(outside(self.slices, start, stop, False) + moved)

    def text_of(self, x: i64) -> str:
        """The cluster in a cell, or "" if it has none."""
        cell = self.cells[x]
        if cell & CLUSTER:
            return self.clusters[cell & CODE]
        return chr(cell & CODE) if has_text(cell) else ""

    def shows_something(self, x: i64) -> bool:
        """Whether a cell holds part of a character, or was erased to a background colour."""
        cell = self.cells[x]
        style = self.styles[x]
        if cell <= END_OF_TAB:
            return style != 0 and style & ~BACKGROUND == 0
        return has_text(cell) or cell & KIND != 0

    def link_of(self, x: i64) -> Link | None:
        number = self.cells[x] >> LINK_SHIFT
        return self.links[number - 1] if number else None

    def cell(self, x: i64) -> Cell:
        return spell_out(self.cells[x], self.styles[x], self.text_of(x), self.link_of(x))

    def text(self, start: i64 = 0, stop: i64 = MAX_COLUMNS, tabs: bool = False) -> str:
        """The text that begins in these columns, untrimmed. Empty cells are spaces, or `tabs`."""
        out = StringWriter()
        for x in range(start, min(stop, self.cols)):
            cell = self.cells[x]
            if has_text(cell):
                out.write(self.text_of(x))
            elif cell & KIND < TAIL:
                out.append(cell & CODE if tabs and cell & CODE else 0x20)
        return with_tabs(out.getvalue().encode()).decode() if tabs else out.getvalue()

    def fill(self, start: i64, stop: i64, style: i64) -> None:
        """Empty these cells, with no regard for wide characters that this cuts."""
        if self.slices is not None:
            self.erase_slices(start, stop)
        if style:
            self.touch(stop)
        else:
            self.packed = None
            if stop >= self.end:
                stop = self.end
                self.end = min(start, stop)
        cells = self.cells
        styles = self.styles
        for x in range(start, stop):
            cells[x] = 0
            styles[x] = style

    def reset(self, style: i64) -> None:
        self.slices = None
        self.fill(0, self.cols, style)
        self.flags = 0
        # Clearing a list frees its room, which the row's next text would have to grow again.
        if len(self.clusters) > _SPARE_CLUSTERS:
            self.clusters.clear()
        if self.links:
            self.links.clear()

    def move(self, start: i64, stop: i64, distance: i64) -> None:
        """Copy these cells `distance` columns to the right, or left if that is negative."""
        cells = self.cells
        styles = self.styles
        for step in range(stop - start):
            x = stop - 1 - step if distance > 0 else start + step
            cells[x + distance] = cells[x]
            styles[x + distance] = styles[x]
        if start < stop:
            self.touch(stop + distance)

    def copy_cell(self, x: i64, source: "Row", source_x: i64) -> None:
        """Take over a cell of another row, with its cluster and link."""
        cell = source.cells[source_x]
        if cell & CLUSTER:
            cell = cell & ~TEXT | self.cluster_bits(source.clusters[cell & CODE])
        if cell & LINK:
            cell = cell & ~LINK | self.link_bits(source.links[(cell >> LINK_SHIFT) - 1])
        self.cells[x] = cell
        self.styles[x] = source.styles[source_x]
        self.touch(x + 1)

    def cluster_bits(self, cluster: str) -> i64:
        """The TEXT bits for a cell of this row that is to show `cluster`."""
        if len(self.clusters) >= 2 * self.cols:
            self._drop_unused_clusters()
        self.clusters.append(cluster)
        return CLUSTER | (i64(len(self.clusters)) - 1)

    def link_bits(self, link: Link) -> i64:
        """The LINK bits for a cell of this row, or 0 if the row has no room for the link."""
        if self.links and self.links[-1] == link:
            return i64(len(self.links)) << LINK_SHIFT
        if link not in self.links:
            if len(self.links) > self.cols or not self._has_room_for(link):
                self._drop_unused_links()
                if not self._has_room_for(link):
                    return 0
            self.links.append(link)
        return i64(self.links.index(link) + 1) << LINK_SHIFT

    def _has_room_for(self, link: Link) -> bool:
        used = len(link.uri) + len(link.id)
        for other in self.links:
            used += len(other.uri) + len(other.id)
        return used <= MAX_LINK_TEXT

    def _drop_unused_clusters(self) -> None:
        kept: list[str] = []
        for x in range(self.end):
            cell = self.cells[x]
            if cell & CLUSTER:
                self.cells[x] = cell & ~CODE | len(kept)
                kept.append(self.clusters[cell & CODE])
        self.clusters = kept

    def _drop_unused_links(self) -> None:
        numbers: dict[Link, int] = {}
        for x in range(self.end):
            link = self.link_of(x)
            if link is not None:
                number: i64 = numbers.setdefault(link, len(numbers) + 1)
                self.cells[x] = self.cells[x] & ~LINK | number << LINK_SHIFT
        self.links = list(numbers)
