"""Project tapes: which may be offered at all, and which of them the user has trusted.

Trust is a real path together with the SHA-256 of its bytes. The file is the Go TUIOS's.
"""

import os
import stat
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from tuios_py.automation.library import PROJECT_TAPE
from tuios_py.commands.verbs.automation import Standing
from tuios_py.config import paths
from tuios_py.config.files import FileError, decode_text, parse_toml, read_text, write_text
from tuios_py.config.schema import to_toml

MAX_BYTES = 64 * 1024


class ProjectTape(Struct, frozen=True):
    folder: Path
    file: Path  # its real path
    digest: str
    text: str


class _Trusted(Struct, omit_defaults=True):
    path: str
    sha256: str
    trusted_at: datetime | None = None


class _Denied(Struct, omit_defaults=True):
    path: str
    denied_at: datetime | None = None


class _Decisions(Struct):
    trusted: list[_Trusted] = []
    denied: list[_Denied] = []


def read_project_tape(folder: Path) -> ProjectTape | None:
    """None if the folder has none. Raises FileError for one that others could have written."""
    if not os.path.lexists(folder / PROJECT_TAPE):
        return None
    file = Path(os.path.realpath(folder), PROJECT_TAPE)
    # A link is refused: it would run a trusted tape's commands in another folder.
    if not f"{folder}{file}".isprintable():
        raise FileError(file, "its path has unprintable characters. Rename the folder.")
    try:
        for ancestor in file.parents:
            mode = ancestor.stat().st_mode
            if mode & stat.S_IWOTH and not mode & stat.S_ISVTX:
                raise FileError(file, f"anyone can write to {ancestor}. Use chmod o-w on that.")
        _require_own(file, file.lstat())
        # Checked again through the descriptor, in case it was swapped meanwhile.
        with os.fdopen(os.open(file, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW), "rb") as stream:
            _require_own(file, os.fstat(stream.fileno()))
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise FileError(file, f"cannot read it: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise FileError(file, f"a project tape takes at most {MAX_BYTES >> 10} KiB. Shorten it.")
    import hashlib  # which loads OpenSSL

    return ProjectTape(folder, file, hashlib.sha256(data).hexdigest(), decode_text(file, data))


def standing_of(tape: ProjectTape) -> Standing:
    decisions, path = _read_decisions(), str(tape.file)
    if any(entry.path == path for entry in decisions.denied):
        return "denied"
    digests = [entry.sha256 for entry in decisions.trusted if entry.path == path]
    return "trusted" if tape.digest in digests else "changed" if digests else "new"


def decide(tape: ProjectTape, trusted: bool) -> None:
    """Trust these bytes at this path, or deny the path whatever it will hold."""
    decisions, path = _read_decisions(), str(tape.file)
    decisions.trusted = [entry for entry in decisions.trusted if entry.path != path]
    decisions.denied = [entry for entry in decisions.denied if entry.path != path]
    now = datetime.now(UTC).replace(microsecond=0)
    if trusted:
        decisions.trusted.append(_Trusted(path, tape.digest, now))
    else:
        decisions.denied.append(_Denied(path, now))
    # Not with tomlkit, which the daemon would have to load at every start.
    lines = []
    for table, entries in msgspec.to_builtins(decisions, builtin_types=[datetime]).items():
        for entry in entries:
            lines.append(f"[[{table}]]")
            for key, value in entry.items():
                lines.append(
                    f"{key} = {to_toml(value) if isinstance(value, str) else value.isoformat()}"
                )
    write_text(_trust_file(), "\n".join(lines) + "\n", new_mode=0o600)


def _trust_file() -> Path:
    return paths.data_folder() / "tape-trust.toml"


def _read_decisions() -> _Decisions:
    file = _trust_file()
    try:
        _require_own(file, file.stat())
        return msgspec.convert(parse_toml(file, read_text(file)), _Decisions)
    except FileNotFoundError:
        return _Decisions()
    except (OSError, msgspec.ValidationError) as error:
        raise FileError(file, f"{error}. Correct or delete it.") from None


def _require_own(file: Path, status: os.stat_result) -> None:
    if not stat.S_ISREG(status.st_mode):
        raise FileError(file, "it is not a regular file. Replace it with one.")
    if status.st_uid != os.getuid():
        raise FileError(file, "it belongs to another user. Make a copy of your own.")
    if status.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
        raise FileError(file, "others can write to it. Use chmod go-w on it.")
