import os
import tempfile
from collections.abc import Awaitable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import IO

from msgspec.structs import replace

from tuios_py.commands.envelope import invalid_param
from tuios_py.commands.verbs.shell import Context, FolderList, GetContext, ListFolders, Shell
from tuios_py.config import paths
from tuios_py.daemon.commands.caller import Caller, handle
from tuios_py.daemon.commands.checks import checked_folder
from tuios_py.daemon.commands.verbs.finding import in_own_thread
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.daemon.observers import unseen
from tuios_py.errors import TuiosError
from tuios_py.panes.children import cannot_start
from tuios_py.panes.jobs import foreground_programs
from tuios_py.wording import REPLACEMENT, ending, is_utf8, printable, shorten

_TAIL_BYTES = 2048
_MOST_ENTRIES = 20_000


@handle.register
def shell(verb: Shell, caller: Caller) -> Awaitable[None]:
    if not verb.command:
        raise invalid_param("command", "shell needs a command.")
    session, window = caller.session(verb), _window_if_any(verb, caller)
    cwd = checked_folder(verb.cwd) or (window.pane.cwd() if window else "")
    program = session.environment.program(window.id if window else "", verb.command, cwd)
    variables = {name: value for name, _, value in (each.partition("=") for each in verb.env)}
    variables = (window.as_variables() if window else {}) | variables
    program = replace(program, environment={**program.environment, **variables})
    name = next((word for word in verb.command if word != "env" and "=" not in word), "env")
    name = printable(shorten(Path(name).name))
    try:
        # A file, since a pipe would end the program if the daemon were restarted.
        errors = tempfile.TemporaryFile(dir=paths.runtime_folder())  # noqa: SIM115
        return _require_success(name, unseen.start(program, errors), errors)
    except (OSError, ValueError) as error:
        raise cannot_start(name, error) from None


async def _require_success(name: str, ended: Awaitable[int], errors: IO[bytes]) -> None:
    with errors:
        if status := await ended:
            size = os.fstat(errors.fileno()).st_size
            tail = os.pread(errors.fileno(), _TAIL_BYTES, max(0, size - _TAIL_BYTES))
            lines = tail.decode(errors="replace").strip().splitlines()
            said = f": {printable(shorten(lines[-1], 200))}" if lines else "."
            raise TuiosError(f"{name} {ending(status)}{said}")


@handle.register
async def list_folders(verb: ListFolders, caller: Caller) -> FolderList:
    start = "home" if verb.parent.startswith("~/") else "pane.cwd"
    asked = GetContext(
        session=verb.session, client=verb.client, window=verb.window, placeholder=[start]
    )
    parent = Path(get_context(asked, caller).values[start], verb.parent.removeprefix("~/"))
    return FolderList(await in_own_thread(lambda: _folders_in(parent)))


def _folders_in(parent: Path) -> list[str]:
    names = []
    with suppress(OSError, ValueError), os.scandir(parent) as entries:
        for entry in islice(entries, _MOST_ENTRIES):
            with suppress(OSError):
                if entry.is_dir() and printable(entry.name) == entry.name:
                    names.append(entry.name)
    return sorted(names, key=lambda name: (name.startswith("."), name))


@handle.register
def get_context(verb: GetContext, caller: Caller) -> Context:
    session, client = caller.session(verb), caller.target(verb)
    window = _window_if_any(verb, caller)
    view = client.feed.views.get(window.id) if client and window else None
    home = session.environment.variables.get("HOME", "/")
    values: dict[str, str] = {}
    for name in verb.placeholder:
        match name:
            case "pane.cwd":
                values[name] = window.pane.cwd() if window else session.environment.cwd or home
            case "pane.id" | "pane.title" if window is None:
                raise TuiosError(f"There is no window for {{{name}}}.")
            case "pane.id" if window:
                values[name] = window.id
            case "pane.title" if window:
                values[name] = printable(window.label, REPLACEMENT)
            case "session":
                values[name] = session.label
            case "workspace":
                values[name] = str(session.views.workspace_of(client).number)
            case "home":
                values[name] = home
            case "selection" if view and view.selection:
                values[name] = view.selection.read(view.text)
            case "selection":
                raise TuiosError("Nothing is selected.", "Drag over some text, or use copy mode.")
    for name, value in values.items():
        if not is_utf8(value):
            raise TuiosError(f"{{{name}}} is not UTF-8.", "Rename that folder.")
    programs = foreground_programs(window.pane) if verb.programs and window else []
    mode = view.copy_mode if view and not view.frozen else None
    workspace = session.views.workspace_of(client)
    windows = 1 if workspace.raised else len(workspace.shown)
    is_copying = bool(mode and not mode.takes_text)
    return Context(
        values, programs, is_copying, windows, session.model.name, window.id if window else ""
    )


def _window_if_any(verb: Shell | GetContext, caller: Caller) -> LiveWindow | None:
    if verb.window:
        return caller.window(verb)
    return caller.session(verb).focused_by(caller.target(verb))
