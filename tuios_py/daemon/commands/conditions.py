"""What `wait-for` waits for. Each looks first, so what has happened already is not missed."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, get_args

from tuios_py.commands.envelope import ErrorCode, Hint, VerbError, invalid_param, unknown_choice
from tuios_py.commands.events import Event, EventType
from tuios_py.commands.verbs.agents import AgentState
from tuios_py.commands.verbs.waits import WaitFor
from tuios_py.daemon.commands.caller import AmbiguousWindow, Caller
from tuios_py.daemon.core.transcript import Transcript
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.patterns import compile_pattern

Found = dict[str, Any]

_ENDINGS = [EventType.WINDOW_EXIT, EventType.WINDOW_CLOSED]
# A busy pane is searched no more often than this.
_SEARCH_SECONDS = 0.01


@contextmanager
def watching(
    caller: Caller, window: LiveWindow, on_output: Callable[[], object] | None = None
) -> Iterator[asyncio.Event]:
    """An event that is set when the window ends and, with `on_output`, when it prints."""
    changed = asyncio.Event()

    def take(event: Event) -> None:
        if event.window == window.id:
            changed.set()
            if on_output:
                on_output()

    types = [*_ENDINGS, EventType.OUTPUT] if on_output else _ENDINGS
    if window.has_ended:
        changed.set()
    with caller.sessions.events.listen(types, take):
        yield changed


async def window_output(verb: WaitFor, caller: Caller) -> Found:
    try:
        pattern = compile_pattern(_required(verb, "pattern"))
    except ValueError as error:
        raise invalid_param("pattern", f"{error}.", "Patterns have RE2's syntax.") from None
    window = caller.window(verb)
    transcript = Transcript(window.pane.terminal, with_history=verb.source == "recent")
    with watching(caller, window, transcript.take_history) as changed:
        while True:
            changed.clear()
            is_last_look = window.has_ended
            if await transcript.matches(pattern):
                return {"window": verb.window or window.id, "pattern": verb.pattern}
            if is_last_look:
                raise _ended_first(window)
            await asyncio.sleep(_SEARCH_SECONDS)
            await changed.wait()


async def window_idle(verb: WaitFor, caller: Caller) -> Found:
    """Silence counts from now: a command that was just sent has yet to print."""
    window, started = caller.window(verb), time.monotonic()
    idle_ms = verb.idle or 500
    while (left := max(started, window.printed_at) + idle_ms / 1000 - time.monotonic()) > 0:
        await asyncio.sleep(left)
    return {"window": verb.window or window.id, "idle_ms": idle_ms}


async def window_exit(verb: WaitFor, caller: Caller) -> Found:
    try:
        window = caller.window(verb)
    except VerbError as error:
        gone = caller.daemon.closed_windows.find(
            caller.sessions.first_name(verb.session), verb.window
        )
        if gone is None or isinstance(error, AmbiguousWindow):
            raise
        return {"window": verb.window, "exit_code": gone.exit_code}
    with watching(caller, window) as ended:
        await ended.wait()
    return {"window": verb.window or window.id, "exit_code": window.exit_code}


async def command_end(verb: WaitFor, caller: Caller) -> Found:
    window = caller.window(verb)
    end = window.commands.next_end()
    with watching(caller, window) as ended:
        ending = asyncio.ensure_future(ended.wait())
        either: list[asyncio.Future[Any]] = [end, ending]
        try:
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        finally:
            end.cancel()
            ending.cancel()
    if end.cancelled():
        raise _ended_first(window)
    return {"window": verb.window or window.id, "exit_code": end.result()}


async def agent_state(verb: WaitFor, caller: Caller) -> Found:
    wanted = _states(_required(verb, "until"))
    session = caller.session(verb)
    named = caller.window(verb) if verb.window else None
    for window in [named] if named else session.listed():
        if window.agent.state in wanted:
            return {"window": window.id, "state": window.agent.state}

    def decides(event: Event) -> bool:
        if event.window != named.id if named else event.session != session.name:
            return False
        return event.state in wanted or event.type is last

    last = EventType.WINDOW_CLOSED if named else EventType.SESSION_CLOSED
    event = await _first(caller, [EventType.AGENT_STATE, last], decides)
    if event.type is last:
        problem = f"Session {session.name!r} ended first."
        raise _ended_first(named) if named else VerbError(ErrorCode.SESSION_NOT_FOUND, problem)
    return {"window": event.window, "state": event.state}


async def session_exists(verb: WaitFor, caller: Caller) -> Found:
    name = _required(verb, "session")
    while name not in caller.sessions:
        await _first(caller, [EventType.SESSION_CREATED, EventType.SESSION_RENAMED], bool)
    return {"session": name}


CONDITIONS: dict[str, Callable[[WaitFor, Caller], Awaitable[Found]]] = {
    "window-output": window_output,
    "window-idle": window_idle,
    "window-exit": window_exit,
    "command-end": command_end,
    "agent-state": agent_state,
    "session-exists": session_exists,
}


def advice_after_timeout(verb: WaitFor, caller: Caller) -> Hint:
    hint = Hint(param="timeout", detail="A timeout of 0 waits for ever.")
    with suppress(VerbError):
        if verb.condition == "command-end" and not caller.window(verb).commands.has_marks:
            hint.detail = "The shell in that pane does not mark its commands."
            hint.command = "tuios shell-integration --help"
    if "(?m" not in verb.pattern and (verb.pattern[:1] == "^" or verb.pattern[-1:] == "$"):
        hint.detail = "For ^ and $ to match at each line, start the pattern with (?m)."
    return hint


async def _first(caller: Caller, types: list[EventType], fits: Callable[[Event], bool]) -> Event:
    found: asyncio.Future[Event] = asyncio.get_running_loop().create_future()

    def take(event: Event) -> None:
        if not found.done() and fits(event):
            found.set_result(event)

    with caller.sessions.events.listen(types, take):
        return await found


def _required(verb: WaitFor, name: str) -> str:
    value: str = getattr(verb, name)
    if not value:
        raise invalid_param(name, f"{verb.condition} needs {name}.", verb=verb.verb)
    return value


def _states(until: str) -> list[str]:
    known = get_args(AgentState)
    states = [state.strip() for state in until.split(",")]
    for state in states:
        if state not in known:
            raise unknown_choice("until", state, known, f"There is no state {state!r}.")
    return states


def _ended_first(window: LiveWindow) -> VerbError:
    status = "" if window.exit_code is None else f", with status {window.exit_code}"
    problem = f"Window {window.id[:8]} ended first{status}."
    return VerbError(ErrorCode.WINDOW_NOT_FOUND, problem, Hint("list-windows", param="window"))
