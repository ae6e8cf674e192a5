"""Verbs that wait for something to happen, so that a script need not sleep."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta, field

from tuios_py.commands.events import EventType
from tuios_py.commands.verb import (
    Name,
    Ok,
    Result,
    SessionVerb,
    Trait,
    Verb,
    WindowVerb,
    about,
)
from tuios_py.commands.verbs.windows import Argv, Folder

_LONGEST_MS = 1000 * 3600 * 1000
Timeout = Annotated[int, about("In milliseconds. 0 waits for ever.", ge=0, le=_LONGEST_MS)]


class Subscribed(Result, tag="subscribed"):
    seq: int


class Subscribe(Verb[Subscribed], kw_only=True):
    """Get a line for each event from now on. The connection still answers requests."""

    verb = "subscribe"
    cli = None
    examples = ({"types": ["window-exit", "agent-state"]},)
    session: Annotated[str, about("Only this session's. It need not exist yet.")] = ""
    window: Annotated[str, about("Only this window's.")] = ""
    types: Annotated[list[EventType], about("Only these.", max_length=64)] = field(
        default_factory=list
    )
    queue: Annotated[
        int, about("How many may wait unread before there is a gap.", ge=0, le=65536)
    ] = 256

    def default_to(self, session: str, window: str) -> None:
        if self.window:
            self.session = self.session or session


class Unsubscribed(Ok, tag="unsubscribed"):
    pass


class Unsubscribe(Verb[Unsubscribed]):
    """Stop getting events."""

    verb = "unsubscribe"
    cli = None


class WaitResult(Result, tag="wait_result"):
    condition: str
    matched: bool
    session: str = ""
    window: str = ""
    pattern: str = ""
    idle_ms: int = 0
    state: str = ""
    exit_code: int | None = None

    def plain(self) -> str:
        matched = f"{self.condition} matched{f' on {self.window}' * bool(self.window)}"
        return matched + f" with status {self.exit_code}" * (self.condition == "command-end")

    def status(self) -> int:
        return (self.exit_code or 0) if self.condition == "command-end" else 0


class WaitFor(WindowVerb[WaitResult], kw_only=True):
    """Wait until a condition holds.

    window-output: the pane's text, old or new, matches the pattern.

    window-idle: the pane has printed nothing for a while.

    window-exit: the window's program has ended, or the window is closed.

    command-end: the shell has finished a command. `tuios wait-for` exits with its status. The
    shell must mark its commands; see `tuios shell-integration --help`.

    agent-state: the window's agent, or that of any window if none is named, is in a given state.

    session-exists: the session exists.
    """

    verb = "wait-for"
    traits = Trait.QUERY
    examples = ({"condition": "window-idle", "idle": 50},)
    condition: Annotated[
        Literal[
            "window-output",
            "window-idle",
            "window-exit",
            "command-end",
            "agent-state",
            "session-exists",
        ],
        about("What to wait for."),
    ]
    pattern: Annotated[str, about("For window-output, in RE2 syntax.", max_length=1024)] = ""
    source: Annotated[
        Literal["visible", "recent"], about("For window-output: recent includes the history.")
    ] = "recent"
    idle: Annotated[int, about("For window-idle, in milliseconds.", ge=0, le=_LONGEST_MS)] = 500
    until: Annotated[str, about("For agent-state: states, between commas.", max_length=256)] = ""
    timeout: Timeout = 30_000

    def default_to(self, session: str, window: str) -> None:
        if self.condition == "agent-state":
            self.session = self.session or session
        elif self.condition != "session-exists":
            super().default_to(session, window)

    def seconds_to_wait(self) -> float | None:
        return seconds_of(self.timeout)

    def resume(self, seconds_passed: float) -> bool:
        self.timeout = left_of(self.timeout, seconds_passed)
        return True


class RunResult(Result, tag="run_result"):
    window_id: str
    exit_code: int
    output: str
    timed_out: bool = False
    truncated: bool = False

    line_end: ClassVar[str] = ""

    def plain(self) -> str:
        return self.output

    def remark(self) -> str:
        remarks = []
        if self.truncated:
            advice = "Send so much to a file instead."
            remarks.append(f"tuios: The output was too long, and its start is lost. {advice}")
        if self.timed_out:
            remarks.append("tuios: The command timed out.")
        return "\n".join(remarks)

    def status(self) -> int:
        return self.exit_code


class Run(SessionVerb[RunResult], kw_only=True):
    """Run a command in a new pane, and give its output and status when it ends: `tuios run`.

    The status is 128 plus the signal if one ended it, 124 after a timeout, and 125 in place
    of 0 if the output is truncated.
    """

    verb = "run"
    traits = Trait.PASSIVE
    examples = ({"command": ["uname", "-s"], "timeout": 60_000},)
    command: Argv
    name: Annotated[Name, about("What to call the window.")] = ""
    cwd: Folder = ""
    timeout: Annotated[Timeout, Meta(extra={"role": "duration"})] = 0
    keep: Annotated[bool, about("Leave the window open, even after a timeout.")] = False
    ticket: Annotated[Name, about("Any unique text, by which to rejoin this run.")] = ""
    rejoin: Annotated[
        bool, about("Start nothing: wait for the run with this ticket, as after a restart.")
    ] = False

    def seconds_to_wait(self) -> float | None:
        return seconds_of(self.timeout)

    def resume(self, seconds_passed: float) -> bool:
        self.timeout, self.rejoin = left_of(self.timeout, seconds_passed), True
        return bool(self.ticket)


def seconds_of(timeout: int) -> float | None:
    """A client asks this before the daemon has refused a timeout that is out of range."""
    return min(abs(timeout), _LONGEST_MS) / 1000 or None


def left_of(timeout: int, seconds_passed: float) -> int:
    return timeout and max(1, timeout - round(seconds_passed * 1000))
