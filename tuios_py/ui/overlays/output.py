"""What a command printed."""

from typing import Any

from tuios_py.commands.verb import Result, Verb
from tuios_py.ui.core.frontend import Frontend


def show_output(frontend: Frontend, verb: Verb[Any], result: Result) -> None:
    frontend.notices.say(result.plain(), "failure" if result.status() else "info")
