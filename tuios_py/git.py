"""Which branch a folder is on. It reads git's own files, since starting git takes too long."""

import os
from contextlib import suppress
from pathlib import Path

from tuios_py.wording import REPLACEMENT, printable

_LONGEST_LINE = 4096
_SHORT_HASH = 7
# What HEAD names in a repository that keeps its references in a reftable.
_UNKNOWN = ".invalid"


def branch_of(folder: str) -> str:
    """The start of the commit's hash if HEAD is detached, and "" outside a repository."""
    path = Path(folder)
    for top in (path, *path.parents) if path.is_absolute() else ():
        if os.path.lexists(git := top / ".git"):
            # In a worktree or a submodule it is a file that names the real folder.
            if link := _first_line(git).removeprefix("gitdir: "):
                git = top / link
            head = _first_line(git / "HEAD")
            name = head.removeprefix("ref: ").removeprefix("refs/heads/")
            name = head[:_SHORT_HASH] if name == head else name
            return "" if name == _UNKNOWN else printable(name[:200], REPLACEMENT)
    return ""


def _first_line(file: Path) -> str:
    with suppress(OSError, ValueError):
        if file.is_file():  # a named pipe would block
            with file.open("rb") as stream:
                return os.fsdecode(stream.readline(_LONGEST_LINE)).strip()
    return ""
