"""The style that a test wants of some cells."""

import re
from collections.abc import Mapping

from tuios_py.harness.keys import unknown
from tuios_py.harness.screen import Cell, Style

__tracebackhide__ = True

COLORS = ("fg", "bg", "underline_color")
FLAGS = tuple(name for name in Style._fields if name not in COLORS)


def normalize_style(wanted: Mapping[str, object]) -> dict[str, object]:
    """Check the names, and turn `#rrggbb` into a triple. Raises ValueError."""
    if not wanted:
        raise ValueError("name some style, such as bold=True")
    for name in wanted:
        if name not in (names := [*Style._fields, "link"]):
            raise ValueError(unknown("style", name, names))
    return {name: _color(value) if name in COLORS else value for name, value in wanted.items()}


def _color(value: object) -> object:
    if not isinstance(value, str):
        return value
    if not re.fullmatch("#[0-9a-fA-F]{6}", value):
        raise ValueError(f"a colour is a palette index or #rrggbb, not {value[:40]!r}")
    return tuple(bytes.fromhex(value[1:]))


def style_of(cell: Cell, wanted: Mapping[str, object]) -> dict[str, object]:
    """A cell's values for the wanted names. `underline=True` stands for any underline."""
    have = {**cell.style._asdict(), "link": cell.link}
    if isinstance(wanted.get("underline"), bool):
        have["underline"] = bool(cell.style.underline)
    return {name: have[name] for name in wanted}


def show_values(values: Mapping[str, object]) -> str:
    return ", ".join(
        f"{name}=#{bytes(value).hex()}" if isinstance(value, tuple) else f"{name}={value!r}"
        for name, value in values.items()
    )
