"""Where windows end up. A case is some steps on an 80x24 desk, and every frame after them."""

from itertools import pairwise

import pytest

from tests.wm.script import DOWN, LEFT, RIGHT, UP, frames, opened, run
from tuios_py.wm import Borders, LayoutMode, Rect, Snap, Split

BELOW, ALONGSIDE = {"split": Split.HORIZONTAL}, {"split": Split.VERTICAL}
MASTER = ("set_mode", LayoutMode.MASTER_STACK)
COLUMNS = ("set_mode", LayoutMode.SCROLLING)
FLOAT = ("set_tiling", False)
ROW_OF_THREE = [*opened("ab"), ("add", "c", ALONGSIDE)]

WHOLE = (0, 0, 80, 24)
WEST, EAST = (0, 0, 40, 24), (40, 0, 40, 24)
NORTH, SOUTH = (0, 0, 80, 12), (0, 12, 80, 12)
NW, NE, SW, SE = (0, 0, 40, 12), (40, 0, 40, 12), (0, 12, 40, 12), (40, 12, 40, 12)
OFF_WEST, OFF_EAST = (-40, 0, 40, 24), (80, 0, 40, 24)
FIRST_FLOAT, SECOND_FLOAT = (4, 2, 48, 14), (8, 4, 48, 14)


def row(*edges):
    """Frames of full height between these columns."""
    return [(left, 0, right - left, 24) for left, right in pairwise(edges)]


# The frames are those of a, b, c and so on; None for a window that does not show.
BSP = {
    "one window fills the desk": (opened("a"), [WHOLE]),
    "the side that looks longer is halved": (opened("abc"), [WEST, NE, SE]),
    "a split chooses the side": ([*opened("a"), ("add", "b", BELOW)], [NORTH, SOUTH]),
    "a split of another window": (
        [*opened("ab"), ("add", "c", {**BELOW, "beside": "a"})],
        [NW, EAST, SW],
    ),
    "preselection counts once": ([*opened("a"), ("preselect", UP), *opened("bc")], [SOUTH, NW, NE]),
    "preselecting twice cancels": (
        [*opened("a"), ("preselect", UP), ("preselect", UP), *opened("b")],
        [WEST, EAST],
    ),
    "a crowded tile sends the newcomer to the largest": (
        [*opened("abc"), ("resize", "c", 10, 3), *opened("d")],
        [(0, 0, 35, 24), (70, 0, 10, 21), (70, 21, 10, 3), (35, 0, 35, 24)],
    ),
    "the sibling inherits the space": ([*opened("abc"), ("remove", "b")], [WEST, None, EAST]),
    "minimising gives the space away": ([*opened("abc"), ("minimize", "a")], [None, NORTH, SOUTH]),
    "restoring takes it back": (
        [*opened("abc"), ("minimize", "a"), ("minimize", "b"), ("restore_all",)],
        [WEST, NE, SE],
    ),
    "rotate turns the innermost split": ([*opened("abc"), ("rotate",)], row(0, 40, 60, 80)),
    "rotate skips a split that does not show": (
        [*opened("abc"), ("minimize", "b"), ("rotate",)],
        [NORTH, None, SOUTH],
    ),
    "equalize evens out a row": ([*ROW_OF_THREE, ("equalize",)], row(0, 27, 54, 80)),
    "equalize counts a column once": ([*opened("abc"), ("equalize",)], [WEST, NE, SE]),
    "a divider moves alone": ([*ROW_OF_THREE, ("move_edge", "a", RIGHT, 19)], row(0, 20, 60, 80)),
    "a divider stops at the minimum": (
        [*ROW_OF_THREE, ("move_edge", "b", LEFT, 79)],
        row(0, 50, 60, 80),
    ),
    "the desk's edge is no divider": ([*opened("ab"), ("move_edge", "a", LEFT, 9)], [WEST, EAST]),
    "growing uses the edge that can move": ([*opened("ab"), ("grow", RIGHT, 4)], row(0, 36, 80)),
    "resize takes from both sides": (
        [*ROW_OF_THREE, ("resize", "b", 35, 24)],
        row(0, 35, 70, 80),
    ),
    "swap with a neighbour": ([*opened("abc"), ("swap_toward", LEFT)], [SE, NE, WEST]),
    "a dropped tile swaps": ([*opened("abc"), ("drop", "a", 50, 3)], [NE, WEST, SE]),
    "shared borders overlap by one line": (
        [*opened("abc"), ("desk", 81, 25, Borders.SHARED)],
        [(0, 0, 41, 25), (40, 0, 41, 13), (40, 12, 41, 13)],
    ),
    "a shared line is dragged from either side": (
        [("desk", 80, 24, Borders.SHARED), *opened("ab"), ("move_edge", "a", RIGHT, 20)],
        [(0, 0, 21, 24), (20, 0, 60, 24)],
    ),
    "a smaller desk keeps minimum sizes": ([*ROW_OF_THREE, ("desk", 30, 24)], row(0, 10, 20, 30)),
    "zoom": ([*opened("ab"), ("toggle_zoom",)], [None, WHOLE]),
    "zoom with a maximum width": (
        [*opened("a"), ("desk", 80, 24, Borders.OWN, 60), ("toggle_zoom",)],
        [(10, 0, 60, 24)],
    ),
    "a fullscreen snap zooms a tile": (
        [*opened("ab"), ("snap", "a", Snap.FULLSCREEN)],
        [WHOLE, None],
    ),
    "moving the focus ends a zoom": (
        [*opened("ab"), ("toggle_zoom",), ("focus_toward", LEFT)],
        [WEST, EAST],
    ),
    "a window in the background leaves a zoom alone": (
        [*opened("a"), ("toggle_zoom",), ("add", "b", {"focus": False})],
        [WHOLE, None],
    ),
    "a template is scaled, and extra windows minimised": (
        [
            *opened("abc"),
            ("arrange_as", 1, {"c": Rect(0, 0, 50, 60), "a": Rect(50, 0, 150, 60)}, True),
        ],
        [(20, 0, 60, 24), None, (0, 0, 20, 24)],
    ),
}

