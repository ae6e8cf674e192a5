"""Reading a file of authorized keys, with the checks of sshd's StrictModes."""

import logging
import os
import shlex
import stat
from functools import lru_cache
from pathlib import Path

import asyncssh
from asyncssh import SSHAuthorizedKeys

from tuios_py.errors import TuiosError

log = logging.getLogger(__name__)


def read(path: Path) -> str:
    """Nothing if there is no such file. Raises if another user could have added a key to it."""
    try:
        if path.samefile(os.devnull):
            return ""
        real = path.resolve()
        if not real.is_file():
            raise TuiosError(f"{path} is not a regular file.", "Name a file of keys.")
        _require_private(real, path)
        # Whoever can replace a link chooses the file, so the link's folders count too.
        for folder in (real.parent, path.parent.resolve()):
            _require_private_folders(folder, path)
        return real.read_text("utf-8-sig", errors="replace")
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise TuiosError(f"Cannot read {path}: {error.strerror}.", "Name a file of keys.") from None


@lru_cache(maxsize=2)
def parse(path: Path, text: str) -> list[SSHAuthorizedKeys]:
    """Line by line, since asyncssh would drop a bad line in silence or all lines with it."""
    entries = []
    for number, line in enumerate(map(str.strip, text.splitlines()), start=1):
        if line and not line.startswith("#"):
            try:
                entries.append(asyncssh.import_authorized_keys(line))
            except ValueError:
                log.warning("Skipped line %d of %s: not a public key in UTF-8.", number, path)
    return entries


def _require_private_folders(nearest: Path, keys: Path) -> None:
    """Up to the home folder or, for a file outside it, the root."""
    home = Path.home().resolve()
    for folder in (nearest, *nearest.parents):
        # In a sticky folder such as /tmp, nobody else can replace a folder of ours.
        _require_private(folder, keys, may_be_sticky=folder != nearest)
        if folder == home:
            break


def _require_private(place: Path, keys: Path, may_be_sticky: bool = False) -> None:
    status = place.stat()
    problem = f"Another user can add a key to {keys}"
    if status.st_uid not in (0, os.getuid()):
        raise TuiosError(f"{problem}: {place} is theirs.", "Keep a copy of your own in ~/.ssh.")
    is_sticky = status.st_mode & stat.S_ISVTX
    if status.st_mode & (stat.S_IWGRP | stat.S_IWOTH) and not (is_sticky and may_be_sticky):
        fix = f"Run: chmod go-w {shlex.quote(str(place))}"
        raise TuiosError(f"{problem}.", "Move it to ~/.ssh." if is_sticky else fix)
