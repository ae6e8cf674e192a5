"""Seeded random operations. TUIOS_WM_SEEDS=2000 makes a long campaign of it."""

import os
import random
from contextlib import suppress

import pytest
from msgspec.structs import replace

from tests.wm.script import apply, check, clone, frames
from tuios_py.errors import TuiosError
from tuios_py.wm import (
    Borders,
    Desk,
    Direction,
    Layer,
    LayoutMode,
    Popup,
    Rect,
    Session,
    Snap,
    Split,
)

SEEDS = range(int(os.environ.get("TUIOS_WM_SEEDS", "24")))
STEPS = 150
SIZES = [(80, 24), (200, 50), (81, 23), (133, 37), (80, 24), (31, 9), (7, 2), (1, 1), (0, 0)]


def random_step(rng, session, new_id):
    def one_of(values):
        return rng.choice(list(values))

    def window():
        here = [w.id for w in session.windows_in(session.current)]
        return one_of(here if here and rng.random() < 0.8 else [*session.windows, "missing"])

    def rect():
        return Rect(
            rng.randint(-5, 90), rng.randint(-5, 30), rng.randint(0, 60), rng.randint(0, 20)
        )

    x, y = rng.randint(-3, session.desk.width + 3), rng.randint(-3, session.desk.height + 3)
    cells, flag, number = rng.randint(-25, 25), rng.random() < 0.7, one_of([1, 1, 1, 2, 3, 10])
    side = one_of(Direction)
    position = x if side.axis == Split.VERTICAL else y
    return one_of(
        [
            *[("add", new_id)] * 3,
            ("add", new_id, {"split": one_of(Split), "beside": window(), "focus": flag}),
            ("add", new_id, {"workspace": number, "focus": flag}),
            ("add", new_id, {"layer": Layer.FLOATING, "focus": flag}),
            ("add", new_id, {"popup": Popup("80%", str(y + 4), scratch="s" * flag)}),
            ("set_layer", window(), one_of(list(Layer)[:3])),
            ("set_layer", window(), Layer.BASE),
            ("show_floating", flag),
            ("focus_last",),
            *[("remove", window())] * 3,
            ("desk", *one_of(SIZES), one_of(Borders), one_of([0, 60])),
            ("focus", window()),
            ("focus_next", cells),
            ("focus_toward", side),
            ("switch_workspace", number),
            ("move_to_workspace", window(), number, flag),
            ("minimize", window()),
            ("restore", window()),
            ("restore_all",),
            ("toggle_zoom",),
            ("set_tiling", rng.random() < 0.4),
            ("set_mode", one_of(LayoutMode)),
            ("arrange_as", number, {window(): rect() for _ in range(rng.randint(0, 8))}, flag),
            ("preselect", side),
            ("rotate",),
            ("equalize",),
            ("swap", window(), window()),
            ("swap_toward", side),
            ("move_to", window(), x + cells, y),
            *[("move_edge", window(), side, position)] * 2,
            ("nudge_edge", window(), side, cells),
            ("grow", side, cells),
            ("resize", window(), x, y),
            ("snap", window(), one_of(Snap)),
            ("snap", window(), None),
            ("drop", window(), x, y),
            ("change_column", one_of(["move-left", "move-right"])),
            ("change_column", "cycle-width"),
            *[("change_column", "consume")] * 2,
            ("change_column", "expel"),
            ("pan", cells * 3),
        ]
    )


def undoing_a_removal_restores_everything(session, window, rng):
    number = session.windows[window].workspace
    if session.popup_of(window):
        session.focus(window)  # as an undo does
    before, order = session.placements(number), list(session.windows)
    removed = session.remove(window)
    session.put_back(removed)
    assert (session.placements(number), list(session.windows)) == (before, order)


def a_late_undo_finds_a_place(session, window, rng):
    removed = session.remove(window)
    for count in range(3):
        with suppress(TuiosError):
            apply(session, random_step(rng, session, f"late{count}"))
    session.put_back(removed)
    check(session)


