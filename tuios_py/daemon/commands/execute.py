"""The one way to run a command, whether a key, the mouse, the socket, a tape or a hook asks."""

import inspect
import time
from collections.abc import Awaitable, Sequence
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from msgspec.structs import replace

from tuios_py.commands.envelope import ErrorCode, Hint, VerbError
from tuios_py.commands.line import parse
from tuios_py.commands.placeholders import ASK
from tuios_py.commands.verb import Ok, Result, SessionVerb, Trait, Verb, WindowVerb
from tuios_py.commands.verbs.shell import GetContext
from tuios_py.daemon.commands import verbs
from tuios_py.daemon.commands.caller import Caller, run_handler
from tuios_py.daemon.commands.restriction import confine
from tuios_py.daemon.commands.verbs.shell import get_context
from tuios_py.daemon.core.session import LiveSession
from tuios_py.errors import TuiosError

# Importing a module registers its handlers.
for _module in iter_modules(verbs.__path__):
    import_module(f"{verbs.__name__}.{_module.name}")


def execute(verb: Verb[Any], caller: Caller) -> Result | Awaitable[Result]:
    """Synchronous unless the command waits, so that later keys never overtake it."""
    if caller.is_read_only:
        _check_viewer(verb, caller)
    if caller.restriction:
        verb = confine(verb, caller.restriction, caller)
    verb.check()
    if not isinstance(verb, SessionVerb):
        return run_handler(verb, caller)
    if Trait.IN_CLIENT in verb.traits:
        return _in_client(verb, caller)
    try:
        session = caller.session(verb)
    except VerbError:  # its handler knows whether it can do without
        return run_handler(verb, caller)

    client, changes = caller.target(verb), not verb.traits & (Trait.QUERY | Trait.PASSIVE)
    if changes and client and client is caller.client:
        session.use(client)
        client.copier.end_hints()
    with session.seen_by(client):
        if not changes:
            return run_handler(verb, caller)
        return _change(verb, caller, session)


async def finish(verb: Verb[Any], caller: Caller) -> Result:
    result = execute(verb, caller)
    return await result if inspect.isawaitable(result) else result


async def run_lines(
    lines: Sequence[str], caller: Caller, window: str = "", client: str = ""
) -> None:
    """In order, up to the first that fails. They are about `window`, if that is still open."""
    window = window if caller.home and window in caller.home.model.windows else ""
    parsed = [parse(line) for line in lines]
    wanted = [name for line in parsed for name in line.placeholders]
    if any(name.startswith(ASK) for name in wanted):
        raise TuiosError("There is nobody to ask.", "{ask:...} is for keys and the prompt.")
    values = get_context(
        GetContext(window=window, client=client, placeholder=wanted), caller
    ).values
    # All are built first, so that a bad value keeps the whole list from running.
    for verb in [line.build(values) for line in parsed]:
        if isinstance(verb, SessionVerb) and not verb.session:
            verb.client = verb.client or client
            if isinstance(verb, WindowVerb):
                verb.window = verb.window or window
        if (result := await finish(verb, caller)).status():
            raise TuiosError(result.remark() or f"{verb.verb} gave status {result.status()}.")


def require_for_viewers(verb: type[Verb[Any]] | None) -> None:
    if verb is None or Trait.FOR_VIEWERS not in verb.traits:
        hint = Hint(detail="It may only watch a session.")
        raise VerbError(ErrorCode.COMMAND_FAILED, "This connection is read-only.", hint)


def _check_viewer(verb: Verb[Any], caller: Caller) -> None:
    """A viewer reaches no other session or client, and learns none of their names."""
    reaches_out = isinstance(verb, SessionVerb) and (
        verb.session or verb.client or not caller.client or getattr(verb, "all_other", False)
    )
    require_for_viewers(None if reaches_out else type(verb))


def _change(
    verb: SessionVerb[Any], caller: Caller, session: LiveSession
) -> Result | Awaitable[Result]:
    # A tape or a hook will do its work again by itself when the recording is played.
    is_recorded = Trait.RECORDED in verb.traits and not caller.home
    write_down = caller.daemon.witness(session, verb) if is_recorded else None
    session.last_active = time.time()
    try:
        result = run_handler(verb, caller)
    finally:
        session.settle()
    if write_down:
        write_down()
    return result


async def _in_client(verb: SessionVerb[Any], caller: Caller) -> Result:
    client = caller.require_client(verb)
    if client.read_only:
        raise TuiosError("That client is a viewer.", "Name another with --client.")
    if isinstance(verb, WindowVerb) and verb.window:
        verb = replace(verb, window=caller.window(verb).id)
    await client.press([], replace(verb, session="", client=""))
    return Ok()
