"""Choosing the colour that a window's title or a session's name is known by."""

from typing import Any

from msgspec.structs import replace
from rich.segment import Segment

from tuios_py.commands.verb import Verb
from tuios_py.commands.verbs.clients import OpenOverlay
from tuios_py.commands.verbs.sessions import SetSessionAccent
from tuios_py.commands.verbs.windows import SetWindow
from tuios_py.config.colors import parse_color
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.drawing.look import ink
from tuios_py.ui.overlays.listing import Item, Pens, ranked
from tuios_py.ui.overlays.picker import Picker

_HUES = ("red", "green", "yellow", "blue", "magenta", "cyan")


def set_accent(frontend: Frontend, verb: OpenOverlay) -> None:
    frontend.open(Accents(frontend, SetWindow(window=verb.window)))


def set_session_accent(frontend: Frontend, verb: OpenOverlay) -> None:
    frontend.open(Accents(frontend, SetSessionAccent()))


class Accents(Picker[str]):
    WIDTH, HEIGHT = 36, 2 * len(_HUES) + 3

    def __init__(self, frontend: Frontend, verb: SetWindow | SetSessionAccent) -> None:
        """`verb` is sent with the colour that is chosen as its `accent`."""
        heading = "Window colour" if isinstance(verb, SetWindow) else "Session colour"
        accents = [*_HUES, *(f"bright_{hue}" for hue in _HUES)]
        items = [Item(accent, accent.replace("_", " ").capitalize()) for accent in accents]
        super().__init__(frontend, heading, [Item("", "Default"), *items], "A name, or #rrggbb")
        self._verb: Verb[Any] = verb

    def find(self, query: str) -> list[Item[str]]:
        color = parse_color(query.strip()) if "#" in query else None
        if color is None:
            return ranked(self.items, query)
        return [Item(f"#{color:06x}", f"#{color:06x}")]

    def row(self, item: Item[str], width: int, pens: Pens) -> list[Segment]:
        color = self.state.look.accent(item.value)
        swatch = Segment("    ", pens.of() if color is None else ink(color, color))
        return [*pens.row(item, width - 4), swatch]

    async def choose(self, item: Item[str]) -> None:
        await self.frontend.link.call(replace(self._verb, accent=item.value))
