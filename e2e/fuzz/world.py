"""Where a fuzzed tuios lives: a sandbox with two sessions and no program but the fixture."""

import fcntl
import os
import shutil
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import msgspec
import psutil

from tuios_py.commands.verb import Result, Verb
from tuios_py.commands.verbs.inbox import ListInbox
from tuios_py.commands.verbs.panes import CapturePane, SendText
from tuios_py.commands.verbs.sessions import NewSession
from tuios_py.commands.verbs.windows import NewWindow
from tuios_py.errors import TuiosError
from tuios_py.harness import HarnessError, Terminal
from tuios_py.harness.process import is_busy
from tuios_py.protocol.client import DaemonSocket

from ..sandbox import Sandbox
from . import claims

R = TypeVar("R", bound=Result)

SUBJECT = (sys.executable, "-P", "-m", f"{__package__}.subject")
_HERE = Path(__file__).parent
_CONFIG = """
[appearance]
confirm_quit = true  # else one `q` would end most iterations early

[notifications]
duration = 1  # a remark hides the dock from the oracles
agent.settle_seconds = 0

[dock]
center = ["git"]
right = ["layout", "help", "custom/stream", "custom/once"]

[dock.custom.once]
command = "pane"
refresh = "event:after-new-window"
on-click = { run = "popup --width 30 --height 8", title = "click on own cell" }

[dock.custom.stream]
command = "pane"
refresh = "push"
on-click = "pane"
bg = "blue"
cap_left = "<"

[bind]
"prefix+f1" = { run = "popup --name {ask:Name} -- pane", title = "own binding" }
"prefix+f2" = { run = ["split-window vertical", "toggle_zoom"], title = "own binding" }
"prefix+f3" = { run = "grow-window left", repeat = true, title = "own binding" }
"prefix+f4" = { run = "send-text --paste {selection}", title = "own binding" }
"alt+f1" = { run = "toggle-scratch --name own -- pane", unless = ["vim"], title = "own binding" }
"""
OWN_KEYS = ["Ctrl+b F1", "Ctrl+b F2", "Ctrl+b F3 F3 F3", "Ctrl+b F4", "Alt+F1"]
AS_AGENT = "TUIOS_AGENT=claude-code"
_ASK_FOR_CHOICE, _ASK_FOR_TEXT = "\x1b[24;3~", "\x1b[21;3~"
_TAPE = 'Split vertical\nRenameWindow "漢字"\nRun "hello"\n'


class World:
    def __init__(self, box: Sandbox, source: Path | None = None) -> None:
        """Move into an unused sandbox. `source` is a folder with another `tuios_py` to run."""
        self.box, root = box, box.root
        self.reached: set[str] = set()
        # Whether the preloader forks the frontends that are yet to start.
        self.forks = True
        (root / "python").symlink_to(os.path.realpath(sys.executable))
        fixture = f"#!{root}/python -IS\n".encode() + (_HERE / "pane.py").read_bytes()
        box.write(root / "bin" / "pane", fixture).chmod(0o700)
        (root / "fence").mkdir()
        (root / "input").mkdir()
        shutil.copy(_HERE / "fence.py", root / "fence" / "sitecustomize.py")
        box.write(root / "config" / "tuios" / "config.toml", _CONFIG)
        box.write(".git/HEAD", "ref: refs/heads/枝\n")
        box.write(".tuios.tape", f"Scope current\n{_TAPE}").chmod(0o600)
        box.write(root / "data" / "tuios" / "tapes" / "saved.tape", _TAPE)
        imports = [root / "fence", source, box.env.get("PYTHONPATH")]
        box.env |= {
            "PATH": str(root / "bin"),
            "SHELL": str(root / "bin" / "pane"),
            "TMPDIR": str(root),
            "XDG_DATA_DIRS": str(root / "data"),
            "FUZZ_INPUT_FOLDER": str(root / "input"),
            "TUIOS_AGENT_STALL_SECONDS": "0",
            "PYTHONPATH": os.pathsep.join(map(str, filter(None, imports))),
        }
        box.run("new", "--detach", "agents")
        self._try_the_fence()
        agent = self.call(NewWindow(command=["pane"], env=[AS_AGENT])).window_id
        program = self.call(NewWindow(command=["pane"])).window_id
        self.call(NewSession(session=claims.SESSION, cwd=str(box.cwd)))
        self.call(NewWindow(session=claims.SESSION))
        self.call(NewWindow(session=claims.SESSION))
        # So that the inbox has both kinds of question from the start.
        self._ask(agent, _ASK_FOR_CHOICE)
        box.wait_until(lambda: self.call(ListInbox()).items)  # or their order would be chance
        self._ask(program, _ASK_FOR_TEXT)

    @contextmanager
    def connect(self) -> Iterator[DaemonSocket]:
        with DaemonSocket(socket.socket(socket.AF_UNIX)) as client:
            client.connection.connect(str(self.box.socket))
            yield client

    def call(self, verb: Verb[R]) -> R:
        with self.connect() as client:
            return client.call(verb, self.box.timeout)

    def claims(self, name: str = claims.FILE) -> claims.Claims:
        file = self.box.root / name
        assert file.exists(), "nothing has been painted"
        claimed = msgspec.msgpack.decode(file.read_bytes(), type=claims.Claims)
        self.reached |= claimed.reached
        return claimed

    def attach(
        self,
        session: str,
        claims_file: str,
        size: tuple[int, int],
        *flags: str,
        is_slow: bool = False,
    ) -> Terminal:
        """Start another terminal. It has painted once its claims are there."""
        (self.box.root / claims_file).unlink(missing_ok=True)
        env = {claims.FILE_VARIABLE: claims_file, "TUIOS_NO_PRELOAD": "" if self.forks else "1"}
        env |= {claims.SLOW_VARIABLE: "1"} if is_slow else {}
        return self.box.spawn([*SUBJECT, "attach", *flags, "--", session], size=size, env=env)

    def wait_for_first_paint(self, terminal: Terminal, claims_file: str) -> None:
        terminal.wait_for(lambda _: (self.box.root / claims_file).exists(), "the first paint")

    def input_of(self, window: str) -> bytes:
        """All that its fixture has read."""
        file = self.box.root / "input" / window
        return file.read_bytes() if file.exists() else b""

    def has_two_screens(self, window: str) -> bool:
        """The fixture leaves a file when it first uses the alternate screen."""
        return (self.box.root / window).exists()

    def wait_until_idle(self) -> None:
        """Work passes from one process to the next, so a single look could miss it."""

        def is_idle() -> bool:
            pids = self._eldest_processes()
            return not any(self._is_link_busy() or any(map(is_busy, pids)) for _ in range(3))

        self.box.wait_until(is_idle, "idleness")

    def _is_link_busy(self) -> bool:
        with (self.box.root / claims.SLOW_LOCK).open("a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        return False

    def _eldest_processes(self) -> list[int]:
        """`is_busy` looks at their descendants too."""
        parents = {}
        for process in self.box.processes():
            with suppress(psutil.Error):
                parents[process.pid] = process.ppid()
        return [pid for pid, parent in parents.items() if parent not in parents]

    def _ask(self, window: str, key: str) -> None:
        """Until the fixture prints, its terminal would echo the key."""
        capture = CapturePane(session="agents", window=window)
        self.box.wait_until(lambda: self.call(capture).content.strip())
        self.call(SendText(session="agents", window=window, text=key))

    def _try_the_fence(self) -> None:
        with suppress(TuiosError):
            self.call(NewWindow(command=[sys.executable, "-c", ""]))
            raise HarnessError("the daemon can start any program, so it must not be fuzzed")