MASTER_STACK = {
    "newcomers join the stack": (
        [MASTER, *opened("abcd")],
        [WEST, (40, 0, 40, 8), (40, 8, 40, 8), (40, 16, 40, 8)],
    ),
    "the next in line becomes master": (
        [MASTER, *opened("abc"), ("minimize", "a")],
        [None, WEST, EAST],
    ),
    "it is the master that grows": ([MASTER, *opened("ab"), ("grow", RIGHT, 8)], row(0, 48, 80)),
    "a divider in the stack moves alone": (
        [MASTER, *opened("abcd"), ("move_edge", "c", UP, 4)],
        [WEST, (40, 0, 40, 4), (40, 4, 40, 12), (40, 16, 40, 8)],
    ),
    "a newcomer to an uneven stack gets a fair share": (
        [MASTER, *opened("abc"), ("move_edge", "c", UP, 6), *opened("d")],
        [WEST, (40, 0, 40, 4), (40, 4, 40, 12), (40, 16, 40, 8)],
    ),
    "rotate puts the master on top": ([MASTER, *opened("abc"), ("rotate",)], [NORTH, SW, SE]),
    "equalize": (
        [MASTER, *opened("abc"), ("resize", "c", 20, 5), ("equalize",)],
        [WEST, NE, SE],
    ),
    "each layout keeps its arrangement": (
        [*ROW_OF_THREE, MASTER, ("swap", "a", "c"), FLOAT, ("set_mode", LayoutMode.BSP)],
        row(0, 40, 60, 80),
    ),
}

