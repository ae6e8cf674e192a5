"""Verbs that look through what panes have shown."""

from typing import Annotated

from msgspec import Struct

from tuios_py.commands.tables import columns
from tuios_py.commands.verb import Cli, Ok, Result, Trait, Verb, WindowVerb, about
from tuios_py.wording import counted

SEARCH_SECONDS = 10


class Hit(Struct):
    session: str
    workspace: int
    window_id: str
    window_index: int
    window: str
    line: int  # the match's row, from 1, as capture-pane counts with the history
    text: str
    start: int  # of the match, in characters of the text
    end: int
    before: list[str]
    after: list[str]
    # Where a client jumps to.
    alternate: bool
    row: int
    column: int


class Hits(Result, tag="search_results"):
    hits: list[Hit]
    truncated: bool
    panes: int

    def plain(self) -> str:
        return "\n".join(
            f"{hit.session}{mark}{hit.window_index}{mark}{number}{mark}{text}"
            for hit in self.hits
            for mark, number, text in [
                *(("-", "", text) for text in hit.before),
                (":", hit.line, hit.text),
                *(("-", "", text) for text in hit.after),
            ]
        )

    def remark(self) -> str:
        return "There are more. Raise --limit, or narrow the pattern." if self.truncated else ""

    def status(self) -> int:
        return 0 if self.hits else 1


class Search(Verb[Hits], kw_only=True):
    """Find a pattern in the screen and history of every pane.

    A line that wrapped is searched whole. Each pane's newest hit comes first. The command exits
    with 1 if nothing matches.
    """

    verb = "search"
    traits = Trait.QUERY
    cli = Cli(
        flags={
            "literal": "-F --literal",
            "ignore_case": "-i --ignore-case",
            "context": "-C --context",
        }
    )
    examples = ({"pattern": "error|panic", "ignore_case": True},)
    pattern: Annotated[str, about("An RE2 regular expression.", min_length=1)]
    session: Annotated[str, about("Only this session. Default: all of them.")] = ""
    window: Annotated[str, about("Only this window of the session.")] = ""
    literal: Annotated[bool, about("Take the pattern as plain text.")] = False
    ignore_case: Annotated[bool, about("Match either case.")] = False
    limit: Annotated[int, about("The most hits, shared among the panes.", ge=1, le=10_000)] = 1000
    context: Annotated[int, about("Lines to add before and after a hit.", ge=0, le=10)] = 0

    def seconds_to_wait(self) -> float:
        return SEARCH_SECONDS


class ShellCommand(Struct):
    text: str
    output_rows: int
    output: list[str]  # the lines in its first rows
    row: int


class ShellCommands(Result, tag="command_list"):
    session: str
    window_id: str
    commands: list[ShellCommand]

    def plain(self) -> str:
        return columns([counted(each.output_rows, "row"), each.text] for each in self.commands)


class ListCommands(WindowVerb[ShellCommands], kw_only=True):
    """List the last 500 commands in a pane's history, the newest first.

    The shell must mark them with OSC 133.
    """

    verb = "list-commands"
    traits = Trait.QUERY
    examples = ({"output": 5},)
    output: Annotated[int, about("How many rows of each one's output to add.", ge=0, le=50)] = 0


class EditHistory(WindowVerb[Ok]):
    """Open a copy of a pane's history in $EDITOR, at the line in view."""

    verb = "edit-history"
    traits = Trait.RECORDED


class ClearHistory(WindowVerb[Ok], kw_only=True):
    """Delete a pane's history, from the disk too. The screen stays."""

    verb = "clear-history"
    traits = Trait.RECORDED
    examples = ({"screen": True},)
    screen: Annotated[bool, about("Drop the rows above the prompt as well.")] = False
