"""Verbs that write to a pane and read from it."""

from typing import Annotated, Literal

from msgspec import Meta

from tuios_py.protocol.verb import Ok, Result, WindowVerb


class SendText(WindowVerb[Ok], kw_only=True):
    """Type text into a pane, exactly as given."""

    verb = "send-text"
    text: Annotated[str, Meta(description="End it with a newline to run it.")]


class PaneContent(Result, tag="pane_content"):
    content: str
    source: str
    styled: bool


class CapturePane(WindowVerb[PaneContent], kw_only=True):
    """Read what a pane shows. A line that wrapped counts as the rows that it takes."""

    verb = "capture-pane"
    source: Annotated[
        Literal["visible", "recent"], Meta(description="recent puts the history first.")
    ] = "visible"
    styled: Annotated[bool, Meta(description="Keep colours and links as escapes.")] = False
    lines: Annotated[int, Meta(description="Only the last N, blank tail dropped.", ge=0)] = 0
    start: Annotated[int, Meta(description="The first row, from 1. Beats lines.", ge=0)] = 0
    end: Annotated[int, Meta(description="The last row, inclusive. Beats lines.", ge=0)] = 0
    scrollback: Annotated[bool, Meta(description="The same as source recent.")] = False
    ansi: Annotated[bool, Meta(description="The same as styled.")] = False
