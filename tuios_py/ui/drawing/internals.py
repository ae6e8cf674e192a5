"""Every use of Textual's private names. Read this first when moving to a new Textual.

Textual lays out and composites. It neither reads the terminal, because its parser loses keys,
nor writes to it, because it resends whole rows and only on a 60 Hz timer.
"""

import asyncio
import sys
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager
from importlib import import_module
from types import ModuleType

from rich.console import RenderableType
from textual._compositor import ChopsUpdate, LayoutUpdate
from textual.css.stylesheet import Stylesheet
from textual.driver import Driver
from textual.geometry import Region, Size
from textual.screen import Screen
from textual.strip import Strip
from textual.widget import Widget

Piece = tuple[int, int, Strip]


@contextmanager
def _without_command_palette() -> Iterator[None]:
    """We never open Textual's, and the widgets that it imports are a fifteenth of a start."""
    stand_in = ModuleType("textual.command")
    names = "CommandListItem CommandPalette DiscoveryHit Hit Hits Provider SimpleProvider"
    vars(stand_in).update(dict.fromkeys(names.split(), object))
    is_used = sys.modules.setdefault(stand_in.__name__, stand_in) is stand_in
    try:
        yield
    finally:
        if is_used:
            del sys.modules[stand_in.__name__]


with _without_command_palette():
    from textual.app import App


class _SilentDriver(Driver):
    def write(self, data: str) -> None:
        pass

    def start_application_mode(self) -> None:
        pass

    def disable_input(self) -> None:
        pass

    def stop_application_mode(self) -> None:
        pass


class _NoStyles(Stylesheet):
    """Our widgets place and colour themselves, and parsing Textual's own CSS slows every start."""

    def add_source(self, *source: object, **options: object) -> None:
        pass


class DirectScreen(Screen[None]):
    """A screen that is laid out and composited when its owner says so."""

    def host_size(self) -> Size:
        raise NotImplementedError

    def composited(self, pieces: Iterable[Piece]) -> None:
        """These strips, each at its x and y, are what the host should now show there."""
        raise NotImplementedError

    def composite_all(self, lay_out: bool = True) -> None:
        if lay_out:
            self._clear_arrangement_cache()
            self._compositor.reflow(self, self.host_size())
        self.composited(_pieces(self._compositor.render_full_update()))

    def composite(self, regions: Iterable[Region]) -> None:
        whole = self._compositor.size.region
        self._compositor._dirty_regions.update(filter(None, map(whole.intersection, regions)))
        self.composited(_pieces(self._compositor.render_partial_update()))

    def _refresh_layout(self, size: Size | None = None, scroll: bool = False) -> None:
        """Textual's own relayouts, which come late and may be for an earlier size."""

    def _compositor_refresh(self) -> None:
        self._dirty_widgets.clear()

    def _extend_compose(self, widgets: list[Widget]) -> None:
        """No tooltip and no toast rack."""


class DirectApp(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False

    def __init__(self) -> None:
        super().__init__(driver_class=_SilentDriver, ansi_color=True)
        self.stylesheet = _NoStyles()

    def get_css_variables(self) -> dict[str, str]:
        return {}

    @asynccontextmanager
    async def showing(
        self, screen: DirectScreen, on_error: Callable[[Exception], None]
    ) -> AsyncIterator[None]:
        """Run in the background. Callbacks that are set up inside the block may use widgets."""
        self._only_screen = screen
        self._on_error = on_error
        with self._context():
            running = asyncio.create_task(self.run_async())
            try:
                yield
            finally:
                self.exit()
                await running

    def on_load(self) -> None:
        """From Python 3.12 Textual has the loop start a task inside the call that makes it."""
        asyncio.get_running_loop().set_task_factory(None)

    def get_default_screen(self) -> Screen[None]:
        return self._only_screen

    def _handle_exception(self, error: Exception) -> None:
        """Textual would print it now, onto the alternate screen."""
        self._on_error(error)


def preload_textual() -> None:
    """What an app imports as it starts."""
    for module in ("drivers.headless_driver", "pilot"):
        import_module(f"textual.{module}")


def _pieces(update: RenderableType | None) -> Iterator[Piece]:
    if isinstance(update, LayoutUpdate):
        for y, strips in enumerate(update.strips):
            x = 0
            for strip in strips:
                yield x, y, strip
                x += strip.cell_length
    elif isinstance(update, ChopsUpdate):
        for y, start, stop in update.spans:
            for (x, chop), end in zip(update.chops[y].items(), update.chop_ends[y], strict=True):
                if chop is not None and x < stop and end > start:
                    yield x, y, chop
