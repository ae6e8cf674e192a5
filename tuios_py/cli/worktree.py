"""`tuios worktree`: a branch with its own folder and its own session."""

import os
import shlex
import shutil
from contextlib import suppress
from pathlib import Path

import click
from msgspec.structs import replace

from tuios_py.agents import worktrees
from tuios_py.agents.worktrees import Worktree, git
from tuios_py.cli.remote import call, print_json
from tuios_py.client import NoDaemon
from tuios_py.client.defaults import origin_here
from tuios_py.commands.tables import columns
from tuios_py.commands.verbs.clients import SwitchSession
from tuios_py.commands.verbs.sessions import KillSession, ListSessions, NewSession
from tuios_py.commands.verbs.windows import NewWindow
from tuios_py.config import paths
from tuios_py.errors import TuiosError, did_you_mean
from tuios_py.escaping import as_text
from tuios_py.saved.store import Store
from tuios_py.wording import counted

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.group()
def worktree() -> None:
    """Give a branch its own git worktree and session."""


@worktree.command()
@click.argument("branch")
@click.option("--repo", type=_FOLDER, default=".", help="Default: the current folder's.")
@click.option("--base", default="", help="Where a new branch starts. Default: HEAD.")
@click.option("--name", default="", help="The session's. Default: REPO-BRANCH.")
@click.option("--agent", default="", help="A command to start there, such as claude.")
@click.option("-d", "--detach", is_flag=True, help="Leave the session running unseen.")
@click.pass_context
def new(
    context: click.Context, branch: str, repo: Path, base: str, name: str, agent: str, detach: bool
) -> None:
    """Check a branch out in a folder of its own, making it if need be, and go to its session."""
    try:
        command = shlex.split(agent)
    except ValueError as error:
        raise TuiosError(f"--agent is not a command line: {error}.") from None
    if command:
        _require_program(command[0])
    tree = worktrees.create(repo.absolute(), branch, base)
    session = next(iter(_sessions_in(tree)), "")
    if not session:
        origin = replace(origin_here({}), cwd=bytes(tree.path))
        wanted = name or f"{tree.repo_name}-{tree.path.name}"[:100]
        try:
            session = call(NewSession(session=wanted, origin=origin)).session
        except TuiosError as error:
            raise TuiosError(str(error), "The worktree is made. Give another --name.") from None
    if command:
        call(NewWindow(session=session, command=command, cwd=str(tree.path), stay=True))
    click.echo(as_text(f"Session {session} is in {tree.path}"))
    if detach or not (os.isatty(0) and os.isatty(1)):
        return
    if os.environ.get("TUIOS_SOCKET") == str(paths.socket_path()):
        call(SwitchSession(name=session))
    else:
        from tuios_py.cli.attach import attach

        context.invoke(attach, name=session)


@worktree.command()
@click.option("--repo", type=_FOLDER, help="Only this repository's.")
@click.option("--json", "as_json", is_flag=True, help="Print them as a JSON array.")
def ls(repo: Path | None, as_json: bool) -> None:
    """List the worktrees, with their sessions and how many files are uncommitted."""
    rows = [
        {
            "session": next(iter(_sessions_in(tree)), ""),
            "repo": tree.repo_name,
            "branch": tree.branch,
            "changes": len(tree.changes()),
            "path": str(tree.path),
        }
        for tree in worktrees.existing(worktrees.repository_of(repo) if repo else None)
    ]
    if as_json:
        print_json(rows)
    elif rows:
        heading = [name.upper() for name in rows[0]]
        click.echo(as_text(columns([heading, *([*row.values()] for row in rows)])))
    else:
        click.echo("No worktrees. Make one with: tuios worktree new BRANCH")


@worktree.command()
@click.argument("name")
@click.option("--stash", is_flag=True, help="Put uncommitted work in the repository's stash.")
@click.option("--force", is_flag=True, help="Delete uncommitted work.")
@click.option("--keep-session", is_flag=True, help="Leave its session running.")
def rm(name: str, stash: bool, force: bool, keep_session: bool) -> None:
    """Remove a worktree, named by its session, branch or folder, and end its session.

    The branch stays. Uncommitted work is refused; files that git ignores are deleted.
    """
    tree = _find(name)
    sessions = [] if keep_session else _sessions_in(tree)
    if not force and tree.has_stray_commits():
        advice = f"Keep them with: {shlex.join(['git', '-C', str(tree.path), 'branch', 'NAME'])}"
        raise TuiosError(f"{tree.path} has commits that are on no branch.", advice)
    if stash and tree.changes():
        git(tree.path, "stash", "push", "--include-untracked", "-m", f"worktree {tree.branch}")
    if not force and (changes := tree.changes()):
        files = ", ".join(line[3:] for line in changes[:5]) + ", ..." * (len(changes) > 5)
        problem = f"{tree.path} has uncommitted work in {counted(len(changes), 'file')}: {files}."
        raise TuiosError(problem, "Commit it, or add --stash to keep it or --force to lose it.")
    git(tree.repo, "worktree", "remove", *["--force"] * force, str(tree.path))
    click.echo(as_text(f"Removed {tree.path}. Its branch stays."))
    for session in sessions:  # last, since this may be running in it
        with suppress(NoDaemon):
            call(KillSession(session=session))


def _require_program(name: str) -> None:
    """A relative path is taken on trust, since it starts from a folder that is not made yet."""
    is_relative = "/" in name and not name.startswith("/")
    if not (is_relative or shutil.which(name)):
        raise TuiosError(f"There is no program {name!r}.", "Check --agent and PATH.")


def _find(name: str) -> Worktree:
    known = [(t, [*_sessions_in(t), t.branch, str(t.path)]) for t in worktrees.existing()]
    found = [t for t, names in known if name in names or Path(name).resolve() == t.path]
    if len(found) > 1:
        raise TuiosError(f"{name!r} names more than one worktree.", "Give its session or folder.")
    if not found:
        guess = did_you_mean(name, [each for _, names in known for each in names])
        raise TuiosError(f"No worktree is named {name!r}.", guess or "See: tuios worktree ls")
    return found[0]


def _sessions_in(tree: Worktree) -> list[str]:
    """Those that were started in its folder."""
    try:
        rows = call(ListSessions()).sessions
    except NoDaemon:
        rows = [saved.row() for saved in Store(paths.saved_folder()).survey()[0]]
    return [row.label for row in rows if row.cwd == str(tree.path)]
