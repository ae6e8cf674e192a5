"""The `sitecustomize` of every Python process in a fuzzed world.

An empty PATH is not enough: the settings page lets random text become a hook, and a hook runs
`/bin/sh`. So tuios may start only the pane fixture and itself, write only inside the world, and
reach no network. The web server may listen, but only on loopback.
"""

import errno
import os
import re
import sys
from pathlib import Path
from typing import Any

_STARTS = {"subprocess.Popen", "os.exec", "os.posix_spawn"}
_OURS = re.compile(r"-P (-m tuios_py|[^-].*/tuios_py/panes/keeper\.py )")
_NEVER = {"os.system", "os.spawn", "socket.gethostbyname"}
_OWN_NAME = Path("/proc/self/comm")  # the preloader and its forks set theirs
LOOPBACK = "127.0.0.1"


def _may_start(root: Path, program: str, argv: list[str]) -> bool:
    if program != sys.executable:
        return program in ("pane", str(root / "bin" / "pane"))
    if argv[1:3] == ["-S", "-I"]:
        # The keeper of the panes would not load this module. Popen goes on with this very list.
        argv[1:3] = ["-P"]
    return bool(_OURS.match(" ".join(map(str, argv[1:]))))


def _may_write(root: Path, path: Path) -> bool:
    path = Path(os.path.normpath(path.absolute()))
    is_inside = path.is_relative_to(root) or path.is_relative_to("/dev")
    return is_inside or path == _OWN_NAME or "__pycache__" in path.parts


def install(root: Path) -> None:
    def audit(event: str, args: tuple[Any, ...]) -> None:
        if event in _STARTS:
            allowed = _may_start(root, os.fsdecode(args[0]), args[1])
        elif event == "socket.connect":
            allowed = isinstance(args[1], str | bytes)
        elif event == "socket.bind":
            allowed = isinstance(args[1], str | bytes) or args[1][0] == LOOPBACK
        elif event == "socket.getaddrinfo":
            allowed = args[0] == LOOPBACK  # a number, so nobody is asked
        elif event == "open" and args[2] & os.O_ACCMODE and not isinstance(args[0], int):
            if not _may_write(root, Path(os.fsdecode(args[0]))):
                # Not an OSError, which tuios would handle: this one is a finding.
                raise RuntimeError(f"tuios tried to write {args[0]}, outside its folders")
            return
        else:
            allowed = event not in _NEVER
        if not allowed:
            raise PermissionError(errno.EACCES, "The fuzzer forbids it")

    sys.addaudithook(audit)


def enter_world() -> Path:
    """Go to its working folder and return its root. Exits unless the audit hook is loaded."""
    fence = Path(getattr(sys.modules.get("sitecustomize"), "__file__", ""))
    if fence.parent.name != "fence":
        sys.exit("This runs only in the fuzzer's world: python -m tuios_py.e2e.fuzz --replay TAPE")
    os.chdir(fence.parents[1] / "work")
    return fence.parents[1]


if __name__ == "sitecustomize":
    install(Path(__file__).parents[1])
