"""Asks the daemon for the names that the command prompt completes."""

from tuios_py.commands.completion import Candidate, Source
from tuios_py.commands.verbs.automation import ListSaved
from tuios_py.commands.verbs.clients import ListClients
from tuios_py.commands.verbs.finding import ListPrograms
from tuios_py.commands.verbs.options import ListOptions, ListThemes
from tuios_py.commands.verbs.sessions import ListSessions
from tuios_py.commands.verbs.shell import ListFolders
from tuios_py.commands.verbs.windows import ListWindows
from tuios_py.commands.verbs.workspaces import ListWorkspaces
from tuios_py.config.settings import find_option
from tuios_py.ui.link.link import Link
from tuios_py.wording import counted


async def fetch(link: Link, source: Source) -> list[Candidate]:
    """Raises TuiosError."""
    match source.kind:
        case "window":
            windows = (await link.call(ListWindows(session=source.scope))).windows
            names = [row.display_name for row in windows]
            # A shared name finds no window, and a number would be read as an index.
            return [
                Candidate(name, f"on workspace {row.workspace}")
                if names.count(name) == 1 and name[:1].isalpha() and name.isprintable()
                else Candidate(row.window_id[:8], f"{name}, on workspace {row.workspace}")
                for row, name in zip(windows, names, strict=True)
            ]
        case "session":
            sessions = (await link.call(ListSessions())).sessions
            return [Candidate(row.label, counted(row.window_count, "window")) for row in sessions]
        case "client":
            return [
                Candidate(row.client_id, f"{row.session} {row.width}x{row.height} {row.tty}")
                for row in (await link.call(ListClients())).clients
            ]
        case "workspace":
            workspaces = (await link.call(ListWorkspaces())).workspaces
            return [Candidate(str(row.workspace), row.name) for row in workspaces]
        case "option":
            options = (await link.call(ListOptions())).options
            return [Candidate(row.path, row.description) for row in options if not row.deprecated]
        case "value":
            path = find_option(source.scope).path
            return [
                Candidate(value, "the default" if value == row.default else "")
                for row in (await link.call(ListOptions(prefix=path))).options
                if row.path == path
                for value in row.accepted or _plain_values(row.default)
            ]
        case "theme":
            return list(map(Candidate, (await link.call(ListThemes(filter=source.scope))).themes))
        case "layout" | "tape":
            files = (await link.call(ListSaved(kind=source.kind))).files
            return [Candidate(file.name, file.summary) for file in files]
        case "folder":
            folders = (await link.call(ListFolders(parent=source.scope))).folders
            return [Candidate(f"{source.scope}{name}/") for name in folders]
        case "program":
            homes = (await link.call(ListPrograms())).folders
            return sorted(Candidate(name, home) for home in homes for name in homes[home])


def _plain_values(default: str) -> list[str]:
    if default in ("true", "false"):
        return ["true", "false"]
    return [default] if default else []
