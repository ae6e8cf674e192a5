"""Runs the user's own command lines, from a binding or the prompt."""

import asyncio
from typing import Any

from msgspec.structs import replace

from tuios_py.commands.actions import lines_for
from tuios_py.commands.line import Line, parse
from tuios_py.commands.placeholders import ASK
from tuios_py.commands.verb import Result, SessionVerb, Trait, Verb, WindowVerb
from tuios_py.commands.verbs.clients import DetachClient
from tuios_py.commands.verbs.shell import GetContext, Shell
from tuios_py.commands.verbs.waits import Run
from tuios_py.errors import TuiosError
from tuios_py.ui.core.frontend import Frontend, Script, handle
from tuios_py.ui.overlays import questions


@handle.register
async def run_script(script: Script, frontend: Frontend) -> None:
    """Later input waits, until the script is done or comes to a command that takes its time."""
    lines = [parse(line) for text in script.lines for line in lines_for(text)]
    wanted = list(dict.fromkeys(name for line in lines for name in line.placeholders))
    asked = [name for name in wanted if name.startswith(ASK)]
    if unanswered := [name for name in asked if name not in script.answers]:
        _ask(frontend, script, unanswered[0])
        return
    values = dict(script.answers)
    if facts := [name for name in wanted if name not in asked]:
        context = await frontend.link.call(GetContext(window=script.window, placeholder=facts))
        values |= {name: context.values.get(name, "") for name in facts}
    # All are built first, so that a bad value keeps the whole list from running.
    verbs = [_build(line, values, script.window) for line in lines]
    for index, verb in enumerate(verbs):
        if verb.seconds_to_wait() != 0:
            frontend.in_background(_finish(verbs[index:], await _place(frontend), script, frontend))
            await asyncio.sleep(0)  # so that it is sent ahead of the keys that waited
            return
        if not await _step(verb, script, frontend):
            return


def _ask(frontend: Frontend, script: Script, name: str) -> None:
    from tuios_py.ui.overlays.prompt import Prompt

    def go_on(answer: str) -> None:
        frontend.execute(replace(script, answers={**script.answers, name: answer}))

    frontend.open(Prompt(frontend, name.removeprefix(ASK) or "Value", go_on))


def _build(line: Line, values: dict[str, str], window: str) -> Verb[Any]:
    verb = line.build(values)
    if isinstance(verb, WindowVerb):
        verb.window = verb.window or window
    return verb


async def _place(frontend: Frontend, session: str = "") -> tuple[str, str]:
    """A session, by default the one on show, and its focused window."""
    context = await frontend.link.call(GetContext(session=session))
    return context.session, context.window_id


async def _finish(
    verbs: list[Verb[Any]], place: tuple[str, str], script: Script, frontend: Frontend
) -> None:
    """The user may move on meanwhile. Only the list's own steps change where it acts."""
    for verb in verbs:
        if isinstance(verb, SessionVerb) and not _is_for_this_client(verb):
            verb.default_to(*place)
        may_move = verb is not verbs[-1] and verb.seconds_to_wait() == 0
        sessions = (place[0], "") if may_move else ()
        before = [await _place(frontend, each) for each in sessions]
        if not await _step(verb, script, frontend):
            if verb is not verbs[-1] and not frontend.link.is_up:
                cut_short = "The daemon went away, so the rest of a binding did not run."
                frontend.notices.say(cut_short, "error")
            return
        for session, earlier in zip(sessions, before, strict=True):
            if (now := await _place(frontend, session)) != earlier:
                place = now


def _is_for_this_client(verb: Verb[Any]) -> bool:
    is_for_another = bool(getattr(verb, "client", "") or getattr(verb, "session", ""))
    return (Trait.IN_CLIENT in verb.traits and not is_for_another) or verb == DetachClient()


async def _step(verb: Verb[Any], script: Script, frontend: Frontend) -> bool:
    """Says whether to go on. Raises TuiosError, which lets the prompt stay open."""
    if script.is_bound and await questions.ask_if_it_ends_a_session(frontend, verb):
        return False
    if _is_for_this_client(verb):
        if (waiting := handle(verb, frontend)) is not None:
            await waiting
        return True
    try:
        result: Result = await frontend.link.call(verb)
    except TuiosError as error:
        if not isinstance(verb, Shell):
            raise
        frontend.notices.say(str(error), "failure")
        return False
    _report(verb, result, frontend)
    return result.status() == 0


def _report(verb: Verb[Any], result: Result, frontend: Frontend) -> None:
    if Trait.QUERY in verb.traits or isinstance(verb, Run) or result.status():
        from tuios_py.ui.overlays.output import show_output

        show_output(frontend, verb, result)
    if remark := result.remark():
        frontend.notices.say(remark, "warning")
