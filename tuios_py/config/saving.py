"""Writing config.toml: the file that a new user starts from, and one change to any file."""

import codecs
import os
from collections.abc import MutableMapping
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

from tuios_py.config.files import FileError, parse_toml, read_text, write_text
from tuios_py.config.keybindings import DEFAULT_LEADER
from tuios_py.config.options import OPTIONS
from tuios_py.config.schema import Value, to_toml

_INTRODUCTION = "# The options of tuios, each shown with its default. Remove the # to change one.\n"
_INCLUDING = """
# Other files to read first. A ? marks one that may be missing.
# include = ["?local.toml"]
"""
# It goes on in the last table of options.
_KEYBINDINGS = f"""
# The key that comes before a command.
# leader_key = "{DEFAULT_LEADER}"

# `tuios keybinds list` shows every binding's section and name. For example:
# [keybindings.prefix_mode]
# prefix_split_vertical = ["|", "%"]

# A key can run any command, spelt as after `tuios`. For example:
# [bind]
# "prefix+e" = "new-window logs --cwd ~/src -- tail -f build.log"
# "prefix+H" = {{ run = "grow-window left", repeat = true }}
# "ctrl+h" = {{ run = "focus-window --direction left", unless = ["vim", "nvim", "fzf"] }}
# "alt+t" = {{ run = ["select-workspace 3", "shell -- make test"], title = "Test" }}
"""


def starter_text() -> str:
    """Every value is a comment, so that the file pins no default."""
    parts = [_INTRODUCTION, _INCLUDING]
    live = [option for option in OPTIONS.values() if not option.no_effect]
    live.sort(key=lambda option: option.table == "keybindings")  # which the last part goes on with
    for table, options in groupby(live, lambda option: option.table):
        parts.append(f"\n[{table}]\n")
        for option in options:
            parts.append(f"\n# {option.help}\n")
            parts.append(f"# Takes {option.accepted}.\n" if option.is_limited else "")
            parts.append(f"# {option.key} = {to_toml(option.default)}\n")
    return "".join([*parts, _KEYBINDINGS])


def write_option(file: Path, path: str, value: Value) -> None:
    exists = os.path.lexists(file)
    text = read_text(file) if exists else starter_text()
    write_like_before(file, _edited(file, text, path, value))


def write_like_before(file: Path, text: str) -> None:
    """With the line endings and the BOM that the file has."""
    original = file.read_bytes() if os.path.lexists(file) else b""
    if b"\r\n" in original:
        text = text.replace("\n", "\r\n")
    write_text(file, "\ufeff" + text if original.startswith(codecs.BOM_UTF8) else text)


def _edited(file: Path, text: str, path: str, value: Value) -> str:
    import tomlkit

    expected = parse_toml(file, text)
    stored = list(value) if isinstance(value, tuple) else value
    with suppress(TypeError, ValueError, tomlkit.exceptions.TOMLKitError):
        _put(expected, path, stored)
        document = tomlkit.parse(text)
        _put(document, path, stored)
        # Among dotted keys, tomlkit opens a table that swallows the lines after it.
        for edited in (document.as_string(), f"{path} = {to_toml(value)}\n{text}"):
            with suppress(FileError):
                if parse_toml(file, edited) == expected:
                    return edited
    raise FileError(file, f"cannot place {path} in it. Set it with: tuios config edit")


def _put(table: MutableMapping[str, Any], path: str, value: object) -> None:
    name, _, rest = path.partition(".")
    if rest and name in table:
        _put(table[name], rest, value)
        return
    for inner in reversed(rest.split(".") if rest else []):
        value = {inner: value}
    table[name] = value
