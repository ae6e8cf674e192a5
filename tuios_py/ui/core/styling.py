"""Keeps the look in step with config.toml and with the host's colours."""

import asyncio

from msgspec.structs import replace

from tuios_py.commands.verbs.options import ReloadConfig
from tuios_py.config.colors import is_dark
from tuios_py.config.problems import Problem
from tuios_py.input import BACKGROUND, FOREGROUND, ColorReport
from tuios_py.protocol.attach import Viewport
from tuios_py.protocol.messages import HostColors, Resized
from tuios_py.timers import Timer
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.drawing.look import Look
from tuios_py.ui.drawing.state import viewport_of

_PALETTE = range(16)
_QUERIES = b"\x1b]10;?\x1b\\\x1b]11;?\x1b\\" + b"".join(b"\x1b]4;%d;?\x1b\\" % n for n in _PALETTE)
_RECHECK_SECONDS = 0.25


class Styling:
    def __init__(self, frontend: Frontend) -> None:
        self._frontend = frontend
        self._host_colors: dict[int, int] = {}
        self._viewport: Viewport | None = None
        self._problems: list[Problem] = []
        self._recheck = Timer()
        self._restyling: asyncio.Handle | None = None
        frontend.on_restyle.append(self._apply)

    def ask_host(self) -> None:
        self._frontend.host.ask(_QUERIES)

    def take(self, report: ColorReport) -> None:
        if self._host_colors.get(report.slot) != report.rgb:
            self._host_colors[report.slot] = report.rgb
            loop = asyncio.get_running_loop()
            self._restyling = self._restyling or loop.call_soon(self._frontend.restyle)

    def follow_session(self, options: dict[str, str]) -> None:
        settings, overrides = self._frontend.settings, self._frontend.flags | options
        if settings.overrides != overrides:
            settings.overrides = overrides
            settings.reload()
            self._frontend.restyle()

    def check_file_soon(self) -> None:
        """Something happened, and saving the file may have been part of it."""
        if not self._recheck.is_set:
            self._recheck.start(_RECHECK_SECONDS, self._check_file)

    def check_file_before_input(self) -> None:
        """So that the first key after an edit has its new meaning."""
        if not self._recheck.is_set:
            self._check_file()

    def _check_file(self) -> None:
        if self._frontend.settings.refresh():
            self._frontend.restyle()
            self._frontend.execute(ReloadConfig(quiet=True))

    def reload(self) -> None:
        self._frontend.settings.reload()
        self._frontend.restyle()

    def send_viewport(self) -> None:
        frontend, state = self._frontend, self._frontend.state
        viewport = viewport_of(
            state.config, state.cols, state.rows, frontend.host.cell_size, state.sidebar_cols
        )
        viewport = replace(viewport, splits_clusters=frontend.host.widths.splits_clusters is True)
        viewport = replace(viewport, is_phone=frontend.host.is_phone)
        if viewport != self._viewport:
            self._viewport = viewport
            frontend.link.send(Resized(viewport))

    def _apply(self) -> None:
        self._restyling = None
        frontend, state = self._frontend, self._frontend.state
        settings = state.settings = frontend.settings.current
        host_is_dark = is_dark(self._host_colors.get(BACKGROUND, 0))
        state.look = Look.of(settings, frontend.host.abilities, host_is_dark)
        frontend.display.use_theme(state.look.theme)
        frontend.display.use_host_widths()
        if colors := self.colors_for_panes():
            frontend.link.send(colors)
        state.sidebar_has_keys &= state.sidebar_cols > 0
        self.send_viewport()
        if settings.problems != self._problems:
            self._problems = settings.problems
            self._report_problems()
        frontend.desktop.redraw()

    def colors_for_panes(self) -> HostColors | None:
        if theme := self._frontend.state.look.theme:
            return HostColors(theme.foreground, theme.background, list(theme.palette))
        known = self._host_colors
        if BACKGROUND not in known:
            return None
        foreground = known.get(FOREGROUND, 0xFFFFFF if is_dark(known[BACKGROUND]) else 0)
        palette = [known[n] for n in _PALETTE] if known.keys() >= set(_PALETTE) else []
        return HostColors(foreground, known[BACKGROUND], palette)

    def _report_problems(self) -> None:
        notices = self._frontend.notices
        notices.dismiss_all()
        worst_first = sorted(self._problems, key=lambda problem: not problem.is_error)
        for problem in worst_first[:2]:
            notices.say(str(problem), "error" if problem.is_error else "warning")
        if len(worst_first) > 2:
            notices.say(f"And {len(worst_first) - 2} more. See: tuios config check", "warning")