SCROLLING = {
    "a newcomer resizes nothing": ([COLUMNS, *opened("abc")], [OFF_WEST, WEST, EAST]),
    "a newcomer opens right of the focus": (
        [COLUMNS, *opened("ab"), ("focus", "a"), *opened("c")],
        [WEST, OFF_EAST, EAST],
    ),
    "the view stays while the focus is in it": (
        [COLUMNS, *opened("abc"), ("focus_toward", LEFT)],
        [OFF_WEST, WEST, EAST],
    ),
    "the view follows the focus": (
        [COLUMNS, *opened("abc"), ("focus", "a")],
        [WEST, EAST, OFF_EAST],
    ),
    "closing the last column leaves no blank": (
        [COLUMNS, *opened("abc"), ("remove", "c")],
        [WEST, EAST, None],
    ),
    "closing a column out of view moves nothing": (
        [COLUMNS, *opened("abcd"), ("focus", "b"), ("focus", "c"), ("remove", "a")],
        [None, WEST, EAST, OFF_EAST],
    ),
    "a horizontal split stacks": ([COLUMNS, *opened("a"), ("add", "b", BELOW)], [NW, SW]),
    "consume": (
        [COLUMNS, *opened("abc"), ("focus", "a"), ("change_column", "consume")],
        [NW, SW, EAST],
    ),
    "expel": (
        [COLUMNS, *opened("a"), ("add", "b", BELOW), ("change_column", "expel")],
        [WEST, EAST],
    ),
    "a column moves whole": (
        [COLUMNS, *opened("ab"), ("add", "c", BELOW), ("swap_toward", LEFT)],
        [EAST, NW, SW],
    ),
    "growing pushes the others along": (
        [COLUMNS, *opened("ab"), ("focus", "a"), ("grow", RIGHT, 10)],
        row(0, 50, 90),
    ),
    "a dragged divider trades width": (
        [COLUMNS, *opened("ab"), ("move_edge", "b", LEFT, 30)],
        row(0, 30, 80),
    ),
    "the last edge stays under the pointer": (
        [COLUMNS, *opened("abc"), ("move_edge", "c", RIGHT, 69)],
        row(-40, 0, 40, 70),
    ),
    "panning may cut the focused column": (
        [COLUMNS, *opened("abc"), ("pan", -16)],
        row(-24, 16, 56, 96),
    ),
    "panning stops at the end": ([COLUMNS, *opened("abc"), ("pan", -500)], [WEST, EAST, OFF_EAST]),
    **{
        f"width after {count} cycles": (
            [COLUMNS, *opened("a"), *[("change_column", "cycle-width")] * count],
            row(0, width),
        )
        for count, width in enumerate([40, 44, 53, 72, 26, 40])
    },
}

