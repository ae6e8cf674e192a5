"""The prompt for any command."""

from tuios_py.commands.verbs.clients import OpenOverlay
from tuios_py.ui.core.frontend import Frontend, Script
from tuios_py.ui.overlays.prompt import Prompt


def open_prompt(frontend: Frontend, verb: OpenOverlay) -> None:
    frontend.open(
        Prompt(frontend, "Command", lambda text: frontend.execute(Script((text,))), verb.text)
    )
