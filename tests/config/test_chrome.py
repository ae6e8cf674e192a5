from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import astuple

from tuios_py.config.chrome import chrome_colors
from tuios_py.config.colors import contrast
from tuios_py.config.options import Config
from tuios_py.config.themes import COLOR_FIELDS, Theme, bundled_folder, list_themes
from tuios_py.vt.style import COLOR_VALUE, DEFAULT, PALETTE, RGB

HUES = ["muted", "accent", "success", "warning", "error"]
FOCUSED = ["border_focused", "border_window_mode", "border_broadcast"]
TEXT_PAIRS = [
    ("text", "background"),
    ("on_surface", "surface"),
    ("on_selection", "selection"),
    ("on_match", "match"),
    ("on_match", "current_match"),
    *product(HUES + FOCUSED, ["background", "surface"]),
    *product(["on_accent"], HUES + FOCUSED),
]
LINE_PAIRS = [("border", "background"), ("scrollbar", "background")]
BUNDLED = [file.stem for file in sorted(bundled_folder().glob("*.json"))]


def bundled(id):
    return next(theme for theme in list_themes() if theme.id == id)


def shown(color, host, default):
    """The colour that a terminal with the theme `host` puts on the screen."""
    value = color & COLOR_VALUE
    if color == DEFAULT:
        return default
    if color & RGB:
        return value
    if value < 16:
        return host.palette[value]
    if value >= 232:
        return (8 + 10 * (value - 232)) * 0x010101
    cube = (value - 16) // 36, (value - 16) // 6 % 6, (value - 16) % 6
    return int.from_bytes(55 + 40 * step if step else 0 for step in cube)


def illegible(chrome, host, pairs, least):
    ratios = {
        (ink, ground): contrast(
            shown(getattr(chrome, ink), host, host.foreground),
            shown(getattr(chrome, ground), host, host.background),
        )
        for ink, ground in pairs
    }
    return {pair: round(ratio, 2) for pair, ratio in ratios.items() if ratio < least}


def test_contrast_is_that_of_wcag():
    assert contrast(0x000000, 0xFFFFFF) == pytest.approx(21)
    assert contrast(0xFFFFFF, 0x767676) == pytest.approx(4.54, abs=0.01)
    assert contrast(0x0000FF, 0xFFFFFF) == pytest.approx(8.59, abs=0.01)


def assert_legible(theme):
    chrome = chrome_colors(theme, Config(), not theme.is_dark)
    assert all(color & RGB for color in astuple(chrome))
    assert illegible(chrome, theme, TEXT_PAIRS, 4.5) == {}
    assert illegible(chrome, theme, LINE_PAIRS, 3) == {}


@pytest.mark.parametrize("id", BUNDLED)
def test_a_bundled_theme_is_legible(id):
    assert_legible(bundled(id))


@given(st.fixed_dictionaries(dict.fromkeys(COLOR_FIELDS[:9], st.integers(0, 0xFFFFFF))))
@settings(max_examples=100, deadline=None)
def test_any_theme_is_legible(colors):
    assert_legible(Theme.from_fields("", "", colors))


@pytest.mark.parametrize("id", BUNDLED)
def test_with_no_theme_the_hosts_palette_is_kept_and_legible(id):
    host = bundled(id)
    chrome = chrome_colors(None, Config(), host.is_dark)
    assert all(color == DEFAULT or color & PALETTE for color in astuple(chrome))
    # The host's hues cannot be adjusted, so they are held to the ratio for marks.
    assert illegible(chrome, host, TEXT_PAIRS + LINE_PAIRS, 3) == {}


def test_a_colour_that_is_legible_stays_as_it_is():
    theme = bundled("dracula")
    assert chrome_colors(theme, Config(), True).accent == RGB | theme.palette[4]


@pytest.mark.parametrize("theme", ["", "nord"])
def test_chosen_colours_win(load, theme):
    loaded = load(
        f'[appearance]\ntheme = "{theme}"\nscrollbar.tint = "border"\n'
        'border_focused_color = "#000000"\nborder_unfocused_color = "#ABCDEF"'
    )
    chrome = chrome_colors(loaded.theme, loaded.config, True)
    assert (chrome.border_focused, chrome.scrollbar, chrome.border) == (RGB, RGB, RGB | 0xABCDEF)
