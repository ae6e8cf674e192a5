"""The git worktrees that `tuios worktree` makes, one for each branch."""

import subprocess
import zlib
from pathlib import Path

from msgspec import Struct

from tuios_py.config import paths
from tuios_py.errors import TuiosError


class Worktree(Struct):
    path: Path
    repo: Path
    """The repository's own folder, with the objects and the branches."""
    branch: str

    @property
    def repo_name(self) -> str:
        return _name_of(self.repo)

    def changes(self) -> list[str]:
        """Whatever the user's own settings hide from `git status` is listed too."""
        everything = "--porcelain", "--untracked-files=normal", "--ignore-submodules=none"
        return git(self.path, "status", *everything).splitlines()

    def has_stray_commits(self) -> bool:
        """Those made on a detached HEAD would go with the worktree."""
        on_no_branch = "HEAD", "--not", "--branches", "--tags", "--remotes"
        return bool(git(self.path, "rev-list", "-1", *on_no_branch))


def git(folder: Path, *arguments: str) -> str:
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="surrogateescape",
        )
    except OSError as error:
        raise TuiosError(f"Cannot run git: {error.strerror}.", "Install it.") from None
    if done.returncode:
        said = " ".join(done.stderr.rpartition("fatal: ")[2].split())
        raise TuiosError(f"git {arguments[0]} failed: {said.rstrip('.')}.")
    return done.stdout.rstrip("\n")


def repository_of(folder: Path) -> Path:
    try:
        return (folder / git(folder, "rev-parse", "--git-common-dir")).resolve()
    except TuiosError as error:
        raise TuiosError(str(error), "Run it in a repository, or name one with --repo.") from None


def existing(repo: Path | None = None) -> list[Worktree]:
    found = []
    for link in sorted(_root().glob("*/*/.git")):
        try:
            branch = git(link.parent, "branch", "--show-current")
            found.append(Worktree(link.parent.resolve(), repository_of(link.parent), branch))
        except TuiosError:
            continue  # its repository is gone
    return [each for each in found if repo in (None, each.repo)]


def create(folder: Path, branch: str, base: str) -> Worktree:
    """Of a branch that exists here or on a remote, or else a new one from `base`."""
    repo = repository_of(folder)
    if branch.startswith("-") or base.startswith("-"):
        raise TuiosError("The name of a branch cannot start with a dash.")
    git(folder, "check-ref-format", "--branch", branch)
    if not base and (made := next((w for w in existing(repo) if w.branch == branch), None)):
        return made
    path = _root() / _name_of(repo) / branch.replace("/", "-")
    if path.exists():  # of a repository with the same name, or a branch spelt much the same
        path = path.with_name(f"{path.name}-{zlib.crc32(bytes(repo / branch)):08x}")
    refs = git(folder, "for-each-ref", "--format=%(refname)").splitlines()
    is_remote = any(r.startswith("refs/remotes/") and r.split("/", 3)[-1] == branch for r in refs)
    if not base and (f"refs/heads/{branch}" in refs or is_remote):
        git(folder, "worktree", "add", str(path), branch)
    else:
        git(folder, "worktree", "add", "-b", branch, str(path), base or "HEAD")
    return Worktree(path.resolve(), repo, branch)


def _name_of(repo: Path) -> str:
    return repo.parent.name if repo.name == ".git" else repo.name.removesuffix(".git")


def _root() -> Path:
    return paths.data_folder().absolute() / "worktrees"
