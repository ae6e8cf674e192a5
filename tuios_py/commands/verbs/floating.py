"""Verbs for what lies over the tiles: floating windows, popups and scratch terminals."""

from typing import Annotated, ClassVar

from msgspec import field

from tuios_py.commands.verb import Cli, Name, Ok, Result, SessionVerb, Trait, WindowVerb, about
from tuios_py.commands.verbs.layouts import Position
from tuios_py.commands.verbs.waits import Timeout, left_of, seconds_of
from tuios_py.commands.verbs.windows import Argv, Folder, Held, Keep, Variables

STDOUT_LIMIT = 1 << 20
# How the named pipe starts through which `tuios popup` passes on its own input.
INPUT_PIPE = "popup-input-"
# As `run` has it.
_TRUNCATED = 125

Extent = Annotated[
    str, about("In cells, border included, or as a share such as 80%.", max_length=8)
]
Switch = Annotated[bool | None, about("Default: the other way than it is.")]


class FloatWindow(WindowVerb[Ok], kw_only=True):
    """Float a window above the tiles, or put it back in its place among them."""

    verb = "float-window"
    traits = Trait.RECORDED
    cli = Cli(flags={"floating": "--on/--off"})
    examples = ({"floating": False},)
    floating: Switch = None


class PinWindow(WindowVerb[Ok], kw_only=True):
    """Float a window above the other floating ones, and keep it there through a hide or a zoom."""

    verb = "pin-window"
    traits = Trait.RECORDED
    cli = Cli(flags={"pinned": "--on/--off"})
    examples = ({"pinned": False},)
    pinned: Switch = None


class ToggleFloating(SessionVerb[Ok], kw_only=True):
    """Hide or show the workspace's floating windows. If it has none, open a floating shell."""

    verb = "toggle-floating"
    traits = Trait.RECORDED
    examples = ({"shown": False},)
    shown: Switch = None


class ToggleScratch(SessionVerb[Ok], kw_only=True):
    """Show or hide a scratch terminal: a popup that keeps running, and comes to any workspace."""

    verb = "toggle-scratch"
    traits = Trait.RECORDED
    examples = ({"shown": False},)
    name: Annotated[Name, about("Which of the session's.", min_length=1)] = "scratch"
    shown: Switch = None
    width: Extent = ""
    height: Extent = ""
    cwd: Folder = ""
    command: Argv = field(default_factory=list)


class PopupResult(Result, tag="popup"):
    window_id: str
    name: str
    workspace: int
    pty_id: str
    width: int
    height: int
    exit_code: int | None = None
    """Set after a wait. As a shell gives it, and 130 if the popup was closed by hand."""
    stdout: str | None = None
    stdout_bytes: bytes = b""
    """The exact output, if that is not UTF-8."""
    stdout_truncated: bool = False

    line_end: ClassVar[str] = ""

    def plain(self) -> str:
        return f"{self.window_id[:8]}\n" if self.exit_code is None else self.stdout or ""

    def remark(self) -> str:
        cut = f"tuios: The output was cut after {STDOUT_LIMIT >> 20} MiB. Send it to a file."
        return cut if self.stdout_truncated else ""

    def status(self) -> int:
        return self.exit_code or (_TRUNCATED if self.stdout_truncated else 0)


class OpenPopup(WindowVerb[PopupResult], kw_only=True):
    """Run a command, or a shell, over a client's windows. The popup closes when that ends.

    It has the focus, and resizes nothing. What is piped to `tuios popup` is the command's input.
    """

    verb = "popup"
    traits = Trait.RECORDED
    cli = Cli(flags={"border": "--border/--no-border", "ticket": "", "rejoin": ""})
    command: Argv = field(default_factory=list)
    width: Extent = "80%"
    height: Extent = "60%"
    x: Annotated[Position | None, about("Its left column. Default: centred.")] = None
    y: Annotated[Position | None, about("Its top row. Default: centred.")] = None
    border: Annotated[bool, about("Give it a border.")] = True
    name: Annotated[Name, about("What to call it.")] = ""
    cwd: Folder = ""
    workspace: Annotated[int, about("Default: the current one.", ge=0, le=99)] = 0
    hold: Held = False
    keep: Keep = None
    env: Variables = field(default_factory=list)
    stdin: Annotated[str, about("A file or named pipe for its input.", extra={"path": True})] = ""
    wait: Annotated[bool, about("Wait for its end, and give its status.")] = False
    capture_stdout: Annotated[bool, about("Wait, and give its standard output too.")] = False
    timeout: Timeout = 0
    ticket: Annotated[Name, about("Any unique text, by which to rejoin the wait.")] = ""
    rejoin: Annotated[bool, about("Start nothing: wait for the popup with this ticket.")] = False

    def seconds_to_wait(self) -> float | None:
        return seconds_of(self.timeout) if self.wait or self.capture_stdout else 0

    def resume(self, seconds_passed: float) -> bool:
        self.timeout, self.rejoin = left_of(self.timeout, seconds_passed), True
        return bool(self.ticket) and self.seconds_to_wait() != 0
