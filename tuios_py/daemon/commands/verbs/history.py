import asyncio
from itertools import islice

from tuios_py.commands.envelope import ErrorCode, Hint, VerbError
from tuios_py.commands.verbs.history import (
    SEARCH_SECONDS,
    Hits,
    ListCommands,
    Search,
    ShellCommand,
    ShellCommands,
)
from tuios_py.daemon.commands.caller import Caller, find_window, handle
from tuios_py.daemon.commands.searching import Searcher
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.errors import TuiosError
from tuios_py.history import prompts
from tuios_py.history.search import Pattern
from tuios_py.history.text import Text

_COMMANDS = 500


@handle.register
async def search(verb: Search, caller: Caller) -> Hits:
    try:
        pattern = Pattern(verb.pattern, verb.literal, verb.ignore_case)
    except TuiosError as error:
        hint = Hint(param="pattern", detail="For plain text, set literal.")
        raise VerbError(ErrorCode.INVALID_PARAMS, str(error), hint) from None
    try:
        async with asyncio.timeout(SEARCH_SECONDS):
            return await Searcher(pattern, verb.limit, verb.context).search(_scope(verb, caller))
    except TimeoutError:
        hint = Hint(param="pattern", detail="Simplify the pattern, or name a session or window.")
        problem = f"The search did not finish within {SEARCH_SECONDS} seconds."
        raise VerbError(ErrorCode.TIMEOUT, problem, hint) from None


def _scope(verb: Search, caller: Caller) -> list[LiveWindow]:
    """Nearest first: the session in use, and in each session the focused window."""
    sessions = caller.sessions.by_recency()
    if caller.client:
        sessions.sort(key=lambda session: caller.client not in session.clients)
    if verb.session:
        sessions = [caller.sessions.find(verb.session)]
    if verb.window:
        return [find_window(sessions[0] if sessions else caller.sessions.find(""), verb.window)]
    return [window for session in sessions for window in _focused_first(session)]


def _focused_first(session: LiveSession) -> list[LiveWindow]:
    return sorted(session.listed(), key=lambda window: window is not session.focused)


@handle.register
def list_commands(verb: ListCommands, caller: Caller) -> ShellCommands:
    window = caller.window(verb)
    text = Text(window.pane.terminal.state.main)
    commands = [
        ShellCommand(
            each.text,
            len(each.output),
            text.read_lines(each.output[: verb.output], tabs=True),
            each.row,
        )
        for each in islice(prompts.commands(text), _COMMANDS)
    ]
    return ShellCommands(window.session.model.name, window.id, commands)
