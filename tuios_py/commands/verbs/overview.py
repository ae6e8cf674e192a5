"""Verbs for programs that keep track of sessions: all of them at once, and their own data."""

from typing import Annotated, Literal

from msgspec import Struct, field

from tuios_py.commands.tables import columns
from tuios_py.commands.verb import Cli, Name, Ok, Result, Trait, Verb, WindowVerb, about


class Area(Struct, frozen=True, array_like=True):
    x: int
    y: int
    width: int
    height: int


class WindowState(Struct, omit_defaults=True):
    id: str
    serial: int
    content: Area
    """The pane, within its borders. Behind a zoom, the place that it will return to."""
    tile: Area | None
    """Its share of the tiling, zoomed or not. None if it floats or is minimised."""
    name: str
    title: str
    """What its program last set."""
    program: str
    cwd: str
    command: list[str]
    """What it was started with. Empty for a shell."""
    start_cwd: str
    pid: int
    tty: str
    size: tuple[int, int]
    """What its program has been told, which out of sight may lag behind `content`."""
    cursor: tuple[int, int]
    history: int
    history_limit: int
    modes: list[str] = []
    """Of exited, alternate, copy, broadcast, piped, bell and activity, those that apply."""
    exit_status: int | None = None
    metadata: dict[str, str] = {}


class WorkspaceState(Struct, omit_defaults=True):
    serial: int
    number: int
    name: str
    layout: str
    width: int
    height: int
    """Those of a pane that fills it."""
    border: int
    """How many cells lie around that pane. `content` is measured from inside them."""
    windows: list[WindowState]
    """In the order of the layout, and then the floating and minimised ones."""
    recent: list[str]
    """The windows that are not minimised, starting with the focused one."""
    zoomed: bool = False
    temporary: bool = False
    arrangement: str = ""
    metadata: dict[str, str] = {}


class SessionState(Struct, omit_defaults=True):
    id: str
    serial: int
    name: str
    """The one that it is shown with."""
    first_name: str
    created: float
    last_used: float
    """When it was made, or last used by a client."""
    cwd: str
    shell: str
    leader: str
    workspaces: list[WorkspaceState]
    """Those that have a window, by number."""
    recent: list[int]
    """Numbers of workspaces: the current one, and then those that were shown before."""
    options: dict[str, str] = {}
    metadata: dict[str, str] = {}


class SessionStates(Result, tag="overview"):
    sessions: list[SessionState]
    pid: int
    metadata: dict[str, str]

    def plain(self) -> str:
        rows: list[list[object]] = [["SESSION", "WORKSPACE", "WINDOW", "SIZE", "PROGRAM", "FOLDER"]]
        for session in self.sessions:
            for space in session.workspaces:
                for each in space.windows:
                    size = f"{each.content.width}x{each.content.height}"
                    place = [session.name, space.number, each.id[:8]]
                    rows.append([*place, size, each.program, each.cwd])
        return columns(rows)


class DescribeSessions(Verb[SessionStates], kw_only=True):
    """Describe every session, workspace and window, as they are at one moment.

    Each has a serial number, which it keeps wherever it moves and which no other of its kind
    gets, until the programs end with the daemon or the machine.
    """

    verb = "describe-sessions"
    traits = Trait.QUERY
    examples = ({"option": ["scrollback_lines"]},)
    fresh: Annotated[bool, about("Look up programs and folders now, which takes longer.")] = False
    option: Annotated[list[str], about("An option whose value is wanted.", max_length=64)] = field(
        default_factory=list
    )


class SetMetadata(WindowVerb[Ok], kw_only=True):
    """Keep a value with a window, its workspace, its session or the daemon.

    describe-sessions gives it back. It is saved with the session; the daemon's lasts as long as
    the programs do.
    """

    verb = "set-metadata"
    traits = Trait.PASSIVE
    cli = Cli(arguments=["key", "value"])
    examples = ({"key": "ticket", "value": "1234", "on": "workspace"},)
    key: Annotated[Name, about("What to keep it under.")]
    value: Annotated[
        Annotated[str, about("", max_length=65536)] | None, about("Without one, the key goes.")
    ] = None
    on: Annotated[
        Literal["window", "workspace", "session", "daemon"], about("What to keep it with.")
    ] = "window"