def a_tiny_desk_loses_nothing(session, window, rng):
    before, desk = session.placements(), session.desk
    for size in (1, 0):
        session.desk = replace(desk, width=size, height=size)
        check(session)
    session.desk = desk
    assert session.placements() == before


def a_step_can_be_taken_back(session, window, rng):
    start, side = session.workspace.focus, rng.choice(list(Direction))
    if not session.workspace.floats(start) and has_room(session):
        session.focus_toward(side)
        if session.workspace.focus != start:
            session.focus_toward(side.opposite)
            assert session.workspace.focus == start


def a_dragged_edge_moves_alone(session, window, rng):
    session.focus(window)
    if not has_room(session):
        return
    edge = rng.choice(list(Direction))
    position = rng.randrange(session.desk.area.length(edge.axis))
    before = {p.window: p.frame for p in session.placements()}
    session.move_edge(window, edge, position)
    after = {p.window: p.frame for p in session.placements()}
    assert has_room(session)
    old, new = before[window].border(edge), after[window].border(edge)
    assert min(old, position) <= new <= max(old, position)
    for other in before:
        for side in Direction:
            if moved := after[other].border(side) - before[other].border(side):
                assert (side.axis, moved) == (edge.axis, new - old)
                assert abs(before[other].border(side) - old) <= 1
    session.move_edge(window, edge, position)
    assert {p.window: p.frame for p in session.placements()} == after


def a_tiling_is_rebuilt_from_its_frames(session, window, rng):
    workspace = session.workspace
    fills_desk = workspace.tiling and workspace.mode != LayoutMode.SCROLLING
    if fills_desk and not workspace.zoomed and has_room(session):
        tiles = {p.window: p.frame for p in session.placements() if not p.layer}
        session.arrange_as(session.current, tiles, True)
        assert {p.window: p.frame for p in session.placements() if not p.layer} == tiles


def a_popup_moves_nothing(session, window, rng):
    before = session.placements()
    session.add("popup", popup=Popup("50%", "9"))
    session.workspace.toggle_zoom()
    session.workspace.grow(Direction.LEFT, 3, session.desk_of())
    assert session.placements()[:-1] == before
    session.remove("popup")
    assert session.placements() == before


def a_floated_window_goes_back_to_its_tile(session, window, rng):
    workspace = session.workspace_of(window)
    if not (workspace.layer_of(window) or workspace.zoomed or workspace.mode == "scrolling"):
        before = frames(session, workspace.number)
        session.set_layer(window, Layer.FLOATING)
        session.set_layer(window, Layer.BASE)
        assert frames(session, workspace.number) == before


def has_room(session):
    """Whether every window of the workspace, zoomed or not, has the minimum size."""
    unzoomed = clone(session)
    unzoomed.workspace.zoomed = False
    return all(p.frame.width >= 10 and p.frame.height >= 3 for p in unzoomed.placements())


PROPERTIES = [
    undoing_a_removal_restores_everything,
    a_late_undo_finds_a_place,
    a_tiny_desk_loses_nothing,
    a_step_can_be_taken_back,
    a_dragged_edge_moves_alone,
    a_tiling_is_rebuilt_from_its_frames,
    a_popup_moves_nothing,
    a_floated_window_goes_back_to_its_tile,
]


@pytest.mark.parametrize("seed", SEEDS)
def test_invariants_hold_after_every_operation(seed):
    rng = random.Random(seed)
    session = Session("id", "main", Desk(80, 24, rng.choice(list(Borders))))
    for count in range(STEPS):
        step = random_step(rng, session, f"w{count}")
        print(step)  # Shown on failure, as the steps of a table case.
        with suppress(TuiosError):
            apply(session, step)
        if session.windows:
            for holds in rng.sample(PROPERTIES, 2):
                holds(clone(session), rng.choice(list(session.windows)), rng)
