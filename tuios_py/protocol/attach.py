"""The requests that are not for scripts: they turn a connection over to frames."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from tuios_py.commands.envelope import ErrorCode, Hint, VerbError
from tuios_py.commands.verb import Ok, Result, Trait, Verb
from tuios_py.commands.verbs.sessions import Origin

# Goes up with any change to this module, messages.py, frames.py or the packing of rows.
FRAME_FORMAT = 6
# The columns or rows of a terminal past this are unused.
LARGEST_SIDE = 2000

Cells = Annotated[int, Meta(ge=0, le=0xFFFF)]
Count = Annotated[int, Meta(ge=0, le=1 << 60)]
How = Literal["attach", "create", "new", "resume"]


class Viewport(Struct, frozen=True):
    """A client's terminal, and how that client would have windows laid out on it."""

    cols: Cells = 80
    rows: Cells = 24
    dock_rows: Cells = 1
    borders: Literal["own", "shared", "none"] = "own"
    zoom_max_width: Cells = 0
    cell_size: tuple[Cells, Cells] = (0, 0)  # in pixels, if the terminal tells
    splits_clusters: bool = False  # it gives each code point its own cells
    is_phone: bool = False  # narrow whatever its width, and in use only while it has the focus
    sidebar_cols: Cells = 0


class Resume(Struct, frozen=True):
    """Who a client is across its connections, and how many input messages it has sent over them."""

    client: Annotated[str, Meta(pattern=r"\A[0-9a-f]{32}\Z")]
    sent: Count = 0
    confirmed: Count = 0


class Resumed(Struct, frozen=True):
    """The first `received` input messages must not be sent again.

    With a `gap`, some of those may never have reached their pane. With `moved`, input would now
    go elsewhere than before.
    """

    received: int = 0
    gap: bool = False
    moved: bool = False


class Attached(Result, tag="attached"):
    session: str
    read_only: bool = False
    resumed: Resumed = Resumed()


class Attach(Verb[Attached], kw_only=True):
    """Show a session.

    attach: the named session, else the most recently active one.
    create: the same, but make it if there is none.
    new: always make one.
    resume: the most recently active session that has no client, else a new one.

    With read_only, the connection can only ever watch a session that exists.
    """

    verb = "attach"
    traits = Trait.FOR_VIEWERS
    cli = None
    session: str = ""
    how: How = "attach"
    origin: Origin
    viewport: Viewport
    read_only: bool = False
    follow: bool = False
    detach_others: bool = False
    identity: Resume | None = None
    # For a session that it makes.
    cwd: str = ""
    command: tuple[str, ...] = ()


class Bridge(Verb[Ok], kw_only=True):
    """Say that the rest of this connection comes from another machine. `tuios bridge` sends it.

    Its origin stands in for the client's, and its session for one that the client does not name.
    With read_only, the connection can only ever watch a session that it names.
    With shared, it can name only those.
    """

    verb = "bridge"
    cli = None
    origin: Origin
    session: str = ""
    read_only: bool = False
    shared: list[str] | None = None


def not_for_viewers(name: str) -> VerbError:
    """The same words for a session that is not shared as for one that does not exist."""
    problem = f"No session named {name[:80]!r}." if name else "A viewer must name its session."
    hint = Hint(param="session", detail="Ask its owner for the name.")
    return VerbError(ErrorCode.SESSION_NOT_FOUND, problem, hint)
