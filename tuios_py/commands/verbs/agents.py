"""Verbs with which a program in a pane says whether it needs somebody."""

from collections.abc import Iterable
from typing import Annotated, Literal, get_args

from tuios_py.commands.groups import Group
from tuios_py.commands.verb import Cli, Name, Result, Trait, WindowVerb, about

GROUP = Group.PANES

# From the least urgent to the most.
AgentState = Literal["none", "idle", "working", "done", "errored", "needs_input"]


def most_urgent(states: Iterable[str]) -> str:
    present = set(states)
    return next((state for state in reversed(get_args(AgentState)) if state in present), "none")


class AgentStateSet(Result, tag="agent_state_set"):
    state: str
    message: str
    source: str
    applied: bool

    def plain(self) -> str:
        return ""

    def remark(self) -> str:
        stands = f"Not applied: the state is {self.state}, from the higher source {self.source}."
        return "" if self.applied else stands


class SetAgentState(WindowVerb[AgentStateSet], kw_only=True):
    """Say what the agent in a window is doing. Its title and the dock show that."""

    verb = "set-agent-state"
    traits = Trait.PASSIVE
    cli = Cli(arguments=["state"], flags={"message": "-m --message"})
    examples = ({"state": "needs_input", "message": "May I push?"},)
    state: Annotated[AgentState, about("none clears it.")]
    message: Annotated[str, about("Shown in the alert.", max_length=4096)] = ""
    source: Annotated[
        Literal["report", "osc", "screen", "stall"],
        about("Who says so. report beats osc, then come screen and stall."),
    ] = "report"
    harness: Annotated[Name, about("The name of the agent's program.")] = ""


class AgentStatus(Result, tag="agent_state"):
    window_id: str
    state: str
    message: str
    agent_state_at: int
    source: str
    harness_id: str

    def plain(self) -> str:
        return self.state


class GetAgentState(WindowVerb[AgentStatus]):
    """Read the state of the agent in a window."""

    verb = "get-agent-state"
    traits = Trait.QUERY
