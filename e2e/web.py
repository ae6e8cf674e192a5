"""`tuios web` in a sandbox."""

import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from tuios_py.e2e.sandbox import Sandbox

# Without these, emulated GL and the hidden pages of Chromium's own toolbar take most of the CPU.
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,PreloadTopChromeWebUI,"
    "SpareRendererForSitePerProcess,PaintHolding,Translate",
]


class WebServer:
    def __init__(self, box: Sandbox, *flags: str, port: int = 0, tuios: Sequence[str] = ()) -> None:
        """`tuios` is a command to run in place of the installed one."""
        self.box = box
        self._log: Path = box.root / f"web-{len(list(box.root.glob('web-*')))}.log"
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*(tuios or [box.tuios]), "web", f"--port={port}", *flags],
                env=box.env,
                cwd=box.cwd,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        found = box.wait_until(self._find_link, "tuios web to print its link")
        self.link: str = found[0].strip()
        self.url, self.token = self.link.split("#token=")
        self.port = int(re.findall(r"port (\d+)", self.output)[0])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def output(self) -> str:
        return self._log.read_text()

    def stop(self) -> None:
        """It must leave in good order, and have logged no traceback."""
        self.process.terminate()
        assert self.process.wait(self.box.timeout) == 0, self.output
        assert "Traceback" not in self.output, self.output

    def _find_link(self) -> re.Match[str] | None:
        assert self.process.poll() is None, self.output
        return re.search(r"https?://\S+#token=\S+\n", self.output)