ONE_FLOAT = [FLOAT, *opened("a")]
FLOATING = {
    "windows cascade": ([FLOAT, *opened("ab")], [FIRST_FLOAT, SECOND_FLOAT]),
    "a gap in the cascade is filled": (
        [FLOAT, *opened("ab"), ("remove", "a"), *opened("c")],
        [None, SECOND_FLOAT, FIRST_FLOAT],
    ),
    "the title bar stays in reach, top left": (
        [*ONE_FLOAT, ("move_to", "a", -99, -99)],
        [(-32, 0, 48, 14)],
    ),
    "the title bar stays in reach, bottom right": (
        [*ONE_FLOAT, ("move_to", "a", 99, 99)],
        [(64, 23, 48, 14)],
    ),
    "an edge moves alone": ([*ONE_FLOAT, ("move_edge", "a", LEFT, 10)], [(10, 2, 42, 14)]),
    "an edge stops at the minimum": ([*ONE_FLOAT, ("move_edge", "a", DOWN, 0)], [(4, 2, 48, 3)]),
    "an edge stops before the title bar is out of reach": (
        [*ONE_FLOAT, ("move_to", "a", 50, 2), ("move_edge", "a", LEFT, 75)],
        [(64, 2, 34, 14)],
    ),
    "and likewise on the left": (
        [*ONE_FLOAT, ("move_to", "a", -20, 2), ("move_edge", "a", RIGHT, 0)],
        [(-20, 2, 36, 14)],
    ),
    "resize moves a window to fit": ([*ONE_FLOAT, ("resize", "a", 78, 99)], [(2, 0, 78, 24)]),
    "a smaller desk pulls a window in": (
        [*ONE_FLOAT, ("move_to", "a", 30, 10), ("desk", 60, 12)],
        [(12, 0, 48, 12)],
    ),
    "a snap follows the desk": (
        [*ONE_FLOAT, ("snap", "a", Snap.BOTTOM_RIGHT), ("desk", 100, 30)],
        [(50, 15, 50, 15)],
    ),
    "unsnap": ([*ONE_FLOAT, ("snap", "a", Snap.LEFT), ("snap", "a", None)], [FIRST_FLOAT]),
    "dragging unsnaps": (
        [*ONE_FLOAT, ("snap", "a", Snap.LEFT), ("move_to", "a", 9, 5)],
        [(9, 5, 48, 14)],
    ),
    "a spell of tiling is forgotten": (
        [*ONE_FLOAT, ("move_to", "a", 9, 5), ("set_tiling", True), FLOAT],
        [(9, 5, 48, 14)],
    ),
    "a window takes its frame to another workspace": (
        [
            *[("switch_workspace", 2), FLOAT, ("switch_workspace", 1)],
            *[*ONE_FLOAT, ("move_to", "a", 9, 5), ("move_to_workspace", "a", 2, True)],
        ],
        [(9, 5, 48, 14)],
    ),
    "a template": (
        [*opened("a"), ("arrange_as", 1, {"a": Rect(3, 4, 20, 10)}, False)],
        [(3, 4, 20, 10)],
    ),
}

TABLES = {"bsp": BSP, "master": MASTER_STACK, "scrolling": SCROLLING, "floating": FLOATING}
CASES = {f"{kind}: {name}": case for kind, table in TABLES.items() for name, case in table.items()}


@pytest.mark.parametrize("name", CASES)
def test_frames(name):
    steps, expected = CASES[name]
    showing = {window: frame for window, frame in zip("abcd", expected, strict=False) if frame}
    assert frames(run(steps)) == showing


@pytest.mark.parametrize(
    ("x", "y", "expected"),
    [
        (0, 12, WEST),
        (79, 12, EAST),
        (40, 0, WHOLE),
        (0, 1, NW),
        (77, 0, NE),
        (2, 23, SW),
        (90, 30, SE),
        (40, 23, None),
        (1, 1, None),
    ],
)
def test_a_dropped_floating_window_goes_where_the_preview_said(x, y, expected):
    session = run(ONE_FLOAT)
    assert session.workspace.drop_target("a", x, y, session.desk) == (expected and Rect(*expected))
    session.workspace.drop("a", x, y, session.desk)
    assert frames(session) == {"a": expected or FIRST_FLOAT}


def test_a_dragged_tile_previews_any_tile_but_itself():
    session = run(opened("ab"))
    assert [session.workspace.drop_target("a", x, 5, session.desk) for x in (5, 45, 85)] == [
        None,
        Rect(*EAST),
        None,
    ]


def test_a_hidden_window_knows_the_frame_it_will_get():
    session = run([*opened("abc"), ("minimize", "b"), ("toggle_zoom",)])
    expected = [Rect(*frame) for frame in (WEST, NE, WHOLE)]
    assert [session.placement_of(window).frame for window in "abc"] == expected


def test_master_ratio_is_the_divider():
    session = run([MASTER, *opened("ab"), ("move_edge", "b", LEFT, 60)])
    assert session.workspace.master.ratio == 0.75
    session.workspace.master.ratio = 0.25
    assert frames(session)["a"] == (0, 0, 20, 24)
