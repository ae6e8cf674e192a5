"""Choosing the colour that a window's title or a session's name is known by."""

from collections.abc import Callable
from typing import Any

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
    frontend.open(
        Accents(frontend, "Window colour", lambda it: SetWindow(window=verb.window, accent=it))
    )


def set_session_accent(frontend: Frontend, verb: OpenOverlay) -> None:
    frontend.open(Accents(frontend, "Session colour", lambda it: SetSessionAccent(accent=it)))


class Accents(Picker[str]):
    WIDTH, HEIGHT = 36, 2 * len(_HUES) + 3

    def __init__(self, frontend: Frontend, heading: str, verb: Callable[[str], Verb[Any]]) -> None:
        accents = [*_HUES, *(f"bright_{hue}" for hue in _HUES)]
        items = [Item(accent, accent.replace("_", " ").capitalize()) for accent in accents]
        super().__init__(frontend, heading, [Item("", "Default"), *items], "A name, or #rrggbb")
        self._verb = verb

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
        await self.frontend.link.call(self._verb(item.value))
