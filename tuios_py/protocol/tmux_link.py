"""What makes programs take us for tmux: a link of that name first on PATH, and `TMUX`."""

import os
import shutil
import sys
import sysconfig
from collections.abc import Mapping
from pathlib import Path

from tuios_py.config import paths
from tuios_py.errors import TuiosError

# The shell integration puts this folder first again, since start-up files may set PATH anew.
_FOLDER = "TUIOS_TMUX_BIN"
# TMUX_TMPDIR as it was when the link was put on PATH, since some profiles always set it.
_USUAL_TMPDIR = "TUIOS_TMUX_TMPDIR"


def tmux_variables(
    environment: Mapping[str, str], daemon_pid: int, session: int, window: int | None = None
) -> dict[str, str]:
    """To add to `environment`. The numbers are serial ones."""
    variables = link_variables(environment)
    variables["TMUX"] = f"{paths.tmux_socket_path()},{daemon_pid},{session}"
    return variables if window is None else variables | {"TMUX_PANE": f"%{window}"}


def link_variables(environment: Mapping[str, str]) -> dict[str, str]:
    folder = str(_link().parent)
    others = [each for each in os.get_exec_path(environment) if each != folder]
    usual = environment.get("TMUX_TMPDIR") or "/tmp"
    return {"PATH": os.pathsep.join([folder, *others]), _FOLDER: folder, _USUAL_TMPDIR: usual}


def has_private_tmpdir(environment: Mapping[str, str]) -> bool:
    """Scripts and test suites set `TMUX_TMPDIR` to get a server of their own."""
    folder = environment.get("TMUX_TMPDIR")
    return bool(folder) and folder != environment.get(_USUAL_TMPDIR, folder)


def without_link(environment: Mapping[str, str]) -> dict[str, str]:
    """So that a session which is started from under the shim does not inherit half of it."""
    variables = dict(environment)
    variables.pop(_USUAL_TMPDIR, None)
    if folder := variables.pop(_FOLDER, ""):
        others = (each for each in os.get_exec_path(variables) if each != folder)
        variables["PATH"] = os.pathsep.join(others)
    return variables


def _link() -> Path:
    """A link works even where the runtime folder may hold no programs."""
    link = paths.tmux_socket_path().with_name("bin") / "tmux"
    if not link.exists():
        folders = [
            sysconfig.get_path("scripts"),
            str(Path(sys.argv[0]).parent),
            *os.get_exec_path(),
        ]
        if not (program := shutil.which("tuios", path=os.pathsep.join(folders))):
            raise TuiosError("The tuios command, which tmux would link to, is not on PATH.")
        draft = link.with_name(f".{os.getpid()}")
        link.parent.mkdir(parents=True, exist_ok=True)
        draft.symlink_to(Path(program).absolute())
        draft.replace(link)
    return link
