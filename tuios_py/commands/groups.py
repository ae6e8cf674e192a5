"""The headings under which commands are listed."""

from enum import StrEnum


class Group(StrEnum):
    """In the order that help and the palette show them."""

    CUSTOM = "Your bindings"
    WINDOWS = "Windows"
    FOCUS = "Focus"
    TILING = "Tiling"
    FLOATING = "Floating"
    PANES = "Panes"
    AGENTS = "Agents"
    HISTORY = "History and clipboard"
    WORKSPACES = "Workspaces"
    SESSIONS = "Sessions"
    AUTOMATION = "Tapes and layouts"
    GENERAL = "General"
    SIDEBAR = "In the sidebar"
    MENUS = "Menus"
