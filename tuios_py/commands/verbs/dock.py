"""Verbs about the cells of the dock."""

from typing import Annotated

from msgspec import Struct

from tuios_py.commands.tables import columns
from tuios_py.commands.verb import Cli, Name, Ok, Result, SessionVerb, Trait, about


class ComponentRow(Struct, omit_defaults=True):
    name: str
    side: str
    """Empty if it is not in the dock."""
    description: str
    refresh: str = ""


class ComponentList(Result, tag="dock_component_list"):
    components: list[ComponentRow]

    def plain(self) -> str:
        body = [[row.name, row.side, row.refresh, row.description] for row in self.components]
        return columns([["CELL", "SIDE", "REFRESH", "SHOWS"], *body])


class ListDockComponents(SessionVerb[ComponentList]):
    """List the cells that the dock can have, and where each is."""

    verb = "list-dock-components"
    traits = Trait.QUERY


class RefreshDock(SessionVerb[Ok], kw_only=True):
    """Have the session's clients run a cell's command again, and show it if that fails."""

    verb = "refresh-dock"
    traits = Trait.PASSIVE
    cli = Cli(arguments=["name"])
    name: Annotated[Name, about("As in [dock.custom.NAME]. Default: all of them.")] = ""
