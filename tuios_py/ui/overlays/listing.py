"""The rows of a picker: what they hold, which is chosen, which are in view, and their look."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Generic, TypeVar

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

from tuios_py.ui.drawing.look import Look, ink
from tuios_py.ui.drawing.strips import line, shorten
from tuios_py.ui.overlays import fuzzy
from tuios_py.vt.unicode import clusters

T = TypeVar("T")
_UNDERLINE = Style(underline=True)


@dataclass(frozen=True)
class Item(Generic[T]):
    value: T
    label: str
    # Muted, after the label. The search reads it too.
    detail: str = ""
    # At the right edge, such as a key.
    aside: str = ""
    # A heading over each run of items that share it.
    group: str = ""
    # A glyph before the label, and its colour.
    mark: tuple[str, int] | None = None
    # Searched, but not shown.
    keywords: str = ""
    # Of two that match equally well, the lower comes first.
    rank: int = 0
    # The positions in the label that the query matched.
    hits: Collection[int] = ()


def ranked(items: Sequence[Item[T]], query: str) -> list[Item[T]]:
    """Those that match, the best first. A match in the label beats any other."""
    if not query.strip():
        return list(items)
    scored = []
    for item in items:
        found = fuzzy.match(query, item.label)
        if found:
            scored.append(((0, -found.score, item.rank, len(item.label)), found, item))
        elif contains(query, item.label, item.detail, item.keywords) and (
            found := fuzzy.match(query, f"{item.label} {item.detail} {item.keywords}")
        ):
            scored.append(((1, -found.score, item.rank, 0), found, item))
    scored.sort(key=lambda entry: entry[0])
    return [replace(item, group="", hits=found.positions) for _, found, item in scored]


def contains(query: str, *texts: str) -> bool:
    """Whether each word is there as it was typed. Long texts hold almost any scattered letters."""
    text = " ".join(texts).casefold()
    return all(word in text for word in query.casefold().split())


class Listing(Generic[T]):
    def __init__(self) -> None:
        self.items: list[Item[T]] = []
        # A heading, or the index of an item.
        self.rows: list[str | int] = []
        self.index = 0
        self._top = 0

    @property
    def chosen(self) -> Item[T] | None:
        return self.items[self.index] if self.items else None

    def fill(self, items: Iterable[Item[T]]) -> None:
        self.items, self.rows, self.index = list(items), [], 0
        for group, run in groupby(enumerate(self.items), lambda entry: entry[1].group):
            if group:
                self.rows += ["", group] if self.rows else [group]
            self.rows += [index for index, _ in run]

    def select(self, value: T) -> None:
        values = [item.value for item in self.items]
        self.index = values.index(value) if value in values else self.index

    def step(self, by: int, wrap: bool = False) -> None:
        if self.items:
            last = len(self.items) - 1
            to = self.index + by
            self.index = to % (last + 1) if wrap else max(0, min(to, last))

    def scroll(self, by: int, height: int) -> None:
        """Move the view, and the choice only if it would be left behind."""
        self._top = max(0, min(self._top + by, len(self.rows) - height))
        shown = [row for row in self.rows[self._top : self._top + height] if isinstance(row, int)]
        if shown:
            self.index = max(shown[0], min(self.index, shown[-1]))

    def in_view(self, height: int) -> list[str | int]:
        if self.items:
            at = self.rows.index(self.index)
            has_heading = at > 0 and isinstance(self.rows[at - 1], str)
            self._top = max(min(self._top, at - has_heading), at - height + 1)
        self._top = max(0, min(self._top, len(self.rows) - height))
        return self.rows[self._top : self._top + height]

    def thumb(self, height: int) -> range:
        """The rows of the scrollbar's thumb. None while everything is in view."""
        hidden = len(self.rows) - height
        if hidden <= 0:
            return range(0)
        size = max(1, height * height // len(self.rows))
        start = (height - size) * self._top // hidden
        return range(start, start + size)


@dataclass(frozen=True)
class Pens:
    """The styles of one row. On the chosen one only `on_selection` is sure to be legible."""

    look: Look
    chosen: bool

    def of(self, color: int | None = None, bold: bool = False) -> Style:
        colors = self.look.colors
        if self.chosen:
            return ink(colors.on_selection, colors.selection, bold)
        return self.look.on_surface(color, bold)

    def cell(self, text: str, width: int, color: int | None = None) -> list[Segment]:
        text = shorten(text, width - 1, self.look.glyphs.ellipsis)
        return list(line([Segment(text, self.of(color))], width, self.of()))

    def label(self, item: Item[T], width: int) -> list[Segment]:
        colors = self.look.colors
        hit = self.of(colors.accent, bold=True) + (_UNDERLINE if self.chosen else None)
        text = shorten(item.label, width, self.look.glyphs.ellipsis)
        segments, at = [], 0
        # By cluster, since a segment may not end inside one.
        for cluster in clusters(text):
            is_hit = any(at + offset in item.hits for offset in range(len(cluster)))
            segments.append(Segment(cluster, hit if is_hit else self.of(bold=self.chosen)))
            at += len(cluster)
        return list(Segment.simplify(segments))

    def row(self, item: Item[T], width: int) -> list[Segment]:
        colors, ellipsis = self.look.colors, self.look.glyphs.ellipsis
        left = [Segment(f"{item.mark[0]} ", self.of(item.mark[1], True))] if item.mark else []
        spare = width - Segment.get_line_length(left) - cell_len(item.label) - 2
        aside = shorten(item.aside, max(width // 3, spare), ellipsis)
        room = width - cell_len(aside) - bool(aside)
        left += self.label(item, room - Segment.get_line_length(left))
        if item.detail and (rest := room - Segment.get_line_length(left) - 2) > 3:
            left.append(Segment(f"  {shorten(item.detail, rest, ellipsis)}", self.of(colors.muted)))
        padded = line(left, width - cell_len(aside), self.of())
        return [*padded, Segment(aside, self.of(colors.accent))]
