"""Verbs for tapes and layout templates, whose files are on the daemon's machine."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Struct, field

from tuios_py.commands.tables import columns
from tuios_py.commands.verb import (
    Cli,
    Name,
    Ok,
    Result,
    SessionVerb,
    Trait,
    Verb,
    WindowVerb,
    about,
)
from tuios_py.commands.verbs.windows import WindowRow

Kind = Annotated[Literal["tape", "layout"], about("Which folder.")]
Standing = Literal["new", "changed", "trusted", "denied"]


class CommandResult(Result, tag="command_result"):
    """What a command found out or made stands beside these fields."""

    command: str
    routed: bool
    warnings: list[str] = field(default_factory=list)

    def plain(self) -> str:
        fields = msgspec.structs.asdict(self)
        further = [name for name in fields if name not in CommandResult.__struct_fields__]
        return columns([f"{name}:", fields[name]] for name in further) or f"{self.command} executed"


class RunCommand(SessionVerb[CommandResult], kw_only=True):
    """Run one command of the tape language."""

    verb = "run-command"
    cli = Cli(arguments=["command", "args"])
    traits = Trait.PASSIVE
    examples = ({"command": "RenameWindow", "args": ["editor"]},)
    command: Annotated[
        str, about("Its name, such as NewWindow.", max_length=100, extra={"role": "code"})
    ]
    args: Annotated[
        list[str], about("Its arguments, unquoted.", max_length=4096, extra={"role": "code"})
    ] = field(default_factory=list)

    def seconds_to_wait(self) -> None:
        return None

    def read_reply(self, line: bytes) -> CommandResult:
        super().read_reply(line)
        return with_data(**msgspec.json.decode(line)["result"])


def with_data(**fields: Any) -> CommandResult:
    """A result with further fields, which depend on the command."""
    fields.pop("type", None)
    further = [name for name in fields if name not in CommandResult.__struct_fields__]
    extended = msgspec.defstruct(
        "CommandResult", further, bases=(CommandResult,), tag="command_result", kw_only=True
    )
    result = extended(**fields)
    assert isinstance(result, CommandResult)
    return result


class WindowDetails(WindowRow, Result, tag_field="type", tag="window_details", kw_only=True):
    id: str
    cwd: str
    fullscreen: bool
    cursor_x: int
    cursor_y: int
    cursor_visible: bool
    scrollback_lines: int
    has_foreground_process: bool
    shell_pid: int
    shell_pgid: int


class GetWindow(WindowVerb[WindowDetails]):
    """Show a window's place, process and cursor."""

    verb = "get-window"
    traits = Trait.QUERY
    cli = Cli(arguments=["window"])
    examples = ({"window": "0"},)


class TapePlayed(Result, tag="tape_played"):
    session: str
    commands: int
    warnings: list[str]


class PlayTape(SessionVerb[TapePlayed], kw_only=True):
    """Play an automation tape. The first command that fails ends it."""

    verb = "play-tape"
    cli = Cli(arguments=["name"])
    traits = Trait.PASSIVE
    examples = ({"text": 'Split vertical\nRenameWindow "tests"\n'},)
    text: Annotated[str, about("The tape.", max_length=256 * 1024, extra={"role": "code"})] = ""
    name: Annotated[
        str, about("What messages call it. Without text, the saved tape to play.", max_length=4096)
    ] = ""
    folder: Annotated[str, about("Where its relative paths start.", max_length=4096)] = ""
    mode: Annotated[
        Literal["wait", "background", "on-attach"],
        about("Answer when it has ended; or at once, and start it now or when a client comes."),
    ] = "wait"

    def seconds_to_wait(self) -> None:
        return None


class RecordTape(SessionVerb[Ok], kw_only=True):
    """Start recording what the session's clients do."""

    verb = "record-tape"
    examples = ({"name": "demo"},)
    name: Annotated[Name, about("What to save it as. It must be new.")]


class StopTape(SessionVerb[Ok]):
    """Stop the tape that is playing, or else save the recording."""

    verb = "stop-tape"
    examples = ({},)


class PauseTape(SessionVerb[Ok]):
    """Pause the tape that is playing, or let it go on."""

    verb = "pause-tape"


class LayoutDone(Ok, tag="layout_done"):
    warnings: list[str]
    complete: bool = True
    """False if a window could not be opened in its folder."""

    def remark(self) -> str:
        return "\n".join(self.warnings)

    def status(self) -> int:
        return 0 if self.complete else 1


class SaveLayout(SessionVerb[LayoutDone], kw_only=True):
    """Save the current workspace as a layout template."""

    verb = "save-layout"
    name: Annotated[str, about("What to save it as.", max_length=4096)]


class LoadLayout(SessionVerb[LayoutDone], kw_only=True):
    """Arrange the current workspace by a layout template, opening the windows that it lacks."""

    verb = "load-layout"
    traits = Trait.RECORDED
    name: Annotated[str, about("A saved one.", max_length=4096)]


class SavedFile(Struct):
    name: str
    modified: int
    summary: str
    preview: list[str]


class SavedList(Result, tag="saved_list"):
    files: list[SavedFile]


class ListSaved(Verb[SavedList], kw_only=True):
    """List the saved tapes or layout templates."""

    verb = "list-saved"
    traits = Trait.QUERY
    cli = None
    examples = ({"kind": "layout"},)
    kind: Kind
    name: Annotated[Name, about("Only the one that saving under this name would replace.")] = ""


class DeleteSaved(Verb[Ok], kw_only=True):
    """Delete a saved tape or layout template."""

    verb = "delete-saved"
    kind: Kind
    name: Annotated[Name, about("As list-saved gives it.")]


class TapeReview(Result, tag="tape_review"):
    path: str
    sha256: str
    standing: Standing
    effect: str
    text: str
    warnings: list[str]


class ReviewProjectTape(SessionVerb[TapeReview]):
    """Read the .tuios.tape in the focused window's folder. Nothing is run."""

    verb = "review-project-tape"
    traits = Trait.QUERY


class DecideProjectTape(SessionVerb[Ok], kw_only=True):
    """Act on the last review. What runs is the text that it returned."""

    verb = "decide-project-tape"
    cli = Cli(arguments=[])
    sha256: Annotated[str, about("From the review.")]
    decision: Annotated[
        Literal["once", "trust", "never"], about("Run it; trust and run it; or deny its path.")
    ]
