"""The colours of borders, the dock and overlays, by what they are for."""

from msgspec import Struct
from msgspec.structs import replace

from tuios_py.config.colors import MARK_CONTRAST, is_dark, legible, mix, parse_color
from tuios_py.config.options import Config
from tuios_py.config.themes import Theme
from tuios_py.vt.style import DEFAULT, PALETTE, RGB

BLACK, RED, GREEN, YELLOW, BLUE, PURPLE, CYAN, WHITE = range(8)


class ChromeColors(Struct, frozen=True):
    """Each is a colour of `vt.style`: DEFAULT, `PALETTE | index` or `RGB | 0xRRGGBB`."""

    background: int
    text: int
    # The ground of the dock and of overlays.
    surface: int
    on_surface: int
    # These five can be read on the background and on a surface.
    muted: int
    accent: int
    success: int
    warning: int
    error: int
    # Text on any of those five, and on the borders of focused windows.
    on_accent: int
    selection: int
    on_selection: int
    match: int
    current_match: int
    on_match: int
    border: int
    border_focused: int
    border_window_mode: int
    border_broadcast: int
    scrollbar: int


def chrome_colors(
    theme: Theme | None, config: Config, host_is_dark: bool, few_colors: bool = False
) -> ChromeColors:
    colors = _of_theme(theme) if theme else _of_basic() if few_colors else _of_host(host_is_dark)
    appearance = config.appearance
    if focused := _chosen(appearance.border_focused_color):
        colors = replace(colors, border_focused=focused, border_window_mode=focused)
    if unfocused := _chosen(appearance.border_unfocused_color):
        colors = replace(colors, border=unfocused)
    tints = {"quiet": colors.scrollbar, "border": colors.border_focused, "muted": colors.muted}
    tint = appearance.scrollbar.tint
    return replace(colors, scrollbar=tints[tint] if tint in tints else _chosen(tint))


def _chosen(text: str) -> int:
    color = parse_color(text)
    return DEFAULT if color is None else RGB | color


def _of_host(dark: bool) -> ChromeColors:
    """Hues are the host's own. Greys come from the fixed ramp: colours 0, 7 and 8 vary too much."""

    def pick(on_dark: int, on_light: int) -> int:
        return PALETTE | (on_dark if dark else on_light)

    # Too many palettes have a green, or on white a yellow, that cannot be read.
    accent, success, warning = pick(CYAN, BLUE), pick(71, 28), pick(YELLOW, 130)
    return ChromeColors(
        background=DEFAULT,
        text=DEFAULT,
        surface=pick(235, 255),
        on_surface=pick(253, 235),
        muted=pick(248, 241),
        accent=accent,
        success=success,
        warning=warning,
        error=pick(8 + RED, RED),
        on_accent=pick(16, 231),
        selection=pick(240, 251),
        on_selection=pick(231, 16),
        match=pick(186, 222),
        current_match=pick(214, 214),
        on_match=pick(16, 16),
        border=pick(244, 244),
        border_focused=accent,
        border_window_mode=pick(8 + PURPLE, 90),
        border_broadcast=warning,
        scrollbar=pick(244, 244),
    )


def _of_basic() -> ChromeColors:
    """Eight colours have no greys to tell a surface or a selection by."""
    return ChromeColors(
        background=DEFAULT,
        text=DEFAULT,
        surface=PALETTE | BLACK,
        on_surface=PALETTE | WHITE,
        muted=PALETTE | WHITE,
        accent=PALETTE | CYAN,
        success=PALETTE | GREEN,
        warning=PALETTE | YELLOW,
        error=PALETTE | 8 + RED,
        on_accent=PALETTE | BLACK,
        selection=PALETTE | BLUE,
        on_selection=PALETTE | 8 + WHITE,
        match=PALETTE | YELLOW,
        current_match=PALETTE | GREEN,
        on_match=PALETTE | BLACK,
        border=DEFAULT,
        border_focused=PALETTE | CYAN,
        border_window_mode=PALETTE | 8 + PURPLE,
        border_broadcast=PALETTE | YELLOW,
        scrollbar=DEFAULT,
    )


def _of_theme(theme: Theme) -> ChromeColors:
    ground, ink, palette = theme.background, theme.foreground, theme.palette
    surface = mix(ground, ink, 0.08)
    if is_dark(surface) != theme.is_dark:
        surface = ground

    def readable(color: int) -> int:
        return RGB | legible(color, ground, surface)

    selection = mix(ground, palette[BLUE], 0.35)
    on_match = 0x101010
    line = RGB | legible(mix(ground, ink, 0.2), ground, ratio=MARK_CONTRAST)
    return ChromeColors(
        background=RGB | ground,
        text=readable(ink),
        surface=RGB | surface,
        on_surface=readable(ink),
        muted=readable(mix(ground, ink, 0.5)),
        accent=readable(palette[BLUE]),
        success=readable(palette[GREEN]),
        warning=readable(palette[YELLOW]),
        error=readable(palette[RED]),
        on_accent=RGB | ground,
        selection=RGB | selection,
        on_selection=RGB | legible(ink, selection),
        match=RGB | legible(palette[YELLOW], on_match, ratio=10),
        current_match=RGB | legible(mix(palette[YELLOW], palette[RED], 0.6), on_match, ratio=6),
        on_match=RGB | on_match,
        border=line,
        border_focused=readable(palette[BLUE]),
        border_window_mode=readable(palette[PURPLE]),
        border_broadcast=readable(palette[YELLOW]),
        scrollbar=line,
    )
