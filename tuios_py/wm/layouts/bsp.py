"""Binary space partitioning: every window is half of what was once another."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from tuios_py.wm.geometry import Direction, Rect, Share, Split, clamp, longer_side
from tuios_py.wm.layouts.base import Stage, Tiling, limit_shift, portion, swapped


class Fork(Struct):
    split: Split
    first: Node
    second: Node
    ratio: float = 0.5
    """The share of the first."""


Node = Fork | str


class Cut(Struct, frozen=True):
    """A fork that shows both of its halves, and where it is on the desk."""

    fork: Fork
    area: Rect
    line: int
    """Where the second half starts."""


class BspSpot(Struct, frozen=True):
    """A window's place: on one side of the windows that made up the other half of its fork."""

    siblings: list[str]
    side: Direction
    ratio: float


class Bsp(Tiling):
    root: Node | None = None

    def tiles(self, stage: Stage) -> dict[str, Rect]:
        return _lay_out(self.root, stage.desk.tiled_area, stage)[0]

    def has_room(self, beside: str, side: Direction | None, stage: Stage) -> bool:
        tiles = self.tiles(stage)
        if side:
            return _can_halve(tiles[beside], side, stage)
        return any(_can_halve(tile, way, stage) for tile in tiles.values() for way in _sides(tile))

    def insert(self, window: str, beside: str | None, side: Direction | None, stage: Stage) -> None:
        if self.root is None:
            self.root = window
        elif beside is None:
            self.root = _join(self.root, window, _sides(stage.desk.tiled_area)[0])
        else:
            target, way = self._site(beside, side, stage)
            self.root = _map_leaves(
                self.root, lambda leaf: _join(leaf, window, way) if leaf == target else leaf
            )

    def has_room_at_edge(self, side: Direction, stage: Stage) -> bool:
        needed = 1 + (_span(self.root, side.axis, stage) if self.root else 0)
        return needed * stage.desk.min_tile(side.axis) <= stage.desk.tiled_area.length(side.axis)

    def give(self, window: str, beside: str, share: Share, stage: Stage) -> None:
        """Move a window that does not show yet, so that it will have this share of a tile."""
        self.remove(window)
        assert self.root is not None
        area = stage.desk.tiled_area if share.full else self.tiles(stage)[beside]
        length, ratio = max(area.length(share.side.axis), 2), 0.5
        if share.size:
            own = clamp(stage.desk.tile_for(share.size, length), 1, length - 1)
            ratio = (length - own if share.side.is_forward else own) / length
        host = self.root if share.full else beside
        self._replace(host, _join(host, window, share.side, ratio))

    def remove(self, window: str) -> BspSpot:
        fork = next((fork for fork in _forks(self.root) if window in _halves(fork)), None)
        if fork is None:
            self.root = None
            return BspSpot([], Direction.RIGHT, 0.5)
        side = fork.split.forward
        sibling, side = (
            (fork.first, side) if fork.second == window else (fork.second, side.opposite)
        )
        self._replace(fork, sibling)
        return BspSpot(list(_leaves(sibling)), side, fork.ratio)

    def put_back(self, window: str, spot: BspSpot) -> None:
        if self.root is None:
            self.root = window
        else:
            sibling = _smallest_holding(self.root, set(spot.siblings))
            self._replace(sibling, _join(sibling, window, spot.side, spot.ratio))

    def swap(self, a: str, b: str) -> None:
        if self.root is not None:
            self.root = _map_leaves(self.root, lambda leaf: swapped(leaf, a, b))

    def shift_edge(self, window: str, edge: Direction, cells: int, stage: Stage) -> None:
        split, minimum = edge.axis, stage.desk.min_tile(edge.axis)
        dividers = [
            cut
            for cut in self._cuts(stage)
            if cut.fork.split == split
            and window in _leaves(cut.fork.first if edge.is_forward else cut.fork.second)
        ]
        if not dividers:
            return
        divider = dividers[-1]
        if divider.area.length(split) < _span(divider.fork, split, stage) * minimum:
            return
        tiles, cuts = _lay_out(divider.fork, divider.area, stage)
        before = min(t.length(split) for t in tiles.values() if t.end(split) == divider.line)
        after = min(t.length(split) for t in tiles.values() if t.start(split) == divider.line)
        cells = limit_shift(cells, before, after, minimum)
        # Ratios are relative, so each fork that touches the divider needs a new one to stay put.
        for cut in cuts:
            marks = cut.area.start(split), cut.line, cut.area.end(split)
            if cells and cut.fork.split == split and divider.line in marks:
                start, line, end = (mark + cells * (mark == divider.line) for mark in marks)
                cut.fork.ratio = (line - start) / (end - start)

    def rotate(self, window: str, stage: Stage) -> None:
        """Turn the innermost divider beside a window."""
        forks = [cut.fork for cut in self._cuts(stage) if window in _leaves(cut.fork)]
        if forks:
            forks[-1].split = forks[-1].split.other

    def equalize(self, stage: Stage) -> None:
        for cut in self._cuts(stage):
            first, second = (_span(half, cut.fork.split, stage) for half in _halves(cut.fork))
            cut.fork.ratio = first / (first + second)

    def rebuild(self, frames: dict[str, Rect], stage: Stage, in_order: bool = False) -> None:
        """Take on the shape of some frames, at any scale. Other windows must be minimised.

        `in_order` chooses, of the trees with that shape, the one that lists them as given.
        """
        others = [leaf for leaf in _leaves(self.root) if leaf not in frames]
        self.root = (_derive_in_order if in_order else _derive)(frames)
        for window in others:
            self.insert(window, stage.shown[-1], None, stage)

    def _cuts(self, stage: Stage) -> list[Cut]:
        return _lay_out(self.root, stage.desk.tiled_area, stage)[1]

    def _site(self, beside: str, side: Direction | None, stage: Stage) -> tuple[str, Direction]:
        """The wished-for place if it has room, else the best that the largest tile offers."""
        tiles = self.tiles(stage)
        by_size = sorted(tiles, key=lambda window: -tiles[window].width * tiles[window].height)
        sites = [(beside, side)] if side else []
        sites += [(window, way) for window in (beside, *by_size) for way in _sides(tiles[window])]
        roomy = (site for site in sites if _can_halve(tiles[site[0]], site[1], stage))
        return next(roomy, (by_size[0], _sides(tiles[by_size[0]])[0]))

    def _replace(self, old: Node, new: Node) -> None:
        parent = next((fork for fork in _forks(self.root) if old in _halves(fork)), None)
        if parent is None:
            self.root = new
        elif parent.first == old:
            parent.first = new
        else:
            parent.second = new


