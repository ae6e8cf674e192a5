"""The sidebar's rows at every height and width."""

import pytest

from tuios_py.config.keymap import Table
from tuios_py.config.settings import load_settings
from tuios_py.config.sidebar import Choices
from tuios_py.protocol.roster import RosterSession, RosterWindow
from tuios_py.ui.drawing.look import Look
from tuios_py.ui.drawing.state import State
from tuios_py.ui.host.abilities import Abilities
from tuios_py.ui.sidebar.rows import Place, Pointing
from tuios_py.ui.sidebar.widget import SidebarView

STATES = ["idle", "done", "working", "needs_input", "errored"]


@pytest.fixture
def view():
    settings = load_settings({"appearance.sidebar.enabled": True})
    state = State(settings, Look.of(settings, Abilities(), True), 100, 24, Table.TERMINAL)
    state.sidebar = Choices()
    for number, name in enumerate(STATES * 3):
        title = f"界[b]{name}" * 4 + "-end"
        window = RosterWindow(
            f"w{number}", title, "", 1, "", name, True, 1, "", "Hi", "", 5, "main"
        )
        state.roster.append(RosterSession(f"s{number}", f"s{number}", "", True, [window]))
    return SidebarView(state, Pointing())


def texts(view):
    return [strip.text for strip in view.draw(*view.place().size)]


@pytest.mark.parametrize("cols", [40, 60, 90])
def test_it_fills_its_place_exactly(view, cols):
    for rows in range(2, 70):
        view.state.cols, view.state.rows = cols, rows
        width, height = view.place().size
        drawn = [sum(part.cell_length for part in strip) for strip in view.draw(width, height)]
        assert drawn == [width] * height


def test_the_urgent_come_first_and_the_rest_are_counted_and_scroll(view):
    agents = [
        line.row.state for line in view.arranged().lines if line.row and line.section == "agents"
    ]
    assert agents[:4] == ["errored"] * 3 + ["needs_input"]
    assert f"… +{15 - len(agents)}" in texts(view)[-2]
    view.pointing.scrolled["agents"] = 99
    assert "○" in texts(view)[-3]


def test_a_cut_name_scrolls_to_its_end_under_the_mouse(view):
    view.pointing.hovered = Place("agents", "s4", "w4")
    assert not any("-end" in text for text in texts(view)) and view.has_more_to_show
    view.marquee = 99
    assert sum("-end" in text for text in texts(view)) == 1 and not view.has_more_to_show
