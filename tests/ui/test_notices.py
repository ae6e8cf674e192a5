import asyncio

import pytest

from tuios_py.config.keymap import Table
from tuios_py.config.settings import load_settings
from tuios_py.ui.drawing.look import Look
from tuios_py.ui.drawing.notices import Notices
from tuios_py.ui.drawing.state import State
from tuios_py.ui.host.abilities import Abilities

SECONDS = {"duration": 11, "warning_duration": 22, "error_duration": 33}


@pytest.mark.parametrize(
    ("level", "sticky", "stays"),
    [("info", True, [11]), ("warning", True, [22]), ("error", False, [33]), ("error", True, [])],
)
def test_a_notice_stays_as_long_as_its_option_says(monkeypatch, tmp_path, level, sticky, stays):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    options = SECONDS | {"error_sticky": sticky}
    settings = load_settings({f"notifications.{key}": value for key, value in options.items()})
    state = State(settings, Look.of(settings, Abilities(), True), 80, 24, Table.TERMINAL)
    timers = {}

    def call_later(seconds, callback, notice):
        timers[seconds] = lambda: callback(notice)

    async def show():
        monkeypatch.setattr(asyncio.get_running_loop(), "call_later", call_later)
        notices = Notices(state, lambda: None)
        notices.say("hello", level)
        assert list(timers) == stays and (state.remark or notices.place())
        for expire in timers.values():
            expire()
            assert not (state.remark or notices.place())

    asyncio.run(show())
