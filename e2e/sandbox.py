"""A private world for one test of tuios: its own folders, shell and daemon."""

import atexit
import contextlib
import json
import os
import shlex
import shutil
import site
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar
from unittest import SkipTest

import psutil

from tuios_py.harness import HarnessError, Mismatch, Terminal, WaitTimeout, interrupts
from tuios_py.harness.emulators import DEFAULT_EMULATOR
from tuios_py.harness.process import StrPath, end_processes, find_processes, has_variable
from tuios_py.saved.store import Store
from tuios_py.vt.saving import DamagedState, restore

T = TypeVar("T")

_MARKER = "TUITEST_SANDBOX"
_FOLDERS = {
    "HOME": "home",
    "XDG_RUNTIME_DIR": "run",
    "XDG_CONFIG_HOME": "config",
    "XDG_STATE_HOME": "state",
    "XDG_DATA_HOME": "data",
    "XDG_CACHE_HOME": "cache",
}
# What tells Python where tuios is installed must survive the change of HOME.
_INHERITED = ("PYTHONPATH", "PYTHONUSERBASE", "COVERAGE_PROCESS_START")


class Sandbox:
    """Use it in a `with` block. Leaving it ends every process that was started inside, and
    fails if the daemon logged a traceback."""

    def __init__(self, *, emulator: str = DEFAULT_EMULATOR, timeout: float = 15.0) -> None:
        self.emulator, self.timeout = emulator, timeout
        self.tuios = _installed_tuios()
        self.root = Path(tempfile.mkdtemp(prefix="tuios-")).resolve()
        # An interrupt can come before anyone holds the sandbox, or while it is being closed.
        atexit.register(self._sweep)
        self.home, self.cwd = self.root / "home", self.root / "work"
        self.socket = self.root / "run" / "tuios" / "tuios.sock"
        self.saved = self.root / "state" / "tuios" / "saved"
        self.terminals: list[Terminal] = []
        for folder in [*_FOLDERS.values(), "work"]:
            (self.root / folder).mkdir(mode=0o700)
        path = f"{self.tuios.parent}{os.pathsep}{os.environ.get('PATH', os.defpath)}"
        self.env = {
            "PYTHONUSERBASE": site.getuserbase(),
            **{name: os.environ[name] for name in _INHERITED if name in os.environ},
            **{name: str(self.root / folder) for name, folder in _FOLDERS.items()},
            "PATH": path,
            "LANG": "C.UTF-8",
            "SHELL": shutil.which("bash") or "/bin/sh",
            "BASH_SILENCE_DEPRECATION_WARNING": "1",
            _MARKER: str(self.root),
        }
        # The system's start-up files run first, and set their own prompt and PATH.
        profile = f"PS1='$ '\nPATH={shlex.quote(path)}\nunset PROMPT_COMMAND HISTFILE\n"
        for name, content in {".bashrc": profile, ".profile": profile, ".hushlogin": ""}.items():
            self.write(self.home / name, content)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        log = self.close()
        if "Traceback (most recent call last)" in log:
            complaint = f"the daemon logged a traceback:\n{log}"
            if error is None:
                raise Mismatch(complaint)
            error.add_note(complaint)

    def client(self, *args: str, **options: Any) -> Terminal:
        """Start `tuios ARGS` in a terminal. The options are those of `spawn`."""
        return self.spawn([self.tuios, *args], **options)

    def spawn(
        self, argv: Sequence[StrPath], *, env: Mapping[str, str] | None = None, **options: Any
    ) -> Terminal:
        """Start any program in the sandbox. The options are Terminal's; `env` adds to ours."""
        defaults: dict[str, Any] = {
            "cwd": self.cwd,
            "emulator": self.emulator,
            "timeout": self.timeout,
            # A user's terminal echoes, and only then can a test see that echo was restored.
            "kernel_termios": True,
            "spare_daemons": True,
        }
        terminal = Terminal(argv, env={**self.env, **(env or {})}, **(defaults | options))
        self.terminals.append(terminal)
        return terminal

    def run(
        self,
        *args: str,
        code: int | None = 0,
        input: str = "",
        env: Mapping[str, str] | None = None,
    ) -> subprocess.CompletedProcess[str]:
        """Run `tuios ARGS` without a terminal. It must exit with `code`, unless that is None."""
        result = subprocess.run(
            [self.tuios, *args],
            input=input,
            capture_output=True,
            encoding="utf-8",
            env={**self.env, **(env or {})},
            cwd=self.cwd,
            timeout=self.timeout,
            start_new_session=True,
        )
        if code is not None and result.returncode != code:
            raise Mismatch(
                f"tuios {shlex.join(args)} exited with {result.returncode}, not {code}\n"
                f"{result.stdout}{result.stderr}"
            )
        return result

    def call(self, verb: str, /, **params: object) -> Any:
        """A verb over the bare socket. Returns its result."""
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(self.timeout)
            connection.connect(str(self.socket))
            connection.sendall(json.dumps({"verb": verb, "params": params}).encode() + b"\n")
            reply = json.loads(connection.makefile("rb").readline())
        assert "result" in reply, reply
        return reply["result"]

    def write(self, name: StrPath, content: str | bytes) -> Path:
        """Write a file, by default in the working folder."""
        path = self.cwd / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def require(self, program: str) -> str:
        """Find a program that the case drives. Without it a user's run skips, and CI fails."""
        if path := shutil.which(program, path=self.env["PATH"]):
            return path
        give_up = HarnessError if os.environ.get("CI") else SkipTest
        raise give_up(f"this case drives {program}, which is not installed")

    def wait_until(
        self, check: Callable[[], T | None], what: str = "a condition", timeout: float | None = None
    ) -> T:
        """Poll for something that no screen shows, such as a file, and return its value."""
        timeout = self.timeout if timeout is None else timeout
        deadline = time.monotonic() + timeout
        while not (result := check()):
            if time.monotonic() > deadline:
                raise WaitTimeout(f"waited {timeout:g}s for {what}")
            interrupts.sleep(0.01)
        return result

    def wait_until_saved(self, text: str) -> None:
        self.wait_until(lambda: text in self.saved_text(), f"{text!r} to be saved")

    def saved_text(self) -> str:
        """The history and screen of every window, as a reboot would bring them back."""
        store = Store(self.saved)
        lines: list[str] = []
        for saved in store.survey()[0]:
            for window in saved.windows:
                # We may look in the middle of a save.
                with contextlib.suppress(FileNotFoundError, DamagedState):
                    if files := store.read_screen(saved.model.id, window):
                        terminal = restore(*files)
                        history = range(terminal.first_line, terminal.screen_line)
                        lines += [*map(terminal.text_at, history), *terminal.lines()]
        return "\n".join(lines)

    @property
    def daemon_pid(self) -> int | None:
        with contextlib.suppress(OSError, ValueError):
            return int(self.socket.with_name("tuios.sock.pid").read_text())
        return None

    @property
    def keeper(self) -> psutil.Process | None:
        """The process that the panes' programs belong to."""
        address = str(self.socket.with_name("keeper.sock"))
        found = find_processes(lambda each: self._is_ours(each) and address in each.cmdline())
        return min(found, key=psutil.Process.create_time, default=None)

    @property
    def preloader(self) -> psutil.Process | None:
        """The process that forks the frontend of each client but the first."""
        return next(iter(self._named("tuios-preloader")), None)

    def frontend_of(self, client: Terminal) -> psutil.Process:
        """The process that draws on this terminal: a fork of the preloader, or the one started."""
        for fork in self._named("tuios-frontend"):
            with contextlib.suppress(OSError):
                if Path(f"/proc/{fork.pid}/fd/0").samefile(f"/proc/{client.pid}/fd/0"):
                    return fork
        return psutil.Process(client.pid)

    def _named(self, name: str) -> list[psutil.Process]:
        return find_processes(lambda each: each.name() == name and self._is_ours(each))

    def crash_daemon(self) -> None:
        """`kill -9` it, and return once it is gone."""
        pid = self.daemon_pid
        end_processes(lambda each: each.pid == pid and self._is_ours(each), descendants=False)

    def cut_power(self) -> None:
        """End every process without letting any see another go, and empty the runtime folder."""
        for process in self.processes():
            with contextlib.suppress(psutil.Error):
                process.suspend()
        end_processes(self._is_ours)
        shutil.rmtree(self.socket.parent)

    @property
    def daemon_log(self) -> str:
        with contextlib.suppress(OSError):
            return self.socket.with_name("tuios.log").read_text(errors="replace")
        return ""

    def processes(self) -> list[psutil.Process]:
        """The live processes that were started in the sandbox, however indirectly."""
        return find_processes(self._is_ours)

    def close(self) -> str:
        """End every process, remove the folders, and return the daemon's log."""
        try:
            for terminal in self.terminals:
                terminal.close()
            self.stop_daemon()
            return self.daemon_log
        finally:
            self._sweep()
            atexit.unregister(self._sweep)

    def _sweep(self) -> None:
        end_processes(self._is_ours)
        shutil.rmtree(self.root, ignore_errors=True)

    def stop_daemon(self) -> None:
        """Stop it as a user would, so that a fault on its way out reaches the log."""

        def running() -> bool:
            with contextlib.suppress(psutil.Error, OSError):
                daemon = psutil.Process(pid)
                return self._is_ours(daemon) and daemon.status() != psutil.STATUS_ZOMBIE
            return False

        if (pid := self.daemon_pid) and running():
            with contextlib.suppress(subprocess.TimeoutExpired, WaitTimeout):
                try:
                    self.call("kill-server", force=True)  # which spares starting Python
                except (OSError, ValueError, AssertionError):
                    self.run("kill-server", "--force", code=None)
                self.wait_until(lambda: not running(), timeout=5)

    def _is_ours(self, process: psutil.Process) -> bool:
        return has_variable(process, _MARKER, str(self.root))


def _installed_tuios() -> Path:
    """The command of this very installation, rather than whichever is first on PATH."""
    folders = [sysconfig.get_path("scripts"), str(Path(sys.argv[0]).absolute().parent)]
    if Path(sys.argv[0]).name == "tuios":
        folders.reverse()
    found = shutil.which("tuios", path=os.pathsep.join(folders)) or shutil.which("tuios")
    if found is None:
        raise HarnessError("cannot find the tuios command; install it with: pip install .")
    return Path(found).absolute()
