"""Settings that follow config.toml as it is edited."""

from collections.abc import Mapping
from pathlib import Path

from tuios_py.config.paths import config_path
from tuios_py.config.settings import Settings, load_settings


class WatchedSettings:
    """Nothing polls, so that an idle process sleeps: its owner calls `refresh` when it is awake."""

    def __init__(self, overrides: Mapping[str, object]) -> None:
        self.overrides = dict(overrides)
        self._load(None)

    def refresh(self) -> bool:
        """Read the files again if one has changed, and say whether one had."""
        changed = any(_stamp(file) != stamp for file, stamp in self._stamps.items())
        if changed:
            self.reload()
        return changed

    def reload(self) -> None:
        self._load(self.current)

    def _load(self, previous: Settings | None) -> None:
        """Stamps are taken first where they can be, so that an edit meanwhile is not missed."""
        known = {file: _stamp(file) for file in (previous.watched if previous else [config_path()])}
        self.current = load_settings(self.overrides, previous)
        self._stamps = {f: known[f] if f in known else _stamp(f) for f in self.current.watched}


def _stamp(file: Path) -> tuple[int, int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns  # which a chmod changes too