def _halves(fork: Fork) -> tuple[Node, Node]:
    return fork.first, fork.second


def _forks(node: Node | None) -> Iterator[Fork]:
    if isinstance(node, Fork):
        yield node
        yield from _forks(node.first)
        yield from _forks(node.second)


def _leaves(node: Node | None) -> Iterator[str]:
    if isinstance(node, Fork):
        yield from _leaves(node.first)
        yield from _leaves(node.second)
    elif node is not None:
        yield node


def _map_leaves(node: Node, change: Callable[[str], Node]) -> Node:
    if isinstance(node, str):
        return change(node)
    first, second = (_map_leaves(half, change) for half in _halves(node))
    return replace(node, first=first, second=second)


def _smallest_holding(node: Node, windows: set[str]) -> Node:
    """The smallest subtree with all of these windows that are left: the whole tree if none is."""
    if isinstance(node, str):
        return node
    holders = [half for half in _halves(node) if not windows.isdisjoint(_leaves(half))]
    return _smallest_holding(holders[0], windows) if len(holders) == 1 else node


def _join(node: Node, window: str, side: Direction, ratio: float = 0.5) -> Fork:
    first, second = (node, window) if side.is_forward else (window, node)
    return Fork(side.axis, first, second, ratio)


def _sides(tile: Rect) -> tuple[Direction, Direction]:
    """Where a newcomer can go, the side that halves what looks longer coming first."""
    split = longer_side(tile)
    return split.forward, split.other.forward


