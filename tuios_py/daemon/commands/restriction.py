"""Holding a restricted connection to what it may do, and to its own session."""

from contextlib import suppress
from typing import Any

import psutil
from msgspec.structs import replace

from tuios_py.commands.envelope import ErrorCode, Hint, VerbError
from tuios_py.commands.reach import is_within_reach
from tuios_py.commands.verb import Verb, WindowVerb
from tuios_py.commands.verbs.server import Restrict
from tuios_py.daemon.commands.caller import Caller, handle
from tuios_py.daemon.commands.keystrokes import has_leader, words_of
from tuios_py.daemon.core.session import LiveSession


@handle.register
def restrict(verb: Restrict, caller: Caller) -> None:
    if caller.client or caller.home:
        raise _forbidden("Only a script's own connection can be restricted.")
    caller.restriction = replace(verb, window=_pane_of(verb, caller))


def confine(verb: Verb[Any], limits: Restrict, caller: Caller) -> Verb[Any]:
    """The command, aimed at the caller's own session and pane wherever it names none."""
    everywhere = limits.scope == "all"
    if not is_within_reach(type(verb), limits.write, everywhere):
        raise _forbidden(f"This connection may not use {verb.verb}.", _advice(type(verb), limits))
    own = next((each for each in caller.sessions if limits.window in each.windows), None)
    aimed = replace(verb)
    if not everywhere:
        if own is None:
            raise _forbidden("This connection is from outside any pane.", "It needs --scope all.")
        _keep_within(aimed, own, limits, caller)
    elif own:
        aimed.default_to(own.name, limits.window)
    return aimed


def _advice(verb: type[Verb[Any]], limits: Restrict) -> str:
    for flags, write, everywhere in [
        ("--write", True, limits.scope == "all"),
        ("--scope all", limits.write, True),
        ("--write and --scope all", True, True),
    ]:
        if is_within_reach(verb, write, everywhere):
            return f"It needs {flags}."
    return "No flag allows it."


def _keep_within(verb: Any, own: LiveSession, limits: Restrict, caller: Caller) -> None:
    """The same words for a session that does not exist, so that no names are given away."""
    named = filter(None, [verb.session, getattr(verb, "to_session", "")])
    if any(caller.sessions.get(name) is not own for name in named):
        raise _forbidden(f"This connection reaches only {own.label!r}.", "It needs --scope all.")
    verb.session = own.name
    # A client's keys can do anything anywhere.
    is_for_client = verb.verb == "send-keys" and has_leader(words_of(verb.keys, verb.raw))
    if getattr(verb, "client", "") or is_for_client:
        raise _forbidden("This connection may not act as a client.", "It needs --scope all.")
    if isinstance(verb, WindowVerb):
        verb.default_to(own.name, limits.window)
    if verb.verb == "send-keys":
        verb.window = verb.window or limits.window


def _pane_of(verb: Restrict, caller: Caller) -> str:
    """By descent, since agents start their MCP servers with little of the environment."""
    panes = {w.pane.pid: w.id for each in caller.sessions for w in each.listed() if not w.has_ended}
    with suppress(psutil.Error):
        process = psutil.Process(verb.pid) if verb.pid else None
        while process:
            if process.pid in panes:
                return panes[process.pid]
            process = process.parent()
    return verb.window


def _forbidden(problem: str, advice: str | None = None) -> VerbError:
    return VerbError(ErrorCode.FORBIDDEN, problem, Hint(detail=advice))
