"""Renaming windows, workspaces and sessions."""

from collections.abc import Awaitable, Callable
from typing import Any

from msgspec.structs import replace

from tuios_py.commands.verb import NAME_LIMIT, Verb
from tuios_py.commands.verbs.clients import OpenOverlay
from tuios_py.commands.verbs.sessions import SessionInfo, SetSessionName
from tuios_py.commands.verbs.windows import ListWindows, SetWindow
from tuios_py.commands.verbs.workspaces import ListWorkspaces, SetWorkspaceName
from tuios_py.errors import TuiosError
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.overlays.prompt import Prompt

Then = Callable[[], Awaitable[None]] | None


# These ask the daemon, since the scene may be older than the keys that came before.


async def rename_window(frontend: Frontend, verb: OpenOverlay) -> None:
    listing = await frontend.link.call(ListWindows())
    target = verb.window or listing.focused_window_id
    row = next((row for row in listing.windows if row.window_id == target), None)
    if row is None:
        raise TuiosError("There is no window to rename.")
    ask_window_name(frontend, "", target, row.custom_name, row.title)


async def rename_workspace(frontend: Frontend, verb: OpenOverlay) -> None:
    listing = await frontend.link.call(ListWorkspaces())
    number = verb.workspace or listing.current_workspace
    name = next((row.name for row in listing.workspaces if row.workspace == number), "")
    ask_workspace_name(frontend, number, name)


async def rename_session(frontend: Frontend, verb: OpenOverlay) -> None:
    details = await frontend.link.call(SessionInfo())
    ask_session_name(frontend, details.session_name, details.display_name)


def ask_window_name(
    frontend: Frontend, session: str, window: str, name: str, title: str, then: Then = None
) -> None:
    note = "Left empty, it shows its program's title."
    verb = SetWindow(session=session, window=window)
    _ask(frontend, "Rename window", verb, name, title, note, then)


def ask_workspace_name(frontend: Frontend, number: int, name: str, then: Then = None) -> None:
    note = "Left empty, it shows its number."
    verb = SetWorkspaceName(workspace=number)
    _ask(frontend, f"Rename workspace {number}", verb, name, str(number), note, then)


def ask_session_name(frontend: Frontend, session: str, name: str, then: Then = None) -> None:
    verb = SetSessionName(session=session)
    _ask(frontend, "Rename session", verb, name, session, f"It also answers to {session}.", then)


def _ask(
    frontend: Frontend,
    heading: str,
    verb: Verb[Any],
    name: str,
    placeholder: str,
    note: str,
    then: Then,
) -> None:
    """`verb` is sent with the text that is typed as its `name`."""

    async def rename(text: str) -> None:
        if len(text) > NAME_LIMIT:
            raise TuiosError(f"A name takes at most {NAME_LIMIT} characters, not {len(text)}.")
        await frontend.link.call(replace(verb, name=text))
        if then:
            await then()

    frontend.open(Prompt(frontend, heading, rename, name, placeholder, note))
