import asyncio
from types import SimpleNamespace

from tuios_py.config.keymap import Table
from tuios_py.config.settings import load_settings
from tuios_py.ui.dock.gauges import Gauges
from tuios_py.ui.drawing.state import State


def test_a_timer_runs_only_while_a_reading_is_on_show(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    state = State(load_settings(), None, 80, 24, Table.TERMINAL)
    frontend = SimpleNamespace(
        state=state,
        on_restyle=[],
        attempt=lambda work: work(),
        desktop=SimpleNamespace(redraw=list),
    )

    def timers_with(**options):
        state.settings = load_settings(options)
        frontend.on_restyle[0]()
        return sum(not timer.cancelled() for timer in asyncio.get_running_loop()._scheduled)

    async def check():
        Gauges(frontend)
        assert timers_with() == 0
        assert timers_with(show_clock=True) == 1
        assert timers_with(show_clock=True, show_cpu=True, show_ram=True) == 1
        assert len(state.readings) == 3
        assert timers_with(show_cpu=True, dockbar_position="hidden") == 0
        assert state.readings == {}

    asyncio.run(check())
