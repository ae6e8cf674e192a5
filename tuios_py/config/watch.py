"""Settings that follow config.toml as it is edited."""

from collections.abc import Mapping

from tuios_py.config.paths import config_path
from tuios_py.config.settings import load_settings


class WatchedSettings:
    """Nothing polls, so that an idle process sleeps: its owner calls `refresh` when it is awake."""

    def __init__(self, overrides: Mapping[str, object]) -> None:
        self.overrides = dict(overrides)
        self._stamp = _stamp()
        self.current = load_settings(self.overrides)

    def refresh(self) -> bool:
        """Read the file again if it has changed, and say whether it had."""
        changed = _stamp() != self._stamp
        if changed:
            self.reload()
        return changed

    def reload(self) -> None:
        self._stamp = _stamp()
        self.current = load_settings(self.overrides, previous=self.current)


def _stamp() -> tuple[int, int, int] | None:
    try:
        status = config_path().stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns  # which a chmod changes too
