"""Which agent, if any, a pane's foreground processes are."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path, PurePath

import psutil
from msgspec import Struct

from tuios_py.agents.manifests import Detect, Manifest, Proof
from tuios_py.processes import members_of

# On a wrapper's command line, it names an agent that runs out of sight, as in a container.
HINT = "TUIOS_AGENT"
_INTERPRETER = re.compile(
    r"node(js)?|deno|bunx?|[Pp]ython[\d.]*|uvx?|npx|pnpm|yarn|(ba|z|da)?sh|fish|env"
)
_NOT_A_SCRIPT = ("run", "exec", "dlx", "x", "tool")


class Process(Struct, frozen=True, dict=True):
    pid: int
    comm: str
    argv: list[str]
    exe: str
    cwd: str = ""
    started: float = 0

    @classmethod
    def of(cls, pid: int) -> "Process | None":
        try:
            found = psutil.Process(pid).as_dict(["name", "cmdline", "exe", "cwd", "create_time"])
        except psutil.Error:
            return None
        argv = found["cmdline"] or []
        if argv[-2:] == ["", ""]:  # the padding after a title that the program gave itself
            argv = argv[: argv.index("")]
        name, exe, cwd = (found[key] or "" for key in ("name", "exe", "cwd"))
        return cls(pid, name, argv, exe, cwd, found["create_time"] or 0)

    @property
    def script_index(self) -> int:
        """Of the word that names the program: the first, or the script of an interpreter."""
        if self.argv and _INTERPRETER.fullmatch(PurePath(self.argv[0]).name):
            for index, word in enumerate(self.argv[1:], 1):
                if word in ("-c", "-e"):  # what follows is code
                    break
                if not word.startswith("-") and word not in _NOT_A_SCRIPT:
                    return index
        return 0

    @cached_property
    def script(self) -> str:
        return self.argv[self.script_index] if self.argv else ""

    @cached_property
    def script_paths(self) -> str:
        """As given and as resolved, since a package's command is often a link into its folder."""
        real = os.path.realpath(Path(self.cwd, self.script)) if "/" in self.script else ""
        return re.sub(r"(?<=[^/])@[^/]*", "", f"/{self.script}/ /{real}/")

    def environment(self) -> dict[str, str]:
        try:
            return psutil.Process(self.pid).environ()
        except (psutil.Error, OSError):
            return {}


class Found(Struct, frozen=True):
    manifest: Manifest
    process: Process
    leader: Process
    """What the user started, which may be a wrapper around `process`."""


def find_agent(group: int, manifests: dict[str, Manifest]) -> Found | None:
    leader = None
    for process in processes_of(group):
        leader = leader or process
        for manifest in manifests.values():
            if judge(manifest.detect, process)[0]:
                return Found(manifest, process, leader)
    if leader and (named := manifests.get(leader.environment().get(HINT, ""))):
        return Found(named, leader, leader)
    return None


def processes_of(group: int) -> Iterator[Process]:
    return filter(None, map(Process.of, members_of(group)))


def judge(detect: Detect, process: Process) -> tuple[bool, str]:
    """Whether it matches, and why."""
    if glob := _first_glob(detect.exe_glob, process.exe):
        return True, f"exe matches {glob}"
    for part in detect.argv_path:
        if f"/{part.strip('/')}/" in process.script_paths:
            return True, f"the program's path holds {part}"
    file = process.script.rpartition("/")[2]
    name = _bare(file)
    if _bare(process.comm) in detect.comm or process.comm in detect.comm:
        reason = f"comm is {process.comm}"
    elif name in detect.argv0 or file in detect.argv0:
        reason = f"argv0 is {name}"
    else:
        return False, "no name or path matches"
    proof = detect.require
    if proof == Proof() or PurePath(process.exe).name in proof.exe_base:
        return True, reason
    if _first_glob(proof.exe_glob, process.exe):
        return True, reason
    return False, f"{reason}, but exe is not what [detect.require] asks for"


def _bare(name: str) -> str:
    """Without what Nix puts around a name, a version, or the ending of a script."""
    return re.sub(r"^\.|-wrap\w*$|(?<=.)@.*|\.(exe|[cm]?js|py)$", "", name)


def _first_glob(globs: Iterable[str], path: str) -> str:
    return next((glob for glob in globs if _glob(glob).fullmatch(path)), "")


@cache
def _glob(glob: str) -> re.Pattern[str]:
    meanings = {"**": ".*", "*": "[^/]*", "?": "[^/]"}
    parts = re.split(r"(\*\*|\*|\?)", re.sub(r"\*{3,}", "**", glob))
    return re.compile("".join(meanings.get(part) or re.escape(part) for part in parts))
