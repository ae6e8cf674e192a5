"""What a command takes from the process that gives it: its pane, folder and environment."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from msgspec.structs import replace

from tuios_py.commands.syntax import syntax_of
from tuios_py.commands.verb import R, Verb
from tuios_py.config import paths
from tuios_py.errors import TuiosError
from tuios_py.wording import is_utf8

if TYPE_CHECKING:
    from tuios_py.commands.verbs.sessions import Origin


def with_defaults(verb: Verb[R], session: str = "") -> Verb[R]:
    """A copy that is ready to send. Verbs are told by name, so that no others are loaded."""
    filled: Any = replace(verb)
    if getattr(filled, "session", None) == "" and not getattr(filled, "client", ""):
        filled.session = session
    if verb.verb in ("run", "shell", "popup") and not getattr(filled, "window", ""):
        filled.cwd = filled.cwd or "."
    if verb.verb == "switch-session" and filled.create:
        filled.cwd = filled.cwd or "."
    if verb.verb in ("run", "popup"):
        filled.ticket = filled.ticket or os.urandom(16).hex()
    if starts_session(verb):
        filled.origin = filled.origin or origin_here({})
    for name, parameter in syntax_of(type(verb)).parameters.items():
        if parameter.path and (path := getattr(filled, name)):
            setattr(filled, name, absolute_path(path))
    if os.environ.get("TUIOS_SOCKET") == str(paths.socket_path()):
        filled.default_to(*own_place())
    return cast("Verb[R]", filled)


def own_place() -> tuple[str, str]:
    """The session and the pane that this process runs in."""
    pane = os.environ.get("TUIOS_PANE_ID", "")
    try:
        return str(paths.session_link(pane).readlink()), pane
    except OSError:
        return os.environ.get("TUIOS_SESSION", ""), pane


def starts_session(verb: Verb[Any]) -> bool:
    return verb.verb in ("new-session", "resurrect-session")


def absolute_path(path: str | os.PathLike[str]) -> str:
    """A path as a request carries it: absolute, and in UTF-8."""
    try:
        absolute = str(Path(path).absolute())
    except FileNotFoundError:
        raise TuiosError("The current folder is gone.", "Change to another.") from None
    if not is_utf8(absolute):
        raise TuiosError(f"The name of {absolute!r} is not UTF-8.", "Rename it, or use another.")
    return absolute


def origin_here(overrides: Mapping[str, Any]) -> "Origin":
    from tuios_py.commands.verbs.sessions import Origin, own_environment, own_umask
    from tuios_py.tty_settings import control_characters

    try:
        # The shell's own spelling keeps the way through symbolic links.
        spelled, real = Path(os.environ.get("PWD", "")), Path.cwd()
        cwd = bytes(spelled if spelled.is_absolute() and spelled.resolve() == real else real)
    except (OSError, RuntimeError):
        cwd = b""
    tty = os.ttyname(0) if os.isatty(0) else ""
    return Origin(cwd, own_environment(), tty, dict(overrides), own_umask(), control_characters(0))
