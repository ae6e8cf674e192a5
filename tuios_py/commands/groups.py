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


# Each module of declarations in commands/verbs, and the heading of its commands.
# Those that scripts call most come first, since a command loads only as far as its own.
MODULES = {
    "panes": Group.PANES,
    "windows": Group.WINDOWS,
    "agents": Group.AGENTS,
    "waits": Group.PANES,
    "workspaces": Group.WORKSPACES,
    "layouts": Group.TILING,
    "floating": Group.FLOATING,
    "arranging": Group.TILING,
    "sessions": Group.SESSIONS,
    "clients": Group.GENERAL,
    "shell": Group.GENERAL,
    "copying": Group.HISTORY,
    "buffers": Group.HISTORY,
    "environment": Group.SESSIONS,
    "channels": Group.PANES,
    "overview": Group.SESSIONS,
    "options": Group.GENERAL,
    "dock": Group.GENERAL,
    "server": Group.GENERAL,
    "automation": Group.AUTOMATION,
    "finding": Group.GENERAL,
    "history": Group.HISTORY,
    "inbox": Group.AGENTS,
}
