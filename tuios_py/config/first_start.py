"""What a new user is told once."""

import os

from tuios_py.config import paths


def first_start_notice() -> str:
    """Empty for all but the first call that has something to say."""
    if os.path.lexists(paths.config_path()) or not paths.tmux_configs():
        return ""
    try:
        paths.state_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        (paths.state_folder() / "told-of-import-tmux").touch(0o600, exist_ok=False)
    except OSError:  # it was said, or could be said for ever
        return ""
    return "Bring your tmux.conf: tuios import-tmux"
