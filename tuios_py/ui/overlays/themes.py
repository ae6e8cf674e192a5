"""Choosing a theme, with the whole screen as the preview."""

from unicodedata import normalize

from msgspec.structs import replace
from rich.segment import Segment

from tuios_py.config.settings import THEME
from tuios_py.config.themes import Theme, list_themes
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.core.saving import change_option
from tuios_py.ui.drawing.look import ink
from tuios_py.ui.overlays.listing import Item, Pens
from tuios_py.ui.overlays.picker import Picker
from tuios_py.vt.style import RGB

_HUES = range(1, 7)
_SWATCH_WIDTH = 2 * len(_HUES) + 1


class ThemePicker(Picker[Theme | None]):
    WIDTH = 50
    VERB = "keep"

    def __init__(self, frontend: Frontend) -> None:
        look = frontend.state.look
        self._before = frontend.settings.current.theme

        def item(theme: Theme | None) -> Item[Theme | None]:
            mark = (look.glyphs.dot if theme == self._before else " ", look.colors.accent)
            if theme is None:
                return Item(
                    None, "Your terminal's colours", mark=mark, keywords="host default none"
                )
            shade = "dark" if theme.is_dark else "light"
            name = theme.display_name
            if look.glyphs.dot.isascii():
                name = normalize("NFKD", name).encode("ascii", "ignore").decode() or theme.id
            return Item(theme, name, mark=mark, keywords=f"{theme.id} {shade}")

        themes = sorted(list_themes(), key=lambda theme: not theme.is_dark)
        super().__init__(
            frontend, "Themes", [item(None), *map(item, themes)], "A name, dark or light"
        )
        self.HEIGHT = len(self.items) + 2
        self.listing.select(self._before)

    def moved(self) -> None:
        self._try(self.listing.chosen.value if self.listing.chosen else self._before)

    def cancel(self) -> None:
        self._try(self._before)
        super().cancel()

    def choose(self, item: Item[Theme | None]) -> None:
        change_option(self.frontend, THEME, item.value.id if item.value else "")

    def row(self, item: Item[Theme | None], width: int, pens: Pens) -> list[Segment]:
        theme = item.value
        if theme is None or width < 2 * _SWATCH_WIDTH:
            return pens.row(item, width)
        ground, dot = RGB | theme.background, self.state.look.glyphs.dot
        swatch = [Segment(f" {dot}", ink(RGB | theme.palette[n], ground)) for n in _HUES]
        return [*pens.row(item, width - _SWATCH_WIDTH), *swatch, Segment(" ", ink(ground, ground))]

    def _try(self, theme: Theme | None) -> None:
        settings = self.frontend.settings
        if theme != settings.current.theme:
            settings.current = replace(settings.current, theme=theme)
            self.frontend.restyle()
