"""Runs a tape's steps in a session."""

import asyncio
import inspect
import shutil
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from tuios_py.automation.layout import Slot
from tuios_py.automation.parser import Step, Tape
from tuios_py.commands.envelope import VerbError
from tuios_py.commands.line import parse
from tuios_py.commands.verb import Result, SessionVerb, Trait, Verb, WindowVerb
from tuios_py.commands.verbs.windows import NewWindow, SplitWindow
from tuios_py.config.files import write_text
from tuios_py.config.problems import MAX_PROBLEMS
from tuios_py.daemon.clients.client import Client, clients_of
from tuios_py.daemon.commands.caller import Caller
from tuios_py.daemon.commands.execute import finish, run_lines
from tuios_py.daemon.commands.services import Services
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.daemon.tapes.tape_state import tapes_of
from tuios_py.errors import TuiosError
from tuios_py.protocol.frames import Notice
from tuios_py.wording import printable

# A handler takes the player and the step's arguments. It may return a result, for `run-command`.
Handler = Callable[..., Awaitable[Result | None] | Result | None]
H = TypeVar("H", bound=Handler)
HANDLERS: dict[str, Handler] = {}

_POLL_SECONDS = 0.02


def performs(*names: str) -> Callable[[H], H]:
    """Handle these verbs of tapes. Any other runs the command lines of its row."""

    def register(handler: H) -> H:
        HANDLERS.update(dict.fromkeys(names, handler))
        return handler

    return register


class Player:
    def __init__(
        self, daemon: Services, session: LiveSession, folder: Path, client: Client | None
    ) -> None:
        """It keeps to the view of `client`, whichever one is used meanwhile."""
        self.session = session
        self.tapes = tapes_of(daemon, session)
        self._caller = Caller(daemon, home=session)
        self._client = client
        self.folder = folder  # where relative paths start
        self.warnings: list[str] = []
        self.routed = False  # whether a client has done any of it
        self.typing_delay = 0.0
        self.slots: list[Slot] = []
        self.output: Path | None = None
        self.is_playing = False  # a whole tape, not one command
        self.is_done = False
        self.step: Step  # the one being performed
        self._focus: str | None = None

    async def play(self, tape: Tape) -> None:
        self.is_playing = True
        for warning in tape.warnings:
            self.warn(warning)
        require_programs(tape, self.session)
        for step in tape.steps:
            await self.sleep(0)
            try:
                self.is_done = step is tape.steps[-1]  # which may be to close the last window
                await self.perform(step)
            except VerbError as error:
                failure = error.failure
                raise VerbError(
                    failure.code, f"{step.place}: {failure.message}", failure.hint
                ) from None
            except TuiosError as error:
                raise TuiosError(f"{step.place}: {error}") from None
        self.finish()

    async def perform(self, step: Step) -> Result | None:
        self.step, session = step, self.session
        # The user may have clicked elsewhere meanwhile, and the tape must not go on there.
        if self._focus in session.model.windows and self._focus != self._focus_now():
            with session.seen_by(self.client):
                session.focus_window(self._focus)
        self._focus = self._focus_now()
        result = HANDLERS.get(step.verb.name, _run_row)(self, *step.arguments)
        return await result if inspect.isawaitable(result) else result

    def finish(self) -> None:
        if self.slots:
            raise TuiosError("No window was opened for the last Pane.", "Put Arrange after it.")
        if self.output:
            if self._focus_now() is None:
                raise TuiosError(
                    printable(f"No window is left whose text could go to {self.output}.")
                )
            write_text(self.output, self.screen(self.window()).rstrip() + "\n")

    # For handlers

    @property
    def client(self) -> Client | None:
        return self._client if self._client in clients_of(self.session) else None

    def keep_focus(self) -> None:
        """Where the focus is now is the tape's doing."""
        self._focus = self._focus_now()

    def window(self, target: str | None = None) -> LiveWindow:
        # By name first: "db" may also be how some window's id starts.
        named = [each for each in self.session.listed() if target and each.model.name == target]
        if len(named) == 1:
            return named[0]
        return self._caller.window(WindowVerb(window=target or "", client=self._client_id))

    def screen(self, window: LiveWindow) -> str:
        terminal = window.pane.terminal
        rows = range(terminal.screen_line, terminal.screen_line + terminal.rows)
        return "\n".join(map(terminal.text_at, rows))

    def path(self, spelled: str) -> Path:
        try:
            return self.folder / Path(spelled).expanduser()
        except RuntimeError:
            raise TuiosError(f"{spelled[:80]!r} names no user's home.") from None

    def warn(self, warning: str) -> None:
        if len(self.warnings) < MAX_PROBLEMS:
            self.warnings.append(warning)
            self.session.tell(Notice(warning, "warning"))

    async def execute(self, verb: Verb[Any]) -> Result:
        if isinstance(verb, SessionVerb):
            verb.client = self._client_id
        result = await finish(verb, self._caller)
        self.keep_focus()
        self.routed |= Trait.IN_CLIENT in verb.traits
        if result.status() and self.is_playing:  # what follows would be typed in the wrong place
            raise TuiosError(result.remark().splitlines()[-1])
        for warning in getattr(result, "warnings", ()):
            self.warn(warning)
        return result

    async def run(self, lines: Sequence[str]) -> None:
        await run_lines(lines, self._caller, client=self._client_id)
        self.keep_focus()
        self.routed |= any(Trait.IN_CLIENT in parse(line).verb.traits for line in lines)

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
        if self.is_playing:
            await self.tapes.unpaused.wait()

    async def wait_until(self, check: Callable[[], object], seconds: float) -> bool:
        clock = asyncio.get_running_loop().time
        deadline = clock() + seconds
        while not check():
            if clock() > deadline:
                return False
            await self.sleep(_POLL_SECONDS)
        return True

    @property
    def _client_id(self) -> str:
        return client.id if (client := self.client) else ""

    def _focus_now(self) -> str | None:
        return self.session.views.workspace_of(self.client).focus


def require_programs(tape: Tape, session: LiveSession) -> None:
    path = session.environment.variables.get("PATH")
    for step in tape.steps:
        if step.verb.name == "Require" and not shutil.which(step.arguments[0], path=path):
            problem = f"{step.place}: the tape requires {step.arguments[0][:80]!r}."
            raise TuiosError(problem, "Install it, or add its folder to PATH.")


async def _run_row(player: Player, *arguments: Any) -> Result | None:
    row = player.step.verb
    given = zip(row.fills.split(), arguments, strict=True)
    params = {name: value for name, value in given if value not in (None, [])}
    if "window" in params:
        params["window"] = player.window(params["window"]).id
    *first, last = map(parse, row.lines)
    for line in first:
        await player.execute(line.build())
    result = await player.execute(last.build(**params))
    # Only questions and new windows have a result that `run-command` prints.
    return (
        result if Trait.QUERY in last.verb.traits or last.verb in (NewWindow, SplitWindow) else None
    )
