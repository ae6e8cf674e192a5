"""Reading the colour schemes of other terminals. The format is told by the content."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tuios_py.config.colors import parse_color
from tuios_py.config.files import FileError, parse_toml, read_text
from tuios_py.config.schema import describe
from tuios_py.config.themes import PALETTE_FIELDS

_ANSI = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")


def _format(fg: str, bg: str, cursor: str, palette: list[str]) -> dict[str, str]:
    return {fg: "fg", bg: "bg", cursor: "cursor", **dict(zip(palette, PALETTE_FIELDS, strict=True))}


# For each terminal, what it calls each of our fields.
_FORMATS = {
    "kitty": _format("foreground", "background", "cursor", [f"color{n}" for n in range(16)]),
    "ghostty": _format(
        "foreground", "background", "cursor-color", [f"palette {n}" for n in range(16)]
    ),
    "alacritty": _format(
        "colors.primary.foreground",
        "colors.primary.background",
        "colors.cursor.cursor",
        [f"colors.{kind}.{name}" for kind in ("normal", "bright") for name in _ANSI],
    ),
    "wezterm": _format(
        "colors.foreground",
        "colors.background",
        "colors.cursor_bg",
        [f"colors.{kind}.{n}" for kind in ("ansi", "brights") for n in range(8)],
    ),
}
_KITTY_LINE = re.compile(r"^[ \t]*(\w+)[ \t]+([^=\s]\S*)", re.MULTILINE)
_GHOSTTY_LINE = re.compile(
    r"^[ \t]*([\w-]+)[ \t]*=[ \t]*\"?(?:(\d+)[ \t]*=[ \t]*)?([^\s\"]+)", re.M
)
_TOML_COLORS = re.compile(r"^[ \t]*\[?[ \t]*[\"']?colors\b[ \t\"']*[\].=]", re.MULTILINE)

# A cursor may take its colour from the cell under it, which leaves ours at the foreground.
_FOLLOWS_CELL = re.compile("none|cell-?(?:fore|back)ground", re.IGNORECASE)


def read_scheme(file: Path) -> tuple[str, dict[str, int]]:
    """The name of the file's format, and the colours that it sets, by theme field."""
    # Schemes are often copied from web pages.
    text = read_text(file).replace("\N{NO-BREAK SPACE}", " ")
    if _TOML_COLORS.search(text):
        flat = dict(_flatten(parse_toml(file, text)))
        readings = {"alacritty": flat, "wezterm": flat}
    else:
        ghostty = _GHOSTTY_LINE.findall(text)
        readings = {
            "kitty": dict(_KITTY_LINE.findall(text)),
            "ghostty": {f"{key} {index}".rstrip(): value for key, index, value in ghostty},
        }
    name = max(readings, key=lambda name: len(readings[name].keys() & _FORMATS[name].keys()))
    found = {}
    for key, field in _FORMATS[name].items():
        value = readings[name].get(key)
        if value is None or (field == "cursor" and _FOLLOWS_CELL.fullmatch(str(value))):
            continue
        if not isinstance(value, str) or (color := parse_color(value)) is None:
            raise FileError(file, f"{key}: {describe(value)} is not a colour. Write it as #rrggbb.")
        found[field] = color
    if not found:
        raise FileError(
            file,
            "it sets no colours. Give a kitty or Ghostty theme, or an Alacritty or WezTerm one in "
            "TOML; if this file only names a theme, give that theme's file.",
        )
    return name, found


def _flatten(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if not isinstance(value, dict | list):
        yield path[1:], value
        return
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield from _flatten(inner, f"{path}.{key}")
