"""The commands that a client carries out itself, or has a part in."""

from importlib import import_module
from typing import cast

from tuios_py.commands.verbs.clients import (
    DetachClient,
    HeldInput,
    OpenOverlay,
    PasteClipboard,
    SetMode,
    ShowKeys,
)
from tuios_py.commands.verbs.copying import PasteBuffer
from tuios_py.commands.verbs.floating import ToggleScratch
from tuios_py.commands.verbs.inbox import UseSidebar
from tuios_py.config import paths
from tuios_py.config.keymap import Table
from tuios_py.input import PASTE_LIMIT, Paste
from tuios_py.ui.core.clipboard import read_clipboard
from tuios_py.ui.core.frontend import Frontend, SidebarPart, handle
from tuios_py.ui.core.saving import override_option
from tuios_py.ui.drawing.modal import Outcome

# The function in `ui.overlays` that opens each, or the overlay's class if it needs nothing.
# Importing it on first use keeps start-up short.
OVERLAYS = {
    "prompt": "command_prompt.open_prompt",
    "palette": "palette.Palette",
    "help": "help.Help",
    "launcher": "launcher.launcher",
    "settings": "settings.open_settings",
    "themes": "themes.ThemePicker",
    "log": "log.toggle_logs",
    "inbox": "inbox.open_inbox",
    **dict.fromkeys(["windows", "workspaces", "sessions"], "switchers.open_switcher"),
    "search": "history.HistorySearch",
    "shell-commands": "history.browse_commands",
    **dict.fromkeys(["layouts", "tapes"], "saved.open_library"),
    "save-layout": "saved.save_layout",
    "record-tape": "saved.record_tape",
    "review-tape": "review.review_tape",
    "rename-window": "naming.rename_window",
    "rename-workspace": "naming.rename_workspace",
    "rename-session": "naming.rename_session",
    "window-accent": "accents.set_accent",
    "session-accent": "accents.set_session_accent",
    "copies": "copies.choose_copy",
    "numbers": "numbers.pick_number",
    "close-workspace": "questions.close_workspace",
    "close-window": "questions.close_window",
    **dict.fromkeys(["quit", "kill-session"], "questions.end_session"),
}


@handle.register
def open_overlay(verb: OpenOverlay, frontend: Frontend) -> Outcome:
    module, _, name = OVERLAYS[verb.overlay].partition(".")
    opener = getattr(import_module(f"tuios_py.ui.overlays.{module}"), name)
    if isinstance(opener, type):
        frontend.open(opener(frontend))
        return None
    return cast(Outcome, opener(frontend, verb))


@handle.register
def set_mode(verb: SetMode, frontend: Frontend) -> None:
    frontend.set_mode(Table(verb.mode))


@handle.register
def toggle_scratch(verb: ToggleScratch, frontend: Frontend) -> None:
    """At once, so that what is typed behind the key is not taken for window mode's commands."""
    if not frontend.state.popup:
        frontend.set_mode(Table.TERMINAL)
    frontend.link.post(verb)


@handle.register
def detach_client(verb: DetachClient, frontend: Frontend) -> Outcome:
    link = frontend.link
    if verb != DetachClient():
        link.post(verb)
    elif paths.is_private() and not link.is_remote:  # its session ends with this client
        return open_overlay(OpenOverlay(overlay="quit"), frontend)
    else:
        link.detach()
    return None


@handle.register
def held_input(verb: HeldInput, frontend: Frontend) -> None:
    if verb.decision == "send":
        frontend.link.release_input()
    else:
        frontend.link.discard_input()
        frontend.notices.say("Discarded what was waiting.")


@handle.register
async def paste_clipboard(verb: PasteClipboard, frontend: Frontend) -> None:
    data = await read_clipboard(frontend)
    if data is None:
        await frontend.link.call(PasteBuffer())
    elif len(data) > PASTE_LIMIT:
        frontend.notices.say(f"A paste may take at most {PASTE_LIMIT >> 20} MiB.", "warning")
    else:
        frontend.link.send(Paste(data))


@handle.register
def show_keys(verb: ShowKeys, frontend: Frontend) -> None:
    showing = not frontend.state.config.debug.show_key_events
    override_option(frontend, "debug.show_key_events", showing)
    frontend.notices.say("Showing keys, passwords too." if showing else "No longer showing keys.")


def sidebar_of(frontend: Frontend) -> SidebarPart:
    if frontend.sidebar is None:
        from tuios_py.ui.sidebar.sidebar import Sidebar

        frontend.sidebar = Sidebar(frontend)
    return frontend.sidebar


@handle.register
def use_sidebar(verb: UseSidebar, frontend: Frontend) -> Outcome:
    return sidebar_of(frontend).run(verb)
