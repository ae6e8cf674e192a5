"""The lines that were typed at the command prompt."""

from contextlib import suppress
from pathlib import Path

from tuios_py.config import paths
from tuios_py.config.files import FileError, write_text
from tuios_py.config.options import Config

_MOST_LINES = 500
# Those that this client was not to write, or could not.
_unsaved: list[str] = []


def recall() -> list[str]:
    """Oldest first. The file is read anew, since other clients add to it."""
    return _latest([*_read(), *_unsaved])


def remember(line: str, config: Config) -> None:
    """As in a shell, a line that starts with a space is left out."""
    if line.startswith(" "):
        return
    _unsaved[:] = _latest([*_unsaved, line])
    if config.daemon.save_history and not paths.is_private():
        with suppress(OSError, FileError):
            _file().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_text(_file(), "\n".join([*_latest([*_read(), line]), ""]), new_mode=0o600)
            _unsaved.remove(line)


def _file() -> Path:
    return paths.state_folder() / "command_history"


def _read() -> list[str]:
    with suppress(OSError):
        return _file().read_text("utf-8", "replace").splitlines()
    return []


def _latest(lines: list[str]) -> list[str]:
    """Each once, where it last appears."""
    return list(dict.fromkeys(filter(None, reversed(lines))))[:_MOST_LINES][::-1]
