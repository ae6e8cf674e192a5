"""tmux's view of a tiling, as rows and columns of cells, and its layout strings."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from tuios_py.commands.verbs.overview import Area
from tuios_py.tmux.errors import TmuxError

_CELL = re.compile(r"(\d{1,5})x(\d{1,5}),(\d{1,5}),(\d{1,5})(?:,\d+(?![\dx]))?")
_DEEPEST = 256
_CLOSING = {"{": "}", "[": "]"}


class Cell(Struct):
    """Its area includes the line to its right and the one below it, as our tiles do."""

    area: Area
    children: list["Cell"] = []
    is_row: bool = False
    pane: int = 0

    def leaves(self) -> Iterator["Cell"]:
        if not self.children:
            yield self
        for child in self.children:
            yield from child.leaves()

    def path_to(self, pane: int) -> list["Cell"]:
        """From the pane's own cell up to this one. Empty if it is not here."""
        if not self.children:
            return [self] if self.pane == pane else []
        below = next(filter(None, (child.path_to(pane) for child in self.children)), [])
        return below and [*below, self]

    def text(self) -> str:
        x, y, width, height = self.area.x, self.area.y, self.area.width, self.area.height
        inner = ",".join(child.text() for child in self.children)
        rest = f"{{{inner}}}" if self.is_row else f"[{inner}]" if inner else f",{self.pane}"
        return f"{width - 1}x{height - 1},{x},{y}{rest}"


def span(area: Area, is_row: bool) -> tuple[int, int]:
    """Where it starts and ends, along a row or a column."""
    return (area.x, area.x + area.width) if is_row else (area.y, area.y + area.height)


def tree_of(leaves: Sequence[Cell]) -> Cell | None:
    """None unless straight cuts can part them, in their order."""
    if len(leaves) < 2:
        return leaves[0] if leaves else None
    for is_row in (True, False):
        spans = [span(each.area, is_row) for each in leaves]
        groups, reach = [[leaves[0]]], spans[0][1]
        for index, leaf in enumerate(leaves[1:], 1):
            if reach <= min(spans[index:])[0]:
                groups.append([])
            groups[-1].append(leaf)
            reach = max(reach, spans[index][1])
        if len(groups) > 1:
            children = [child for group in groups if (child := tree_of(group))]
            return Cell(_around(leaves), children, is_row) if len(children) == len(groups) else None
    return None


def _around(cells: Sequence[Cell]) -> Area:
    x, y = min(each.area.x for each in cells), min(each.area.y for each in cells)
    right, bottom = (max(span(each.area, axis)[1] for each in cells) for axis in (True, False))
    return Area(x, y, right - x, bottom - y)


def layout_string(root: Cell) -> str:
    text = root.text()
    return f"{_checksum(text):04x},{text}"


def read_layout(given: str, panes: int) -> list[Area]:
    """The tiles for so many panes. The cells that are too many go, from the bottom right."""
    invalid = TmuxError(f"invalid layout: {given}")
    checksum, _, text = given.partition(",")
    if checksum.lower() != f"{_checksum(text):04x}":
        raise invalid
    try:
        root, end = _read_cell(text, 0, 0)
    except ValueError:
        raise invalid from None
    if end != len(text):
        raise invalid
    if (count := len(list(root.leaves()))) < panes:
        raise TmuxError(f"have {panes} panes but need {count}: {given}")
    for _ in range(count - panes):
        _drop_last(root)
    return list(_tiles(root, Area(0, 0, root.area.width, root.area.height)))


def _read_cell(text: str, at: int, depth: int) -> tuple[Cell, int]:
    found = _CELL.match(text, at)
    if not found or depth > _DEEPEST:
        raise ValueError
    width, height, x, y = map(int, found.groups())
    cell, at = Cell(Area(x, y, width + 1, height + 1)), found.end()
    if closing := _CLOSING.get(text[at : at + 1]):
        cell.is_row = closing == "}"
        while not cell.children or text[at : at + 1] == ",":
            child, at = _read_cell(text, at + 1, depth + 1)
            cell.children.append(child)
        if text[at : at + 1] != closing:
            raise ValueError
        at += 1
    return cell, at


def _drop_last(cell: Cell) -> None:
    if cell.children[-1].children:
        _drop_last(cell.children[-1])
    else:
        last = cell.children.pop()
        for before in cell.children[-1:]:
            before.area = _around([before, last])
    if len(cell.children) == 1:
        cell.is_row, cell.children = cell.children[0].is_row, cell.children[0].children


def _tiles(cell: Cell, area: Area) -> Iterator[Area]:
    """The children share `area` in the proportions of their own."""
    if not cell.children:
        yield area
    lengths = [each.area.width if cell.is_row else each.area.height for each in cell.children]
    origin, limit = span(area, cell.is_row)
    start, passed = origin, 0
    for child, length in zip(cell.children, lengths, strict=True):
        passed += length
        end = origin + (limit - origin) * passed // sum(lengths)
        if cell.is_row:
            yield from _tiles(child, Area(start, area.y, end - start, area.height))
        else:
            yield from _tiles(child, Area(area.x, start, area.width, end - start))
        start = end


def _checksum(text: str) -> int:
    total = 0
    for char in text:
        total = ((total >> 1) + ((total & 1) << 15) + ord(char)) & 0xFFFF
    return total
