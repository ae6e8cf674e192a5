"""Where a fuzzed tuios lives: a sandbox with three windows and no program but the fixture."""

import os
import shutil
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from tuios_py.commands.verb import Result, Verb
from tuios_py.commands.verbs.windows import NewWindow
from tuios_py.errors import TuiosError
from tuios_py.harness import HarnessError
from tuios_py.harness.process import is_busy
from tuios_py.protocol.client import DaemonSocket

from ..sandbox import Sandbox
from . import claims

R = TypeVar("R", bound=Result)

SUBJECT = (sys.executable, "-P", "-m", f"{__package__}.subject")
_HERE = Path(__file__).parent
# Else one `q` would end most iterations early, and a remark would hide the dock from the oracles.
_CONFIG = "[appearance]\nconfirm_quit = true\n[notifications]\nduration = 1\n"
_TAPE = 'Split vertical\nRenameWindow "漢字"\nRun "hello"\n'


class World:
    def __init__(self, box: Sandbox, source: Path | None = None) -> None:
        """Move into an unused sandbox. `source` is a folder with another `tuios_py` to run."""
        self.box, root = box, box.root
        self.reached: set[str] = set()
        (root / "python").symlink_to(os.path.realpath(sys.executable))
        fixture = f"#!{root}/python -IS\n".encode() + (_HERE / "pane.py").read_bytes()
        box.write(root / "bin" / "pane", fixture).chmod(0o700)
        (root / "fence").mkdir()
        shutil.copy(_HERE / "fence.py", root / "fence" / "sitecustomize.py")
        box.write(root / "config" / "tuios" / "config.toml", _CONFIG)
        box.write(".tuios.tape", f"Scope current\n{_TAPE}").chmod(0o600)
        box.write(root / "data" / "tuios" / "tapes" / "saved.tape", _TAPE)
        imports = [root / "fence", source, box.env.get("PYTHONPATH")]
        box.env |= {
            "PATH": str(root / "bin"),
            "SHELL": str(root / "bin" / "pane"),
            "TMPDIR": str(root),
            "XDG_DATA_DIRS": str(root / "data"),
            "PYTHONPATH": os.pathsep.join(map(str, filter(None, imports))),
        }
        box.run("new", "--detach")
        self._try_the_fence()
        self.call(NewWindow())
        self.call(NewWindow())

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

    def has_two_screens(self, window: str) -> bool:
        """The fixture leaves a file when it first uses the alternate screen."""
        return (self.box.root / window).exists()

    def wait_until_idle(self) -> None:
        """Work passes from one process to the next, so a single look could miss it."""
        box = self.box
        box.wait_until(lambda: not any(is_busy(p.pid) for p in box.processes() * 3), "idleness")

    def _try_the_fence(self) -> None:
        with suppress(TuiosError):
            self.call(NewWindow(command=[sys.executable, "-c", ""]))
            raise HarnessError("the daemon can start any program, so it must not be fuzzed")
