"""Focus, workspaces, undo and refusals."""

import pytest

from tests.wm.script import DESK, DOWN, LEFT, RIGHT, UP, apply, check, frames, opened, run
from tuios_py.errors import TuiosError
from tuios_py.wm import LayoutMode, Popup, Rect, Session, Snap, Split
from tuios_py.wm.session import MAX_WINDOWS

COLUMNS = ("set_mode", LayoutMode.SCROLLING)
FLOAT = ("set_tiling", False)
BELOW = {"split": Split.HORIZONTAL}


def toward(*directions):
    return [("focus_toward", direction) for direction in directions]


# Steps, then the current workspace and its focus.
FOCUS = {
    "a newcomer takes it": (opened("ab"), 1, "b"),
    "unless told not to": ([*opened("a"), ("add", "b", {"focus": False})], 1, "a"),
    "the only window has it anyway": ([("add", "a", {"focus": False})], 1, "a"),
    "closing returns it": ([*opened("abc"), ("focus", "a"), *opened("d"), ("remove", "d")], 1, "a"),
    "not to a window that never had it": (
        [*opened("ab"), ("add", "c", {"focus": False}), ("remove", "b")],
        1,
        "a",
    ),
    "minimising returns it": ([*opened("ab"), ("minimize", "b")], 1, "a"),
    "nothing shows": ([*opened("a"), ("minimize", "a")], 1, None),
    "restoring takes it": ([*opened("ab"), ("minimize", "a"), ("restore", "a")], 1, "a"),
    "restoring all leaves it": ([*opened("ab"), ("minimize", "a"), ("restore_all",)], 1, "b"),
    "next wraps": ([*opened("abc"), ("focus_next", 1)], 1, "a"),
    "previous skips the minimised": (
        [*opened("abc"), ("minimize", "b"), ("focus_next", -1)],
        1,
        "a",
    ),
    "it returns to the lower tile": ([*opened("abc"), *toward(LEFT, RIGHT)], 1, "c"),
    "it returns to the upper tile": ([*opened("abc"), *toward(UP, LEFT, RIGHT)], 1, "b"),
    "it stops at the edge": ([*opened("abc"), *toward(DOWN, RIGHT)], 1, "c"),
    "it never goes diagonally": (
        [*opened("abc"), ("add", "d", {**BELOW, "beside": "a"}), ("focus", "b"), *toward(LEFT)],
        1,
        "a",
    ),
    "a column remembers its own": (
        [COLUMNS, *opened("a"), ("add", "b", BELOW), *opened("c"), *toward(LEFT)],
        1,
        "b",
    ),
    "the nearest floating window": ([FLOAT, *opened("abc"), *toward(LEFT)], 1, "b"),
    "a short pan leaves it": ([COLUMNS, *opened("abc"), ("pan", -16)], 1, "c"),
    "a long pan takes it along": ([COLUMNS, *opened("abc"), ("pan", -32)], 1, "b"),
    "a window on another workspace": ([("add", "a", {"workspace": 3})], 3, "a"),
    "one in the background": ([("add", "a", {"workspace": 3, "focus": False})], 1, None),
    "sending away": ([*opened("ab"), ("move_to_workspace", "b", 2, False)], 1, "a"),
    "following": ([*opened("ab"), ("move_to_workspace", "a", 2, True)], 2, "a"),
    "focus goes anywhere": (
        [*opened("ab"), ("minimize", "a"), ("switch_workspace", 4), ("focus", "a")],
        1,
        "a",
    ),
}


@pytest.mark.parametrize("name", FOCUS)
def test_focus(name):
    steps, *expected = FOCUS[name]
    session = run(steps)
    assert [session.current, session.focused and session.focused.id] == expected


