"""The sidebar's options, what it remembers of the user's choices, and the width that follows."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from tuios_py.config import paths
from tuios_py.config.files import FileError, read_text, write_text
from tuios_py.config.schema import Table, option

COLLAPSED = 3
LEAST_WIDTH = 8
_PANES_KEEP = 30
# A terminal with fewer columns than the first has a sidebar no wider than the second.
_LIMITS = ((40, 0), (60, COLLAPSED), (90, 16))


class Sidebar(Table):
    enabled: bool = option(False, "Show the sidebar.")
    position: Literal["left", "right", "hidden"] = option("left", "On which side.")
    width: int = option(
        28, "Its columns, line included.", range=(LEAST_WIDTH, 200), zero_is_default=True
    )
    show_windows: bool = option(True, "List the session's windows.")
    show_agents: bool = option(True, "List the agents of all sessions.")
    show_glyphs: bool = option(True, "Show the marks of states.")
    show_counts: bool = option(True, "Show how many windows each session has.")
    marquee: bool = option(True, "Scroll a name that is cut while the mouse is on it.")
    tooltips: bool = option(True, "Name the rows of the collapsed sidebar under the mouse.")
    workspaces: str = option("", "How workspaces are listed.", no_effect="windows show their own")


class Choices(Struct):
    order: list[str] = []
    width: int = 0
    collapsed: bool = False
    agents_filter: Literal["all", "session"] = "all"
    agents_sort: Literal["priority", "recent"] = "priority"
    toggled_from: bool | None = None
    """What `enabled` was when a key overrode it. An edit of that option then wins again."""

    @classmethod
    def load(cls) -> "Choices":
        with suppress(FileError, ValueError, RecursionError):
            return msgspec.json.decode(read_text(_file()), type=cls)
        return cls()

    def save(self) -> None:
        write_text(_file(), msgspec.json.encode(self).decode() + "\n")

    def is_shown(self, options: Sidebar) -> bool:
        return options.enabled != (self.toggled_from == options.enabled)

    def columns(self, options: Sidebar, cols: int, has_keys: bool = False) -> int:
        """Of a terminal's `cols`. With the keyboard, it shows even if it is turned off."""
        if options.position == "hidden" or not (has_keys or self.is_shown(options)):
            return 0
        wanted = COLLAPSED if self.collapsed else max(self.width or options.width, LEAST_WIDTH)
        return min(
            wanted, next((most for under, most in _LIMITS if cols < under), cols - _PANES_KEEP)
        )


def _file() -> Path:
    return paths.state_folder() / "sidebar.json"
