"""The styles and characters that chrome is drawn with, as the settings decide them."""

import re
from functools import cache
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace
from rich.color import Color, ColorParseError
from rich.style import Style

from tuios_py.config.chrome import ChromeColors, chrome_colors
from tuios_py.config.settings import Settings
from tuios_py.config.themes import Theme
from tuios_py.paint import ColorDepth
from tuios_py.ui.drawing.strips import from_rich, to_rich
from tuios_py.ui.host.abilities import Abilities
from tuios_py.vt.style import DEFAULT

LEFT, RIGHT, UP, DOWN = 1, 2, 4, 8
_ARROW_KEYS = ("Left", "Right", "Up", "Down")


class Lines(Struct, frozen=True):
    """A border style."""

    # Clockwise from the top left: corner, top, corner, right, corner, bottom, corner, left.
    outline: str
    # Where shared borders meet, in the order of `_JUNCTIONS`.
    junctions: str

    def junction(self, arms: int) -> str | None:
        return self.junctions[_JUNCTIONS.index(arms)] if arms in _JUNCTIONS else None


_JUNCTIONS = (UP | DOWN | RIGHT, UP | DOWN | LEFT, LEFT | RIGHT | DOWN, LEFT | RIGHT | UP, 15)
_LINES = {
    "rounded": Lines("╭─╮│╯─╰│", "├┤┬┴┼"),
    "normal": Lines("┌─┐│┘─└│", "├┤┬┴┼"),
    "thick": Lines("┏━┓┃┛━┗┃", "┣┫┳┻╋"),
    "double": Lines("╔═╗║╝═╚║", "╠╣╦╩╬"),
    "block": Lines("████████", "█████"),
    "outer-half-block": Lines("▛▀▜▐▟▄▙▌", "█████"),
    "inner-half-block": Lines("▗▄▖▌▘▀▝▐", "█████"),
    "ascii": Lines("+-+|+-+|", "+++++"),
}


class Glyphs(Struct, frozen=True):
    """None needs a patched font. The defaults are what `--ascii-only` draws."""

    minimize: str = "_"
    zoom: str = "o"
    close: str = "x"
    dot: str = "o"
    bell: str = "!"
    activity: str = "*"
    broadcast: str = ">>"
    ellipsis: str = "~"
    pointer: str = ">"
    separator: str = "|"
    thin_thumb: str = "#"
    thumb: str = "#"
    track: str = "|"
    caps: tuple[str, str] = ("[", "]")
    arrows: str = "<>^v"
    rule: str = "-"
    divider: str = "|"
    chosen: str = ">"
    through: str = "-"
    # Working, needs_input, idle, done, errored. No other glyph may be one of these.
    agents: str = "@?.=E"
    no_state: str = " "
    gutter: str = ">"
    more: str = ":"
    folds: str = "<>"


_UNICODE = Glyphs(
    minimize="–",
    zoom="□",
    close="×",
    dot="◉",
    activity="•",
    broadcast="»",
    ellipsis="…",
    pointer="›",
    separator="·",
    thin_thumb="▐",
    thumb="█",
    track="▕",
    caps=("▐", "▌"),
    arrows="←→↑↓",
    rule="─",
    divider="│",
    chosen="▌",
    through="…",
    agents="●▲○■⊘",
    no_state="·",
    gutter="▎",
    more="⋮",
    folds="‹›",
)
_CONSOLE = replace(
    Glyphs(), activity="•", broadcast="»", separator="·", thumb="█", rule="─", divider="│"
)
_GLYPHS = {"unicode": _UNICODE, "console": _CONSOLE, "ascii": Glyphs()}


class Look(Struct, frozen=True):
    colors: ChromeColors
    lines: Lines
    glyphs: Glyphs
    theme: Theme | None

    @classmethod
    def of(cls, settings: Settings, host: Abilities, host_is_dark: bool) -> "Look":
        appearance = settings.config.appearance
        font = "ascii" if appearance.ascii_only else host.font
        style = "ascii" if font == "ascii" else appearance.border_style
        if font == "console" and style not in ("double", "block", "ascii"):
            style = "normal"
        # Reduced to eight colours, a theme is mostly grey.
        few_colors = host.depth <= ColorDepth.BASIC
        theme = None if few_colors else settings.theme
        return cls(
            chrome_colors(theme, settings.config, host_is_dark, few_colors),
            _LINES.get(style, _LINES["rounded"]),
            _GLYPHS[font],
            theme,
        )

    def on_desk(self, color: int, bold: bool = False) -> Style:
        return ink(color, self.colors.background, bold)

    def on_surface(self, color: int | None = None, bold: bool = False) -> Style:
        return ink(self.colors.on_surface if color is None else color, self.colors.surface, bold)

    def pill(self, color: int) -> Style:
        return ink(self.colors.on_accent, color, bold=True)

    def spelled(self, keys: str, width: int = 1000) -> str:
        """Keys in these glyphs. Of several, two spaces apart, as many as fit."""
        for name, arrow in zip(_ARROW_KEYS, self.glyphs.arrows, strict=True):
            keys = keys if arrow.isascii() else re.sub(rf"\b{name}\b", arrow, keys)
        keys = keys.replace("…", self.glyphs.through)
        while len(keys) > width and "  " in keys:
            keys = keys.rpartition("  ")[0]
        return keys

    def agent_mark(self, state: str) -> tuple[str, int] | None:
        """The glyph and the colour of an agent's state."""
        colors = self.colors
        tints = {
            "working": colors.accent,
            "needs_input": colors.warning,
            "idle": colors.muted,
            "done": colors.success,
            "errored": colors.error,
        }
        if state not in tints:
            return None
        return self.glyphs.agents[list(tints).index(state)], tints[state]

    def session_color(self, name: str, accent: str) -> int:
        """The accent that a session was given, or one that its name always gets."""
        colors = self.colors
        choices = (colors.accent, colors.success, colors.warning, colors.border_window_mode)
        return self.accent(accent) or choices[crc32(name.encode()) % len(choices)]

    def accent(self, accent: str) -> int | None:
        try:
            return from_rich(Color.parse(accent)) or None
        except ColorParseError:
            return None


@cache
def ink(foreground: int, background: int = DEFAULT, bold: bool = False) -> Style:
    """A Rich style from colours of `vt.style`."""
    return Style(color=to_rich(foreground), bgcolor=to_rich(background), bold=bold)
