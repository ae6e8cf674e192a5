"""Verbs for finding out which agents need somebody, and for answering them."""

import time
from typing import Annotated, Literal

from msgspec import Struct

from tuios_py.commands.tables import columns
from tuios_py.commands.verb import Cli, Ok, Result, SessionVerb, Trait, Verb, WindowVerb, about
from tuios_py.wording import age, shorten


class AgentRow(Struct):
    session: str
    session_label: str
    window_id: str
    name: str
    """The window's own, else its agent's, else its title."""
    title: str
    harness_id: str
    state: str
    source: str
    message: str
    agent_state_at: int
    unread: bool
    cwd: str

    def cells(self) -> list[str]:
        waited = age(time.time() - self.agent_state_at / 1e9)
        where = [self.session_label, self.window_id[:8], shorten(self.name, 24)]
        return [*where, self.state, waited, shorten(self.message)]


_HEADINGS = ["SESSION", "WINDOW", "AGENT", "STATE", "FOR", "MESSAGE"]


class AgentList(Result, tag="agent_list"):
    agents: list[AgentRow]

    def plain(self) -> str:
        return columns([_HEADINGS, *(row.cells() for row in self.agents)]) if self.agents else ""


class ListAgents(Verb[AgentList], kw_only=True):
    """List the windows that have an agent state, the most urgent first."""

    verb = "list-agents"
    traits = Trait.QUERY
    session: Annotated[str, about("Only this session's. Default: all.")] = ""


class InboxItem(AgentRow):
    kind: str
    """permission, question or auth, where that is known."""
    choices: list[str]
    takes_text: bool
    context: list[str]
    """The last lines of the pane."""
    token: str


class Inbox(Result, tag="inbox"):
    items: list[InboxItem]

    def plain(self) -> str:
        rows = [[*_HEADINGS[:-1], "TOKEN", "MESSAGE"]]
        for item in self.items:
            *where, message = item.cells()
            choices = (f"[{n}] {shorten(label, 24)}" for n, label in enumerate(item.choices, 1))
            rows.append([*where, item.token, " ".join([message, *choices]).strip()])
        return columns(rows) if self.items else ""


class ListInbox(Verb[Inbox], kw_only=True):
    """List all that waits for input or has finished unseen, oldest first.

    Each item has its question as message, its choices, and the token that answer-agent needs.
    """

    verb = "list-inbox"
    traits = Trait.QUERY
    session: Annotated[str, about("Only this session's. Default: all.")] = ""


class AnswerAgent(WindowVerb[Ok], kw_only=True):
    """Answer an item of the inbox, but only if its pane still shows the same question.

    Give one of choice, text and keys. If the question has changed, or somebody has typed in the
    pane, nothing is sent and the error is question_changed.
    """

    verb = "answer-agent"
    traits = Trait.PASSIVE
    token: Annotated[str, about("From list-inbox. It also tells which window is meant.")]
    choice: Annotated[int, about("Which of its choices, from 1.", ge=0, le=99)] = 0
    text: Annotated[str | None, about("One line to type and enter, where takes_text is true.")] = (
        None
    )
    keys: Annotated[str, about("Keys to press, as for send-keys.", extra={"role": "code"})] = ""

    def default_to(self, session: str, window: str) -> None:
        """It is about the token's window, wherever it is typed."""


class DismissAgent(WindowVerb[Ok], kw_only=True):
    """Take a window out of the inbox, until its state or its question changes."""

    verb = "dismiss-agent"
    traits = Trait.PASSIVE


class SavedConversation(Result, tag="conversation"):
    window_id: str
    harness_id: str
    conversation_id: str
    command: list[str]
    cwd: str
    environment: dict[str, str]


class GetConversation(WindowVerb[SavedConversation]):
    """Read how the last agent's conversation in a window would be resumed."""

    verb = "get-conversation"
    traits = Trait.QUERY


class ResumeAgent(WindowVerb[Ok]):
    """Resume the last agent's conversation in a window, in its folder and with its flags."""

    verb = "resume-agent"
    traits = Trait.PASSIVE


class ScrollToUnread(WindowVerb[Ok]):
    """Scroll a pane to where the output starts that came while you were away."""

    verb = "scroll-to-unread"


SidebarStep = Literal[
    "toggle", "focus", "exit", "cursor_down", "cursor_up", "first", "last", "expand", "collapse",
    "section", "activate", "jump", "reorder_down", "reorder_up", "new_session", "new_window",
    "rename", "accent", "menu", "kill", "end", "agents_filter", "agents_sort", "narrow", "widen",
    "palette", "help",
]  # fmt: skip


class UseSidebar(SessionVerb[Ok], kw_only=True):
    """Show or hide a client's sidebar, give it the keys, or do what one of its keys does."""

    verb = "sidebar"
    traits = Trait.IN_CLIENT
    cli = Cli(arguments=["step"])
    step: Annotated[SidebarStep, about("What to do.")] = "toggle"
    number: Annotated[int, about("For jump: which session, from 1.", ge=0, le=999)] = 0
