"""Verbs that scroll, select, copy and paste. Most act on one client's view of a pane."""

from typing import Annotated, Literal

from tuios_py.commands.verb import Cli, Ok, Trait, WindowVerb, about
from tuios_py.commands.verbs.buffers import BufferName

Row = Annotated[int, about("As search or list-commands gives it.", ge=-(1 << 60), le=1 << 60)]


class Scroll(WindowVerb[Ok], kw_only=True):
    """Scroll a client's view of a pane's history."""

    verb = "scroll"
    any_of = ("direction", "to")
    traits = Trait.FOR_VIEWERS | Trait.PASSIVE
    cli = Cli(arguments=["direction", "lines"])
    direction: Annotated[Literal["up", "down"] | None, about("Which way.")] = None
    lines: Annotated[int, about("Default: appearance.scroll_lines.", ge=0, le=10_000_000)] = 0
    to: Annotated[
        Annotated[float, about("", ge=0, le=1)] | None,
        about("A place instead: from 0, the live screen, to 1, the start of the history."),
    ] = None


class ScrollToPrompt(WindowVerb[Ok], kw_only=True):
    """Scroll to another of the shell's prompts. The shell must mark them with OSC 133."""

    verb = "scroll-to-prompt"
    relative: Annotated[Literal["next", "prev"], about("Which one.")]


class EnterCopyMode(WindowVerb[Ok], kw_only=True):
    """Go to a window of any session and enter copy mode, at the cursor or at a given place."""

    verb = "copy-mode"
    traits = Trait.TAKES_KEYS | Trait.COPIES
    row: Row | None = None
    column: Annotated[int, about("The column in that row.", ge=0, le=1 << 20)] = 0
    alternate: Annotated[bool, about("The row is one of a full-screen program.")] = False
    match: Annotated[str, about("Stand on this text there, as if it had been searched for.")] = ""


class CopyKeys(WindowVerb[Ok], kw_only=True):
    """Press keys in copy mode, with the meaning that they have there by default."""

    verb = "copy-keys"
    traits = Trait.TAKES_KEYS | Trait.COPIES
    keys: Annotated[
        list[Annotated[str, about("", min_length=1, max_length=256)]],
        about("Each is a key, or text.", max_length=256, extra={"role": "code"}),
    ]


class ShowHints(WindowVerb[Ok], kw_only=True):
    """Label every URL, path and hash in sight. Typing a label copies its text."""

    verb = "show-hints"
    traits = Trait.TAKES_KEYS | Trait.COPIES
    open: Annotated[bool, about("A label opens it instead, as open-link does.")] = False


class OpenLink(WindowVerb[Ok], kw_only=True):
    """Open a URL on a client's machine, or a file in $EDITOR in a new window.

    Only http, https, file and mailto URLs open. A path is taken from the window's folder.
    """

    verb = "open-link"
    traits = Trait.COPIES
    target: Annotated[str, about("A URL, or PATH[:LINE[:COLUMN]].", min_length=1, max_length=4096)]


class CopySelection(WindowVerb[Ok]):
    """Copy what is selected in a pane."""

    verb = "copy-selection"
    traits = Trait.COPIES


class ClearSelection(WindowVerb[Ok]):
    """Deselect what is selected in a pane."""

    verb = "clear-selection"


class CopyOutput(WindowVerb[Ok], kw_only=True):
    """Copy the output of the last command or, in a view that is scrolled back, of the one there."""

    verb = "copy-output"
    traits = Trait.COPIES
    row: Row | None = None


class PasteBuffer(WindowVerb[Ok], kw_only=True):
    """Paste a recent copy. It asks first if a program put it there and it could run."""

    verb = "paste-buffer"
    traits = Trait.TAKES_KEYS
    cli = Cli(arguments=["name"], flags={"confirmed": ""})
    name: BufferName = ""
    confirmed: Annotated[bool, about("Paste what this client was last asked about.")] = False
