"""Verbs that make, list, join and end sessions."""

import os
import time
from typing import Annotated

from msgspec import Meta, Struct, field

from tuios_py.commands.verb import Cli, Name, Ok, Result, SessionVerb, Trait, Verb, about
from tuios_py.commands.verbs.windows import Argv, Keep
from tuios_py.wording import counted

# In a restored pane, the variable that holds the command that was running there.
OFFERED_COMMAND = "TUIOS_RESTORED_COMMAND"


class WindowSummary(Struct):
    id: str
    title: str
    workspace: int
    agent_state: str


class SessionRow(Struct, omit_defaults=True):
    name: str
    id: str
    created: int
    last_active: int
    window_count: int
    attached: bool
    width: int
    height: int
    current_workspace: int
    windows: list[WindowSummary]
    display_name: str = ""
    accent: str = ""
    restored: bool = False
    saved: bool = False
    """It is not running: this is what is on disk."""
    cwd: str = ""
    """The folder that it was started in."""
    waiting: int = 0
    """How many of its windows need input."""

    @property
    def label(self) -> str:
        return self.display_name or self.name

    def plain(self) -> str:
        windows = counted(self.window_count, "window")
        created = time.strftime("%Y-%m-%d %H:%M", time.localtime(self.created))
        state = " (attached)" if self.attached else " (saved)" if self.saved else ""
        state += f" ▲{self.waiting} waiting" if self.waiting else ""
        return f"{self.label}: {windows}, {self.width}x{self.height}, since {created}{state}"


class SessionList(Result, tag="session_list"):
    sessions: list[SessionRow]
    warnings: tuple[str, ...] = ()

    def plain(self) -> str:
        return "\n".join(row.plain() for row in self.sessions)


class ListSessions(Verb[SessionList]):
    """List the sessions, oldest first."""

    verb = "list-sessions"
    traits = Trait.QUERY


class Origin(Struct, frozen=True):
    """Where a command was typed. Bytes, because neither paths nor variables need be UTF-8."""

    cwd: bytes
    environment: list[bytes]
    tty: str = ""
    overrides: dict[str, str | int | bool] = {}
    umask: Annotated[int, Meta(ge=0, le=0o777)] | None = None
    control_characters: dict[str, int] = {}
    unit_id: str = ""
    """What its terminal answers to DA3, by which a pane is known behind another PTY or SSH."""


def own_umask() -> int:
    mask = os.umask(0o077)  # the only portable way to read it is to set it
    os.umask(mask)
    return mask


def own_environment() -> list[bytes]:
    return [name + b"=" + value for name, value in os.environb.items()]


class SessionCreated(Result, tag="session_created"):
    session: str


class NewSession(Verb[SessionCreated], kw_only=True):
    """Start a session with a shell in it, or with a command."""

    verb = "new-session"
    cli = Cli(arguments=["session", "command"], dashes_start_command=True)
    session: Annotated[str, Meta(description="Default: the first free session-N.")] = ""
    origin: Annotated[
        Origin | None, Meta(description="Its folder and environment. Default: the daemon's.")
    ] = None
    switch: Annotated[bool, about("Show it in the client that asks, or the one used last.")] = False
    cwd: Annotated[str, about("Its folder. Default: the origin's.", extra={"path": True})] = ""
    width: Annotated[int, about("The columns of its pane, until it is shown.", ge=0, le=10_000)] = 0
    height: Annotated[int, about("The rows of that pane.", ge=0, le=10_000)] = 0
    keep: Keep = None
    command: Argv = field(default_factory=list)


class ResurrectSession(Verb[Ok], kw_only=True):
    """Bring a saved session back, unless it is running."""

    verb = "resurrect-session"
    examples = ({"session": "work"},)
    session: Annotated[str, about("Its name.", min_length=1)]
    origin: Annotated[Origin | None, about("Its environment. Default: the daemon's.")] = None


class KillSession(Verb[Ok], kw_only=True):
    """End a session and every program in it, and delete what was saved of it."""

    verb = "kill-session"
    session: Annotated[str, Meta(description="Its name.", min_length=1)]


class SessionDetails(Result, tag="session_info"):
    session_name: str
    session_id: str
    display_name: str
    accent: str
    mode: str
    current_workspace: int
    num_workspaces: int
    workspace_names: dict[int, str]
    workspace_order: list[int]
    window_count: int
    width: int
    height: int
    tui_attached: bool
    tiling_mode: str
    layout_mode: str
    master_ratio: float


class SessionInfo(SessionVerb[SessionDetails]):
    """Describe a session."""

    verb = "session-info"
    traits = Trait.QUERY


class SessionNameSet(Result, tag="session_name_set"):
    session: str
    display_name: str

    def plain(self) -> str:
        return f"Session {self.session} is shown as {self.display_name or self.session}"


class SetSessionName(SessionVerb[SessionNameSet], kw_only=True):
    """Rename a session. It also goes on answering to the name that it was made with."""

    verb = "set-session-name"
    cli = Cli(arguments=["name"])
    examples = ({"name": "Release work"},)
    name: Annotated[Name, about("Empty goes back to that name.")] = ""


class SessionAccentSet(Result, tag="session_accent_set"):
    session: str
    accent: str

    def plain(self) -> str:
        return f"Accent of {self.session}: {self.accent or 'none'}"


class SetSessionAccent(SessionVerb[SessionAccentSet], kw_only=True):
    """Choose the colour of a session's label."""

    verb = "set-session-accent"
    cli = Cli(arguments=["accent"])
    examples = ({"accent": "bright_cyan"},)
    accent: Annotated[Name, about("An ANSI colour's name or #rrggbb. Empty takes it away.")] = ""
