"""Opening what a pane shows: a URL on the client's machine, or a file in an editor on this one."""

import os
import re
from pathlib import Path

from tuios_py.config.paths import expanded
from tuios_py.daemon.clients.channel import Channel
from tuios_py.daemon.core.editor import editor_command
from tuios_py.daemon.core.programs import open_window
from tuios_py.daemon.core.session import LiveSession
from tuios_py.daemon.core.window import LiveWindow
from tuios_py.errors import TuiosError
from tuios_py.history.hints import Hint
from tuios_py.protocol.frames import OpenUrl
from tuios_py.wording import printable, shorten

_URL = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*://|mailto:")
_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_PLACE = re.compile(r"(.+?)(?::(\d{1,9}))?(?::(\d{1,9}))?", re.DOTALL)


def url_in(text: str) -> str:
    return text if _URL.match(text) else f"mailto:{text}" if _ADDRESS.fullmatch(text) else ""


def url_of(hint: Hint) -> str:
    """A hyperlink's target is a URL whatever it looks like, so it never names a file to edit."""
    return url_in(hint.text) if hint.shown is None else hint.text


def file_of(text: str, window: LiveWindow) -> tuple[Path, int, int] | None:
    """The file, line and column that `PATH[:LINE[:COLUMN]]` names, if there is such a file."""
    if found := _PLACE.fullmatch(text):
        # The last is how git's diffs name a file.
        for name in (found[1], re.sub("^[ab]/", "", found[1])):
            if os.path.isfile(file := window.pane.cwd() / expanded(name)):  # noqa: PTH113
                return file, int(found[2] or 1), int(found[3] or 1)
    return None


def open_hint(client: Channel, window: LiveWindow, hint: Hint) -> None:
    if url := url_of(hint):
        client.send(OpenUrl(url, is_disguised=hint.shown not in (None, url)))
    else:
        open_file(client.session, window, hint.text)


def open_file(session: LiveSession, window: LiveWindow, text: str) -> None:
    if not (place := file_of(text, window)):
        raise TuiosError(printable(f"{shorten(text)} is no URL, and no file in {window.cwd}."))
    argv = editor_command(session.environment, *place)
    open_window(session, argv, cwd=window.pane.cwd(), hold="start")
