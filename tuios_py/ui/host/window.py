"""What the host shows around its cells: the title, the folder and the colour of the cursor."""

import os
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import quote

from tuios_py.wording import printable

_LONGEST_TITLE = 256
# Terminals drop or misread longer commands.
_LONGEST_URL = 2000
_SAVE_TITLE = b"\x1b[22;2t"
# A terminal without a stack of titles shows its default in place of an empty one.
_RESTORE_TITLE = b"\x1b]2;\x1b\\\x1b[23;2t"
_OWN_CURSOR_COLOR = b"\x1b]112\x1b\\"


class HostWindow:
    """Each setter writes only a change. An empty value gives the host its own back."""

    def __init__(self, write: Callable[[bytes], None]) -> None:
        self._write = write
        self._title = ""
        self._folder = b""
        self._own_folder = _folder_report("", _working_folder())
        self._cursor_color: int | None = None

    def set_title(self, title: str) -> None:
        title = printable(title[:_LONGEST_TITLE], "")
        if title != self._title:
            saving = b"" if self._title else _SAVE_TITLE
            self._write(saving + b"\x1b]2;%s\x1b\\" % title.encode() if title else _RESTORE_TITLE)
            self._title = title

    def set_folder(self, machine: str, path: str) -> None:
        """`machine` is empty for this one."""
        report = _folder_report(machine, path)
        if report != self._folder:
            self._write(report or self._own_folder)
            self._folder = report

    def set_cursor_color(self, rgb: int | None) -> None:
        if rgb != self._cursor_color:
            self._cursor_color = rgb
            self._write(_OWN_CURSOR_COLOR if rgb is None else b"\x1b]12;#%06x\x1b\\" % rgb)

    def restoring(self) -> bytes:
        """What puts back all that was changed."""
        return b"".join(
            [
                _RESTORE_TITLE if self._title else b"",
                self._own_folder if self._folder else b"",
                b"" if self._cursor_color is None else _OWN_CURSOR_COLOR,
            ]
        )


def _folder_report(machine: str, path: str) -> bytes:
    url = f"file://{quote(machine or os.uname().nodename, safe='')}{quote(os.fsencode(path))}"
    is_sound = path.startswith("/") and len(url) <= _LONGEST_URL
    return b"\x1b]7;%s\x1b\\" % url.encode() if is_sound else b""


def _working_folder() -> str:
    """As the shell that started us knows it, symbolic links included."""
    with suppress(OSError, KeyError):
        if os.path.samefile(os.environ["PWD"], "."):  # noqa: PTH121
            return os.environ["PWD"]
    with suppress(OSError):
        return os.getcwd()  # noqa: PTH109
    return ""
