"""Exact sizes, the five arrangements, and workspaces past the ninth."""

import msgspec
import pytest

from tuios_py.errors import TuiosError
from tuios_py.wm import Borders, Desk, Direction, Layer, LayoutMode, Session, Share
from tuios_py.wm.layouts.arrangements import Arrangement
from tuios_py.wm.soundness import check_session


def session_of(count, borders=Borders.SHARED, width=82, height=26):
    session = Session("id", "main", Desk(width, height, borders))
    for name in "abcdefghijklm"[:count]:
        session.add(name)
    return session


def panes(session):
    order = session.workspace.tile_frames(session.desk)
    contents = (session.placement_of(window).content for window in order)
    return " ".join(f"{each.width}x{each.height}" for each in contents)


@pytest.mark.parametrize(
    ("arrangement", "sizes"),
    [
        ("even-horizontal", "16x24 15x24 15x24 15x24 15x24"),
        ("even-vertical", "80x4 80x4 80x4 80x4 80x4"),
        ("main-horizontal", "80x6 20x17 19x17 19x17 19x17"),
        ("main-vertical", "20x24 59x6 59x5 59x5 59x5"),
        ("tiled", "39x7 40x7 39x7 40x7 80x8"),
    ],
)
def test_arrangements_have_the_sizes_that_tmux_gives(arrangement, sizes):
    session = session_of(5)
    session.add("floats", layer=Layer.FLOATING)
    order = list(session.workspace.tile_frames(session.desk))
    session.workspace.arrange(Arrangement(arrangement), "25%", session.desk)
    assert panes(session) == sizes
    assert list(session.workspace.tile_frames(session.desk)) == order
    assert session.focused.id == "floats"
    check_session(session)


@pytest.mark.parametrize("borders", Borders)
@pytest.mark.parametrize("mode", [LayoutMode.BSP, LayoutMode.MASTER_STACK])
def test_a_pane_gets_the_size_asked_for_with_any_borders(borders, mode):
    session = session_of(1, borders)
    session.workspace.set_layout(True, mode, session.desk)
    session.add("new", beside="a", share=Share(Direction.LEFT, "23"))
    placed = session.placement_of("new")
    assert (placed.frame.x, placed.content.width) == (0, 23)


def test_a_refusal_changes_nothing():
    session = session_of(4, width=30, height=9)
    session.add("far", workspace=2, focus=False)
    before = msgspec.json.encode(session)
    for change in (
        lambda: session.workspace.arrange(Arrangement.EVEN_HORIZONTAL, "50%", session.desk),
        lambda: session.join("far", "a", Share(Direction.RIGHT)),
        lambda: session.join("a", "a", Share(Direction.DOWN)),
        lambda: session.workspace_at(100),
    ):
        with pytest.raises(TuiosError):
            change()
        assert msgspec.json.encode(session) == before


def test_workspaces_past_the_ninth_come_and_go():
    session = session_of(1)
    session.order_workspaces([9])
    for number in (99, 12, 40):
        session.add(f"on-{number}", workspace=number)
    session.trade_workspaces(12, session, 3)
    session.remove("on-40")
    session.drop_unused(keep={session.current})
    assert session.workspace_order == [9, 1, 2, 3, 4, 5, 6, 7, 8, 40, 99]
    session.switch_workspace(session.windows["on-12"].workspace)
    session.drop_unused(keep={session.current})
    assert (session.current, session.previous, len(session.workspaces)) == (3, 40, 10)
    check_session(msgspec.json.decode(msgspec.json.encode(session), type=Session))
