"""Parameters that several commands take, and that their types alone cannot check."""

import os
import re

from tuios_py.commands.envelope import invalid_param
from tuios_py.errors import nearest

_HUES = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
_ACCENTS = [*_HUES, *(f"bright_{hue}" for hue in _HUES)]


def checked_folder(cwd: str) -> str:
    if cwd and (cwd[0] != "/" or "\0" in cwd or not os.access(f"{cwd}/.", os.X_OK)):
        raise invalid_param(
            "cwd",
            f"{cwd[:200]!r} is not a folder.",
            "Give the absolute path of one that you may enter.",
        )
    # After a symbolic link, `..` is not the folder that its spelling suggests.
    tidy, real = (os.path.normpath(cwd), os.path.realpath(cwd)) if cwd else ("", "")
    return real if tidy and os.path.realpath(tidy) != real else tidy


def checked_variables(pairs: list[str]) -> dict[str, str]:
    if wrong := [pair for pair in pairs if "=" not in pair[1:] or pair[0] == "=" or "\0" in pair]:
        raise invalid_param("env", f"{wrong[0][:80]!r} is not NAME=VALUE.")
    return dict(pair.split("=", 1) for pair in pairs)


def checked_accent(given: str) -> str:
    accent = re.sub("^bright[-_ ]?", "bright_", given.strip().lower())
    accent = accent.replace("purple", "magenta")
    if accent not in ("", *_ACCENTS) and not re.fullmatch("#[0-9a-f]{6}", accent):
        raise invalid_param(
            "accent",
            f"{given!r} is not a colour.",
            "Give a name such as cyan or bright_red, or #rrggbb.",
            accepted=[*_ACCENTS, "#rrggbb"],
            did_you_mean=nearest(accent, _ACCENTS),
        )
    return accent
