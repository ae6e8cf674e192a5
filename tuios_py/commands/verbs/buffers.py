"""Verbs for the recent copies, which all sessions share. `paste-buffer` pastes one."""

from typing import Annotated, ClassVar

from msgspec import Struct

from tuios_py.commands.tables import columns
from tuios_py.commands.verb import Cli, Name, Ok, Result, Trait, Verb, about
from tuios_py.wording import counted

BufferName = Annotated[Name, about("As list-buffers gives it. Default: the newest.")]


class BufferRow(Struct):
    name: str
    size: int
    sample: str
    """Its first 2,000 bytes."""
    from_pane: bool
    """A program put it there."""
    is_named: bool = False


class BufferList(Result, tag="buffer_list"):
    buffers: list[BufferRow]

    def plain(self) -> str:
        return columns(
            [row.name, counted(row.size, "byte"), " ".join(row.sample.split())[:60]]
            for row in self.buffers
        )


class ListBuffers(Verb[BufferList]):
    """List the recent copies, the newest first."""

    verb = "list-buffers"
    traits = Trait.QUERY


class BufferText(Result, tag="buffer"):
    name: str
    text: str

    line_end: ClassVar[str] = ""

    def plain(self) -> str:
        return self.text


class ShowBuffer(Verb[BufferText], kw_only=True):
    """Print a recent copy."""

    verb = "show-buffer"
    traits = Trait.QUERY
    cli = Cli(arguments=["name"])
    name: BufferName = ""


class SetBuffer(Verb[Ok], kw_only=True):
    """Add a text to the recent copies."""

    verb = "set-buffer"
    examples = ({"text": "make test", "name": "test"},)
    text: Annotated[str, about("The text.", min_length=1)]
    name: Annotated[Name, about("One with a name is not pushed out by newer copies.")] = ""
    copy_to: Annotated[str, about("A client whose clipboard is to get it too.")] = ""


class DeleteBuffer(Verb[Ok], kw_only=True):
    """Forget a recent copy."""

    verb = "delete-buffer"
    cli = Cli(arguments=["name"])
    examples = ({"all": True},)
    name: BufferName = ""
    all: Annotated[bool, about("Every one.")] = False
