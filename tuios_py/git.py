"""Which branch a folder is on. It reads git's own files, since starting git takes too long."""

import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from tuios_py.wording import REPLACEMENT, printable

_LONGEST_LINE = 4096
_SHORT_HASH = 7
# What HEAD names in a repository that keeps its references in a reftable.
_UNKNOWN = ".invalid"


def branch_of(folder: str) -> str:
    """The start of the commit's hash if HEAD is detached, and "" outside a repository."""
    for git in _places_of_git(folder):
        if os.path.lexists(git):
            # In a worktree or a submodule it is a file that names the real folder.
            if link := _first_line(git).removeprefix("gitdir: "):
                git = git.parent / link
            head = _first_line(git / "HEAD")
            name = head.removeprefix("ref: ").removeprefix("refs/heads/")
            name = head[:_SHORT_HASH] if name == head else name
            return "" if name == _UNKNOWN else printable(name[:200], REPLACEMENT)
    return ""


@lru_cache(maxsize=256)
def _places_of_git(folder: str) -> list[Path]:
    """Making paths takes longer than looking at them."""
    path = Path(folder)
    return [top / ".git" for top in (path, *path.parents) if path.is_absolute()]


def _first_line(file: Path) -> str:
    with suppress(OSError, ValueError):
        if file.is_file():  # a named pipe would block
            with file.open("rb") as stream:
                return os.fsdecode(stream.readline(_LONGEST_LINE)).strip()
    return ""
