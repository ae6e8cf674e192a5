"""Verbs behind the switchers, the launcher and the log viewer."""

from typing import Annotated

from msgspec import Struct

from tuios_py.commands.verb import Result, SessionVerb, Trait, Verb, WindowVerb, about


class WindowOverview(Struct):
    id: str
    name: str
    title: str
    cwd: str
    workspace: int
    focused: bool
    minimized: bool
    bell: bool
    activity: bool
    agent_state: str


class SessionOverview(Struct):
    name: str
    display_name: str
    accent: str
    clients: int
    current_workspace: int
    workspace_names: dict[int, str]
    windows: list[WindowOverview]


class Everything(Result, tag="overview"):
    sessions: list[SessionOverview]


class Overview(Verb[Everything]):
    """List every window of every session. An attached caller's comes first, then by last use."""

    verb = "overview"
    traits = Trait.QUERY
    cli = None


class PreviewPane(Struct):
    title: str
    frame: tuple[int, int, int, int]
    focused: bool
    full_screen: bool
    rows: list[bytes]


class Picture(Result, tag="preview"):
    width: int
    height: int
    panes: list[PreviewPane]


class Preview(WindowVerb[Picture], kw_only=True):
    """Get the screens of a workspace, back to front, or of one window, packed as in frames."""

    verb = "preview"
    traits = Trait.QUERY
    cli = None
    examples = ({"workspace": 1},)
    workspace: Annotated[int, about("From 1 to 99. Default: the current one.", ge=0, le=99)] = 0


class ProgramList(Result, tag="program_list"):
    folders: dict[str, list[str]]


class ListPrograms(SessionVerb[ProgramList]):
    """List the programs on a session's PATH by folder, without those that another one hides."""

    verb = "list-programs"
    traits = Trait.QUERY
    cli = None


class LogTail(Result, tag="log"):
    lines: list[str]


class ReadLog(Verb[LogTail]):
    """Read the last 128 KiB of the daemon's log."""

    verb = "read-log"
    traits = Trait.QUERY
    cli = None
