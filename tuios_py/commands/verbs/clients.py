"""Verbs about attached clients, and those that a client carries out itself."""

from typing import Annotated, Literal

from msgspec import Struct

from tuios_py.commands.tables import columns
from tuios_py.commands.verb import Cli, Ok, Result, SessionVerb, Trait, Verb, WindowVerb, about
from tuios_py.commands.verbs.windows import Step


class ClientRow(Struct):
    client_id: str
    session: str
    tty: str
    width: int
    height: int
    workspace: int
    focused_window_id: str
    active: bool
    """It is the one used last in its session."""
    follows: bool
    read_only: bool
    remote: bool
    last_active: int


class ClientList(Result, tag="client_list"):
    clients: list[ClientRow]

    def plain(self) -> str:
        body = [
            [
                "*" if row.active else "",
                row.client_id,
                row.session,
                row.workspace,
                f"{row.width}x{row.height}",
                row.tty or ("remote" if row.remote else ""),
                "viewer" if row.read_only else "follows" if row.follows else "",
            ]
            for row in self.clients
        ]
        return columns([["", "ID", "SESSION", "WORKSPACE", "SIZE", "TERMINAL", ""], *body])


class ListClients(Verb[ClientList], kw_only=True):
    """List the attached clients. A star marks the one used last in each session."""

    verb = "list-clients"
    traits = Trait.QUERY
    examples = ({},)
    session: Annotated[str, about("Only this session's. Default: all.")] = ""


class DetachClient(SessionVerb[Ok], kw_only=True):
    """Detach a client. Its session goes on."""

    verb = "detach-client"
    traits = Trait.FOR_VIEWERS | Trait.PASSIVE
    all_other: Annotated[bool, about("Detach every other client of its session instead.")] = False


class HoldSize(SessionVerb[Ok], kw_only=True):
    """Keep every size as it is when a client is used, until it lets go or types.

    A client asks for this during a click or a drag, so that nothing moves under the pointer.
    """

    verb = "hold-size"
    traits = Trait.PASSIVE
    release: Annotated[bool, about("Let go instead.")] = False


class SessionSwitched(Ok, tag="session_switched"):
    session: str
    client_id: str
    created: bool
    already: bool


class SwitchSession(SessionVerb[SessionSwitched], kw_only=True):
    """Have a client show another session, bringing that back if it is only saved."""

    verb = "switch-session"
    cli = Cli(arguments=["name"], flags={"create": "-c --create"})
    name: Annotated[str, about("The session to show.")] = ""
    relative: Annotated[Step | None, about("Round the sessions, or back to the last one.")] = None
    create: Annotated[bool, about("Start it if there is none of that name.")] = False
    cwd: Annotated[str, about("Where to start it.", extra={"path": True})] = ""
    window: Annotated[str, about("The window to go to there.")] = ""


class FocusAlert(SessionVerb[Ok]):
    """Go to the agent that has waited longest for input, or else to the latest bell."""

    verb = "focus-alert"


class ShowMessage(SessionVerb[Ok], kw_only=True):
    """Show a notice in the session's clients, or in the one that is named."""

    verb = "show-message"
    traits = Trait.PASSIVE
    examples = ({"text": "The build is done."},)
    text: Annotated[str, about("It is cut after 400 characters.")]
    level: Annotated[Literal["info", "warning", "error"], about("How it is shown.")] = "info"


Overlay = Literal[
    "prompt", "palette", "help", "launcher", "settings", "themes", "log", "inbox",
    "windows", "workspaces", "sessions", "search", "shell-commands", "copies", "numbers",
    "layouts", "save-layout", "tapes", "record-tape", "review-tape",
    "rename-window", "rename-workspace", "rename-session", "window-accent", "session-accent",
    "close-window", "close-workspace", "quit", "kill-session",
]  # fmt: skip


class OpenOverlay(WindowVerb[Ok], kw_only=True):
    """Open a picker, a dialog or a question in a client."""

    verb = "open-overlay"
    traits = Trait.IN_CLIENT
    cli = Cli(arguments=["overlay", "text"])
    overlay: Annotated[Overlay, about("Which.")]
    text: Annotated[
        str, about("For prompt or settings: what is typed already.", max_length=4096)
    ] = ""
    workspace: Annotated[int, about("For rename-workspace. Default: this one.", ge=0, le=99)] = 0


class SetMode(SessionVerb[Ok], kw_only=True):
    """Send a client's keys to the pane, or to the window manager."""

    verb = "set-mode"
    traits = Trait.IN_CLIENT
    mode: Annotated[Literal["terminal", "window"], about("Which.")]


class PasteClipboard(SessionVerb[Ok]):
    """Paste the clipboard of a client's machine or, if that cannot be read, the last copy."""

    verb = "paste-clipboard"
    traits = Trait.IN_CLIENT


class ShowKeys(SessionVerb[Ok]):
    """Start or stop showing a client's keys as they are typed."""

    verb = "show-keys"
    traits = Trait.IN_CLIENT


class HeldInput(SessionVerb[Ok], kw_only=True):
    """Decide on the input that a client has held back since its link dropped."""

    verb = "held-input"
    traits = Trait.IN_CLIENT
    decision: Annotated[Literal["send", "discard"], about("What to do with it.")]
