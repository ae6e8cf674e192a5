"""Opening a URL on the machine that the user sits at."""

import asyncio
import os
import shlex
import shutil
import sys
from functools import partial
from pathlib import Path
from subprocess import DEVNULL, Popen
from urllib.parse import unquote, urlsplit

from tuios_py.commands.verbs.copying import OpenLink
from tuios_py.errors import TuiosError, failing_as
from tuios_py.protocol.frames import OpenUrl
from tuios_py.ui.core.clipboard import osc_52
from tuios_py.ui.core.frontend import Frontend
from tuios_py.ui.overlays.confirm import Confirm
from tuios_py.urls import require_openable
from tuios_py.wording import ending, printable, shorten

# Each with a variable that shows it to be of use.
_OPENERS = (
    ("WAYLAND_DISPLAY", "xdg-open"),
    ("WSL_DISTRO_NAME", "wslview"),
    ("DISPLAY", "xdg-open"),
    ("TERMUX_VERSION", "termux-open-url"),
)
# A desktop runs these instead of showing them.
_LAUNCHERS = {".app", ".appimage", ".command", ".desktop", ".exe", ".fileloc", ".jar", ".terminal"}
_LOOKS, _LOOK_SECONDS = 20, 0.1
_ADVICE = "Check host.open_command in config.toml."


def open_url(frontend: Frontend, request: OpenUrl) -> None:
    """Another machine's daemon could ask for any URL, so there each is shown first."""
    url = request.url
    open_it = partial(_open, frontend, url)
    if require_openable(url) == "file":
        if frontend.link.is_remote:
            open_it = partial(frontend.execute, OpenLink(target=_path_of(url)))
        else:
            open_it = partial(_open, frontend, _local_file(url).as_uri())
    if request.is_disguised or frontend.link.is_remote:
        frontend.open(Confirm(frontend, "Open this link?", url, open_it))
    else:
        open_it()


def _path_of(url: str) -> str:
    try:
        return "/" + unquote(urlsplit(url).path).lstrip("/")
    except ValueError as error:
        raise TuiosError(f"That link is malformed: {error}.") from None


def _local_file(url: str) -> Path:
    file, name = Path(_path_of(url)), os.uname().nodename.lower()
    if (host := urlsplit(url).hostname) not in (None, "localhost", name, name.partition(".")[0]):
        raise TuiosError(f"That file is on {shorten(host or '')}, not on this machine.")
    if not os.path.exists(file):  # noqa: PTH110 - Path.exists raises in a closed folder
        raise TuiosError(printable(f"There is no file {shorten(str(file))}."))
    is_program = file.is_file() and os.access(file, os.X_OK)
    if is_program or {file.suffix.lower(), file.resolve().suffix.lower()} & _LAUNCHERS:
        problem = printable(f"{shorten(file.name)} is a program, so it was not opened.")
        raise TuiosError(problem, "To edit it: tuios open-link PATH")
    return file


def _open(frontend: Frontend, url: str) -> None:
    frontend.in_background(_run_opener(frontend, url))


async def _run_opener(frontend: Frontend, url: str) -> None:
    if not (opener := _opener(frontend)):
        frontend.host.write(osc_52("c", url.encode()))
        frontend.notices.say("No browser is within reach, so the link was copied.")
        return
    with failing_as(f"Cannot start {opener[0]}", _ADVICE):
        # Not asyncio's, which would kill the browser when we end.
        process = Popen(
            [*opener, url],
            stdin=DEVNULL,
            stdout=DEVNULL,
            stderr=DEVNULL,
            start_new_session=True,
        )
    frontend.notices.say(f"Opening {url}")
    # One that fails does so at once. One that stays is the browser itself.
    for _ in range(_LOOKS):
        if process.poll() is not None:
            break
        await asyncio.sleep(_LOOK_SECONDS)
    if status := process.returncode:
        raise TuiosError(f"{opener[0]} {ending(status)}.", _ADVICE)


def _opener(frontend: Frontend) -> list[str]:
    chosen = frontend.state.config.host.open_command.strip()
    if not chosen and sys.platform == "darwin" and "SSH_CONNECTION" not in os.environ:
        return ["open"]
    usable = (
        name for variable, name in _OPENERS if os.environ.get(variable) and shutil.which(name)
    )
    line = chosen or next(usable, os.environ.get("BROWSER", "").partition(os.pathsep)[0])
    try:
        return [] if line == "none" else [word for word in shlex.split(line) if word != "%s"]
    except ValueError as error:
        raise TuiosError(f"Cannot read {line!r}: {error}.", _ADVICE) from None
