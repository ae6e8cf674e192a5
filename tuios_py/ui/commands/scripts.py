"""Runs the user's own command lines, from a binding or the prompt."""

import asyncio
from dataclasses import replace
from typing import Any

from tuios_py.commands.actions import lines_for
from tuios_py.commands.line import Line, parse
from tuios_py.commands.placeholders import ASK
from tuios_py.commands.verb import Result, Trait, Verb, WindowVerb
from tuios_py.commands.verbs.clients import DetachClient
from tuios_py.commands.verbs.shell import GetContext, Shell
from tuios_py.commands.verbs.waits import Run
from tuios_py.errors import TuiosError
from tuios_py.ui.core.frontend import Frontend, Script, handle

_running: set[asyncio.Task[None]] = set()


@handle.register
async def run_script(script: Script, frontend: Frontend) -> None:
    """Later input waits, until the script is done or comes to a command that takes its time."""
    lines = [parse(line) for text in script.lines for line in lines_for(text)]
    wanted = list(dict.fromkeys(name for line in lines for name in line.placeholders))
    questions = [name for name in wanted if name.startswith(ASK)]
    if unanswered := [name for name in questions if name not in script.answers]:
        _ask(frontend, script, unanswered[0])
        return
    values = dict(script.answers)
    if facts := [name for name in wanted if name not in questions]:
        context = await frontend.link.call(GetContext(window=script.window, placeholder=facts))
        values |= {name: context.values.get(name, "") for name in facts}
    # All are built first, so that a bad value keeps the whole list from running.
    verbs = [_build(line, values, script.window) for line in lines]
    for index, verb in enumerate(verbs):
        if verb.seconds_to_wait() != 0:
            _running.add(task := asyncio.create_task(_finish(verbs[index:], frontend)))
            task.add_done_callback(_running.discard)
            await asyncio.sleep(0)  # so that it is sent ahead of the keys that waited
            return
        if not await _step(verb, frontend):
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


async def _finish(verbs: list[Verb[Any]], frontend: Frontend) -> None:
    with frontend.showing_errors():
        for verb in verbs:
            if not await _step(verb, frontend):
                return


async def _step(verb: Verb[Any], frontend: Frontend) -> bool:
    """Says whether to go on. Raises TuiosError, which lets the prompt stay open."""
    is_for_another = bool(getattr(verb, "client", "") or getattr(verb, "session", ""))
    if (Trait.IN_CLIENT in verb.traits and not is_for_another) or verb == DetachClient():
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