# The last step is refused with these words. `apply` checks that it changed nothing.
REFUSALS = {
    "no room to split": [("desk", 80, 5), *opened("a"), ("add", "b", BELOW)],
    "no room for another window": [("desk", 20, 3), *opened("abc")],
    "Workspace 2 has no room": [
        ("desk", 10, 3),
        *[*opened("a"), ("add", "b", {"workspace": 2}), ("move_to_workspace", "a", 2, True)],
    ],
    "no room to rotate": [("desk", 80, 5), *opened("ab"), ("rotate",)],
    "master-stack layout has no room for 3": [
        *[("desk", 80, 5), *opened("abc"), ("set_mode", LayoutMode.MASTER_STACK)],
    ],
    "column is full": [
        ("desk", 80, 5),
        COLUMNS,
        *opened("ab"),
        ("focus", "a"),
        ("change_column", "consume"),
    ],
    "Splitting needs tiling": [FLOAT, *opened("a"), ("add", "b", BELOW)],
    "Snapping needs floating": [*opened("a"), ("snap", "a", Snap.LEFT)],
    "freely needs floating": [*opened("a"), ("move_to", "a", 1, 1)],
    "Only the scrolling layout": [*opened("a"), ("change_column", "expel")],
    "cannot be rotated": [COLUMNS, ("rotate",)],
    "no workspace 0": [("switch_workspace", 0)],
    "no workspace 100": [("order_workspaces", [2, 100])],
    "no window 'x'": [*opened("a"), ("arrange_as", 2, dict.fromkeys("ax", Rect(0, 0, 9, 9)), True)],
    "already is a window": opened("aa"),
    "is minimised": [*opened("a"), ("minimize", "a"), ("add", "b", {"beside": "a"})],
    "no place to swap": [
        *opened("a"),
        ("add", "b", {"popup": Popup("9", "9")}),
        ("swap", "a", "b"),
    ],
    "on workspace 1, not 2": [*opened("a"), ("add", "b", {"beside": "a", "workspace": 2})],
}


@pytest.mark.parametrize("words", REFUSALS)
def test_refusal(words):
    *steps, last = REFUSALS[words]
    session = run(steps)
    with pytest.raises(TuiosError, match=words):
        apply(session, last)


def test_an_empty_workspace_has_nothing_to_do():
    steps = [("toggle_zoom",), ("rotate",), ("focus_next", 1), *toward(UP), ("swap_toward", UP)]
    assert run([*steps, ("grow", UP, 1), ("equalize",), ("restore_all",)]) == run([])


def test_closes_are_undone_in_reverse_order():
    session = run([*opened("abcd"), ("move_edge", "a", RIGHT, 20), ("focus", "b")])
    before = session.placements()
    for removed in reversed([session.remove(window) for window in "cabd"]):
        session.put_back(removed)
    assert session.placements() == before
    assert list(session.windows) == list("abcd")


def test_undo_finds_the_old_place_after_other_changes():
    session = run([*opened("abc"), ("move_edge", "a", RIGHT, 19)])
    removed = session.remove("a")
    for step in [("remove", "b"), ("add", "d", {"workspace": 2})]:
        apply(session, step)
    session.put_back(removed)
    assert frames(session) == {"a": (0, 0, 20, 24), "c": (20, 0, 60, 24)}


def test_focus_raises_a_floating_window_and_keeps_the_numbering():
    session = run([FLOAT, *opened("abc"), ("focus", "a")])
    assert [placement.window for placement in session.placements()] == list("bca")
    assert [window.id for window in session.windows_in(1)] == list("abc")


def test_a_session_can_start_floating():
    assert not any(space.tiling for space in Session("id", "main", DESK, tiling=False).workspaces)


def test_a_partial_workspace_order_is_completed():
    assert run([("order_workspaces", [3, 9, 3])]).workspace_order == [3, 9, 1, 2, 4, 5, 6, 7, 8]


def test_the_deepest_tree_that_the_limit_allows_works():
    session = run(opened("a"))
    for count in range(1, MAX_WINDOWS):
        session.minimize(session.add(str(count)).id)
    with pytest.raises(TuiosError, match="at most 256 windows"):
        session.add("one too many")
    session.restore_all()
    check(session)