def _can_halve(tile: Rect, side: Direction, stage: Stage) -> bool:
    return tile.length(side.axis) >= 2 * stage.desk.min_tile(side.axis)


def _span(
    node: Node, split: Split, stage: Stage, known: dict[tuple[int, Split], int] | None = None
) -> int:
    """How many tiles a subtree needs room for in a row (vertical) or a column (horizontal).

    `known` keeps the answers for its forks, for a caller that goes on to ask about those.
    """
    if isinstance(node, str):
        return int(node in stage.shown)
    known = {} if known is None else known
    if (key := (id(node), split)) not in known:
        first = _span(node.first, split, stage, known)
        second = _span(node.second, split, stage, known)
        known[key] = first + second if node.split == split else max(first, second)
    return known[key]


def _lay_out(root: Node | None, whole: Rect, stage: Stage) -> tuple[dict[str, Rect], list[Cut]]:
    """The tiles of a subtree, and its cuts, outer ones before those within them."""
    tiles: dict[str, Rect] = {}
    cuts: list[Cut] = []
    spans: dict[tuple[int, Split], int] = {}
    pending = [] if root is None else [(root, whole)]
    while pending:
        node, area = pending.pop()
        if isinstance(node, str):
            if node in stage.shown:
                tiles[node] = area
            continue
        split, length = node.split, area.length(node.split)
        minimum = stage.desk.min_tile(split)
        first, second = (_span(half, split, stage, spans) * minimum for half in _halves(node))
        if not first or not second:
            pending.append((node.first if first else node.second, area))
            continue
        if first + second <= length:
            size = clamp(portion(length, node.ratio), first, length - second)
        else:
            size = portion(length, first / (first + second))
        line = area.start(split) + size
        cuts.append(Cut(node, area, line))
        pending.append((node.second, area.between(split, line, area.end(split))))
        pending.append((node.first, area.between(split, area.start(split), line)))
    return tiles, cuts


def _derive_in_order(frames: dict[str, Rect]) -> Node:
    order, rects = list(frames), list(frames.values())
    for split in (Split.VERTICAL, Split.HORIZONTAL):
        starts, ends = [each.start(split) for each in rects], [each.end(split) for each in rects]
        for count in range(len(order) - 1, 0, -1):
            if (line := max(ends[:count])) <= min(starts[count:]):
                groups = order[:count], order[count:]
                first, second = (_derive_in_order({w: frames[w] for w in g}) for g in groups)
                return Fork(split, first, second, (line - min(starts)) / (max(ends) - min(starts)))
    return _derive(frames)


def _derive(frames: dict[str, Rect]) -> Node:
    """Cut where the frames reach least across the line, so that any heap of them gives a tree."""
    if len(frames) == 1:
        return next(iter(frames))
    choices = []
    for split in (Split.VERTICAL, Split.HORIZONTAL):
        order = sorted(frames, key=lambda w: frames[w].start(split) + frames[w].end(split))
        starts = [frames[window].start(split) for window in order]
        ends = [frames[window].end(split) for window in order]
        for count in range(1, len(order)):
            first_end, second_start = max(ends[:count]), min(starts[count:])
            ratio = ((first_end + second_start) / 2 - min(starts)) / max(1, max(ends) - min(starts))
            badness = max(0, first_end - second_start), abs(len(order) - 2 * count)
            choices.append((badness, split, order[:count], order[count:], ratio))
    _, split, *groups, ratio = min(choices, key=lambda choice: choice[0])
    first, second = (_derive({w: frames[w] for w in group}) for group in groups)
    return Fork(split, first, second, ratio)
