"""The clock, and the load of this machine, for the dock."""

import asyncio
import time

from tuios_py.ui.core.frontend import Frontend

_LOAD_SECONDS = 2


class Gauges:
    """While none is wanted there is no timer, and psutil is not loaded."""

    def __init__(self, frontend: Frontend) -> None:
        self._frontend = frontend
        self._wanted = (False, False, False)
        self._timer: asyncio.TimerHandle | None = None
        self._cpu_is_primed = False
        frontend.on_restyle.append(self._follow_settings)

    def _follow_settings(self) -> None:
        appearance = self._frontend.state.appearance
        clock = appearance.show_clock and not appearance.hide_clock
        wanted = (appearance.show_cpu, appearance.show_ram, clock)
        if self._frontend.state.dock_row is None:
            wanted = (False, False, False)
        if wanted != self._wanted:
            self._wanted = wanted
            self._frontend.attempt(self._read)  # psutil may have been deleted

    def _read(self) -> None:
        cpu, ram, clock = self._wanted
        readings = []
        if cpu or ram:
            import psutil

            if cpu:
                # The load is that since the last call, so the first call tells nothing.
                load = psutil.cpu_percent()
                readings.append(f"CPU {load:2.0f}%" if self._cpu_is_primed else "CPU --%")
            if ram:
                readings.append(f"RAM {psutil.virtual_memory().percent:2.0f}%")
        if clock:
            readings.append(time.strftime("%H:%M"))
        self._cpu_is_primed = cpu
        if readings != self._frontend.state.readings:
            self._frontend.state.readings = readings
            self._frontend.desktop.redraw()
        if self._timer:
            self._timer.cancel()
        if readings:
            wait = _LOAD_SECONDS if cpu or ram else 60 - time.time() % 60
            self._timer = asyncio.get_running_loop().call_later(wait, self._read)
