"""Verbs with which a program in a pane says whether it needs somebody."""

from collections.abc import Iterable
from typing import Annotated, Literal, get_args

from msgspec import Struct

from tuios_py.commands.tables import columns
from tuios_py.commands.verb import Cli, Name, Ok, Result, Trait, WindowVerb, about

# From the least urgent to the most.
AgentState = Literal["none", "idle", "working", "done", "errored", "needs_input"]
WORDING = {
    "working": "is working",
    "needs_input": "needs input",
    "idle": "is idle",
    "done": "is done",
    "errored": "has failed",
}


_MOST_URGENT_FIRST: tuple[str, ...] = get_args(AgentState)[::-1]


def most_urgent(states: Iterable[str]) -> str:
    present = set(states)
    return next((state for state in _MOST_URGENT_FIRST if state in present), "none")


def urgency(state: str, unread: bool) -> int:
    """For a list of agents: what is still at work comes before what has finished."""
    order = ["none", "idle", "done", "unread", "working", "needs_input", "errored"]
    return order.index("unread" if state == "done" and unread else state) if state in order else 0


class AgentStateSet(Ok, tag="agent_state_set"):
    state: str
    message: str
    source: str
    applied: bool

    def remark(self) -> str:
        stands = f"Not applied: the state is {self.state}, from the higher source {self.source}."
        return "" if self.applied else stands


class SetAgentState(WindowVerb[AgentStateSet], kw_only=True):
    """Say what the agent in a window is doing. Its title and the dock show that."""

    verb = "set-agent-state"
    traits = Trait.PASSIVE
    cli = Cli(flags={"message": "-m --message"})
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


class AgentEvent(WindowVerb[AgentStateSet], kw_only=True):
    """Pass on what an agent's hook has said. `tuios agent-hook` sends it."""

    verb = "agent-event"
    traits = Trait.PASSIVE
    cli = None
    harness: Annotated[Name, about("The id of the agent's manifest.")]
    state: Annotated[AgentState, about("none says that the agent is leaving.")]
    message: Annotated[str, about("Its question, or its last words.", max_length=4096)] = ""
    kind: Annotated[Literal["permission", "question"] | None, about("Of a question.")] = None
    conversation: Annotated[
        str, about("The id to resume it by.", pattern=r"\A([\w][\w.:-]{0,127})?\Z")
    ] = ""
    at: Annotated[int, about("When, in ns. One older than the last is ignored.", ge=0)] = 0
    shared: Annotated[
        bool, about("One server runs the hooks of several panes, so the window must be found.")
    ] = False
    prompt: Annotated[str, about("For that: how the user's prompt starts.", max_length=200)] = ""

    def default_to(self, session: str, window: str) -> None:
        if not self.shared:
            super().default_to(session, window)


class ProcessRow(Struct):
    pid: int
    comm: str
    argv: list[str]
    exe: str
    verdicts: dict[str, str]
    """Why each manifest matched or did not."""


class DetectExplained(Result, tag="agent_detect"):
    window_id: str
    state: str
    source: str
    harness_id: str
    auto_detected: bool
    running: bool
    matched: bool
    processes: list[ProcessRow]
    claims: dict[str, str]
    problems: list[str]

    def plain(self) -> str:
        lines = [_verdict(self.state, self.source, self.harness_id)]
        lines += [f"  {source} says {state}" for source, state in self.claims.items()]
        if not self.auto_detected:
            lines.append("Looking for agents is turned off.")
        for each in self.processes:
            lines += ["", f"Process {each.pid}", f"  comm: {each.comm}"]
            lines += [f"  argv: {' '.join(each.argv)}", f"  exe:  {each.exe}"]
            lines.append(columns([f"  {id}", why] for id, why in each.verdicts.items()))
        return "\n".join(lines)

    def remark(self) -> str:
        return "\n".join(self.problems)


class ExplainAgentDetect(WindowVerb[DetectExplained]):
    """Show a window's foreground processes, and why each manifest matches them or not."""

    verb = "explain-agent-detect"
    traits = Trait.QUERY


class RuleRow(Struct):
    table: str
    index: int
    state: str
    priority: int
    failure: str


class ScreenExplained(Result, tag="agent_screen"):
    window_id: str
    harness_id: str
    state: str
    source: str
    lines: int
    tail: list[str]
    title: str
    rules: list[RuleRow]
    matched: bool
    rule: int
    """Its place in rules, or -1."""
    rule_state: str
    prompt: str
    """The password or yes/no prompt at the cursor, if any."""
    problems: list[str]

    def plain(self) -> str:
        rows = [
            [f"{'*' if place == self.rule else ' '} {rule.table} {rule.index}", rule.state, why]
            for place, rule in enumerate(self.rules)
            for why in [rule.failure or f"matches, with priority {rule.priority}"]
        ]
        lines = [_verdict(self.state, self.source, self.harness_id), f"Title: {self.title}"]
        lines += [
            *(f"| {line}" for line in self.tail),
            columns(rows) if rows else "No rules apply.",
        ]
        return "\n".join(lines + [f"Prompt: {self.prompt}"] * bool(self.prompt))

    def remark(self) -> str:
        return "\n".join(self.problems)


class ExplainAgentScreen(WindowVerb[ScreenExplained], kw_only=True):
    """Show the lines that an agent's rules read, and what makes each rule fail."""

    verb = "explain-agent-screen"
    traits = Trait.QUERY
    harness: Annotated[Name, about("Try this manifest. Default: the detected agent's.")] = ""
    lines: Annotated[int, about("Read this many. Default: as the rules say.", ge=0, le=200)] = 0


def _verdict(state: str, source: str, harness: str) -> str:
    return f"State: {state}{f', from {source}' if source else ''}. Agent: {harness or 'none'}."
