"""Where tuios keeps its files. The XDG folders apply on macOS too, as in the Go TUIOS."""

import os
import stat
from pathlib import Path

from tuios_py.errors import TuiosError

# Set by --standalone for itself, its daemon and its panes.
PRIVATE_RUNTIME = "TUIOS_RUNTIME_DIR"


def is_private() -> bool:
    """Whether this is a standalone world, which neither saves nor restores."""
    return bool(os.environ.get(PRIVATE_RUNTIME))


def expanded(path: str | Path) -> Path:
    """As in a shell, `~nobody` stays as it is. `Path.expanduser` would raise."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def make_absolute() -> None:
    """Before a change of folder, which would give relative variables another meaning."""
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"):
        if value := os.environ.get(name):
            os.environ[name] = str(Path(value).absolute())


def config_folder() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "tuios"


def config_path() -> Path:
    return config_folder() / "config.toml"


def themes_folder() -> Path:
    return config_folder() / "themes"


def tmux_configs() -> list[Path]:
    """Those of the user's files that tmux would read."""
    folders = (config_folder().parent, Path.home() / ".config")
    files = [Path.home() / ".tmux.conf", *(folder / "tmux" / "tmux.conf" for folder in folders)]
    return list({os.path.realpath(each): each for each in files if os.path.isfile(each)}.values())  # noqa: PTH113


def data_folder() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "tuios"


def state_folder() -> Path:
    base = os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state"
    return Path(base, "tuios").absolute()


def saved_folder() -> Path:
    return state_folder() / "saved"


def runtime_folder() -> Path:
    """The folder of the socket and the log, made if need be and checked to be private.

    Whoever can reach the socket can type into every pane, and nothing else guards it.
    """
    base = os.environ.get("XDG_RUNTIME_DIR")
    shared = Path(base, "tuios") if base else Path(f"/tmp/tuios-{os.getuid()}")
    folder = Path(os.environ.get(PRIVATE_RUNTIME) or shared).absolute()
    choose_another = "Set XDG_RUNTIME_DIR to a folder of your own."
    try:
        try:
            status = folder.lstat()
        except OSError:  # any kind, since one failed look must not keep a session from starting
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            status = folder.lstat()
    except OSError as error:
        raise TuiosError(f"Cannot create {folder}: {error.strerror}.", choose_another) from None
    if not stat.S_ISDIR(status.st_mode):
        raise TuiosError(f"{folder} is a file or a link, not a folder.", "Remove it.")
    if status.st_uid != os.getuid():
        raise TuiosError(f"{folder} belongs to another user.", choose_another)
    if status.st_mode & 0o077:
        raise TuiosError(f"{folder} is open to other users.", "Set its mode to 700 with chmod.")
    return folder


def socket_path() -> Path:
    return runtime_folder() / "tuios.sock"


def pid_path() -> Path:
    return runtime_folder() / "tuios.sock.pid"


def keeper_path() -> Path:
    return runtime_folder() / "keeper.sock"


def session_link(window: str) -> Path:
    """For a window that was moved to another session, a link whose text is that session's name."""
    return runtime_folder() / f"session-of-{window}"


def tmux_socket_path() -> Path:
    """Nothing listens there. It is the name by which a call to tmux says that it is for us."""
    return runtime_folder() / "tmux" / "default"


def log_path() -> Path:
    return runtime_folder() / "tuios.log"
