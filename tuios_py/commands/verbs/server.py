"""Verbs about the daemon itself."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from tuios_py.commands.envelope import PROTOCOL_VERSION
from tuios_py.commands.parameters import Parameter
from tuios_py.commands.tables import columns
from tuios_py.commands.verb import Cli, Ok, Result, Trait, Verb, about
from tuios_py.wording import counted

RESTART_SECONDS = 60


class Greeting(Result, tag="hello"):
    protocol: int
    min_protocol: int
    daemon_version: str
    pid: int
    sessions: int
    frame_format: int


class Hello(Verb[Greeting], kw_only=True):
    """Ask for the daemon's version, and check that it speaks the caller's protocol."""

    verb = "hello"
    traits = Trait.QUERY | Trait.FOR_VIEWERS
    cli = None
    client: Annotated[str, Meta(description="The caller's name.")] = ""
    version: Annotated[str, Meta(description="The caller's version.")] = ""
    protocol: Annotated[int, Meta(description="The protocol that it speaks.")] = PROTOCOL_VERSION


class VerbRow(Struct, omit_defaults=True):
    verb: str
    description: str
    params: list[Parameter]
    returns: list[Parameter]
    command: str = ""
    examples: list[str] = []


class ErrorRow(Struct):
    code: str
    description: str


class VerbList(Result, tag="verb_list"):
    version: int
    min_version: int
    daemon_version: str
    envelope: dict[str, Any]
    error_codes: list[ErrorRow]
    verbs: list[VerbRow]

    def plain(self) -> str:
        if len(self.verbs) != 1:
            return columns([row.verb, row.description.partition("\n")[0]] for row in self.verbs)
        (row,) = self.verbs
        params = columns(
            [
                each.name + "*" * each.required,
                "|".join(each.accepted or [each.type]),
                each.description,
            ]
            for each in row.params
        )
        returns = f"Returns: {' '.join(each.name for each in row.returns)}"
        return "\n\n".join(filter(None, [row.description, params, returns, *row.examples]))


class ListVerbs(Verb[VerbList], kw_only=True):
    """Describe the verbs, the envelope and the error codes."""

    verb = "list-verbs"
    traits = Trait.QUERY
    cli = Cli(arguments=["verb"], bare_json=True)
    examples = ({"verb": "wait-for"},)
    only: Annotated[str, about("Only this verb.")] = field(default="", name="verb")


class Stopping(Result, tag="ok"):
    warning: str = ""
    """Why the sessions could not be saved."""


class KillServer(Verb[Stopping], kw_only=True):
    """Save every session, end its programs and stop the daemon.

    It refuses if a session cannot be saved.
    """

    verb = "kill-server"
    force: Annotated[bool, about("Stop even then, and lose what is not saved.")] = False


class Restarted(Result, tag="restarted"):
    daemon_version: str
    pid: int
    sessions: int

    def plain(self) -> str:
        sessions = counted(self.sessions, "session")
        return f"Handed {sessions} over to tuios {self.daemon_version} (pid {self.pid})."


class RestartServer(Verb[Restarted], kw_only=True):
    """Hand every session over to a new daemon. Once that has worked, all connections end."""

    verb = "restart-server"
    cli = None
    python: Annotated[str, about("The interpreter to run it with. Default: the daemon's.")] = ""

    def seconds_to_wait(self) -> float:
        return RESTART_SECONDS


class Restrict(Verb[Ok], kw_only=True):
    """Limit the rest of this connection, for good. `tuios mcp` sends it before each command."""

    verb = "restrict"
    cli = None
    write: Annotated[bool, about("Allow more than reading.")] = False
    scope: Annotated[Literal["own", "all"], about("The caller's session, or all.")] = "own"
    pid: Annotated[int, about("A process, by which the caller's pane is found.", ge=0)] = 0
    window: Annotated[str, about("That pane's id, if the process is in none.")] = ""
