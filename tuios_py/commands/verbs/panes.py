"""Verbs that write to a pane and read from it."""

from typing import Annotated, Literal

from msgspec import Meta, field

from tuios_py.commands.envelope import CLIENT_SECONDS
from tuios_py.commands.verb import Cli, Ok, Result, Trait, WindowVerb, about
from tuios_py.commands.verbs.windows import Argv

ScreenRow = Annotated[int, Meta(ge=-(1 << 31), le=1 << 31)]


class SendText(WindowVerb[Ok], kw_only=True):
    """Type text into a pane, exactly as given."""

    verb = "send-text"
    traits = Trait.PASSIVE
    examples = ({"text": "echo hello\n"},)
    text: Annotated[str, about("End it with a newline to run it.", extra={"role": "typed"})]
    paste: Annotated[bool, about("As a paste, which the program may ask to have marked.")] = False


class SendKeys(WindowVerb[Ok], kw_only=True):
    """Press keys, given as words between spaces or commas.

    A word is a key (enter, tab, esc, space, up, pageup, f5, ctrl+c, alt+x), PREFIX for the
    leader, or else text. With a client attached, the keys pass through its bindings, unless a
    window is named, or a binding sent them, and there is no PREFIX.
    """

    verb = "send-keys"
    traits = Trait.PASSIVE
    cli = Cli(flags={"literal": "-l --literal", "raw": "-r --raw"})
    examples = ({"keys": "ctrl+c"}, {"keys": "ls space -l enter"})
    keys: Annotated[str, about("The keys.", min_length=1, extra={"role": "code"})]
    literal: Annotated[bool, about("Send them as text, straight to the pane.")] = False
    raw: Annotated[bool, about("Take each character as a key.")] = False

    def seconds_to_wait(self) -> float:
        return CLIENT_SECONDS


class SendMouse(WindowVerb[Ok], kw_only=True):
    """Use the mouse in a pane. A program that asked for it gets it; else a client selects text."""

    verb = "send-mouse"
    traits = Trait.PASSIVE
    examples = ({"x": 0, "y": 0},)
    x: Annotated[int, about("The pane's column, from 0.", ge=0, le=10_000)]
    y: Annotated[int, about("The pane's row, from 0.", ge=0, le=10_000)]
    action: Annotated[Literal["click", "press", "move", "release"], about("What to do.")] = "click"
    button: Annotated[
        Literal["left", "middle", "right", "wheel-up", "wheel-down"], about("With which.")
    ] = "left"


class PaneContent(Result, tag="pane_content"):
    content: str
    source: str
    styled: bool

    def plain(self) -> str:
        return self.content


class CapturePane(WindowVerb[PaneContent], kw_only=True):
    """Read what a pane shows. A line that wrapped counts as the rows that it takes."""

    verb = "capture-pane"
    traits = Trait.QUERY
    cli = Cli(flags={"scrollback": "-S --scrollback", "source": "", "styled": ""})
    examples = ({"source": "recent", "lines": 20},)
    source: Annotated[
        Literal["visible", "recent"], Meta(description="recent puts the history first.")
    ] = "visible"
    styled: Annotated[bool, Meta(description="Keep colours and links as escapes.")] = False
    lines: Annotated[int, Meta(description="Only the last N, blank tail dropped.", ge=0)] = 0
    start: Annotated[int, Meta(description="The first row, from 1. Beats lines.", ge=0)] = 0
    end: Annotated[int, Meta(description="The last row, inclusive. Beats lines.", ge=0)] = 0
    scrollback: Annotated[bool, Meta(description="The same as source recent.")] = False
    ansi: Annotated[bool, Meta(description="The same as styled.")] = False
    join: Annotated[bool, about("Give a line that wrapped as one.")] = False
    from_row: Annotated[
        ScreenRow | None, about("The first row: 0 is the screen's top, and -1 the one above it.")
    ] = None
    to_row: Annotated[ScreenRow | None, about("The last row, counted likewise.")] = None


class PipePane(WindowVerb[Ok], kw_only=True):
    """Send all that a pane prints from now on to a file or a command. With neither, stop.

    It is sent as the program wrote it, escape sequences included. A pane has one pipe at a time.
    """

    verb = "pipe-pane"
    cli = Cli(flags={"toggle": "-o --toggle"})
    examples = ({"file": "/dev/null"},)
    file: Annotated[str, about("The file to append to.", extra={"path": True})] = ""
    toggle: Annotated[bool, about("If the pane has a pipe already, only stop that.")] = False
    command: Argv = field(default_factory=list)
