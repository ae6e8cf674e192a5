"""The `[dock]` table: which cells the dock has, and the user's own under `[dock.custom]`."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from msgspec import Struct

from tuios_py.commands.actions import Action
from tuios_py.config.bind import read_action
from tuios_py.config.options import OPTIONS, Config
from tuios_py.config.problems import Report
from tuios_py.config.schema import Form, Option, describe
from tuios_py.durations import parse_duration
from tuios_py.errors import TuiosError, guess_or_list

CUSTOM = "custom/"
SIDES = ("left", "center", "right")
CELLS = {
    "mode": "Where the keys go",
    "session": "The session's name",
    "workspaces": "A tab for each workspace in use",
    "windows": "Minimised windows, and popups that were put aside",
    "copy-help": "The keys of copy mode and hints, and what is being typed there",
    "notifications": "The latest notice",
    "tape": "That a tape is on offer, playing or being recorded",
    "status": "The inbox's counts, and that the view is cropped or zoomed or typing is broadcast",
    "layout": "The workspace's layout",
    "help": "The key for help",
    "host": "The machine that the session is on",
    "folder": "The focused pane's folder",
    "git": "The git branch of that folder",
    "battery": "The charge of the client's machine, with + while it is plugged in",
    "cpu": "The load of the client's machine",
    "ram": "The memory in use there",
    "clock": "The time",
}
# These show only while there is something that the user must know, so no list can leave them out.
_ALWAYS = {"left": ("copy-help",), "right": ("notifications", "tape", "status")}
_EVENTS = [option.key for option in OPTIONS.values() if option.table == "hooks"]
_LEAST_SECONDS = 1
_COLOR = Form(
    "a colour's name or #RRGGBB", re.compile("#[0-9a-fA-F]{6}|[a-z_]+|[0-9]{1,3}").fullmatch
)
_SETTINGS = {
    option.path: option
    for option in (
        *(
            Option(name, "", "")
            for name in ("command", "refresh", "on-click", "cap-left", "cap-right")
        ),
        *(Option(name, "", "", form=_COLOR) for name in ("fg", "bg")),
        Option("max-width", 24, "", range=(1, 1000), zero_is_default=True),
        Option("bold", False, ""),
    )
}


class Cell(Struct, frozen=True):
    command: str
    on_click: str
    max_width: int
    fg: str
    bg: str
    bold: bool
    cap_left: str
    cap_right: str
    action: Action | None = None  # for a click, in place of `on_click`
    seconds: float | None = None
    events: tuple[str, ...] = ()
    streams: bool = False

    @property
    def refresh(self) -> str:
        if self.events:
            return f"event:{','.join(self.events)}"
        return "push" if self.streams else f"{self.seconds:g}s" if self.seconds else "once"


@lru_cache(maxsize=4)
def cells_of(config: Config) -> tuple[list[str], ...]:
    """The names on the left, in the centre and on the right."""
    left, center, right = sides = [[*getattr(config.dock, side)] for side in SIDES]
    appearance, listed = config.appearance, {name for side in sides for name in side}
    clock = appearance.show_clock and not appearance.hide_clock
    asked = {"cpu": appearance.show_cpu, "ram": appearance.show_ram, "clock": clock}
    at = right.index("help") if "help" in right else len(right)
    right[at:at] = [name for name in asked if asked[name] and name not in listed]
    left += [name for name in _ALWAYS["left"] if name not in listed]
    right[:0] = [name for name in _ALWAYS["right"] if name not in listed]
    return left, center, right


def take_cells(dock: object, report: Report) -> dict[str, Cell]:
    """Take `custom` out of the table, which leaves options. A cell with a mistake is left out."""
    given = dock.pop("custom", {}) if isinstance(dock, dict) else {}
    if not isinstance(given, dict):
        report.add("dock.custom", "this should be tables, such as [dock.custom.weather].")
        return {}
    cells = {}
    for name, settings in given.items():
        path = f"dock.custom.{name}"
        if not isinstance(settings, dict):
            report.add(path, "this should be a table, such as [dock.custom.weather].")
        elif cell := _read_cell(path, settings, report):
            cells[name] = cell
    return cells


def check_lists(config: Config, cells: Mapping[str, Cell], report: Report) -> None:
    known = [*CELLS, *(CUSTOM + name for name in cells)]
    listed = [(side, name) for side in SIDES for name in getattr(config.dock, side)]
    for side, name in listed:
        if name not in known:
            advice = (
                f"Did you mean {CUSTOM}{name}?" if name in cells else guess_or_list(name, known)
            )
            report.add(f"dock.{side}", f"there is no cell {describe(name)}. {advice}")
    for name in cells:
        if not any(each in (name, CUSTOM + name) for _, each in listed):
            advice = f'Add "{CUSTOM}{name}" to left, center or right under [dock].'
            report.add(f"dock.custom.{name}", f"it is not shown. {advice}")


def _read_cell(path: str, given: Mapping[str, object], report: Report) -> Cell | None:
    values: dict[str, Any] = {name.replace("-", "_"): o.default for name, o in _SETTINGS.items()}
    for key, value in given.items():
        name = key.replace("_", "-")
        try:
            if name not in _SETTINGS:
                report.unknown(f"{path}.{key}", "setting", key, _SETTINGS)
            elif name == "on-click" and isinstance(value, dict):
                values["action"] = read_action(value, f"{path}.{key}")
            elif name == "refresh":
                values |= _read_refresh(value)
            else:
                values[key.replace("-", "_")] = _SETTINGS[name].check(value)
        except TuiosError as error:
            report.add(f"{path}.{key}", str(error))
    del values["refresh"]
    if not values["command"].strip():
        report.add(path, 'it needs a command, such as: command = "date +%H:%M"')
        return None
    return Cell(**values)


def _read_refresh(given: object) -> dict[str, object]:
    text = f"{given}s" if type(given) in (int, float) else str(given).strip()
    if text.lower() in ("", "once", "push"):
        return {"streams": text.lower() == "push"}
    if text.startswith("event:"):
        events = [each.strip().replace("_", "-") for each in text.removeprefix("event:").split(",")]
        for event in events:
            if event not in _EVENTS:
                raise TuiosError(
                    f"there is no event {describe(event)}.", guess_or_list(event, _EVENTS)
                )
        return {"events": tuple(events)}
    try:
        return {"seconds": max(parse_duration(text), _LEAST_SECONDS)}
    except ValueError:
        advice = 'Write "once", "push", a time such as "30s", or "event:after-focus-change".'
        raise TuiosError(f"{describe(given)} is no way to refresh.", advice) from None
