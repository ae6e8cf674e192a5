"""Themes: the bundled JSON files and the user's own."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from msgspec import Struct

import tuios_py
from tuios_py.config import colors
from tuios_py.config.files import FileError, json_error, read_text
from tuios_py.config.paths import themes_folder
from tuios_py.config.problems import Problem
from tuios_py.config.schema import describe
from tuios_py.errors import TuiosError, did_you_mean
from tuios_py.wording import printable

# The eight plain colours, with the values that a file gets for leaving them out.
_PLAIN = {
    "black": 0x000000,
    "red": 0xCD0000,
    "green": 0x00CD00,
    "yellow": 0xCDCD00,
    "blue": 0x0000EE,
    "purple": 0xCD00CD,
    "cyan": 0x00CDCD,
    "white": 0xE5E5E5,
}
PALETTE_FIELDS = (*_PLAIN, *(f"bright_{name}" for name in _PLAIN))
COLOR_FIELDS = ("fg", "bg", "cursor", *PALETTE_FIELDS)
_TEXT_FIELDS = ("id", "display_name", "credit")


class Theme(Struct, frozen=True):
    """Colours are 0xRRGGBB."""

    id: str
    display_name: str
    foreground: int
    background: int
    cursor: int
    palette: tuple[int, ...]
    is_dark: bool

    @classmethod
    def from_fields(cls, id: str, display_name: str, given: Mapping[str, int]) -> "Theme":
        """From any of COLOR_FIELDS; the rest fall back."""
        plain = {name: given.get(name, fallback) for name, fallback in _PLAIN.items()}
        bright = [given.get(f"bright_{name}", color) for name, color in plain.items()]
        foreground = given.get("fg", _PLAIN["white"])
        background = given.get("bg", _PLAIN["black"])
        cursor = given.get("cursor", foreground)
        palette = (*plain.values(), *bright)
        dark = colors.is_dark(background)
        return cls(id, display_name, foreground, background, cursor, palette, dark)

    def color_fields(self) -> dict[str, str]:
        """The colours as a theme file has them."""
        values = (self.foreground, self.background, self.cursor, *self.palette)
        return dict(zip(COLOR_FIELDS, map(colors.to_hex, values), strict=True))

    def css_variables(self) -> dict[str, str]:
        """The colours as the pages of `tuios web` name them."""
        named = {"--fg": self.foreground, "--bg": self.background}
        named |= {f"--c{number}": color for number, color in enumerate(self.palette)}
        scheme = {"--scheme": "dark" if self.is_dark else "light"}
        return {name: colors.to_hex(color) for name, color in named.items()} | scheme


def bundled_folder() -> Path:
    """A wheel has the themes inside the package, and a checkout has them beside it."""
    package = Path(tuios_py.__file__).parent
    return package / "themes" if (package / "themes").is_dir() else package.parent / "themes"


def scan_themes() -> tuple[list[Theme], list[Problem]]:
    """Every theme by id, and what is wrong with their files. The user's replace bundled ones."""
    themes: dict[str, Theme] = {}
    problems: list[Problem] = []
    for folder in (bundled_folder(), themes_folder()):
        # Dotfiles are what editors and macOS leave beside the real ones.
        for file in sorted(folder.glob("[!.]*.[jJ][sS][oO][nN]")):
            try:
                theme = _read_theme(file, problems)
                themes[_loosely(theme.id)] = theme
            except FileError as error:
                found = error.problem
                problems.append(Problem(found.place, f"{found.message} The theme is skipped."))
    return sorted(themes.values(), key=lambda theme: theme.id), problems


def list_themes() -> list[Theme]:
    return scan_themes()[0]


def find_theme(id: str, among: Iterable[Theme] | None = None) -> Theme | None:
    """Case and separators do not count, so `Gruvbox_Dark` finds `gruvbox-dark`."""
    themes = list_themes() if among is None else among
    return next((theme for theme in themes if _loosely(theme.id) == _loosely(id)), None)


def require_theme(id: str) -> Theme:
    themes, problems = scan_themes()
    if theme := find_theme(id, themes):
        return theme
    for problem in problems:
        if _loosely(Path(problem.place).stem) == _loosely(id):
            raise TuiosError(str(problem))
    guess = did_you_mean(id, (theme.id for theme in themes))
    raise TuiosError(
        printable(f"There is no theme {describe(id)}. {guess}".rstrip()),
        "See them all with: tuios --list-themes",
    )


def _loosely(id: str) -> str:
    return re.sub(r"[-_\s]", "", id.casefold())


def _read_theme(file: Path, problems: list[Problem]) -> Theme:
    try:
        fields = json.loads(read_text(file))
    except json.JSONDecodeError as error:
        raise json_error(file, error) from None
    except (RecursionError, ValueError):
        fields = None
    if not isinstance(fields, dict):
        raise FileError(file, 'a theme is one JSON object, such as {"bg": "#101010"}.')
    given = {}
    for name, value in fields.items():
        if name in COLOR_FIELDS and value not in (None, ""):
            if (color := _read_color(value)) is None:
                raise FileError(file, f'{name}: {describe(value)} is not a colour as "#rrggbb".')
            given[name] = color
        elif name not in (*COLOR_FIELDS, *_TEXT_FIELDS) and (meant := _field_meant(name)):
            problems.append(Problem(str(file), f"{describe(name)} is not a field. {meant}"))
    id = printable(str(fields.get("id") or file.stem.lower()))
    return Theme.from_fields(id, printable(str(fields.get("display_name") or id)), given)


def _field_meant(name: str) -> str:
    """Fields for other programs are left alone, but a near miss would silently lose a colour."""
    name = name.lower().replace("magenta", "purple")
    name = {"foreground": "fg", "background": "bg"}.get(name, name)
    return did_you_mean(name, (*COLOR_FIELDS, *_TEXT_FIELDS))


def _read_color(value: object) -> int | None:
    if isinstance(value, str):
        return colors.parse_color(value)
    if isinstance(value, dict):
        given = {name.lower(): level for name, level in value.items()}
        levels = [given.get(name, 0) for name in "rgb"]
        if set(given) <= set("rgba") and all(type(n) is int and 0 <= n < 256 for n in levels):
            return int.from_bytes(levels)
    return None
