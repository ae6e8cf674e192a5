"""Verbs for the user's own commands: running a program unseen, and the values of placeholders."""

from typing import Annotated

from msgspec import field

from tuios_py.commands.verb import Ok, Result, Trait, WindowVerb, about
from tuios_py.commands.verbs.windows import Argv, Folder


class Shell(WindowVerb[Ok], kw_only=True):
    """Run a program unseen, in a window's folder and the session's environment, and wait for it.

    If it fails, so does this, with its status and the last line of its standard error.
    """

    verb = "shell"
    traits = Trait.PASSIVE
    examples = ({"command": ["true"]},)
    command: Argv
    cwd: Folder = ""
    env: Annotated[list[str], about("A further variable, as NAME=VALUE.", max_length=256)] = field(
        default_factory=list
    )

    def seconds_to_wait(self) -> None:
        return None


class FolderList(Result, tag="folder_list"):
    folders: list[str]


class ListFolders(WindowVerb[FolderList], kw_only=True):
    """List the folders in a folder, among its first 20,000 entries."""

    verb = "list-folders"
    traits = Trait.QUERY
    cli = None
    examples = ({"parent": "/"},)
    parent: Annotated[str, about("From the window's folder, or from ~/.", max_length=4096)] = ""


class Context(Result, tag="context"):
    values: dict[str, str]
    """By the name of each placeholder that has one now."""
    programs: list[str]
    """The names of those in the pane's foreground."""
    copy_mode: bool
    """Whether copy mode would take the next key as a command."""
    windows: int
    """How many the workspace has that are not minimised. 1 while a popup has the focus."""
    session: str
    window_id: str
    """Empty if there is no window."""


class GetContext(WindowVerb[Context], kw_only=True):
    """Get what a binding depends on: the values of placeholders, and what has the keys."""

    verb = "get-context"
    traits = Trait.QUERY
    examples = ({"placeholder": ["pane.cwd"]},)
    placeholder: Annotated[list[str], about("One that is wanted.", max_length=64)] = field(
        default_factory=list
    )
    programs: Annotated[bool, about("Look for the programs in the foreground.")] = False
