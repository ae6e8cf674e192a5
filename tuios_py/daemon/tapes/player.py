"""Runs a tape's steps in a session."""

import asyncio
import inspect
import shutil
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from tuios_py.automation.layout import Slot
from tuios_py.automation.parser import Step, Tape
from tuios_py.commands.actions import Command
from tuios_py.commands.envelope import ErrorCode, VerbError
from tuios_py.commands.verb import Result, SessionVerb
from tuios_py.config.files import write_text
from tuios_py.config.problems import MAX_PROBLEMS
from tuios_py.daemon import actions
from tuios_py.daemon.commands.caller import Caller, find_window, handle
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.errors import TuiosError
from tuios_py.protocol.frames import Notice
from tuios_py.wording import printable

# A handler takes the player and the step's arguments. It may return a result, for `run-command`.
Handler = Callable[..., Awaitable[Result | None] | Result | None]
H = TypeVar("H", bound=Handler)
HANDLERS: dict[str, Handler] = {}

_POLL_SECONDS = 0.02


def performs(*names: str) -> Callable[[H], H]:
    """Handle these commands. One without a handler runs the action that it declares."""

    def register(handler: H) -> H:
        HANDLERS.update(dict.fromkeys(names, handler))
        return handler

    return register


class Player:
    def __init__(self, session: LiveSession, folder: Path) -> None:
        self.session = session
        self.folder = folder  # where relative paths start
        self.warnings: list[str] = []
        self.routed = False  # whether a client has done any of it
        self.typing_delay = 0.0
        self.slots: list[Slot] = []
        self.output: Path | None = None
        self.is_playing = False  # a whole tape, not one command
        self.is_done = False
        self._step: Step | None = None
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
        self._step, model = step, self.session.model
        # The user may have clicked elsewhere meanwhile, and the tape must not go on there.
        if self._focus in model.windows and self._focus != model.workspace.focus:
            model.focus(self._focus)
            self.session.settle()
        self._focus = model.workspace.focus
        handler = HANDLERS.get(step.verb.name, _run_declared_action)
        result = handler(self, *step.arguments)
        self.keep_focus()
        return await result if inspect.isawaitable(result) else result

    def finish(self) -> None:
        if self.slots:
            raise TuiosError("No window was opened for the last Pane.", "Put Arrange after it.")
        if self.output:
            if self.session.focused is None:
                raise TuiosError(
                    printable(f"No window is left whose text could go to {self.output}.")
                )
            write_text(self.output, self.screen(self.window()).rstrip() + "\n")

    # For handlers

    @property
    def step(self) -> Step:
        assert self._step
        return self._step

    def keep_focus(self) -> None:
        """Where the focus is now is the tape's doing."""
        self._focus = self.session.model.workspace.focus

    def window(self, target: str | None = None) -> LiveWindow:
        # By name first: "db" may also be how some window's id starts.
        named = [each for each in self.session.listed() if target and each.model.name == target]
        return named[0] if len(named) == 1 else find_window(self.session, target or "")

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

    def call(self, verb: type[SessionVerb[Any]], /, **params: object) -> Result:
        """A verb of the protocol, with the checks that its parameters get there."""
        try:
            request = msgspec.convert({"session": self.session.name, **params}, verb)
        except (msgspec.ValidationError, UnicodeEncodeError) as error:
            raise VerbError(ErrorCode.INVALID_PARAMS, printable(f"{error}.")) from None
        result = handle(request, Caller(self.session.sessions))
        assert isinstance(result, Result)
        return result

    def act(self, command: Command, window: str = "") -> Awaitable[None] | None:
        """Run an action here or, if it is a client's, have the client in use run it."""
        session = self.session
        it = actions.Invocation(session.active_client or session, command.number, window)
        if handler := actions.HANDLERS.get(command.action):
            handler(it)
            if not session.tapes.is_closed:
                session.settle()
            return None
        client, self.routed = it.client, True
        return client.press([], command)

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
        if self.is_playing:
            await self.session.tapes.unpaused.wait()

    async def wait_until(self, check: Callable[[], object], seconds: float) -> bool:
        clock = asyncio.get_running_loop().time
        deadline = clock() + seconds
        while not check():
            if clock() > deadline:
                return False
            await self.sleep(_POLL_SECONDS)
        return True


def require_programs(tape: Tape, session: LiveSession) -> None:
    path = session.environment.variables.get("PATH")
    for step in tape.steps:
        if step.verb.name == "Require" and not shutil.which(step.arguments[0], path=path):
            problem = f"{step.place}: the tape requires {step.arguments[0][:80]!r}."
            raise TuiosError(problem, "Install it, or add its folder to PATH.")


def _run_declared_action(player: Player, *arguments: object) -> Awaitable[None] | None:
    number = next((each for each in arguments if isinstance(each, int)), 0)
    target = next((player.window(each).id for each in arguments if isinstance(each, str)), "")
    return player.act(Command(player.step.verb.action, number), target)
