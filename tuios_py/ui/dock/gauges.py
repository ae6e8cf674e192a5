"""The clock, and the load and battery of this machine, for the dock."""

import time

from tuios_py.config.dock import cells_of
from tuios_py.timers import Timer
from tuios_py.ui.core.frontend import Frontend

_GAUGES = ("cpu", "ram", "battery", "clock")
_LOAD_SECONDS = 2


class Gauges:
    """While none is wanted there is no timer, and psutil is not loaded."""

    def __init__(self, frontend: Frontend) -> None:
        self._frontend = frontend
        self._wanted: set[str] = set()
        self._timer = Timer()
        self._cpu_is_primed = False
        frontend.on_restyle.append(self._follow_settings)

    def _follow_settings(self) -> None:
        state = self._frontend.state
        listed = {name for side in cells_of(state.config) for name in side}
        wanted = set() if state.dock_row is None else listed.intersection(_GAUGES)
        if wanted != self._wanted:
            self._wanted = wanted
            self._frontend.attempt(self._read)  # psutil may have been deleted

    def _read(self) -> None:
        state, wanted = self._frontend.state, self._wanted
        readings = {name: text for name in wanted if (text := self._reading(name))}
        self._cpu_is_primed = "cpu" in wanted
        others = {name: text for name, text in state.readings.items() if name not in _GAUGES}
        if others | readings != state.readings:
            state.readings = others | readings
            self._frontend.desktop.redraw()
        self._timer.cancel()
        if readings:
            wait = _LOAD_SECONDS if wanted & {"cpu", "ram"} else 60 - time.time() % 60
            self._timer.start(wait, self._read)

    def _reading(self, name: str) -> str:
        if name == "clock":
            return time.strftime("%H:%M")
        import psutil

        if name == "cpu":
            # The load is that since the last call, so the first call tells nothing.
            load = psutil.cpu_percent()
            return f"CPU {load:2.0f}%" if self._cpu_is_primed else "CPU --%"
        if name == "ram":
            return f"RAM {psutil.virtual_memory().percent:2.0f}%"
        try:
            battery = psutil.sensors_battery()
        except (OSError, AttributeError):  # as in a container, or on a system that psutil lacks
            return ""
        return (
            f"BAT {battery.percent:.0f}%{'+' if battery.power_plugged else ''}" if battery else ""
        )
