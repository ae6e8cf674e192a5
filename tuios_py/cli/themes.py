"""`--list-themes`, `--preview-theme` and `tuios import-theme`."""

import json
import os
import re
import shlex
import sys
from pathlib import Path

import click

from tuios_py.cli.remote import failing_in_json
from tuios_py.config.colors import channels, legible, to_hex
from tuios_py.config.files import FileError, read_text, write_text
from tuios_py.config.paths import themes_folder
from tuios_py.config.theme_import import read_scheme
from tuios_py.config.themes import PALETTE_FIELDS, Theme, require_theme, scan_themes
from tuios_py.errors import TuiosError
from tuios_py.wording import printable

_PREVIEW_WIDTH = 58


def print_themes() -> None:
    """One id a line, for pipes. A terminal also gets a sample of each."""
    themes, problems = scan_themes()
    for problem in problems:
        click.echo(problem, err=True)
    width = max((len(theme.id) for theme in themes), default=0)
    for theme in themes:
        if sys.stdout.isatty() and _wants_color():
            dots = "".join(_paint("● ", color, theme.background) for color in theme.palette[1:7])
            name = _paint(f" {theme.display_name:<24}", theme.foreground, theme.background)
            click.echo(f"{theme.id:<{width}}  {name}{dots}")
        else:
            click.echo(theme.id)


def preview_theme(id: str) -> None:
    """Print a theme's colours on its own background, in a pipe too: pickers show previews so."""
    theme = require_theme(id)

    def text(words: str, color: int = theme.foreground) -> str:
        return _paint(words, color, theme.background)

    def line(words: str) -> str:
        return text(f"  {words}".ljust(_PREVIEW_WIDTH))

    def sample(index: int) -> str:
        color = theme.palette[index]
        value = _paint(f" {to_hex(color)} ", legible(theme.background, color), color)
        return text("  ") + value + text(f" {PALETTE_FIELDS[index]:<17}", color)

    values = theme.color_fields()
    lines = [
        line(f"{theme.display_name} ({theme.id}, {'dark' if theme.is_dark else 'light'})"),
        line("   ".join(f"{name} {values[name]}" for name in ("fg", "bg", "cursor"))),
        line(""),
        *(sample(index) + sample(index + 8) for index in range(8)),
    ]
    click.echo("\n".join([line(""), *lines, line("")]), color=_wants_color())


@click.command("import-theme")
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option("--name", metavar="ID", help="The theme's id. By default, the name of the file.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def import_theme(file: Path, name: str | None, as_json: bool) -> None:
    """Make a theme from a kitty, Ghostty, Alacritty or WezTerm FILE."""
    with failing_in_json(as_json):
        format, colors = read_scheme(file)
        title = name or re.sub(
            r"(\.(conf|toml|txt|kitty|ghostty|alacritty|wezterm))+$", "", file.name
        )
        theme = Theme.from_fields(_id_for(title), title, colors)
        saved = _save(theme)
    if as_json:
        result = {
            "id": theme.id,
            "format": format,
            "file": str(saved),
            "palette": theme.color_fields(),
        }
        click.echo(json.dumps(result, indent=2))
        return
    click.echo(printable(f"Saved the {format} theme as {saved}."))
    if missing := [field for field in ("fg", "bg", *PALETTE_FIELDS) if field not in colors]:
        click.echo(f"It leaves out {', '.join(missing)}; they have their defaults.")
    click.echo(f"Try it with: tuios --theme {shlex.quote(theme.id)}")


def _id_for(title: str) -> str:
    id = "-".join(re.findall(r"\w+", title.lower().replace("+", " plus ")))
    if not id or not title.isprintable():
        raise TuiosError(f"{title!r} cannot name a theme.", "Choose a name with --name.")
    return id


def _save(theme: Theme) -> Path:
    file = themes_folder() / f"{theme.id}.json"
    fields = {"id": theme.id, "display_name": theme.display_name, **theme.color_fields()}
    text = json.dumps(fields, indent=2, ensure_ascii=False) + "\n"
    if os.path.lexists(file) and read_text(file) != text:
        raise FileError(file, "it holds another theme. Remove it, or choose another --name.")
    write_text(file, text)
    return file


def _wants_color() -> bool:
    return not os.environ.get("NO_COLOR")


def _paint(text: str, foreground: int, background: int) -> str:
    return click.style(text, fg=channels(foreground), bg=channels(background))
