"""An exception in a prompt_toolkit program, which prints it, waits for Enter and then goes on."""

import re
from pathlib import PurePosixPath

from tuios_py.harness import Crash

_HEADING = b"\nUnhandled exception in event loop:"
_REPORT = re.compile(r"(?P<stack>(?:  .*\n|\n)*)Exception ?(?P<message>.*)\n")
_FRAME = re.compile(r'^  File "(.*)", line (\d+), in (.*)$', re.MULTILINE)
_LONGEST_REPORT = 1 << 18


class EventLoopWatch:
    """Give it all the output. It keeps the first report, since later input may dismiss that."""

    def __init__(self) -> None:
        self._tail = b""
        self._report: bytes | None = None

    def feed(self, output: bytes) -> None:
        if self._report is None:
            text, heading, report = (self._tail + output).partition(_HEADING)
            self._tail, self._report = text[-len(_HEADING) :], report if heading else None
        elif len(self._report) < _LONGEST_REPORT:
            self._report += output

    def crash(self) -> Crash | None:
        """The report does not name the exception's type."""
        text = (self._report or b"").decode(errors="replace").replace("\r", "")
        if not (found := _REPORT.match(text)):
            return None
        frames = tuple(
            f"{function} ({PurePosixPath(path).name}:{line})"
            for path, line, function in reversed(_FRAME.findall(found["stack"]))
        )
        return Crash("python", "Exception", found["message"], frames)
